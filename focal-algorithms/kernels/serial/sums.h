// Running sums of a whole block, 16 at a time. FOCAL_VECTOR is the vector of 16 `Value`s.
#pragma once

typedef FOCAL_VECTOR Vector;

// What stands in for the lanes before the first. Adding -0 leaves every float as it is.
#define NOTHING ((Vector)(Value)-0.0f)

static Vector sum_lanes(Vector x) {
    x += (Vector)(NOTHING.s0, x.s01234567, x.s89ab, x.scde);
    x += (Vector)(NOTHING.s01, x.s01234567, x.s89ab, x.scd);
    x += (Vector)(NOTHING.s0123, x.s01234567, x.s89ab);
    return x + (Vector)(NOTHING.lo, x.lo);
}

// A plain store first reads the cache line, which costs a long scan a third of its speed.
static void store_vector(Vector sums, global Value* out, bool bypasses_cache) {
#if defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
    if (bypasses_cache) {
        __builtin_nontemporal_store(sums, (global Vector*)out);
        return;
    }
#endif
#endif
    vstore16(sums, 0, out);
}

// As `scan_block`, for BLOCK values.
static Value sum_block(global const Value* in, Value before, global Value* out) {
    ulong out_bytes = get_num_groups(0) * TILE * sizeof(Value);
    bool bypasses_cache = out_bytes > 16 << 20 && in != out && (size_t)out % sizeof(Vector) == 0;
    Vector running = NOTHING;
    for (uint done = 0; done < BLOCK; done += 16) {
        Vector own = sum_lanes(vload16(0, in + done));
#if FOCAL_SINK == EXCLUSIVE
        Vector sums = running + (Vector)(NOTHING.s0, own.s01234567, own.s89ab, own.scde);
#else
        Vector sums = running + own;
#endif
        store_vector(before + sums, out + done, bypasses_cache);
        running += own.sf;
    }
    return running.s0;
}
