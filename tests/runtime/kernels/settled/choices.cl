// Defines that choose more than a number.
#ifdef WIDE
#define SIZES "wide.h"
#else
#define SIZES "narrow.h"
#endif
#include SIZES

#ifdef DEBUG
#undef DEBUG
#define LEVEL 2
#else
#define LEVEL 0
#endif
#define DEBUG(x) (x)

#ifdef FORCED
#undef FORCED
#endif
#define FORCED 1

#ifndef COUNT
#define COUNT SIDE
#endif

kernel void count(global int* out) {
    out[get_global_id(0)] = COUNT + DEBUG(LEVEL);
}

#ifdef SWAP
kernel void subtract(global int* out, int b, int a) { out[0] = a - b; }
#else
kernel void subtract(global int* out, int a, int b) { out[0] = a - b; }
#endif
