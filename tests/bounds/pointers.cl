// Kernels whose pointers are cast, left out, or share a buffer.

kernel void halve_from(global float* values, int first) {
    global float4* quads = (global float4*)(values + first);
    quads[get_global_id(0)] /= 2.0f;
}

kernel void add_bias(global int* values, global const int* bias) {
    size_t i = get_global_id(0);
    values[i] += bias == NULL ? 1 : bias[i];
}

constant uchar slot = 0;

void put(global int* values, int slot, __typeof__(slot) copy) { values[copy] = slot; }

kernel void mark(global int* values, int slot) {
    __typeof__(slot) copy = slot;
    put(values, slot, copy);
}

kernel void add_parts(global const int* restrict left, int left_at,
                      global const int* restrict right, int right_at,
                      global int* restrict sums, int sums_at) {
    int i = get_global_id(0);
    sums[sums_at + i] = left[left_at + i] + right[right_at + i];
}

kernel void gather(global const int* restrict from, global int* restrict to, int to_at) {
    int i = get_global_id(0);
    to[to_at + i] = from[from[i]];
}
