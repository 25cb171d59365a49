typedef float real;
typedef struct { char kind; float mass; } Body;

kernel void scale(global real* x) {}
kernel void reduce(global float* x, local float* scratch) {}
kernel void advance(global float3* positions) {}
kernel void weigh(global Body* bodies) {}
kernel void blur(read_only image2d_t source, write_only image2d_t target) {}
