#include <factor.h>
#ifndef EXTRA
#define EXTRA 0
#endif
#ifndef COUNT
#define COUNT int
#endif
kernel void total(global element* out, COUNT count) {
    out[0] = TWICE(FACTOR) + OFFSET + EXTRA + count;
    out[1] = __OPENCL_C_VERSION__;
#ifdef __FAST_RELAXED_MATH__
    out[2] = 1;
#endif
}
