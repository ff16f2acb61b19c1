#include <stdio.h>
#include <assert.h>
#define TEXT(x) #x
#define EXPANDED(x) TEXT(x)
#define SHOW(x, y) printf("%s %d\n", EXPANDED(x), y)
#define ALL(first, ...) printf("%d %s\n", first, #__VA_ARGS__)
#define NAMED(rest...) puts(#rest)
#define APPLY(macro, x) macro(x)
#define LOG(format, ...) printf(format, ##__VA_ARGS__)
#define MAYBE(format, ...) printf(format __VA_OPT__(,) __VA_ARGS__)
#ifdef NEVER
#define ALIAS(x) ""
#define OTHER puts
#else
#define ALIAS TEXT
#define OTHER NAMED
#endif

void __assert_fail(const char *test, const char *file, unsigned line, const char *function) {
    puts(test);
    fflush(stdout);
    __builtin__exit(0);
}

int main(void) {
    int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, plain = 9;
    SHOW(a + 1, plain);
    ALL(plain, b, c);
    NAMED(1, d);
    puts(APPLY(TEXT, e));
    puts(ALIAS(f));
    OTHER(g);
    LOG("%d\n", plain);
    MAYBE("%d\n", plain);
    assert(h == 0);
}
