/// Adds up the rows of `count_rows`, with one work-item for each bin.
kernel void add_rows(global const uint* rows, ulong row_len, uint row_count, global uint* counts) {
    size_t bin = get_global_id(0);
    uint total = 0;
    for (uint row = 0; row < row_count; row++) total += rows[row * row_len + bin];
    counts[bin] = total;
}
