#define times_context(n) ((n) * context)
#define quoted(x) #x
