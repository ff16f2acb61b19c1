#include <stdio.h>
#define JOIN(a, b) a##b
#define GLUE(a, b) JOIN(a, b)
#define SIZE(name) name##_size
#define PREFIX row_
#define ACT_one (hidden + 1)
#define THREE(a, b, c) a##b##c
#ifdef NEVER
#define SIDE left_
#else
#define SIDE right_
#endif

static int forked(void) {
    int left_x = 1, right_x = 2;
    return GLUE(SIDE, x) + left_x;
}

int main(void) {
    int text = 1, text_size = 2, row_1 = 3, abc = 4, hidden = 5, ac = 6, plain = 7;
    printf("%d %d %d\n", text, SIZE(text), GLUE(PREFIX, 1));
    printf("%d %d\n", GLUE(a, GLUE(b, c)), JOIN(ACT_, one));
    printf("%d %d %d\n", THREE(a, , c), plain, forked());
}
