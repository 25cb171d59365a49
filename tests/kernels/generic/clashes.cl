// Named like the type parameter, and like the field that marks it.
typedef union { real x; int __types; } Real;
kernel void real_(Real value, global real* out) { *out = value.x; }
