//! Kernels whose marked access strays, for a reason that is easy to overlook.

use focal_syntax::bounds::Verdict::{Proved, Undecided};

use crate::subject::{Subject, grid};
use crate::written::sites;

/// The length of `a` in each launch.
const LEN: i128 = 8;

fn source(before: &str, body: &str) -> String {
    format!(
        "{before}
        kernel void k(global int* a, int n) {{
            int x = get_global_id(0), own[32];
            {body}
        }}"
    )
    .replace('«', "/**/")
    .replace('»', "/*1*/")
}

/// Whether one work-item would make the marked access with no guard.
fn runs_unguarded(before: &str, body: &str, n: i128) -> bool {
    let source = source(before, body);
    let subject = Subject::new(&source);
    let site = &sites(&source.replace("++", "+").replace("--", "-"))[&1];
    subject.kernel.proved_sites().contains(site)
        && subject.verdict(grid(&[1]), &[LEN, n]) == Ok(Proved)
}

#[test]
fn a_return_in_a_loop_may_give_the_result() {
    let find = "int find(int from, uint end) {
        for (int k = from; k < end; k++) if (k == 3) return 7;
        return 0;
    }";
    assert!(!runs_unguarded(find, "«a[1 + find(n, 5)]» = 0;", 0));
    assert!(runs_unguarded(find, "«a[find(n, 5)]» = 0;", 0));
}

#[test]
fn a_function_that_ends_without_a_return_gives_any_value() {
    let partial = "int pick(int i) { if (i > 0) return 1; }";
    assert!(!runs_unguarded(partial, "«a[pick(n)]» = 0;", 0));
    let whole = "int pick(int i) { if (i > 0) return 1; else return 2; }";
    assert!(runs_unguarded(whole, "«a[pick(n)]» = 0;", 0));
}

#[test]
fn an_overload_may_have_another_result_type() {
    let overloads = "__attribute__((overloadable)) int same(int i) { return i; }
        __attribute__((overloadable)) uchar same(uchar i) { return i; }";
    assert!(!runs_unguarded(overloads, "«own[same(n) / 8]» = 0;", 999));
}

#[test]
fn a_case_may_skip_an_initializer() {
    let body = "switch (n) { case 0:; int j = 0; case 1: «a[j]» = 0; }";
    assert!(!runs_unguarded("", body, 1));
    let own_case = "switch (n) { case 1:; int j = 0; «a[j]» = 0; }";
    assert!(runs_unguarded("", own_case, 1));
}

#[test]
fn logic_on_vectors_works_lane_by_lane_and_skips_nothing() {
    for body in [
        "int2 v = n, both = v && v; «a[both.x]» = 0;",
        "float2 v = n; int2 one = v > 0 || v < 0; «a[one.x]» = 0;",
        "int2 v = (int2)(-1, 0), r = v ? 0 : 99; if (r.x == 0) «a[r.y]» = 0;",
        "int4 v = n < 0 && «((global int4*)a)[9]»;",
        "int4 v = n > 0 || abs(«vload4(9, a)») > 1;",
        "int2 v = n < 0 && «((global int4*)a)[9].xy»;",
    ] {
        assert!(!runs_unguarded("", body, 1), "{body}");
    }
    for body in [
        "if (n < 0 && any(«vload4(9, a)»)) return;",
        "if (n < 0 && «((global int4*)a)[9].x») return;",
        "int2 v = n; if (v.x < 0 && «a[9]») return;",
    ] {
        assert!(runs_unguarded("", body, 1), "{body}");
    }
}

#[test]
fn a_shifted_counter_that_rests_at_zero_never_ends_its_loop() {
    for (heading, endless, ordinary) in [
        ("int s = 64, j = 0; s > n; s >>= 1, j++", -1, 0),
        ("int s = n, j = 0; s < 100; s *= 2, j++", 0, 50),
    ] {
        let body = format!("for ({heading}) «own[j]» = 0;");
        assert!(!runs_unguarded("", &body, endless), "{body}");
        assert!(runs_unguarded("", &body, ordinary), "{body}");
    }
}

#[test]
fn a_counter_that_starts_beyond_its_end_may_still_make_passes() {
    for heading in [
        "int k = -8; k; k /= 2",
        "int k = 0; k != -3; k++",
        "int k = -5; k > 3u; k -= n",
    ] {
        let body = format!("for ({heading}) «a[99]» = 0;");
        assert!(!runs_unguarded("", &body, 1), "{body}");
    }
}

#[test]
fn clamp_with_crossed_limits_may_give_either() {
    let body = "«a[clamp(x, 8, n)]» = 0;";
    assert!(!runs_unguarded("", body, 7));
    assert!(!runs_unguarded("", "«own[clamp(x, 40, 3)]» = 0;", 0));
    assert!(!runs_unguarded("", "«own[clamp(0, a[0], 3) + 0u]» = 0;", 0));
    assert!(runs_unguarded("", "«a[clamp(x, 7, n)]» = 0;", 7));
    let edge = Subject::new(&source("", "a[clamp(x, 0, n - 1)] = 0;"));
    assert!(edge.check(grid(&[1]), &[0, 0]).is_err());
}

#[test]
fn an_overflow_that_a_work_item_skips_refuses_nothing() {
    for body in [
        "a[x < 1 ? x * n : 0] = 0;",
        "int j = 0; if (x < 1) j = x * n; a[j] = 0;",
        "if (x > 0 || x * n < 1) a[0] = 0;",
    ] {
        let subject = Subject::new(&source("", body));
        let verdict = subject.verdict(grid(&[4]), &[LEN, 1 << 30]);
        assert_eq!(verdict, Ok(Undecided), "{body}");
    }
}

#[test]
fn an_array_has_the_length_that_the_compiler_gives_it() {
    for (before, body, last) in [
        ("void f(int t[99], int i) { «t[i]» = 0; }", "f(own, n);", 31),
        (
            "typedef int T[99]; void f(T t, int i) { «t[i]» = 0; }",
            "f(own, n);",
            31,
        ),
        ("", "int t[][2] = { 1, 2, 3, 4 }; «t[n][1]» = 0;", 1),
        ("", "int t[] = { [5] = 1, 2 }; «t[n]» = 0;", 6),
        ("", "int t[] = { 1, 2, [0] = 3, }; «t[n]» = 0;", 1),
        (
            "typedef struct { int p, q; } S;",
            "S t[] = { 1, 2, 3, 4 }; «t[n].p» = 0;",
            1,
        ),
        ("", "int2 t[] = { 1, 2, 3, 4 }; «t[n]» = 0;", 1),
        (
            "typedef local int L;",
            "L t[99]; «async_work_group_strided_copy(t, a, n, 4, 0)»;",
            2,
        ),
    ] {
        assert!(!runs_unguarded(before, body, last + 1), "{before} {body}");
        let subject = Subject::new(&source(before, body));
        let outcome = subject.check(grid(&[1]), &[LEN, last]);
        assert_eq!(outcome, Ok(()), "{before} {body}");
    }
}
