kernel void by_value(size_t n, bool flag) {}
kernel void no_space(float* x) {}
