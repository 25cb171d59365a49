// How the values of a reduction or a scan come from the elements of up to two arrays. The host chooses
// with FOCAL_SOURCE.
#pragma once

#include "combine.h"

#define COPY 1
#define PRODUCT 2
#define RANK 3
#define RANK_AND_POSITION 4
#define RUN 5
#define MAPPED 6
#define KEPT 7

#if FOCAL_SOURCE == COPY || FOCAL_SOURCE == PRODUCT
typedef Value First;
typedef Value Second;
#elif FOCAL_SOURCE == RUN
typedef Bits First;
typedef Addend Second;
#elif FOCAL_SOURCE == MAPPED || FOCAL_SOURCE == KEPT
typedef Element First;
typedef Element Second;
#else
#include "order.h"
typedef Bits First;
typedef Bits Second;

// The least rank belongs to the wanted extreme. Every NaN gets 0, which no other float has.
static Bits extreme_rank(Bits bits) {
    Bits rank = FOCAL_WANTS_GREATEST ? (Bits)~to_rank(bits) : to_rank(bits);
#if FOCAL_KIND == FLOAT
    Bits infinity = sizeof(Bits) == 4 ? (Bits)0x7f800000U : (Bits)0x7ff0000000000000UL;
    return (bits & ~SIGN) > infinity ? 0 : rank;
#else
    return rank;
#endif
}
#endif

typedef struct {
    global const First* first;
    global const Second* second;
} Source;

static Source source_at(global const void* first, ulong first_offset,
                        global const void* second, ulong second_offset) {
    Source source = {INPUT(First, first, first_offset), INPUT(Second, second, second_offset)};
    return source;
}

static Value value_at(Source source, ulong index) {
#if FOCAL_SOURCE == COPY
    return source.first[index];
#elif FOCAL_SOURCE == PRODUCT
    // Without the `1U`, two `ushort`s would be multiplied as `int`s, which must not overflow.
    return 1U * source.first[index] * source.second[index];
#elif FOCAL_SOURCE == RANK
    return extreme_rank(source.first[index]);
#elif FOCAL_SOURCE == RANK_AND_POSITION
    Value ranked = {extreme_rank(source.first[index]), index};
    return ranked;
#elif FOCAL_SOURCE == RUN
    bool starts_run = index == 0 || source.first[index - 1] != source.first[index];
    Value run = {starts_run, bits_of_sum(source.second[index])};
    return run;
#elif FOCAL_SOURCE == MAPPED
    return users_map(source.first[index]);
#else
    return users_test(source.first[index]) != 0;
#endif
}
