#include <stdio.h>
#include <stdarg.h>
#include <stddef.h>
#define container_of(p, type, member) ((type *)((char *)(p) - offsetof(type, member)))
#define GET(record, field) ((record).field)
#define LEAVE(label) goto label
#define RECORD(field) struct { int field; }
typedef struct pair { int head, tail, cells[3]; } pair;
typedef int number;

static int sum(int plain_count, ...) {
    va_list plain_list;
    va_start(plain_list, plain_count);
    int plain_sum = va_arg(plain_list, number);
    plain_sum += *va_arg(plain_list, number *);
    va_end(plain_list);
    return plain_sum;
}

int main(void) {
    __label__ done;
    int head = 1, tail = 2, cells = 3, out = 4, again = 5, only = 6, done = 7;
    pair plain = {.head = head, tail: tail};
    RECORD(only) box;
    box.only = only;
    void *target = (void *)&&again;
    printf("%d %zu\n", GET(plain, head), offsetof(pair, cells[1]) + cells);
    printf("%d %d\n", container_of(&plain.tail, pair, tail)->head, box.only);
    goto *target;
again:
    LEAVE(out);
out:
    goto done;
done:
    printf("%d\n", sum(2, out + done, &again));
}
