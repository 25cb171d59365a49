//! Input past a limit is refused by name, and input at one fits a thread's usual stack.

use focal_syntax::Options;

use crate::support::{Folder, assert_binds, assert_refused};

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), core.into(), close.repeat(depth)].concat()
}

#[test]
fn a_file_may_not_be_too_large() {
    let refusal = Folder::new(&[("big.cl", vec![b' '; (16 << 20) + 1])])
        .read(Options::new())
        .unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "big.cl is larger than the limit of 16 MiB"
    );
}

#[test]
fn includes_may_not_go_on_for_ever() {
    let refusal = Folder::new(&[("self.cl", "#include \"self.cl\"")])
        .read(Options::new())
        .unwrap_err()
        .to_string();
    assert!(
        refusal.contains("limit of 200: does self.cl lack a guard?"),
        "{refusal}"
    );
    let twice = |level: usize| format!("#include \"{0}.h\"\n#include \"{0}.h\"\n", level + 1);
    let files: Vec<_> = (0..=40)
        .map(|level| {
            (
                format!("{level}.h"),
                if level < 40 {
                    twice(level)
                } else {
                    String::new()
                },
            )
        })
        .collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (&**name, text)).collect();
    let refusal = Folder::new(&files)
        .read(Options::new())
        .unwrap_err()
        .to_string();
    assert!(refusal.contains("past the limit of 32 MiB"), "{refusal}");
}

#[test]
fn expansion_may_not_explode() {
    let doubling: String = (0..60)
        .map(|level| format!("#define M{level} M{0} M{0}\n", level + 1))
        .collect();
    assert_refused(
        &format!("{doubling}M0"),
        "limit of 4194304 tokens\n --> test.cl:61",
    );
    assert_binds(&format!("{doubling}kernel void k() {{}}"), "k()");
    let pasting = "#define J(a) a##a\n#define D(a) J(a)\n";
    assert_refused(
        &format!("{pasting}{}", nested("D(", "x", ")", 60)),
        "limit of 4194304 tokens",
    );
}

#[test]
fn nesting_that_a_signature_needs_is_limited() {
    let holders: String = (0..500)
        .map(|level| format!("struct s{} {{ struct s{level} a; }};", level + 1))
        .collect();
    for source in [
        format!("#if {}\n#endif", nested("(", "1", ")", 5000)),
        format!("#if {}\n#endif", nested("1 ? ", "1", " : 0", 5000)),
        format!("#define F(x) x\n{}", nested("F(", "1", ")", 500)),
        format!("kernel void k(int {}) {{}}", nested("(", "n", ")", 5000)),
        format!(
            "kernel void k(global int {}) {{}}",
            nested("", "p", "[1]", 5000)
        ),
        format!(
            "kernel void k(global int (*p)[{}]) {{}}",
            nested("sizeof(int[", "1", "])", 2000)
        ),
        format!(
            "kernel void k(global {} *p) {{}}",
            nested("struct { ", "int", " a; }", 2000)
        ),
        format!("struct s0 {{ int a; }}; {holders} kernel void k(struct s500 v) {{}}"),
    ] {
        assert_refused(&source, "deeper than the limit of 128");
    }
    assert_refused(
        "kernel void k(global int (*p)[1L << 40][1L << 40]) {}",
        "limit of 1024 GiB",
    );
}

#[test]
fn a_body_may_nest_and_run_on_without_limit() {
    let calls: String = (0..300)
        .map(|level| {
            format!(
                "int f{}(int x) {{ return f{level}(x) + f{level}(x); }}",
                level + 1
            )
        })
        .collect();
    for depth in [40, 60, 120, 5000] {
        for body in [
            nested("{", "", "}", depth),
            nested("if (n) ", "a[n] = 0;", "", depth),
            nested("if (n == 1) n++; else ", ";", "", depth),
            nested("for (int i = 0; i < n; i++) ", "a[i] = 0;", "", depth),
            format!(
                "a[{}] = 0;",
                nested(
                    "(",
                    "n",
                    " * 2 + 1 << 1 < 3 == 1 & 1 ^ 1 | 1 && 1 || 1)",
                    depth
                )
            ),
            format!(
                "a[{}] = 0;",
                nested(
                    "1 || 1 && 1 | 1 ^ 1 & 1 == 1 < 1 << 1 + 1 * -(",
                    "n",
                    ")",
                    depth
                )
            ),
            format!("a[{}] = 0;", nested("f1(", "n", ")", depth)),
            format!("int b[] = {};", nested("{", "0", "}", depth)),
            format!("a[{}] = 0;", nested("", "n", " + n", depth)),
            format!(
                "{} a[n] = a[f300(n)] + again(n);",
                "n = n * n + 1;".repeat(depth)
            ),
        ] {
            let helpers = format!(
                "int again(int x) {{ return again(x); }} int f0(int x) {{ return x; }} {calls}"
            );
            assert_binds(
                &format!("{helpers} kernel void k(global int* a, int n) {{ {body} }}"),
                "k(global int* a, int n)",
            );
        }
    }
    assert_binds(
        &nested("#if 1\n", "kernel void k() {}\n", "#endif\n", 5000),
        "k()",
    );
}
