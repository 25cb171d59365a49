// 64 kernels, named bump_000 to bump_333.
#define ONE(n) kernel void bump_##n(global uint* x) { x[get_global_id(0)] += 1; }
#define FOUR(n) ONE(n##0) ONE(n##1) ONE(n##2) ONE(n##3)
#define SIXTEEN(n) FOUR(n##0) FOUR(n##1) FOUR(n##2) FOUR(n##3)
SIXTEEN(0) SIXTEEN(1) SIXTEEN(2) SIXTEEN(3)
