// A little of everything that is read.
#pragma once
#ifndef TILE
#define TILE 8
#endif
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define TEXT(x) #x
#define CALL(f, ...) f(0 __VA_OPT__(,) __VA_ARGS__)
#if defined(cl_khr_fp64) && (__OPENCL_VERSION__ >= 110 || 'a' << 2 > 0x10u) && !__has_include("none.h")
#define REAL double
#elif TILE % 3 ? 1 : 0
#define REAL float
#else
#error no type
#endif
#line 20 "sample.cl"

typedef enum { FIRST = -1, SECOND, THIRD = sizeof(int2) } mode;
#pragma pack(push, 2)
typedef struct cell {
    char tag; // What it is.
    union { float3 at; int parts[TILE / 2][2]; };
    struct { short a, b __attribute__((aligned(4))); } pair;
} __attribute__((packed)) cell;
_Pragma(TEXT(pack(pop)))
constant float weights[] = { 0x1p-2f, .5e0f, 0.25f };

static int index_of(int x, int y, int width) {
    if (x < 0) return y;
    return mad24(y, width, x);
}

/** Smooths.
 *  @requires len(out) >= max(size, TILE) * global_size(1) && !(size % 2 == 1) */
kernel __attribute__((reqd_work_group_size(TILE, 1, 1)))
void JOIN(smooth_, TILE)(global const REAL* restrict in, global float out[], local uint* sums, int size) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (p.x >= size || !p.y) return;
    float sum = 0, near[3] = { [1] = 1 };
    for (int k = -1; k <= 1; k++) sum += weights[k + 1] * in[CALL(index_of, p.y, size) + clamp(p.x + k, 0, size)];
    atomic_add(&sums[get_local_id(0) >> 1], 1u);
    vstore2((float2)(sum), p.x ? p.x - 1 : 0, out + size);
}

kernel void sort(global cell* cells, mode how, cell first) {
    size_t i = get_group_id(0) * get_local_size(0) + first.pair.a;
    global cell* own = cells + i;
    switch (how) {
        case FIRST: own->parts[1][0]++; break;
        default: do { ((global char*)own)[sizeof(int)] ^= ~i; } while (--i);
    }
}

kernel void copy(read_only image2d_t from, write_only image2d_t to, sampler_t how) {
    int2 at = get_image_dim(from);
    write_imagef(to, at, read_imagef(from, how, (int2)(at.x, 0)));
}
