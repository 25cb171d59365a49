// A tiled matrix product, with five sizes to tune. The matrices are square, and stored row by row.

// A work-group computes TILE_M rows and TILE_N columns of the product.
#ifndef TILE_M
#define TILE_M 32
#endif
#ifndef TILE_N
#define TILE_N 32
#endif
// It brings TILE_K terms of each sum into local memory at a time.
#ifndef TILE_K
#define TILE_K 8
#endif
// A work-item keeps the sums of ITEM_M rows and ITEM_N columns.
#ifndef ITEM_M
#define ITEM_M 2
#endif
#ifndef ITEM_N
#define ITEM_N 2
#endif

#define GROUP_M (TILE_M / ITEM_M)
#define GROUP_N (TILE_N / ITEM_N)
#define GROUP (GROUP_M * GROUP_N)

/// Adds the product of `a` and `b` to `c`. Each tile size must divide the side `n`, and the size of
/// a work-group must divide that of each tile in local memory.
kernel __attribute__((reqd_work_group_size(GROUP_N, GROUP_M, 1)))
void gemm(int n, global const float* restrict a, global const float* restrict b,
          global float* restrict c) {
    // The tile of `a` is stored transposed. Its padding spreads those stores over the banks.
    local float a_tile[TILE_K][TILE_M + 4];
    local float b_tile[TILE_K][TILE_N];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int item = y * GROUP_N + x;
    const int first_column = get_group_id(0) * TILE_N;
    const int first_row = get_group_id(1) * TILE_M;

    float sums[ITEM_M][ITEM_N] = {{0.0f}};
    for (int step = 0; step < n / TILE_K; step++) {
        const int first_term = step * TILE_K;
        #pragma unroll
        for (int part = 0; part < TILE_M * TILE_K / GROUP; part++) {
            const int row = (part * GROUP + item) / TILE_K;
            const int term = (part * GROUP + item) % TILE_K;
            a_tile[term][row] = a[(first_row + row) * n + first_term + term];
        }
        #pragma unroll
        for (int part = 0; part < TILE_K * TILE_N / GROUP; part++) {
            const int term = (part * GROUP + item) / TILE_N;
            const int column = (part * GROUP + item) % TILE_N;
            b_tile[term][column] = b[(first_term + term) * n + first_column + column];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        #pragma unroll
        for (int term = 0; term < TILE_K; term++) {
            #pragma unroll
            for (int i = 0; i < ITEM_M; i++) {
                #pragma unroll
                for (int j = 0; j < ITEM_N; j++) {
                    sums[i][j] += a_tile[term][y * ITEM_M + i] * b_tile[term][j * GROUP_N + x];
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    #pragma unroll
    for (int i = 0; i < ITEM_M; i++) {
        #pragma unroll
        for (int j = 0; j < ITEM_N; j++) {
            c[(first_row + y * ITEM_M + i) * n + first_column + j * GROUP_N + x] += sums[i][j];
        }
    }
}
