//! The lengths that the usual ways of indexing need, at real sizes.

use focal_syntax::bounds::Verdict::{Proved, Undecided};
use focal_syntax::bounds::{Grid, Rigor};

use crate::subject::{GridExt, Subject, grid};

fn kernel(body: &str) -> Subject {
    Subject::new(&format!(
        "kernel void k(global float* a, int n, int w) {{
            int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
            size_t i = get_global_id(0);
            {body}
        }}"
    ))
}

/// Asserts that `body` needs exactly `len` elements, when `n` is 1000 and `w` is 300.
#[track_caller]
fn needs(body: &str, grid: Grid, len: i128) {
    let subject = kernel(body);
    assert!(subject.is_proved(0), "{body}");
    for (rigor, verdict) in [(Rigor::Plain, Undecided), (Rigor::Strict, Proved)] {
        assert_eq!(
            subject.check_with(grid, &[len, 1000, 300], rigor),
            Ok(verdict),
            "{body}"
        );
        let refusal = subject
            .check_with(grid, &[len - 1, 1000, 300], rigor)
            .expect_err(body);
        assert!(
            refusal.contains(&format!("needs at least {len}:")),
            "{body}: {refusal}"
        );
    }
}

#[test]
fn guards_bound_a_rounded_up_launch() {
    for (body, len) in [
        ("a[i] = 0;", 1024),
        ("if (i >= n) return; a[i] = 0;", 1000),
        ("if (x < n) { a[x] = 0; }", 1000),
        ("if (n > x) a[2 * x + 1] = 0;", 2000),
        ("if (x > n) return; a[x] = 0;", 1001),
        ("if (x > 0 && x < n - 1) a[x] = a[x - 1] + a[x + 1];", 1000),
        (
            "if (i == 0 || i + 1 >= n) return; a[i] = a[i - 1] + a[i + 1];",
            1000,
        ),
        ("if (i - 1 < n) a[i - 1] = 0;", 1000),
        ("if (x < n) a[n - 1 - x] = 0;", 1000),
        ("bool inside = x < n; float v = inside ? a[x] : 0;", 1000),
        ("a[min(x, n - 1)] = a[clamp(x - 5, 0, w)];", 1000),
        ("a[-1 * ~i] = 0;", 1025),
        ("a[x > 0 ? x - 1 : 0] = 0;", 1023),
        ("if (x >= n) x = n - 1; a[x] = 0;", 1000),
        ("a[x % w] = a[x / w] + a[x & 255] + a[x >> 2];", 300),
        ("int row = x / w; a[x - row * w] = 0;", 300),
        ("uint row = i / w; a[(uint)i - w * row] = 0;", 300),
        (
            "a[2 * (i == 0 ? get_global_size(0) - 1 : i - 1)] = 0;",
            2047,
        ),
        ("a += w; global float* p = &a[x]; *p = 0;", 1324),
        ("if (x < w) vstore4(0, x, a);", 1200),
        ("((global float4*)a)[x] = 0;", 4096),
        ("atomic_inc((global int*)a + w);", 301),
        ("if (sin(1.0f * x) > 0) a[x] = 1; else a[x] = 2;", 1024),
    ] {
        needs(body, grid(&[1024]), len);
    }
}

#[test]
fn dimensions_and_offsets_count() {
    needs("a[i] = 0;", grid(&[100]).with_offset(&[50]), 150);
    needs(
        "a[i - get_global_offset(0)] = 0;",
        grid(&[100]).with_offset(&[50]),
        100,
    );
    needs(
        "if (x >= w || y >= n) return; a[y * w + x] = 0;",
        grid(&[512, 1024]),
        300_000,
    );
    needs(
        "int at = mad24(y, w, x); if (at < n) a[at] = 0;",
        grid(&[300, 4096]),
        1000,
    );
    needs(
        "a[(z * get_global_size(1) + y) * get_global_size(0) + x] = 0;",
        grid(&[30, 20, 10]),
        6000,
    );
    needs(
        "int2 p = (int2)(x, y); if (p.x <= p.y) a[p.y * w + p.x] = 0;",
        grid(&[300, 200]),
        59_900,
    );
}

