//! What is said of each pointer's bound. `tests/bounds` checks launches against it.

use focal_syntax::Bound::{self, Declared, Proved, Unknown};
use focal_syntax::{Options, ParamKind};

use crate::support::{accepted, bound, read_with};

fn bound_in(before: &str, body: &str) -> (Bound, String) {
    bound(&format!(
        "{before}\nkernel void k(global float* a, global int* at, int n) {{ int i = \
        get_global_id(0);\n{body}\n}}"
    ))
}

#[test]
fn a_proved_bound_reads_as_a_condition() {
    for (body, text) in [
        ("", ""),
        ("a[i] += a[i];", "len(a) > global_id(0)"),
        (
            "if (i >= n) return; a[(i + 1) * 2] = 0;",
            "len(a) > (global_id(0) + 1) * 2, where global_id(0) < n",
        ),
        (
            "for (int k = 0; k < n; k++) a[k] = 0;",
            "len(a) > k, where k < n",
        ),
        (
            "if (i == 0 || n) vstore4(0, i, a);",
            "len(a) >= global_id(0) * 4 + 4, where (global_id(0) == 0 || n != 0)",
        ),
        ("((global char*)a)[n] = 0;", "len(a) * 4 >= n + 1"),
        (
            "if (at[0] || at[1]) a[i] = 0; else a[i] = 1;",
            "len(a) > global_id(0)",
        ),
        ("if (a[i] > 0) a[i] = 0;", "len(a) > global_id(0)"),
        ("if (at[i]) a[i] = 0;", "len(a) > global_id(0)"),
        ("sincos(1.0f, a + i);", "len(a) > global_id(0)"),
        ("a[at[i] & 15] = 0;", "len(a) > (… & 15)"),
        ("if (a) a[i] = 0;", "len(a) > global_id(0), where a"),
    ] {
        assert_eq!(bound_in("", body), (Proved, text.into()));
    }
}

#[test]
fn a_pointer_that_is_lost_sight_of_is_not_proved() {
    for (before, body) in [
        ("", "a[at[i]] = 0;"),
        ("", "while (n--) *a++ = 0;"),
        ("", "global float* p = n ? a : (global float*)at; p[i] = 0;"),
        ("", "global float* all[] = { a }; all[0][i] = 0;"),
        (
            "",
            "global float* p; global float** q = &p; *q = a; p[i] = 0;",
        ),
        (
            "",
            "global float* p = 0; for (;;) { p = a; break; } p[i] = 0;",
        ),
        ("", "global float* p = 0; n && (p = a); p[i] = 0;"),
        (
            "",
            "global float* p = 0; n && (p = a) && (p = 0); p[i] = 0;",
        ),
        ("", "*(global float*)((ulong)a + 4) = 0;"),
        ("", "at[a - (global float*)at] = 0;"),
        ("", "at[(long)a] = 0;"),
        ("", "vendor_store(a, i);"),
        ("", "typedef int own; a[i] = 0;"),
        ("", "int2 v = (int2)(i, 0); v.x = at[0]; a[v.x] = 0;"),
        ("", "{ int i = at[0]; a[i] = 0; }"),
        (
            "struct s { global float* p; };",
            "struct s v; v.p = a; v.p[i] = 0;",
        ),
        ("void set(int* p) { *p = 9; }", "set(&i); a[i] = 0;"),
        (
            "#ifdef __AMD__\ntypedef char index;\n#else\ntypedef int index;\n#endif",
            "index j = i; a[j] = 0;",
        ),
        (
            "#ifdef __AMD__\nconstant int N = 1;\n#else\nconstant int N = 2;\n#endif",
            "a[N] = 0;",
        ),
        (
            "#ifdef __AMD__\nint f(int i) { return 0; }\n#else\nint f(int i) { return i; }\n#endif",
            "a[f(i)] = 0;",
        ),
        (
            "#ifdef cl_khr_fp64\n#define REAL double\n#else\n#define REAL float\n#endif",
            "((global REAL*)a)[i] = 0;",
        ),
        (
            "#ifdef __AMD__\n#define get_local_id get_global_id\n#endif",
            "a[get_local_id(0)] = 0;",
        ),
    ] {
        assert_eq!(
            bound_in(before, body),
            (Unknown, String::new()),
            "{before} {body}"
        );
    }
}

#[test]
fn a_member_of_the_hosts_type_is_followed_only_where_it_is_assigned() {
    for (body, expected) in [
        ("s[1] = s[0]; s[2].at.x += 1;", Proved),
        ("s[0].parts[9] = 0;", Unknown),
        ("f(&s->x);", Unknown),
    ] {
        let source = format!("kernel void k(global state* s) {{ {body} }}");
        let program = accepted(read_with(&source, &Options::new().host_type("state")));
        let ParamKind::Pointer(pointer) = program.kernels()[0].params()[0].kind() else {
            panic!("`s` is not a pointer")
        };
        assert_eq!(pointer.bound(), expected, "{body}");
    }
}

#[test]
fn what_is_certain_is_checked_even_so() {
    assert_eq!(
        bound_in("", "a[i] = a[at[i]];"),
        (Unknown, "len(a) > global_id(0)".into())
    );
    assert_eq!(
        bound_in("", "a[n] = 0;\n#ifdef __AMD__\na[i] = 0;\n#endif"),
        (Unknown, "len(a) > n".into())
    );
}

#[test]
fn a_contract_declares_the_pointers_that_it_names() {
    let kernel = "kernel void k(global float* a, global int* at, int n) { a[*at] = 0; }";
    for comment in [
        "/// Sets.\n/// @requires len(a) >= n\n",
        "/** Sets. @requires len(a)  >= n; */\n\n",
        "/*\n * @requires len(a) >= n // At least.\n * @requires n > 0\n */",
        "// @requires len(a) >= n\nkernel void k(global float*, global int*, int);\n",
    ] {
        assert_eq!(
            bound(&format!("{comment}{kernel}")),
            (Declared, "len(a) >= n".into()),
            "{comment}"
        );
    }
    for comment in [
        "// @requires len(at) > 0\n",
        "// Write `@requires len(x) > 0`, or ask me@requires.example.\n",
        "#if 0\n// @requires len(x) > 0\nkernel void old() {}\n#endif\n",
        "/** @requires OpenCL 1.2 */\nvoid helper() {}\n",
    ] {
        assert_eq!(bound(&format!("{comment}{kernel}")).0, Unknown, "{comment}");
    }
}
