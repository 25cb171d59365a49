kernel void sum_squares(global const int* x, local int* squares, global int* sums) {
    size_t lane = get_local_id(0);
    squares[lane] = x[get_global_id(0)] * x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane == 0) {
        int sum = 0;
        for (size_t i = 0; i < get_local_size(0); i++) sum += squares[i];
        sums[get_group_id(0)] = sum;
    }
}

/// The last work-item writes the launch's shape.
kernel void shape(global ulong* out) {
    for (uint d = 0; d < 3; d++) {
        if (get_global_id(d) != get_global_offset(d) + get_global_size(d) - 1) return;
    }
    for (uint d = 0; d < get_work_dim(); d++) {
        out[3 * d] = get_global_offset(d);
        out[3 * d + 1] = get_global_size(d);
        out[3 * d + 2] = get_local_size(d);
    }
}

__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void reverse_eights(global int* x) {
    local int tile[8];
    tile[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = tile[7 - get_local_id(0)];
}

kernel void maybe_scratch(int use, local int* scratch, global int* out) {
    if (use) scratch[0] = use;
    out[0] = use ? scratch[0] : -1;
}