#[test]
fn work_groups_count() {
    let launch = grid(&[4096]).with_local(&[64]);
    needs("a[get_local_id(0)] = 0;", launch, 64);
    needs(
        "if (get_local_id(0) == 0) a[get_group_id(0)] = 0;",
        launch,
        64,
    );
    needs(
        "int at = get_group_id(0) * get_local_size(0) + get_local_id(0); if (at < n) a[x] = 0;",
        launch,
        1000,
    );
    assert!(kernel("a[get_group_id(0)] = 0;").bounds.needs_group_size());
    assert!(!kernel("a[i] = get_group_id(0);").bounds.needs_group_size());
}

#[test]
fn counted_loops_count() {
    needs(
        "for (int k = 0; k < w; k++) a[x * w + k] = 0;",
        grid(&[10]),
        3000,
    );
    needs("for (int k = n; k >= 0; --k) a[k] = 0;", grid(&[10]), 1001);
    needs("for (int k = 0; k < n; k += 7) a[k] = 0;", grid(&[10]), 995);
    needs(
        "for (; i < n; i += get_global_size(0)) a[i] = 0;",
        grid(&[64]),
        1000,
    );
    let window =
        "for (int d = -2; d <= 2; d++) { if (x + d < 0 || x + d >= n) continue; a[i + d] = 0; }";
    needs(window, grid(&[1024]), 1000);
}

#[test]
fn what_may_not_happen_is_not_refused() {
    for body in [
        "if (sin(1.0f * x) > 2) a[x] = 0;",
        "if (sin(1.0f * x) < 2) return; a[x] = 0;",
        "for (int k = 0; k < n; k++) { a[k] = 0; if (k == 3) break; }",
        "switch (n) { case 1: a[x] = 0; }",
        "goto end; a[x] = 0; end:;",
        "int* p = &x; *p = 0; a[x] = 0;",
        "local int shared; shared = x; a[shared] = 0;",
        "\n#ifdef __NV_CL_C_VERSION\nif (x > 3) return;\n#endif\na[x] = 0;",
        "\n#ifdef cl_khr_fp64\n#define STEP 1\n#else\n#define STEP 0\n#endif\na[x * STEP] = 0;",
    ] {
        let subject = kernel(body);
        assert!(!subject.is_bound_for_strict(0), "{body}");
        let verdict = subject.verdict(grid(&[1024]), &[4, 1000, 300]).expect(body);
        assert!(verdict == Undecided || !subject.is_proved(0), "{body}");
    }
    for body in [
        "global float* end = &a[n];",
        "if (n < 0) a[x] = 0;",
        "n = sizeof a[x];",
        "prefetch(a + x, 9);",
    ] {
        assert_eq!(
            kernel(body).verdict(grid(&[1024]), &[0, 1000, 300]),
            Ok(Proved),
            "{body}"
        );
    }
}

#[test]
fn integers_inside_structs_and_vectors_are_read() {
    let subject = Subject::new(
        "typedef struct { char tag; short2 size; } shape;
        kernel void k(global shape* a, shape s) { a[s.size.x * s.size.y + s.tag].size.y = 0; }",
    );
    let shape = 0x0004_0003_0000_0002;
    assert_eq!(subject.check(grid(&[1]), &[15, shape]), Ok(()));
    assert!(subject.check(grid(&[1]), &[14, shape]).is_err());
}

#[test]
fn refusals_give_the_numbers() {
    assert_eq!(
        kernel("a[y * w + x] = 0;")
            .check(grid(&[300, 20]), &[5000, 0, 300])
            .unwrap_err(),
        "`a` has 5000 elements, but needs at least 6000: \
        work-item [299, 19] would use its element 5999; check the \
         length, the work size [300, 20] and the other arguments"
    );
    assert_eq!(
        kernel("a[i - 1] = 0;")
            .check(grid(&[8]), &[8, 0, 0])
            .unwrap_err(),
        "`a` has 8 elements, but work-item 0 would use its element -1, which lies before its start"
    );
}

