kernel void blur(global int* out) { *out = 1; }
