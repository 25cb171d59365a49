kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}

kernel void indices(global int* out) {
    out[get_global_id(0)] = get_global_id(0);
}

kernel void add(uint amount, global uint* x) {
    x[get_global_id(0)] += amount;
}

/// Doesn't commute with itself, so any other order gives another result.
kernel void mix_in(uint key, global const uint* from, global uint* to) {
    size_t i = get_global_id(0);
    to[i] = to[i] * 31u + from[i] + key;
}

/// As `add`, after some work that the compiler can't leave out.
kernel void slow_add(uint rounds, uint amount, global uint* x) {
    uint noise = x[get_global_id(0)] | 1u;
    for (uint i = 0; i < rounds; i++) noise *= noise + 2u;
    x[get_global_id(0)] += amount * (noise & 1u);
}

kernel void count_visits(ulong width, ulong height, global int* visits) {
    visits[(get_global_id(2) * height + get_global_id(1)) * width + get_global_id(0)] += 1;
}

kernel void is_null(global const int* maybe, global int* answer) {
    answer[0] = maybe == 0;
}

kernel void copy_apart(global const int* restrict from, global int* restrict to) {
    to[get_global_id(0)] = from[get_global_id(0)];
}

/// No analysis can know where this writes.
kernel void scatter(global const int* places, global int* out) {
    out[places[get_global_id(0)]] = 1;
}

kernel void look_up(constant int* table, int index, global int* out) {
    out[0] = table[index];
}

kernel void widths(char a, uchar b, short c, ushort d, int e, uint f, long g, ulong h,
                   float i, float3 k, int4 l, global long* out) {
    long all[11] = {a, b, c, d, e, f, g, h, 2 * i, k.x + k.y + k.z, l.x + l.y + l.z + l.w};
    for (int n = 0; n < 11; n++) out[n] = all[n];
}

typedef struct { float weights[5]; } Filter;

kernel void weigh(Filter filter, global float* out) {
    // Mesa 22 crashes on a variable index into the argument itself.
    Filter copy = filter;
    out[get_global_id(0)] = copy.weights[get_global_id(0)];
}
