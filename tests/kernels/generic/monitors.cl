kernel void copy(ulong iter, global const real* state, global real* res) {
    size_t i = get_global_id(0);
    res[i] = state[i] + iter;
}
kernel void weighted(ulong iter, global const void* state, global real* res,
                     real scale, constant int* weights, local real* scratch) {
    size_t i = get_global_id(0);
    scratch[get_local_id(0)] = scale;
    res[i] = ((global const real*)state)[i] * scale * weights[i];
}
