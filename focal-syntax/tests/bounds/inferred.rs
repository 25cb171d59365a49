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
