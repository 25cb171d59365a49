kernel void calls(global int* x) { x[0] = twice(x[0]); }
