//! Arrays whose lengths the source gives, alignment, and which accesses count as proved.

use focal_syntax::bounds::Verdict::{Proved, Undecided};
use focal_syntax::bounds::{ArrayUses, Rigor};

use crate::subject::{GridExt, Subject, grid};
use crate::written::sites;

fn source(before: &str, body: &str) -> String {
    format!(
        "constant int TABLE[] = {{ 1, 2, 3, 4 }};
        typedef struct {{ int key, parts[3]; }} Entry;
        typedef struct {{ int count, items[1]; }} List;
        {before}
        kernel void k(global int* a, int n) {{
            int l = get_local_id(0), own[8], rows[3][4];
            Entry entry;
            {body}
        }}"
    )
}

fn kernel(body: &str) -> Subject {
    Subject::new(&source("", body))
}

#[test]
fn each_kind_of_array_has_its_last_index() {
    for (body, last, name) in [
        ("own[n] = 0;", 7, "the array `own` has 8 elements"),
        ("a[0] = TABLE[n];", 3, "`TABLE` has 4"),
        ("local int tile[5]; tile[n] = 0;", 4, "`tile` has 5"),
        ("int listed[] = { 1, 2 }; listed[n]++;", 1, "`listed` has 2"),
        ("rows[n][1] = 0;", 2, "`rows` has 3"),
        ("rows[1][n] = 0;", 3, "`rows[…]` has 4"),
        ("rows[0][n] = 0;", 11, "`rows[…]` has 12"),
        ("int* p = rows[1]; p[n] = 0;", 7, "`rows` has 12"),
        ("*(&rows[1][n]) = 0;", 7, "`rows` has 12"),
        ("entry.parts[n] = 0;", 2, "`parts` has 3"),
        ("((global Entry*)a)[1].parts[n] = 0;", 2, "`parts` has 3"),
        ("((global List*)a)->items[n] = 0;", 98, "`a` has 100"),
        ("int3 lanes; lanes[n] = 0;", 2, "`lanes` has 3"),
        ("vstore4(0, n, own);", 1, "`own` has 8"),
        ("float c[2]; sincos(1.0f, c + n);", 1, "`c` has 2"),
        (
            "local int t[6]; async_work_group_copy(t, a, n, 0);",
            6,
            "`t` has 6",
        ),
        (
            "local int t[99]; async_work_group_strided_copy(t, a, n, 10, 0);",
            10,
            "`a` has 100",
        ),
    ] {
        let subject = kernel(body);
        assert_eq!(
            subject.verdict(grid(&[1]), &[100, last]),
            Ok(Proved),
            "{body}"
        );
        let refusal = subject.check(grid(&[1]), &[100, last + 1]).expect_err(body);
        assert!(refusal.contains(name), "{body}: {refusal}");
    }
}

#[test]
fn a_length_that_a_device_could_change_refuses_nothing() {
    let either =
        |one: &str, other: &str| format!("\n#ifdef __AMD__\n{one}\n#else\n{other}\n#endif\n");
    for (before, body) in [
        (either("constant int T[9];", "constant int T[2];"), "T[n];"),
        (
            either("enum { N = 9 };", "enum { N = 2 };"),
            "int t[N]; t[n] = 0;",
        ),
        (
            either("typedef int T[9];", "typedef int T[2];"),
            "T t; t[n] = 0;",
        ),
        (
            format!("struct S {{ {} }};", either("int t[9];", "int t[2];")),
            "struct S s; s.t[n] = 0;",
        ),
        (
            "enum { N = 2 };".into(),
            "const int N = 9; int t[N]; t[n] = 0;",
        ),
    ] {
        let subject = Subject::new(&source(&before, body));
        assert_eq!(
            subject.check(grid(&[1]), &[1, 5]),
            Ok(()),
            "{before} {body}"
        );
        assert!(subject.kernel.proved_sites().is_empty(), "{before} {body}");
    }
}

#[test]
fn a_misaligned_cast_is_refused_only_where_the_device_is_guarded() {
    let subject = kernel("((global int4*)(a + n))[get_global_id(0)] = 0;");
    let launch = grid(&[1000]);
    assert_eq!(subject.verdict(launch, &[5000, 8]), Ok(Proved));
    assert_eq!(subject.check(launch, &[5000, 9]), Ok(()));
    for rigor in [Rigor::Guarded, Rigor::Strict] {
        let refusal = subject.check_with(launch, &[5000, 9], rigor).unwrap_err();
        assert!(
            refusal.contains("`a` through a type that must be aligned to 16"),
            "{refusal}"
        );
    }
    assert_eq!(
        subject.check_with(launch, &[0, 9], Rigor::Unchecked),
        Ok(Undecided)
    );
}

