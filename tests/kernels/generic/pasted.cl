// Written for a host that passes -Dreal=float.
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define WIDE_float double
#define WIDE_double long

kernel void JOIN(size_of_, real)(global uint* out) { *out = sizeof(real); }
kernel void widen(JOIN(real, 2) pair, global JOIN(WIDE_, real)* out) { *out = pair.x + pair.y; }
