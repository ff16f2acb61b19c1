#include <stdio.h>
int shared = 10;
typedef int unit;
typedef int action(void);
#define EXTERNAL extern

static int old_style(plain_a, plain_b) int plain_b; int plain_a; { return plain_a - plain_b; }
static int last(int plain_n, int plain_rows[plain_n][plain_n]) { return plain_rows[1][plain_n - 1]; }

static int by_macro(void) {
    EXTERNAL int shared;
    action later;
    return shared + later();
}

int main(void) {
    int shared = 1, later = 2, colour = 3, plain_size = 2;
    int plain_grid[2][2] = {{1, 2}, {3, 4}};
    { extern int shared; int later(void); printf("%d %d\n", shared, later()); }
    { enum { colour = 8, next = colour + 1 }; printf("%d %d\n", colour, next); }
    { typedef char colour; colour plain_c = 1; printf("%zu\n", sizeof(colour) + plain_c); }
    { char plain_size[plain_size + 1]; printf("%zu\n", sizeof plain_size); }
    { unit unit = sizeof(unit); printf("%d\n", unit); }
    for (int plain_i = 0; plain_i < 2; plain_i++) { int plain_i = 7; printf("%d\n", plain_i); }
    int nested(int plain_x) { static int plain_calls; return plain_x + plain_size + plain_calls++; }
    printf("%d %d %d %d\n", shared, later, colour, nested(1));
    printf("%d %d %d\n", old_style(5, 3), last(2, plain_grid), by_macro());
}

int later(void) { return 20; }
