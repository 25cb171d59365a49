// For a C++ program.
R"(
kernel void wrapped(global flaot* x) {}
)"
