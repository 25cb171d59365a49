//! Which kernels need guards, and why some can't be wholly guarded. The suite `guards` runs them.

use focal_syntax::Options;
use focal_syntax::guards::Guards;
use focal_syntax::late::{self, Answers, Text};

use crate::support::{accepted, read_with};

/// The guards of the last kernel, as the macro sees them.
fn guards(source: &str) -> Guards {
    let program = accepted(read_with(source, &Options::new().guards(true)));
    program.guards().last().unwrap().clone()
}

/// The same, for devices that give `answers`.
fn guards_for(source: &str, answers: &[(&str, Option<bool>)]) -> Guards {
    let answers: Answers = answers
        .iter()
        .map(|&(question, answer)| (question.to_owned(), answer))
        .collect();
    let text = Text::Given("test.cl".as_ref(), source);
    let reading = late::read(text, &Options::new().guards(true), &[], answers);
    accepted(reading.outcome).guards().last().unwrap().clone()
}

fn kernel(body: &str) -> String {
    format!("kernel void k(global int* a, int n) {{ {body} }}")
}

#[test]
fn only_what_is_not_proved_is_guarded() {
    let proved = guards(&kernel("a[get_global_id(0)] = n;"));
    assert!(proved.unproved().is_none() && proved.full().is_some());

    let source = guards(&kernel("a[a[n]] = 1;"))
        .unproved()
        .unwrap()
        .source(false);
    let copy = source.split_once("focal_guarded").unwrap().1;
    assert_eq!(copy.matches("__focal_index(").count(), 1, "{copy}");

    let constant = guards("kernel void k() { int w[2]; w[1] = w[0]; }");
    assert!(constant.full().is_none() && constant.gaps().is_empty());
}

#[test]
fn each_gap_has_its_place_and_reason() {
    for (helpers, body, gap) in [
        ("", "asm(\"\");", "test.cl:2: inline assembly"),
        (
            "",
            "n = intel_sub_group_block_read(a);",
            "test.cl:2: a pointer that is passed to `intel_sub_group_block_read`",
        ),
        (
            "global int* outside(void);",
            "int* p = outside(); *p = 1;",
            "test.cl:2: a pointer that `outside` returns",
        ),
        (
            "int f(int n) { return n ? f(n - 1) : 0; }",
            "*a = f(n);",
            "test.cl:1: a recursion",
        ),
        (
            "",
            "int* p = (int[]){1, 2}; *a = p[n];",
            "test.cl:2: a pointer to an object that has no name",
        ),
        (
            "kernel void other() { local int t[2]; }",
            "other();",
            "test.cl:1: `other` is called, but declares local memory",
        ),
        (
            "constant int T[2] = {1, 2}; int max(int i) { return T[i]; }",
            "*a = max(n);",
            "test.cl:1: `max` has the name of a built-in function",
        ),
        (
            "",
            "^{ a[n] = 1; }();",
            "test.cl:2: `k` can't be read: expected an expression, found `^`",
        ),
    ] {
        assert_eq!(
            guards(&format!("{helpers}\n{}", kernel(body))).gaps(),
            [gap]
        );
    }
}

#[test]
fn a_gap_belongs_only_to_the_kernels_that_reach_it() {
    let source = format!(
        "void odd() {{ asm(\"\"); }} kernel void first() {{ odd(); }} {}",
        kernel("*a = n;")
    );
    assert!(guards(&source).gaps().is_empty());
}

#[test]
fn a_branch_is_guarded_once_the_devices_agree_on_it() {
    let source = kernel("\n#ifdef cl_khr_fp16\n a[*a] = 16;\n#else\n a[*a] = 32;\n#endif\n");
    assert!(guards(&source).gaps().is_empty());
    let agreed = guards_for(&source, &[("defined(cl_khr_fp16)", Some(true))]);
    let text = agreed.unproved().unwrap().source(false);
    assert!(text.contains("(16 )") && !text.contains("(32 )"), "{text}");

    let disagreed = guards_for(&source, &[("defined(cl_khr_fp16)", None)]);
    assert!(!disagreed.is_rewritten());
    assert!(disagreed.gaps()[0].contains("the devices' macros differ"));
}

#[test]
fn the_deepest_expressions_fit_the_stack_and_grow_modestly() {
    let deep = |open: &str, close: &str, depth| {
        kernel(&format!(
            "*a = {}n{};",
            open.repeat(depth),
            close.repeat(depth)
        ))
    };
    let indirect = guards(&deep("a[", "] += 1", 40));
    assert!(indirect.gaps().is_empty());
    assert!(indirect.full().unwrap().source(false).len() < 100_000);

    let members = guards(&deep("(", ").x.x.x.x.x.x.x.x.x.x.x[n]", 100));
    assert!(members.gaps()[0].contains("nested too deeply"));
}
