#include <stdio.h>
#include <ctype.h>
#include <errno.h>
#include <sys/queue.h>
#include <sys/stat.h>

struct item { int size; LIST_ENTRY(item) entry; };
static LIST_HEAD(items, item) head;
static int negate(int plain) { return -plain; }

static int listed(void) {
    struct item first = {4}, *entry;
    LIST_INSERT_HEAD(&head, &first, entry);
    LIST_FOREACH(entry, &head, entry) return entry->size;
    return 0;
}

/* Tempting names: errno unix linux st_mtime isdigit stdin */
int main(void) {
    int (*plain_call)(int) = negate, plain_a = 1, plain_b = 2;
    printf("%d %d\n", plain_call(plain_a + plain_b), listed());
}
