R"(
typedef struct { char tag; real factor; } Scale;
)"
// Some C++ compilers limit the length of a string.
R"cl(
kernel void scale(Scale by, global real4* x, global int* line) {
    x[get_global_id(0)] *= by.factor;
    *line = __LINE__;
}
)cl"
