#include <stdio.h>
#include <project.h>

static int from_table(void) {
    int cell = 1;
#include "table.inc"
    return cell;
}

int main(void) {
    int context = 2, named = 3, plain = 4;
    printf("%d %s %d %d\n", scaled(plain), quoted(named), limit, from_table());
}
