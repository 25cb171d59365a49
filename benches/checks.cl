// Kernels whose launches are hard to check. Each takes a number that changes at every launch.

kernel void saxpy(global const float* x, global float* y, int n) {
    int i = get_global_id(0);
    if (i < 1000 + n) y[i] += 2 * x[i];
}

// One stage of an FFT.
kernel void butterfly(global float2* points, int stage) {
    uint span = 1u << (stage & 15), i = get_global_id(0);
    uint low = i & (span - 1), first = 2 * (i - low) + low;
    float2 sum = points[first] + points[first + span];
    points[first + span] = points[first] - points[first + span];
    points[first] = sum;
}

// One diagonal of blocks in an alignment of two sequences. Each block is filled diagonal by diagonal.
kernel void wavefront(global const int* costs, global int* scores, int diagonal) {
    local int block[17 * 17], cost[16 * 16];
    int x = get_local_id(0), columns = 4097;
    int corner = 16 * (columns * (diagonal + 63 - get_group_id(0)) + get_group_id(0));
    if (x == 0) block[0] = scores[corner];
    for (int y = 0; y < 16; y++) cost[16 * y + x] = costs[corner + columns * (y + 1) + x + 1];
    block[17 * (x + 1)] = scores[corner + columns * (x + 1)];
    block[x + 1] = scores[corner + x + 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int m = 0; m < 16; m++) {
        if (x <= m) {
            int at = 17 * (m - x + 1) + x + 1;
            int across = block[at - 18] + cost[16 * (m - x) + x];
            block[at] = max(across, max(block[at - 1], block[at - 17]) - 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int m = 14; m >= 0; m--) {
        if (x <= m) {
            int column = x + 16 - m, row = 16 - x, at = 17 * row + column;
            int across = block[at - 18] + cost[16 * (row - 1) + column - 1];
            block[at] = max(across, max(block[at - 1], block[at - 17]) - 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int y = 1; y <= 16; y++) scores[corner + columns * y + x + 1] = block[17 * y + x + 1];
}

kernel void tree_sum(global const float* values, global float* sums, int n) {
    local float part[16];
    int l = get_local_id(0), i = get_global_id(0);
    part[l] = i < 1000 + n ? values[i] : 0;
    for (int half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < half_size) part[l] += part[l + half_size];
    }
    if (l == 0) sums[get_group_id(0)] = part[0];
}

// No search can show that the first test never holds.
kernel void hopeless(global float* a, int n) {
    uint i = get_global_id(0), mixed = (i * 2654435761u ^ n) % 1000003;
    if ((mixed * mixed ^ mixed) & 1) a[-1] = 0;
}

#define FOUR(what, k) what(k) what(k + 1) what(k + 2) what(k + 3)
#define SIXTEEN(what, k) FOUR(what, k) FOUR(what, k + 4) FOUR(what, k + 8) FOUR(what, k + 12)
#define ONE_USE(k) if (i < n + k) a[(i * (k) + n) / 3] = 0;

kernel void many_formulas(global float* a, int n) {
    int i = get_global_id(0);
    SIXTEEN(ONE_USE, 2) SIXTEEN(ONE_USE, 18) SIXTEEN(ONE_USE, 34) SIXTEEN(ONE_USE, 50)
    SIXTEEN(ONE_USE, 66) SIXTEEN(ONE_USE, 82) SIXTEEN(ONE_USE, 98) SIXTEEN(ONE_USE, 114)
}
