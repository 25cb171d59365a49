/// The index comes from memory, so no check at launch can refuse it.
kernel void overrun(global int* x) {
    x[x[0] + 4] = 1;
}

kernel void race(global int* x) {
    x[0] += get_global_id(0);
}
