#include <stdio.h>

static long factorial(int n);

const char *get_owner_name(const struct shelf *shelf)
{
    return shelf->owner_name;
}

/* Computes the factorial of n; factorial() calls itself. */
static long factorial(int n)
{
    if (n < 0) die("factorial of a negative number");
    return n <= 1 ? 1 : n * factorial(n - 1);
}

char *read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    char *content = malloc(MAX_SIZE);
    content[fread(content, 1, MAX_SIZE - 1, file)] = 0;
    fclose(file);
    return content;
}

long orderings(const struct shelf *shelf)
{
    long count = factorial(shelf->book_count);
    return count;
}
