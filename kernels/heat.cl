/// A grid of temperatures, stored row by row.
typedef struct {
    uint width;
    /// Diffusivity times the time step, over the square of the spacing. Stable up to 0.25.
    float rate;
} Plate;

/// One explicit step of the heat equation. Launch it over the interior: it reads each point's neighbours.
kernel void diffuse(Plate plate, global const float* restrict now, global float* restrict next) {
    size_t i = get_global_id(1) * plate.width + get_global_id(0);
    float around = now[i - 1] + now[i + 1] + now[i - plate.width] + now[i + plate.width];
    next[i] = now[i] + plate.rate * (around - 4.0f * now[i]);
}

#define GROUP 64

/// Raises `largest` to the largest difference between the first `n` elements of `a` and `b`.
/// @requires len(largest) >= 1
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void residual(uint n, global const float* a, global const float* b, global float* largest) {
    local float differences[GROUP];
    size_t i = get_global_id(0), lane = get_local_id(0);
    differences[lane] = i < n ? fabs(a[i] - b[i]) : 0.0f;
    for (size_t stride = GROUP / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < stride) differences[lane] = fmax(differences[lane], differences[lane + stride]);
    }
    // Floats that aren't negative sort as their bits do.
    if (lane == 0) atomic_max((volatile global uint*)largest, as_uint(differences[0]));
}
