#define from_context (context + 1)
#define quoted(x) #x
