// A C++ program includes this file between two other strings.
R"(
#if PRECISION == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double4 real4;
#elif PRECISION == 32
typedef float real;
typedef float4 real4;
#else
typedef int real;
typedef int4 real4;
#endif
)"
