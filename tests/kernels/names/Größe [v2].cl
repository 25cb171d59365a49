kernel void accented(global int* out) { *out = 5; }
