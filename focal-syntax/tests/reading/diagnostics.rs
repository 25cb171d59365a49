//! What is refused, and how that is told.

use focal_syntax::{Options, Std};

use crate::support::{Folder, assert_refused, read_with, refusal};

#[test]
fn a_fault_has_its_file_line_column_and_excerpt() {
    let folder = Folder::new(&[
        ("main.cl", "\n#include \"sub/k.h\""),
        ("sub/k.h", "\n\tkernel void k(size_t count) {}"),
    ]);
    let errors = folder.read(Options::new()).unwrap_err();
    let expected = "kernel `k`, parameter `count`: OpenCL forbids passing a `size_t` by value: \
        its size is the device's, \
        so use `ulong`\n --> sub/k.h:2:23\n  |\n\
        2 |     kernel void k(size_t count) {}\n  |                          ^^^^^";
    assert_eq!(errors.to_string(), expected);
    assert_eq!(errors.files().len(), 2);
    assert!(refusal("// é\n/* é */ kernel void k(bool b) {}").contains("test.cl:2:28"));
    assert_eq!(
        Some(errors.diagnostics()[0].message()),
        expected.lines().next()
    );
}

#[test]
fn all_faults_come_at_once_and_each_cause_once() {
    let source = "kernel void a(bool b, float* p) {} kernel void b(real x, real y) {} \
        kernel void c(real z) {}";
    assert_eq!(
        read_with(source, &Options::new())
            .unwrap_err()
            .diagnostics()
            .len(),
        3,
        "{}",
        refusal(source)
    );
}

#[test]
fn parameters_that_no_host_can_pass_are_refused() {
    for (source, reason) in [
        ("kernel void k(float* p) {}", "needs an address space"),
        ("kernel void k(global float x) {}", "is a `*` missing?"),
        (
            "kernel void k(global int* global* p) {}",
            "pointer to a pointer",
        ),
        (
            "struct s { struct { bool b[2]; } t; }; kernel void k(struct s v) {}",
            "holds a `bool`",
        ),
        ("kernel void k(event_t e) {}", "can't supply a `event_t`"),
        ("kernel void k(long long n) {}", "reserves `long long`"),
        ("kernel void k(global atomic_int* p) {}", "CL2.0"),
        (
            "struct s { int a : 1; }; kernel void k(global struct s* p) {}",
            "no bit-fields",
        ),
        (
            "struct s { int a[N]; }; kernel void k(global struct s* p) {}",
            "unknown name `N`",
        ),
        ("kernel int k() {}", "must return `void`"),
        ("kernel void k() {} kernel void k() {}", "defined twice"),
    ] {
        assert_refused(source, reason);
    }
    for (parameter, reason) in [
        ("read_only pipe int p", "pipes"),
        ("queue_t p", "device queues"),
    ] {
        let errors = read_with(
            &format!("kernel void k({parameter}) {{}}"),
            &Options::new().std(Std::Cl20),
        );
        assert!(
            errors
                .unwrap_err()
                .to_string()
                .starts_with(&format!("kernel `k`, parameter `p`: {reason}"))
        );
    }
}

#[test]
fn no_kernel_is_lost_in_silence() {
    for (source, reason) in [
        (
            "kernel void a() { if (1) { }\nkernel void b() {}",
            "not closed",
        ),
        ("kernel void a() {} }", "closes nothing"),
        ("constant int x = 1\nkernel void k() {}", "expected `;`"),
        (
            "struct s { int a; }\nkernel void k() {}",
            "is a `;` missing?",
        ),
        (
            "kernel void a() {} KERNEL void k(int n) {}",
            "unknown type `KERNEL`",
        ),
        ("MAKE_KERNEL(add, +)", "unknown name `MAKE_KERNEL`"),
        ("/* open\nkernel void k() {}", "never ends"),
    ] {
        assert_refused(source, reason);
    }
}

#[test]
fn directives_that_are_wrong_are_named() {
    for (source, reason) in [
        (
            "#ifndef N\n#error define N first\n#endif",
            "#error define N first",
        ),
        ("#include \"none.h\"", "can't find \"none.h\""),
        ("#if 1", "no `#endif`"),
        ("#endif", "has no `#if`"),
        ("#if 1 / 0\n#endif", "divides by zero"),
        ("#inclde <a.h>", "unknown directive `#inclde`"),
        ("#define F(a, b) a\nF(1)", "takes 2 arguments, not 1"),
        ("#define F(a) a\nF(1", "no closing `)`"),
        ("#define F(a) a ## +\nF(x)", "not one token"),
    ] {
        assert_refused(source, reason);
    }
}

#[test]
fn a_contract_that_is_wrong_is_refused() {
    let kernel = "\nkernel void k(global float* a, int n, float f) {}";
    assert_eq!(
        refusal(&format!("/// @requires len(a) >= m{kernel}")),
        "the contract of kernel `k`: \
        `m` is neither a parameter of the kernel nor a constant of the file\n --> \
         test.cl:1:25\n  |\n1 | /// @requires len(a) >= m\n  |                         ^"
    );
    for (comment, reason) in [
        (
            "// @requires len(b) > 0",
            "expected the name of a pointer parameter, found `b`",
        ),
        ("// @requires length(a) > 0", "unknown function `length`"),
        ("// @requires a > n", "its length is `len(a)`"),
        ("// @requires len(a) > f", "`f` is no integer"),
        ("// @requires len(a) > 1.5", "expected an integer"),
        ("// @requires len(a) = n", "expected an operator, found `=`"),
        ("// @requires len(a) >=", "found the end of the line"),
        ("// @requires len(a)", "expected a comparison"),
        ("// @requires", "found the end of the line"),
        ("// @requires 0 < n < len(a)", "don't chain"),
        (
            "// @requires len(a) >= global_size(3)",
            "the dimension 0, 1 or 2",
        ),
        ("// @require len(a) > 0", "write `@requires`"),
        (
            "// @requires len(a) > 0\nvoid helper() {}",
            "belongs to no kernel",
        ),
        (
            "#ifdef __AMD__\n#define W 64\n#else\n#define W 32\n#endif\n// @requires n > W",
            "depends on the device",
        ),
    ] {
        assert_refused(&format!("{comment}{kernel}"), reason);
    }
}
