#include <stdio.h>
#define ADD(n) (total += (n))
#define TWICE(n) (ADD(n), ADD(n))
#define SWAP(a, b) do { int value = a; a = b; b = value; } while (0)
#define EACH(n) for (int step = 0; step < (n); step++)
#define width 7
#define CALL(macro, n) macro(n)

int main(void) {
    int total = 0, plain_left = 1, plain_right = 2;
    TWICE(plain_left);
    SWAP(plain_left, plain_right);
    EACH(3) { int plain_inner = step * width; plain_left += plain_inner; }
    { int total = 100; CALL(ADD, 5); printf("%d\n", total); }
    printf("%d %d %d\n", total, plain_left, plain_right);
}
