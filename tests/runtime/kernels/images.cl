kernel void sample(read_only image2d_t image, sampler_t sampler, float2 at, global float4* out) {
    out[0] = read_imagef(image, sampler, at);
}

kernel void invert(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(to, at, 255u - read_imageui(from, at));
}

kernel void every_shape(read_only image1d_t line, read_only image1d_array_t lines,
                        read_only image1d_buffer_t flat, read_only image2d_array_t planes,
                        read_only image3d_t volume, global int* out) {
    out[0] = read_imagei(line, 2).x;
    out[1] = read_imagei(lines, (int2)(2, 1)).x;
    out[2] = read_imagei(flat, 2).x;
    out[3] = read_imagei(planes, (int4)(2, 1, 1, 0)).x;
    out[4] = read_imagei(volume, (int4)(2, 1, 1, 0)).x;
}
