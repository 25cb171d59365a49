#define WIDTH 8
#include "common.h"
kernel void wide(global int* out) { *out = AREA; }
