#define ONE(type) out[i][0] = sizeof(type); out[i][1] = __alignof__(type); i++;
#define ALL(lane) ONE(lane##2) ONE(lane##3) ONE(lane##4) ONE(lane##8) ONE(lane##16)

kernel void layouts(global uint out[][2]) {
    int i = 0;
    ALL(char) ALL(uchar) ALL(short) ALL(ushort) ALL(int) ALL(uint) ALL(long) ALL(ulong) ALL(float)
}

#ifdef cl_khr_fp64
kernel void double_layouts(global uint out[][2]) {
    int i = 0;
    ALL(double)
}
#endif

kernel void arithmetic(uchar3 a, uchar3 b, global uchar3* out) {
    out[0] = a + b;
    out[1] = a - b;
    out[2] = a * b;
    out[3] = a / b;
    out[4] = -a;
}

kernel void double_halves(global half* x) {
    size_t i = get_global_id(0);
    vstore_half(2 * vload_half(i, x), i, x);
}
