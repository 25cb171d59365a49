// Usual kernels, as people write them. With UNPROVED, a label stops the proofs at each one's start,
// so that every access is guarded.
#ifdef UNPROVED
#define START start:;
#else
#define START
#endif

#define TILE 16
#define GROUP 128
#define BINS 256

kernel void sparse_product(global const int* starts, global const int* columns,
                           global const float* values, global const float* x, global float* y) {
    START
    int row = get_global_id(0);
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
    y[row] = sum;
}

kernel void histogram(global const int* keys, int count, global int* totals) {
    START
    local int bins[BINS];
    for (int b = get_local_id(0); b < BINS; b += get_local_size(0)) bins[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) atomic_inc(&bins[keys[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int b = get_local_id(0); b < BINS; b += get_local_size(0)) atomic_add(&totals[b], bins[b]);
}

kernel void tiled_product(int n, global const float* a, global const float* b, global float* c) {
    START
    local float of_a[TILE][TILE], of_b[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        of_a[y][x] = a[row * n + start + x];
        of_b[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) sum += of_a[y][k] * of_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void stencil(int n, global const float* from, global float* to) {
    START
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
    to[i] = 0.25f * (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]);
}

// One level of a breadth-first search.
kernel void traversal(global const int* starts, global const int* neighbours,
                      global const int* levels, int level, global int* reached) {
    START
    int node = get_global_id(0);
    if (levels[node] != level) return;
    for (int edge = starts[node]; edge < starts[node + 1]; edge++) {
        int other = neighbours[edge];
        if (levels[other] > level) reached[other] = 1;
    }
}

kernel void n_body(global const float4* bodies, global float4* forces) {
    START
    local float4 near[GROUP];
    float4 own = bodies[get_global_id(0)], force = 0;
    for (int start = 0; start < get_global_size(0); start += GROUP) {
        near[get_local_id(0)] = bodies[start + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < GROUP; k++) {
            float4 d = (float4)(near[k].xyz - own.xyz, 0);
            float inverse = rsqrt(dot(d, d) + 0.01f);
            force += d * (near[k].w * inverse * inverse * inverse);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    forces[get_global_id(0)] = force;
}

// Each particle adds its charge to the two cells round it.
kernel void deposit(global const float* places, global int* cells) {
    START
    float place = places[get_global_id(0)];
    int cell = place, share = 256 * (place - cell);
    atomic_add(cells + cell, 256 - share);
    atomic_add(cells + cell + 1, share);
}

int first_not_below(global const float* sorted, int count, float value) {
    int low = 0, high = count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < value) low = middle + 1;
        else high = middle;
    }
    return low;
}

kernel void search(global const float* sorted, int count, global const float* wanted,
                   global int* found) {
    START
    found[get_global_id(0)] = first_not_below(sorted, count, wanted[get_global_id(0)]);
}

kernel void gather(global const int* order, global const float* from, global float* to) {
    START
    to[get_global_id(0)] = from[order[get_global_id(0)]];
}
