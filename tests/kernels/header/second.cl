#include "common.h"
#define self_ 2
#define HIDDEN 10
typedef Point Corner;
kernel void second(global int* out) { *out = AREA + HIDDEN; }
