#include <stdio.h>
#define PRIVATE _Pragma("omp parallel firstprivate(seed) num_threads(1)")
#define OPEN {
#define CLOSE }
int after = 3;
static void release(int *plain) { printf("released %d\n", *plain); }

static int hidden_block(void) {
    OPEN
    int after = 4;
    (void)after;
    CLOSE
    return after;
}

int main(void) {
    int plain_first = 1;
    __attribute__((cleanup(release))) int plain_guard = 2;
    int operand = 3, sum = 0, seed = 4, model = 5;
    __typeof__(model) plain_copy = model;
    __asm__ volatile("" : [operand] "+r"(operand));
#pragma omp parallel for reduction(+ : sum) num_threads(1)
    for (int plain_i = 0; plain_i < 4; plain_i++) sum += plain_i;
    PRIVATE
    { printf("%d\n", seed); }
    switch (operand) { case 1 ... 3: plain_first++; }
    printf("%d %d %d %d\n", plain_first, sum, plain_copy, hidden_block());
    printf("%d\n", _Generic(plain_copy, int: plain_first, default: 0));
}
