// Each define changes the types of some kernels, and leaves the others as they were bound.
#ifndef MASS
#define MASS float
#endif
#ifndef COUNT
#define COUNT int
#endif

#if defined(cl_khr_fp64)
typedef double real;
#else
typedef float real;
#endif

typedef struct { MASS mass; } Atom;
typedef struct { Atom atoms[2]; } Molecule;
typedef struct { int charge; } Ion;
typedef struct { union { Atom atom; int bits; }; } AtomOrBits;
typedef struct { union { float real_part; int bits; }; } FloatOrBits;

kernel void takes_atom(Atom atom) {}
kernel void takes_molecule(global Molecule* molecule) {}
kernel void takes_atom_or_bits(global AtomOrBits* x) {}
kernel void takes_float_or_bits(global FloatOrBits* x) {}
kernel void takes_real(global real* x) {}
kernel void takes_ion(Ion ion, global int* out) { out[0] = (real)ion.charge * 2; }

// These are more failures than a compiler reports in one run.
#define COUNTER(n) kernel void counter_##n(COUNT count) {}
#define FIVE(n) COUNTER(n##0) COUNTER(n##1) COUNTER(n##2) COUNTER(n##3) COUNTER(n##4)
FIVE(1) FIVE(2) FIVE(3) FIVE(4) FIVE(5)
