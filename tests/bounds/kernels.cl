// Kernels whose launches the bounds refuse or let through.

#ifndef TAPS
#define TAPS 3
#endif

typedef struct { int width, height; } Shape;

kernel void transpose(global const int* from, global int* to, Shape shape) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= shape.width || y >= shape.height) return;
    to[x * shape.height + y] = from[y * shape.width + x];
}

kernel void group_sums(global const int* values, local int* scratch, global int* sums) {
    scratch[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;
    int sum = 0;
    for (size_t k = 0; k < get_local_size(0); k++) sum += scratch[k];
    sums[get_group_id(0)] = sum;
}

/// @requires len(table) >= TAPS * rows
kernel void look_up(global const int* table, global int* values, uint rows) {
    size_t i = get_global_id(0);
    values[i] = table[values[i] % (TAPS * rows)];
}

kernel void first_row(read_only image2d_t picture, global float* row) {
    int x = get_global_id(0);
    if (x < get_image_width(picture)) row[x] = read_imagef(picture, (int2)(x, 0)).x;
}

kernel void spread(global int* values, int stride) {
    values[(int)get_global_id(0) * stride / stride] = 1;
}
