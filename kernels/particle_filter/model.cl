// A linear Gaussian model: x' = decay * x + drift * noise, observed with noise of deviation `blur`.
// The host supplies `real` and `state_type`.

#include <focal/random.h>

#define SEED 1

// `NORMAL(real)` is `focal_normal_float` or `focal_normal_double`. The second step expands `real`.
#define NORMAL_OF(type) focal_normal_##type
#define NORMAL(type) NORMAL_OF(type)

/// Moves each particle on from its ancestor, and weighs it by how well it explains the observation.
kernel void advance(ulong iter, real decay, real drift, real blur, real observation,
                    global const uint* ancestors, global const state_type* before, global state_type* after) {
    size_t i = get_global_id(0);
    real noise = NORMAL(real)(SEED, iter * get_global_size(0) + i);
    real position = decay * before[ancestors[i]].position + drift * noise;
    real miss = (observation - position) / blur;
    after[i].position = position;
    after[i].weight = exp(-miss * miss / 2);
}

/// The weight that `advance` gave the particle.
real weight_of(state_type particle) {
    return particle.weight;
}

/// A weight as a share of all the particles' weight.
real share(real weight, real total) {
    return weight / total;
}
