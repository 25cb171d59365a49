// These have the names that `Kernels`, `MoveArgs` and `IdleArgs` would get.
typedef struct { int by; } IdleArgs;
kernel void kernels(global int* x) { *x = 5; }
kernel void move_args(global int* x, IdleArgs add) { *x += add.by; }
