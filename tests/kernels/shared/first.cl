#include "body.h"
typedef struct { int steps; } Settings;
typedef struct { short low, high; } Span;

#define TILE 16
#define AREA (TILE * TILE)
#define MASK 0xffu
#define BIG (-(1L << 40))
#define SOFTENING 1e-3f
#define THIRD (1.0 / 3)

kernel void grow(global struct Body* bodies, Settings settings, Span span) {
    bodies[get_global_id(0)].mass += settings.steps + span.high;
}
