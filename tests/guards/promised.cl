// Kernels that `strict` calls safe, though their bounds don't tell the whole story.

typedef union { struct { int width, height; }; int sides[2]; } Extent;

void widen(int* sides) { sides[0] += 8; }

kernel void fill_widened(global int* row, Extent extent) {
    int x = get_global_id(0);
    widen(extent.sides);
    if (x < extent.width) row[x] = 1;
}

kernel void butterfly(global float2* points, uint span) {
    uint i = get_global_id(0);
    uint low = i & (span - 1);
    uint first = ((i - low) << 1) + low;
    float2 sum = points[first] + points[first + span];
    points[first + span] = points[first] - points[first + span];
    points[first] = sum;
}

kernel void scramble(global int* values, uint factor) {
    uint i = get_global_id(0);
    values[(i * factor) ^ (i * factor) ^ i] = 1;
}

kernel void count_digits(global const int* digits, global int* most) {
    int counts[10] = {0};
    for (int k = 0; k < 4; k++) counts[digits[k]] += 1;
    most[0] = counts[7];
}

/// @requires len(table) >= 2
kernel void look_up(global const int* table, global int* values) {
    values[0] = table[values[0]];
}
