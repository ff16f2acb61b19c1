#include "detail.h"
#define scaled(n) times_context(n)
#define limit 9
