// Kernels with arrays of their own.

constant int PRIMES[] = {2, 3, 5, 7, 11};

kernel void prime(global int* out, int which) { out[get_global_id(0)] = PRIMES[which]; }

// Reverses each run of 24 values. It is written for groups of that size.
kernel void mirror(global int* values) {
    local int row[24];
    size_t l = get_local_id(0), i = get_global_id(0);
    row[l] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[i] = row[get_local_size(0) - 1 - l];
}

void report_group(global int* sides) {
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) > 0) return;
    sides[0] = get_local_size(0);
    sides[1] = get_local_size(1);
    sides[2] = get_local_size(2);
}

kernel void square(global int* sides) {
    local int tile[4][4];
    tile[get_local_id(1)][get_local_id(0)] = 1;
    report_group(sides);
}

kernel void flat(global int* sides) {
    local int tile[25];
    tile[get_local_id(1) * 5 + get_local_id(0)] = 1;
    report_group(sides);
}

kernel void padded_rows(global int* sides) {
    local int tile[2][17];
    tile[get_local_id(1)][get_local_id(0)] = 1;
    report_group(sides);
}

kernel void brick(global int* sides) {
    local int tile[2][3][4];
    tile[get_local_id(2)][get_local_id(1)][get_local_id(0)] = 1;
    report_group(sides);
}

kernel void halo(global int* sides, int radius) {
    local int tile[24];
    tile[get_local_id(0) + 2 * radius] = 1;
    report_group(sides);
}

kernel void moving_sum(global const int* in, global int* out, int width) {
    int recent[6], i = get_global_id(0), sum = 0;
    for (int k = 0; k < width; k++) recent[k] = in[i + k];
    for (int k = width; k > 0; k--) sum += recent[k - 1];
    out[i] = sum;
}

int from_scratch(int seed, int at) {
    int scratch[2048];
    for (int k = 0; k < 2048; k++) scratch[k] = seed + k;
    return scratch[at & 2047];
}

kernel void roomy(global int* values, int count) {
    int i = get_global_id(0);
    if (i < count) values[i] = from_scratch(i, values[i]);
}

// The same, but it can't be launched in pieces.
kernel void roomy_in_groups(global int* values) {
    int i = get_global_id(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    values[i] = from_scratch(i, values[i]);
}
