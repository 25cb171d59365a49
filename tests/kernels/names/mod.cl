kernel void in_mod(global int* out) { *out = 4; }
