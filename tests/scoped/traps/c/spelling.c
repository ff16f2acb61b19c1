#include <stdio.h>
%:define BUMP (counter++)

int main(void) <%
    int spl\
it = 1, counter = 2, caf\u00e9 = 3, plain = 4, $plain = 5;
    // plain is not declared again: \
    int plain = 0;
    BUMP;
    printf("%d %d %d %d\n", split, counter, café, __LINE__);
    printf("%d %s %c\n", plain /* " */ + $plain, "plain /* \" ", '"');
%>
