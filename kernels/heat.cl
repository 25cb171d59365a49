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

/// How far apart two temperatures are.
float difference(float a, float b) {
    return fabs(a - b);
}
