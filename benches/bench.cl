kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}

kernel void wide(global float* y, float a, float b, float c, float d, float e, float f, float g, float h,
                 float i, float j, float k, float l, float m, float n, float o) {
    y[get_global_id(0)] += (a + b + c + d + e + f + g + h + i + j + k + l + m + n + o) - 14.0f * a;
}

kernel void grid(ulong width, ulong height, global const float* x, global float* y) {
    size_t i = (get_global_id(2) * height + get_global_id(1)) * width + get_global_id(0);
    y[i] += x[i];
}