#[test]
fn only_strict_refuses_an_overflow() {
    let subject = kernel("a[x * n] = 0;");
    let launch = grid(&[3]);
    let numbers = [1 << 40, 1 << 30, 0];
    assert_eq!(subject.check(launch, &numbers), Ok(()));
    assert_eq!(
        subject.check_with(launch, &numbers, Rigor::Guarded),
        Ok(Undecided)
    );
    let refusal = subject.verdict(launch, &numbers).unwrap_err();
    assert!(
        refusal.contains("`a`: work-item 2 computes 2147483648"),
        "{refusal}"
    );
    // The work-items that don't overflow still overrun.
    assert!(subject.check(grid(&[1 << 20]), &[100, 1 << 30, 0]).is_err());
    let beyond_128_bits = kernel("a[~i * ~i * ~i * ~i] = 0;");
    assert!(beyond_128_bits.verdict(grid(&[2]), &[15, 0, 0]).is_err());
    let far = grid(&[2]).with_offset(&[usize::MAX - 2]);
    assert!(
        kernel("long at = i; if (at < n) a[at] = 0;")
            .check(far, &[1000, 1000, 0])
            .is_err()
    );
}

#[test]
fn an_image_must_have_the_pixels_that_are_used() {
    let subject = Subject::new(
        "kernel void k(read_only image2d_t picture, int as_floats) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            if (at.x >= get_image_width(picture)) return;
            if (as_floats) read_imagef(picture, at); else read_imageui(picture, at);
        }",
    );
    assert_eq!(subject.check(grid(&[8, 8]), &[4, 0]), Ok(()));
    assert_eq!(
        subject.check(grid(&[8, 8]).with_offset(&[4, 0]), &[4, 1]),
        Ok(())
    );
    let refusal = subject.check(grid(&[8, 8]), &[4, 1]).unwrap_err();
    assert!(refusal.starts_with(
        "`picture` has unsigned integer pixels, but the kernel uses it with `read_imagef`"
    ));
}

#[test]
fn other_loops_count() {
    for (body, len) in [
        ("int k = 0; while (k < n) { a[k] = 0; k += 3; }", 1000),
        ("int k = 0; do a[k++] = 0; while (k < n);", 1000),
        (
            "int k = n; do { a[k] = 0; k = k + 1; } while (k < w);",
            1001,
        ),
        ("for (int k = 0; k != n; k++) a[k] = 0;", 1000),
        (
            "for (int k = 0; k + 4 <= w; k += 4) vstore4(0, 0, a + k);",
            300,
        ),
        ("for (int k = 0, j = 5; n > k; k++, j += 2) a[j] = 0;", 2004),
        ("for (int k = 0; k < 4; k++) { *a = 0; a += w; }", 901),
        ("for (int k = 0; k < w; k++) { *a++ = 0; *a++ = 0; }", 600),
        (
            "global float* p; for (int k = 0; k < 4; k++) { p = a + k * w; *p = 0; }",
            901,
        ),
        (
            "for (int s = 512; s > 0; s >>= 1) if (x < s) a[x] += a[x + s];",
            1024,
        ),
        (
            "for (int s = 1; s < 1024; s *= 2) if (x >= s) a[x] += a[x - s];",
            1024,
        ),
        (
            "int2 p = 0; for (p.y = 0; p.y < n; p.y++) a[p.x + p.y] = 0;",
            1000,
        ),
        ("do { x += 2; } while (0); a[x] = 0;", 1026),
    ] {
        needs(body, grid(&[1024]), len);
    }
}

#[test]
fn operands_that_depend_on_each_other_are_decided() {
    let butterfly = "uint u = i, k = u & (w - 45), j = ((u - k) << 1) + k; a[j] = a[j + w - 44];";
    needs(butterfly, grid(&[1 << 19]), 1 << 20);
    let diagonal = "for (int m = 0; m < 16; m++) if (x <= m) a[(m - x) * 17 + x] = 0;";
    needs(diagonal, grid(&[16]), 256);
    needs("if (x < n - y) a[x + y] = 0;", grid(&[4096, 4096]), 1000);
}

#[test]
fn what_data_decides_proves_a_launch_but_refuses_none() {
    for body in [
        "if (a[0] > 0 && x < n) a[x] = 0;",
        "for (int k = 0; k < n; k++) if (a[k] > 0) break;",
        "for (int k = 0; k < n && a[k] > 0; k++) {}",
        "for (int k = 0; k < min((int)a[0], n); k++) a[k] = 0;",
        "int k = 0; for (; k + 3 < n; k += 4) {} for (; k < n; k++) a[k] = 0;",
        "switch (w) { case 1: a[n - 1] = 0; }",
        "a[(uint)a[0] % n] = 0;",
        "a[a[0] > 0 ? 0 : n - 1] = 0;",
    ] {
        let subject = kernel(body);
        assert!(subject.is_proved(0), "{body}");
        let verdict = |len| subject.verdict(grid(&[1024]), &[len, 1000, 300]);
        assert_eq!(
            [verdict(1000), verdict(999)],
            [Ok(Proved), Ok(Undecided)],
            "{body}"
        );
    }
}

