// Functions for a library, beside a kernel of the file's own.
#include "body.h"

static float first(Body body);

// Puts two bodies together.
Body merge(Body a, Body b) {
    const int COUNT = n;
    Body sum = {.kind = a.kind + b.kind, .mass = a.mass + b.mass};
    sum.position.x = first(a) + first(b) * weight(y);
    sum.position.hi = a.position.lo * weight(lo) + COUNT;
    return sum;
}

static float first(Body body) {
    return body.position.x;
}

int version(void) {
    return 1;
}

kernel void apply(global Body* bodies) {
    local float scratch[n];
    scratch[0] = 0.0f;
    bodies[0].mass = scratch[0];
}
