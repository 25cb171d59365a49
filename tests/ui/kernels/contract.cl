/// @requires len(x) >= rows * colums
kernel void clear(global float* x, uint rows, uint columns) {}
