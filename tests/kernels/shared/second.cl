#include "body.h"
typedef struct Body Particle;
typedef struct { float rate; } Settings;
typedef struct { short low, high; } Span;

kernel void drift(global Particle* bodies, Settings settings, Span span) {
    size_t i = get_global_id(0);
    bodies[i].at += settings.rate * bodies[i].mass + span.low;
}
