kernel void drain(read_only pipe int numbers) {}
kernel void resolve(read_only image2d_msaa_t samples) {}
