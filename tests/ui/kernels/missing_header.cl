#include "nowhere.h"
kernel void fill(global int* out) {}
