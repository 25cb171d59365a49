typedef struct { int shift; } Settings;

/// Has a parameter of each kind, and adds them all up.
kernel void add_up(read_only image2d_t image, sampler_t sampler, Settings settings, float2 at,
                   constant int* terms, local int* scratch, global int* sums) {
    scratch[get_local_id(0)] = settings.shift;
    sums[get_global_id(0)] = read_imagei(image, sampler, at).x + scratch[get_local_id(0)] + terms[0];
}
