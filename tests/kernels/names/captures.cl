typedef enum { ONE = 1 } value;
typedef union { int x, set_x; } f32;
typedef struct { int n; } Buffer;

/// [A link](nowhere), <b>HTML</b>, https://example.com and a fence:
/// ```
/// not Rust
/// ```
///
///     nor is this
kernel void sum(global int* out, int N, int LIMIT, int SIGNATURES, int PROGRAMS, int after, int context, Buffer b) {
    *out = N + LIMIT + SIGNATURES + PROGRAMS + after + context + b.n;
}
kernel void sum_launch(global int* out) { *out = 6; }
kernel void mine(global int* out) { *out = 7; }

#define N 100
