#define SLOTS 2
#define BYTES sizeof(real)

typedef real real4 __attribute__((ext_vector_type(4)));
typedef struct { uchar kind; real mass; index id; real pair[SLOTS]; } Particle;
typedef struct { Particle first; uchar last; } Holder;
typedef union { real value; uchar low; } Word;

kernel void axpy(real a, global const real* x, global real* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}
kernel void sum_lanes(real4 lanes, global real* out) { *out = lanes.x + lanes.y + lanes.z + lanes.w; }
kernel void label(global Holder* holders, index from, Word word) {
    size_t i = get_global_id(0);
    holders[i].first.id = from + i;
    holders[i].first.pair[1] = holders[i].first.mass + word.value;
    holders[i].last = sizeof(Holder);
}
