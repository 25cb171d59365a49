kernel void clear(global float* x) { x[get_global_id(0)] = 0; }
kernel void gather(global const uint* at, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] = x[at[i]];
}
