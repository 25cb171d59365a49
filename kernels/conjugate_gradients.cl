// A sparse matrix's product with a vector, and the one update that conjugate gradients need.

/// `y = A x`, with one work-item for each row. The matrix is in CSR form: the entries of row `i` lie
/// from `row_starts[i]` up to `row_starts[i + 1]` in `columns` and `values`.
kernel void multiply(global const uint* row_starts, global const uint* columns, global const float* values,
                     global const float* restrict x, global float* restrict y) {
    size_t row = get_global_id(0);
    float sum = 0.0f;
    for (uint entry = row_starts[row]; entry < row_starts[row + 1]; entry++) {
        sum += values[entry] * x[columns[entry]];
    }
    y[row] = sum;
}

/// One element of `a x + y`.
float axpy(float a, float x, float y) {
    return a * x + y;
}
