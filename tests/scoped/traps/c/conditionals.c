#include <stdio.h>
int level = 1;

#ifdef NEVER
static int scale(int amount, int by) {
#else
static int scale(int by, int amount) {
#endif
    return amount * 10 + by;
}

static int lopsided(int flag) {
    int depth = 1;
#ifdef NEVER
    if (flag) {
#endif
    int extra = 2;
#ifdef NEVER
    }
#endif
    return depth + extra;
}

int main(void) {
    int outer = 2, sum = 0;
#ifdef NEVER
    int level = 5;
    long plain_both = 1;
#else
    short plain_both = 2;
#endif
#ifndef NEVER
    int plain_guarded = 3;
#endif
    {
#ifdef NEVER
        int outer = 6;
#endif
        printf("%d %d %d\n", outer, level, plain_both);
    }
#ifndef NEVER
    printf("%d\n", plain_guarded);
#endif
    for (int i = 0; i < 3; i++)
#ifdef NEVER
        sum -= i;
#else
        sum += i;
#endif
#if 0
    This isn't C.
#endif
    printf("%d %d %d\n", sum, scale(1, 2), lopsided(0));
}
