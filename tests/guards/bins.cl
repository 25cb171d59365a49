// Kernels whose indices come from their data.

kernel void scatter(global const int* at, global int* out) {
    out[at[get_global_id(0)]] = 77;
}

kernel void gather(global const int* at, global const int* from, global int* to) {
    size_t i = get_global_id(0);
    to[i] = from[at[i]];
}

kernel void mark_some(global const int* wanted, global int* marks) {
    size_t i = get_global_id(0);
    if (wanted[i]) marks[i] = 1;
}

kernel void clear(global int* values) { values[get_global_id(0)] = 0; }
