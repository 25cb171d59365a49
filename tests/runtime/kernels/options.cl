#ifndef VALUE
#define VALUE 1
#endif
#ifndef ELEMENT
#define ELEMENT int
#endif
#define FIXED 5

#ifdef NOISY
#warning this build is noisy
#endif

kernel void value(global ELEMENT* out) {
    out[0] = VALUE + 0 * FIXED;
}

#ifndef WITHOUT_STEP
/// PoCL renames a kernel that is named like a built-in.
kernel void step(global int* out) {
    out[0] = 7;
}
#endif
