// What a guarded kernel begins with.
//
// If some pointer's origin is unknown, `__FOCAL_OBJECTS` is the number of objects that it may point
// into. `__FOCAL_UNQUALIFIED` is defined if some pointer's type names no address space.

#define __FOCAL_INLINE __attribute__((always_inline))
#define __FOCAL_OVERLOAD __attribute__((overloadable, always_inline))
// The comma turns an array into a pointer, and removes the qualifiers and the address space.
#define __FOCAL_TYPE(value) __typeof__(((void)0, value))

// PoCL copies the code after a conditional barrier once for each branch that leads into it, and then
// sends a whole group down the branch of its first work-item. So with `__FOCAL_SEALED`, guards must
// add no such branch. Each one stands between two statements that no compiler copies or removes, and
// a fault is reported where it happens, not in code that the kernel's exits would share.
#ifdef __FOCAL_SEALED
#define __FOCAL_SEAL __asm__ volatile("");
#define __FOCAL_REPORT_AT_END
// A copy at each access would make the compiler very slow.
#define __FOCAL_RECORDER __attribute__((noinline))
#else
#define __FOCAL_SEAL
#define __FOCAL_REPORT_AT_END if (__builtin_expect(__focal_g->code != 0, 0)) __focal_report(__focal_g)
#define __FOCAL_RECORDER __FOCAL_INLINE
#endif

// The memory that a pointer was derived from. All zeros stand for a null pointer.
typedef struct {
    size_t start;
    size_t size;
    uint object;
    uint space;
} __focal_bounds;

// One work-item's first fault. It stays in registers until the kernel's end.
typedef struct {
    __global uint* record;
    ulong launch;
    uint code;
    uint late_rounds;
    long offset;
#ifdef __FOCAL_OBJECTS
    __focal_bounds objects[__FOCAL_OBJECTS];
#endif
} __focal_state;

// Two addresses can be compared only within one address space.
#define __FOCAL_SPACE(qualifier, number)                                                   \
    __FOCAL_OVERLOAD size_t __focal_address(const volatile qualifier void* __focal_p) {    \
        return (size_t)__focal_p;                                                          \
    }                                                                                      \
    __FOCAL_OVERLOAD uint __focal_space(const volatile qualifier void* __focal_p) {        \
        return number;                                                                     \
    }
__FOCAL_SPACE(__constant, 1)
#if defined(__FOCAL_UNQUALIFIED) && (__OPENCL_C_VERSION__ == 200 \
    || (__OPENCL_C_VERSION__ > 200 && defined(__opencl_c_generic_address_space)))
__FOCAL_SPACE(__generic, 2)
#else
__FOCAL_SPACE(__global, 2)
__FOCAL_SPACE(__local, 3)
__FOCAL_SPACE(__private, 4)
#endif

#define __FOCAL_MAKE(start, size, object, space) \
    ({ __focal_bounds __focal_made = {start, size, object, space}; __focal_made; })
#define __FOCAL_BOUNDS(start, size, object) \
    __FOCAL_MAKE(__focal_address(start), size, object, __focal_space(start))
#define __FOCAL_ANYWHERE __FOCAL_MAKE(0, 0, __FOCAL_ANY_OBJECT, 0)
#define __FOCAL_UNTESTED __FOCAL_MAKE(0, ~(size_t)0 - 1, __FOCAL_NULL_OBJECT, 0)

// Called where a pointer goes into memory or becomes a number, and so loses its bounds.
__FOCAL_INLINE void __focal_remember(__private __focal_state* state, __focal_bounds bounds) {
#ifdef __FOCAL_OBJECTS
    state->objects[bounds.object] = bounds;
#endif
}

// The first fault to get here is the one that the host hears of.
__FOCAL_RECORDER void __focal_write_record(
    __global uint* record, ulong launch, uint code, long offset, size_t x, size_t y, size_t z
) {
    if (atomic_xchg(record, (uint)launch) == (uint)launch) return;
    __global ulong* numbers = (__global ulong*)record;
    record[1] = code;
    numbers[1] = offset;
    numbers[2] = x;
    numbers[3] = y;
    numbers[4] = z;
    numbers[5] = launch;
}

__FOCAL_INLINE void __focal_report(__private __focal_state* state) {
    __focal_write_record(state->record, state->launch, state->code, state->offset,
                         get_global_id(0), get_global_id(1), get_global_id(2));
}

__FOCAL_INLINE bool __focal_require(
    __private __focal_state* state, bool holds, uint code, long offset
) {
    __FOCAL_SEAL
    if (__builtin_expect(holds, 1)) return true;
#ifdef __FOCAL_SEALED
    state->code = code;
    state->offset = offset;
    __focal_report(state);
#else
    if (state->code == 0) {
        state->code = code;
        state->offset = offset;
    }
#endif
    return false;
}

__FOCAL_INLINE bool __focal_index(
    __private __focal_state* state, uint site, long index, ulong length
) {
    return __focal_require(state, (ulong)index < length, site, index);
}

__FOCAL_INLINE bool __focal_holds(__focal_bounds bounds, size_t address, size_t bytes) {
    size_t starts = bounds.size >= bytes ? bounds.size - bytes + 1 : 0;
    return address - bounds.start < starts;
}

__FOCAL_INLINE bool __focal_inside(
    __private __focal_state* state, uint site, __focal_bounds bounds, uint space,
    size_t address, size_t bytes, size_t misalignment
) {
    bool is_inside = __focal_holds(bounds, address, bytes);
#ifdef __FOCAL_OBJECTS
    if (bounds.object == __FOCAL_ANY_OBJECT) {
        for (uint object = 0; object < __FOCAL_OBJECTS; object++) {
            __focal_bounds known = state->objects[object];
            is_inside |= known.space == space && __focal_holds(known, address, bytes);
        }
    }
#endif
    uint object = bounds.object < __FOCAL_LAST_OBJECT ? bounds.object : __FOCAL_LAST_OBJECT;
    uint code = site | object | (is_inside ? __FOCAL_MISALIGNED : 0);
    long offset = (ptrdiff_t)(address - bounds.start);
    return __focal_require(state, is_inside & (misalignment == 0), code, offset);
}

// Whether `bytes` bytes at `start` lie in `bounds`, and `aligned` is a multiple of `alignment`.
#define __FOCAL_INSIDE(site, bounds, start, bytes, aligned, alignment)                        \
    __focal_inside(__focal_g, site, bounds, __focal_space(start), __focal_address(start),     \
                   bytes, __focal_address(aligned) % (alignment))

// The bytes from the first to the last of `count` elements, or more than any object has.
__FOCAL_INLINE size_t __focal_extent(size_t count, size_t stride, size_t element) {
    size_t most = ~(size_t)0 / 2 / element;
    if (stride != 0 && count - 1 > most / stride) return ~(size_t)0;
    return ((count - 1) * stride + 1) * element;
}

// `sides` is 1 in the dimensions that the image lacks.
__FOCAL_INLINE bool __focal_pixel(
    __private __focal_state* state, uint site, int x, int y, int z, uint4 sides, int bits
) {
    bool is_inside = ((uint)x < sides.x) & ((uint)y < sides.y) & ((uint)z < sides.z);
    ulong mask = (1UL << bits) - 1;
    ulong pixel = (x & mask) | (y & mask) << bits | (z & mask) << 2 * bits;
    return __focal_require(state, is_inside, site, pixel);
}

// A loop that has zeros in place of its data might never end.
#define __FOCAL_GOES_ON ((__focal_g->late_rounds += __focal_g->code != 0) < 4096)
