#include "common.h"
kernel void first(global int* out) { *out = AREA; }
