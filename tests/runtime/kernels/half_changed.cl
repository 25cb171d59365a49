// A define changes the first kernel only. On PoCL, only a file this small is cached.
#ifndef MASS
#define MASS float
#endif

kernel void takes_mass(MASS mass) {}
kernel void takes_charge(int charge) {}
