#ifndef VALUE
#define VALUE 0
#endif

kernel void variant(global uint* out) {
    out[0] = VALUE;
}