#[test]
fn an_empty_buffer_is_a_null_pointer() {
    for body in [
        "if (a) a[i] = 0;",
        "if (!a) return; a[i] = 0;",
        "if (a != NULL) a[i] = 0;",
        "float v = 0 == a ? 1 : a[i];",
    ] {
        needs(body, grid(&[8]), 8);
        assert_eq!(
            kernel(body).verdict(grid(&[8]), &[0, 0, 0]),
            Ok(Proved),
            "{body}"
        );
    }
}

#[test]
fn a_division_by_zero_leaves_a_launch_undecided() {
    let subject = kernel("a[x / n & 3] = 0;");
    assert_eq!(subject.verdict(grid(&[8]), &[4, 1, 0]), Ok(Proved));
    assert_eq!(subject.verdict(grid(&[8]), &[4, 0, 0]), Ok(Undecided));
}

#[test]
fn a_pixel_outside_its_image_leaves_a_launch_undecided() {
    let subject = Subject::new(
        "kernel void k(write_only image2d_t picture) {
            write_imageui(picture, (int2)(get_global_id(0), get_global_id(1)), 0);
        }",
    );
    assert_eq!(subject.kernel.proved_sites().len(), 1);
    assert_eq!(subject.verdict(grid(&[8, 8]), &[8]), Ok(Proved));
    assert_eq!(subject.verdict(grid(&[8, 9]), &[8]), Ok(Undecided));
}

#[test]
fn a_name_stands_for_its_innermost_declaration() {
    for (before, body) in [
        ("constant char at = 3;", "__typeof__(at) j = at; a[j] = 1;"),
        ("typedef char at;", "__typeof__(at) j = (at) + 0; a[j] = 1;"),
        ("enum { at };", "__typeof__(at + 0) j = at; a[j] = 1;"),
        (
            "constant char at = 3;",
            "__typeof__((at)) j = at; a[j] = 1;",
        ),
        ("constant char at = 3;", "a[(__typeof__(at))at] = 1;"),
        (
            "constant char at = 3; void f(global int* a, int at, __typeof__(at) j) { a[j] = 1; }",
            "f(a, 0, at);",
        ),
        (
            "typedef char at; void f(global int* a, int at, __typeof__(at) j) { a[j] = 1; }",
            "f(a, 0, at);",
        ),
        (
            "constant char at = 3; void f(global int* a, int at, int (*p)[at]) { a[at] = 1; }",
            "f(a, at, 0);",
        ),
    ] {
        let subject = Subject::new(&format!(
            "{before} kernel void k(global int* a, int at) {{ {body} }}"
        ));
        let verdict = subject.verdict(grid(&[1]), &[4, 257]);
        assert!(
            verdict != Ok(Proved) || !subject.is_proved(0),
            "{before} {body}"
        );
        assert_eq!(
            subject.check(grid(&[1]), &[258, 257]),
            Ok(()),
            "{before} {body}"
        );
    }
}

#[test]
fn a_launch_that_is_too_much_work_to_check_is_undecided() {
    let uses: String = (2..250)
        .map(|k| format!("if (x < {k}) a[x * {k}] = 0;"))
        .collect();
    let subject = kernel(&uses);
    assert_eq!(subject.verdict(grid(&[2]), &[1 << 20, 0, 0]), Ok(Undecided));
    assert!(subject.check(grid(&[2]), &[2, 0, 0]).is_err());
}

#[test]
fn a_verdict_that_is_remembered_belongs_to_its_numbers() {
    let uses: String = (2..30)
        .map(|k| format!("if (x < {k}) a[n + x * {k}] = 0;"))
        .collect();
    let subject = kernel(&uses);
    for _ in 0..2 {
        assert_eq!(subject.verdict(grid(&[2]), &[30, 0, 0]), Ok(Proved));
        assert!(subject.verdict(grid(&[2]), &[29, 0, 0]).is_err());
        assert!(subject.verdict(grid(&[2]), &[30, 1, 0]).is_err());
        assert!(subject.verdict(grid(&[3]), &[30, 0, 0]).is_err());
    }
}
