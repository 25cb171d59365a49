#ifndef WIDTH
#define WIDTH 1
#endif

#if WIDTH == 1
typedef float floatV;
#elif WIDTH == 3
typedef float3 floatV;
#elif WIDTH == 4
typedef float4 floatV;
#elif WIDTH == 8
typedef float8 floatV;
#else
typedef int floatV;
#endif
