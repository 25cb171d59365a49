// A file with no kernel, whose names are also those of another file.
#include "body.h"

#pragma OPENCL FP_CONTRACT OFF

#pragma pack(push, 1)
struct packed {
    uchar weight;
    uint first;
};
#pragma pack(pop)

typedef enum { KEEP, DOUBLE = 7 } Mode;

typedef union {
    float real;
    uint bits;
} Factor;

static uint first(Body body) {
    return body.kind + sizeof(struct packed) - 2;
}

uint unpack(struct packed own) {
    return own.first + own.weight + __builtin_offsetof(struct packed, first);
}

Body scale(Body body, const Mode* mode, Factor factor) {
#pragma unroll
    for (int round = 0; round < 2; round++) {
        body.mass *= *mode == DOUBLE ? weight(y) : factor.real;
    }
    body.kind = first(body) + EXTRA;
    return body;
}

long version(void) {
    return 2;
}

// It is 0 unless the product and the sum are fused.
float residue(float a) {
    return a * a - (1.0f + 0x1p-11f);
}
