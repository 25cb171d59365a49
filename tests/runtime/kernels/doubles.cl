kernel void add_doubles(char before, double a, double2 b, global double* out) {
    out[0] = before + a + b.y;
}
