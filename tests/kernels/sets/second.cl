kernel void negate(global int* x) { *x = -*x; }
