// What two files share, with names that a library could want too.
#ifndef BODY_H
#define BODY_H

#define n 100
#define out(value) (value)

// It has padding after `kind` and after `mass`.
typedef struct element {
    uchar kind;
    float mass;
    float4 position;
} Body;

enum { x, y, lo };

constant float weights[] = {1.0f, 2.0f, 4.0f};

inline float weight(int which) {
    return weights[which];
}

/// Whether a body has any mass.
static inline bool is_alive(const Body* body) {
    return out(body->mass) > 0.0f;
}

#endif
