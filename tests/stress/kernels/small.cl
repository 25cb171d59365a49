#ifndef AMOUNT
#define AMOUNT 1
#endif

kernel void increase(global uint* x) {
    x[get_global_id(0)] += AMOUNT;
}

kernel void add_to(global const uint* from, global uint* to) {
    to[get_global_id(0)] += from[get_global_id(0)];
}

/// Runs for about 2 ns a round on a CPU, and the compiler can't shorten it.
__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void spin(ulong rounds, global uint* x) {
    uint noise = x[get_global_id(0) % 8] | 1u;
    for (ulong i = 0; i < rounds; i++) noise = noise * (noise + 2u) | 1u;
    x[get_global_id(0) % 8] = noise;
}
