kernel void add(uint amount, global uint* x) {
    x[get_global_id(0)] += amount;
}

kernel void add_pixel(read_only image2d_t image, sampler_t sampler, local uint* scratch, global uint* x) {
    scratch[0] = read_imageui(image, sampler, (int2)(0, 0)).x;
    x[0] += scratch[0];
}
