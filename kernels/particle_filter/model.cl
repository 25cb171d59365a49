// A linear Gaussian model: x' = decay * x + drift * noise, observed with noise of deviation `blur`.
// The host supplies `real` and `state_type`.

// Scrambles the bits of a counter, so that no work-item has to keep a generator's state.
ulong scramble(ulong bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9UL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebUL;
    return bits ^ (bits >> 31);
}

// A standard normal number, by the Box-Muller transform.
real normal(ulong counter) {
    ulong bits = scramble((counter + 1) * 0x9e3779b97f4a7c15UL);
    real radius = (real)((bits >> 40) + 1) / (1 << 24);
    real turn = (real)(bits & 0xffffff) / (1 << 24);
    return sqrt(-2 * log(radius)) * cospi(2 * turn);
}

/// Moves each particle on from its ancestor, and weighs it by how well it explains the observation.
kernel void advance(ulong iter, real decay, real drift, real blur, real observation,
                    global const uint* ancestors, global const state_type* before, global state_type* after) {
    size_t i = get_global_id(0);
    real position = decay * before[ancestors[i]].position + drift * normal(iter * get_global_size(0) + i);
    real miss = (observation - position) / blur;
    after[i].position = position;
    after[i].weight = exp(-miss * miss / 2);
}
