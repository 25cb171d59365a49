STRINGIFY(
kernel void wrapped(global int* x) {}
)
