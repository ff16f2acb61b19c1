#include <stdio.h>
#include <detail_elsewhere.h>

static int twice(int plain) { return 2 * plain; }

int main(void) {
    int context = 2, named = 3;
    printf("%d %s\n", twice(from_context), quoted(named));
}
