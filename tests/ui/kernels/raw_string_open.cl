R"cl(
kernel void wrapped(global float* x) {}
)"
