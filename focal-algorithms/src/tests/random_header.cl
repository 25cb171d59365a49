// A user's kernels. The macros have names that the header might have used itself.
#define n 100
#define x 1
#define y 2
#define lo 3
#define key 4
#define counter 5
#define position 6
#define focal_length 7
#include <focal/random.h>

kernel void philox(uint4 words, uint2 key_words, global uint4* out) {
    *out = focal_philox(words, key_words);
}

kernel void singles(ulong seed, global uint* narrow, global ulong* wide, global float* uniform,
                    global float* normal) {
    size_t i = get_global_id(0);
    narrow[i] = focal_random_uint(seed, i);
    wide[i] = focal_random_ulong(seed, i);
    uniform[i] = focal_uniform_float(seed, i);
    normal[i] = focal_normal_float(seed, i);
}

// No seed is known to give the extreme words, so these kernels call the header's inner functions.
kernel void floats_of(global const uint* words, global float* out) {
    size_t i = get_global_id(0);
    vstore2(__focal_normal_floats(words[4 * i + 1], words[4 * i + 3]), i, out);
}

#ifdef cl_khr_fp64
kernel void doubles_of(global const uint* words, global double* out) {
    size_t i = get_global_id(0);
    vstore2(__focal_normal_doubles(vload4(i, words)), i, out);
}

kernel void double_singles(ulong seed, global double* uniform, global double* normal) {
    size_t i = get_global_id(0);
    uniform[i] = focal_uniform_double(seed, i);
    normal[i] = focal_normal_double(seed, i);
}
#endif
