// Two kernels of the interface `Monitor`. Each writes a row of `dim` values for each particle.

// Writes x, x^2, x^3 and so on.
void write_powers(real x, ulong dim, global real* row) {
    real power = 1;
    for (ulong k = 0; k < dim; k++) {
        power *= x;
        row[k] = power;
    }
}

/// The powers of each particle's position.
kernel void positions(ulong iter, ulong dim, global const state_type* state, global real* res) {
    size_t i = get_global_id(0);
    write_powers(state[i].position, dim, res + i * dim);
}

/// The powers of each particle's distance from this iteration's observation, in units of `unit`.
kernel void residuals(ulong iter, ulong dim, global const state_type* state, global real* res,
                      global const real* observations, real unit) {
    size_t i = get_global_id(0);
    write_powers((state[i].position - observations[iter]) / unit, dim, res + i * dim);
}
