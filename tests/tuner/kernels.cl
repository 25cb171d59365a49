// Most tests vary an argument and not a define, because a build takes far longer than a launch.
// version_1.json holds a hash of this code, so put new kernels in another file.

#ifndef EACH
#define EACH 1
#endif

/// Adds 1 to each element, in place. `rounds` only takes time. `mode` 1 is wrong in one element, 2
/// strays, and 3 does nothing.
kernel void increment(int mode, int rounds, global const int* at, global int* x) {
    for (int part = 0; part < EACH && mode != 3; part++) {
        size_t i = get_global_id(0) * EACH + part;
        uint noise = x[i];
        for (int round = 0; round < rounds; round++) {
            noise = noise * noise + 12345u;
        }
        x[i] += 1 + (mode == 1 && i == 5) + (noise == 0xdeadbeefu);
    }
    if (mode == 2) {
        x[at[0]] = 0;
    }
#if EACH == 8
    no_such_variable = 1;
#endif
}

/// The result doesn't depend on what `out` held. `mode` 3 does nothing.
kernel void number(int mode, global int* out) {
    if (mode != 3) {
        out[get_global_id(0)] = get_global_id(0);
    }
}
