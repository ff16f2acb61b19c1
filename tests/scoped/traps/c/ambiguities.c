#include <stdio.h>
#define UNLOCK puts("unlock");
#define RETURN return
#define DECLARE(name) int name = 4
#define twice(i) for (int i = 0; i < 2; i++)
int factor = 3, status, *cursor = &status;
typedef int number;
static int negate(int plain) { return -plain; }

static int declared_by_macro(void) {
    DECLARE(made);
    { RETURN made; }
}

int main(void) {
    int plain_a = 6, b = 7, result = 0, (*plain_f)(int) = negate;
    printf("%d %d\n", (plain_a) - b, (plain_f)(b));
    printf("%zu %d %d\n", sizeof(plain_a), (plain_a) & b, (plain_a) * b);
    printf("%d %d\n", ({ plain_a * b; }), ({ factor * status; }));
    { number (result); result = 5; printf("%d\n", result); }
    { plain_f(result); UNLOCK result = 8; }
    { UNLOCK status = 9; }
    { twice(k) *cursor = status + 1; }
    printf("%d %d %d\n", result, status, declared_by_macro());
}
