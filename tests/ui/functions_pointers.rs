//! Functions that take pointers other than a private `const T*`.

#[focal_runtime::cl_kernels(
    source = "
        int shared(global const int* a) { return *a; }
        int written(int* a) { return *a; }
        int listed(const int a[3]) { return a[2]; }
        struct Link { global int* next; };
        int held(struct Link link) { return *link.next; }",
    functions = ["shared", "written", "listed", "held"]
)]
mod kernels {}

fn main() {}
