//! A launch is split only where the kernel can't tell, whichever branches a device takes.

use crate::support::read;

fn splits(before: &str, body: &str) -> bool {
    let program = read(&format!(
        "{before}\nkernel void k(global int* a) {{\n{body}\n}}"
    ));
    program
        .kernels()
        .last()
        .unwrap()
        .facts()
        .starts_with("split")
}

#[test]
fn ids_arithmetic_and_atomics_are_harmless() {
    for (before, body) in [
        (
            "",
            "a[get_global_id(0)] = convert_int_sat(native_sin(vload4(0, (global float*)a).x));",
        ),
        (
            "int id() { return get_global_id(1); } int unused() { return get_local_id(0); }",
            "atomic_inc(a + id());",
        ),
        (
            "#ifdef cl_khr_fp64\n#define REAL double\n#else\n#define REAL float\n#endif",
            "a[0] = (REAL)1;",
        ),
        ("", "#ifdef __NV_CL_C_VERSION\na[0] = mul24(1, 2);\n#endif"),
        ("", "#if 0\nbarrier(CLK_LOCAL_MEM_FENCE);\n#endif"),
    ] {
        assert!(splits(before, body), "{before} {body}");
    }
}

#[test]
fn whatever_sees_the_shape_prevents_it() {
    for query in [
        "global_size",
        "global_offset",
        "local_id",
        "local_size",
        "group_id",
        "num_groups",
    ] {
        assert!(!splits("", &format!("a[0] = get_{query}(0);")), "{query}");
    }
    for (before, body) in [
        ("", "barrier(CLK_GLOBAL_MEM_FENCE);"),
        ("", "a[0] = get_global_linear_id() + sub_group_any(1);"),
        ("", "a[0] = vendor_function(1);"),
        ("", "a[0] = ((get_local_id))(0);"),
        ("", "local int shared;"),
        ("typedef local int shared;", "shared s;"),
        ("", "__asm__(\"mov.u32 %0, %%tid.x;\" : \"=r\"(a[0]));"),
        (
            "int late(); int early() { return late(); } int late() { return get_local_id(0); }",
            "early();",
        ),
        ("int declared();", "declared();"),
        ("kernel void other() { get_num_groups(0); }", "other();"),
        ("__attribute__((reqd_work_group_size(8, 1, 1)))", ""),
        ("__attribute__((intel_reqd_sub_group_size(8)))", ""),
        (
            "__attribute__((overloadable)) int f(int x) { return get_local_id(0); }
          __attribute__((overloadable)) int f(float x) { return 0; }",
            "f(1);",
        ),
    ] {
        assert!(!splits(before, body), "{before} {body}");
    }
    assert!(
        !read("kernel void k(local int* t) {}").kernels()[0]
            .facts()
            .starts_with("split")
    );
}

#[test]
fn so_does_a_branch_that_another_device_takes() {
    for test in [
        "ifdef __NV_CL_C_VERSION",
        "ifndef cl_khr_fp64",
        "if __OPENCL_VERSION__ >= 200",
        "ifdef ANY_NAME",
    ] {
        let either = |other: &str, ours: &str| format!("#{test}\n{other}\n#else\n{ours}\n#endif");
        for (before, body) in [
            (String::new(), either("a[0] = get_local_id(0);", "")),
            (
                String::new(),
                format!("a[0] =\n{}\n(0);", either("get_local_id", "get_global_id")),
            ),
            (
                either("#define ID get_local_id", "#define ID get_global_id"),
                "ID(0);".into(),
            ),
            (
                either("#define WAIT barrier(0)", "#define WAIT"),
                "WAIT;".into(),
            ),
            (
                either("#define SPACE local", "#define SPACE"),
                "SPACE int t;".into(),
            ),
            (
                either("#define USE(x) x", "#define USE(x) 0"),
                "USE(get_group_id(0));".into(),
            ),
            (
                either("#define ID(x) get_##x##_id(0)", "#define ID(x) 0"),
                "ID(local);".into(),
            ),
            (
                either("#define get_global_id get_local_id", ""),
                "get_global_id(0);".into(),
            ),
            (
                either("#define FAST", ""),
                "#ifdef FAST\nbarrier(0);\n#endif".into(),
            ),
            (
                either(
                    "int id() { return get_local_id(0); }",
                    "int id() { return 0; }",
                ),
                "id();".into(),
            ),
            (
                either("int min(int a) { return get_local_id(0); }", "") + "\nint other;",
                "min(1);".into(),
            ),
            (
                either("typedef local int cell;", "typedef int cell;") + "\nint other;",
                "cell c;".into(),
            ),
            (
                either("__attribute__((reqd_work_group_size(8, 1, 1)))", ""),
                String::new(),
            ),
        ] {
            assert!(!splits(&before, &body), "{before}\n{body}");
        }
        let versions = either("kernel void k() { barrier(0); }", "kernel void k() {}");
        assert!(
            !read(&versions).kernels()[0].facts().starts_with("split"),
            "{versions}"
        );
    }
}
