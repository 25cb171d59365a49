/// Multiplies each complex number by `factor`.
kernel void multiply(float2 factor, global float2* numbers) {
    float2 z = numbers[get_global_id(0)];
    float re = z.x * factor.x - z.y * factor.y;
    float im = z.x * factor.y + z.y * factor.x;
    numbers[get_global_id(0)] = (float2)(re, im);
}
