int twice(int x);

kernel void declares(global int* x) { x[0] = twice(x[0]); }
