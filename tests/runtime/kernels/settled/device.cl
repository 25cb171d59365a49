// What these kernels do depends on the device's own macros.
#ifdef cl_khr_fp16
#define HAS_HALF 1
#else
#define HAS_HALF 0
#endif

#if __OPENCL_VERSION__ >= 300
#define GENERATION 3
#elif __OPENCL_VERSION__ >= 200
#define GENERATION 2
#else
#define GENERATION 1
#endif

#ifdef cl_focal_no_such_extension
#define REACH 1
#else
#define REACH 4
#endif

kernel void report(global int* out) {
    out[0] = HAS_HALF;
    out[1] = GENERATION;
    out[REACH] = REACH;
}
