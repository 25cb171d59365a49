kernel void twice(global number* x) { *x += *x; }