#[test]
fn an_access_is_proved_only_if_each_evaluation_is() {
    let helpers = "void put(global int* p, int i) { /**/p[i]/*1*/ = 0; }
        void jumps(global int* p) { goto end; end: put(p, 9); }";
    for (body, is_proved) in [
        ("put(a, n); put(a, 3);", true),
        ("put(a, n); put(a, a[0]);", false),
        ("put(a, n); put((global int*)(long)n, 0);", false),
        ("put(a, n); jumps(a);", false),
        ("put(a, n); goto end; end: put(a, 9);", false),
        ("/**/own[7]/*1*/ = 0;", true),
        ("for (int k = 0; k < 8; k++) /**/own[k]/*1*/ = 0;", true),
        ("if (0) /**/a[a[0]]/*1*/ = 0;", true),
        ("/**/rows[l][n]/*1*/ += a[a[0]];", true),
        ("/**/own[a[0] & 7]/*1*/ = 0;", true),
        ("/**/own[a[0] & 15]/*1*/ = 0;", false),
        ("/**/own[a[0] % 8]/*1*/ = 0;", false),
        (
            "int j = a[0]; if (j >= 0 && j < n) /**/a[j]/*1*/ = 0;",
            true,
        ),
        ("int j = a[0]; if (j < n) /**/a[j]/*1*/ = 0;", false),
        ("/**/a[clamp(a[0], 0, n - 1)]/*1*/ = 0;", true),
        ("/**/a[clamp(a[0] + 1, 0, n - 1)]/*1*/ = 0;", false),
        ("/**/a[(uchar)a[0]]/*1*/ = 0;", true),
        ("/**/a[(ushort)a[0]]/*1*/ = 0;", false),
        ("/**/vload4(0, a)/*1*/;", true),
        ("/**/*(int4*)own/*1*/ = 0;", false),
        (
            "int j = 0; while (j < n) j++; /**/a[j - n]/*1*/ = 0;",
            false,
        ),
    ] {
        let source = source(helpers, body);
        let subject = Subject::new(&source);
        let site = &sites(&source.replace("++", "+"))[&1];
        assert_eq!(
            subject.kernel.proved_sites().contains(site),
            is_proved,
            "{body}"
        );
    }
}

#[test]
fn an_index_that_no_launch_affects_needs_no_formula() {
    let subject = kernel("for (int k = 0; k < 12; k++) rows[k / 4][k % 4] = own[k & 7];");
    assert_eq!(subject.kernel.proved_sites().len(), 2);
    assert!(
        !subject.kernel.facts().contains(';'),
        "{}",
        subject.kernel.facts()
    );
}

#[test]
fn a_group_fits_the_arrays_or_not() {
    let subject = kernel("local int t[64], u[32]; t[l] = 0; if (a[0]) u[l] = 0;");
    assert_eq!(subject.bounds.sides_in_arrays(), [true, false, false]);
    let fits = |side, uses| {
        let launch = subject.launch(grid(&[1024]).with_local(&[side]), &[1, 0]);
        subject.bounds.group_fits(&launch, uses)
    };
    assert!(fits(32, ArrayUses::All) && !fits(64, ArrayUses::All));
    assert!(fits(64, ArrayUses::Certain) && !fits(128, ArrayUses::Certain));
}

#[test]
fn private_memory_counts_each_call() {
    let subject = Subject::new(
        "int pick(int i) { int some[100]; some[i] = 1; return some[0]; }
        kernel void k(global int* a) {
            local int shared[500];
            const int fixed[250] = { 1 };
            a[0] = pick(a[1]) + pick(a[2]) + fixed[3];
        }",
    );
    let memory = subject.bounds.private_memory();
    assert_eq!((memory.least, memory.most), (400, 1800));
}

#[test]
fn the_used_bytes_of_a_restrict_pointer_are_known_unless_data_decides() {
    let subject = Subject::new(
        "kernel void k(global int* restrict a, global int* b, global int* c, int n) {
            if (c[c[0]]) a[n + get_global_id(0)] = a[n + 20];
        }",
    );
    let launch = subject.launch(grid(&[10]), &[99, 99, 99, 5]);
    let used = [0, 1, 2].map(|param| subject.bounds.used_bytes(&launch, param));
    assert_eq!(used, [Some(20..104), Some(0..0), None]);
}
