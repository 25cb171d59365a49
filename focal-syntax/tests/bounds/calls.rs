//! Uses in long calls and after hints. They are proved, but `strict` doesn't count them as bound.

use focal_syntax::ParamKind;
use focal_syntax::bounds::{ElementSizes, Grid, Verdict};

use crate::subject::{GridExt, Subject, grid};
use crate::written::{HINT, padding};

fn kernel(body: &str) -> Subject {
    Subject::new(&format!(
        "kernel void k(global float* a, int n) {{ {body} }}"
    ))
}

/// A kernel that reads all of a matrix of `float4`, tile by tile, in groups of 8 by 4.
fn tiled(padding: &str) -> Subject {
    let mut subject = Subject::new(&format!(
        "int tile() {{ return get_group_id(0); }}
        void fetch(global float4* m, int width, int top, int worker) {{
            for (int row = 0; row < 8; row += 1)
                for (int part = 0; part < 2; part += 1) {{
                    int column = tile() * 32 + part * 16 + worker % 16;
                    m[(top + worker / 16 * 8 + row) * (width / 4) + column];
                }}
        }}
        void sweep(global float4* m, int width, int height) {{
            {padding}
            volatile int worker = get_local_id(1) * 8 + get_local_id(0);
            for (int top = 0; top < height; top += 16) fetch(m, width, top, worker);
        }}
        kernel void k(global float4* m, int width, int height) {{ sweep(m, width, height); }}"
    ));
    subject.first_sizes = Some(ElementSizes {
        given: 4,
        declared: 16,
    });
    subject
}

#[test]
fn a_tiled_matrix_that_is_one_float_short_is_refused() {
    for (subject, is_bound) in [(tiled(""), true), (tiled(&padding()), false)] {
        assert!(subject.is_proved(0));
        assert_eq!(subject.is_bound_for_strict(0), is_bound);
        for (width, height) in [(128, 16), (384, 4080), (4096, 4096)] {
            let grid = grid(&[width as usize / 16, 12]).with_local(&[8, 4]);
            let len = width * height;
            assert_eq!(
                subject.verdict(grid, &[len, width, height]),
                Ok(Verdict::Proved)
            );
            let refusal = subject.check(grid, &[len - 1, width, height]).unwrap_err();
            assert!(refusal.contains(&format!("at least {len}:")), "{refusal}");
        }
    }
}

#[test]
fn a_use_after_a_hint_is_checked_and_shown() {
    let subject = kernel(&format!(
        "{HINT} int i = get_global_id(0); {HINT} a[i] = 0; {HINT}"
    ));
    assert!(subject.is_proved(0) && !subject.is_bound_for_strict(0));
    assert_eq!(subject.check(grid(&[8]), &[8, 0]), Ok(()));
    assert!(subject.check(grid(&[8]), &[7, 0]).is_err());
    let ParamKind::Pointer(pointer) = subject.kernel.params()[0].kind() else {
        panic!("`a` is not a pointer")
    };
    assert_eq!(pointer.bound_text(), "len(a) > global_id(0)");
}

#[test]
fn text_that_is_more_than_a_hint_ends_the_analysis() {
    for (before, text, after) in [
        ("", "__builtin_assume(n > 0); n = 0;", ""),
        ("", "n = 0; __builtin_assume(n == 0);", ""),
        ("", "__builtin_assume(n > 0), (n = 0);", ""),
        ("", "__builtin_assume(n > 0);\n#else\nn++;", ""),
        ("if (n < 0)", "__builtin_assume(n < 0);", "return;"),
        (
            "#define __builtin_assume(x) return",
            "__builtin_assume(n > 0);",
            "",
        ),
    ] {
        let subject = kernel(&format!(
            "\n{before}\n#if __has_builtin(__builtin_assume)\n{text}\n#endif\n{after} a[n] = 0;"
        ));
        assert_eq!(
            subject.check(grid(&[1]), &[1, 5]),
            Ok(()),
            "{before} {text}"
        );
    }
}

#[test]
fn the_driver_still_chooses_the_group_size() {
    let subject = kernel(&format!("{HINT} a[get_local_id(0)] = 0;"));
    assert!(!subject.bounds.needs_group_size());
    let open = Grid {
        local: None,
        ..grid(&[8])
    };
    assert_eq!(subject.verdict(open, &[4, 0]), Ok(Verdict::Undecided));
    assert!(subject.check(open.with_local(&[8]), &[4, 0]).is_err());
}

#[test]
fn the_kernels_of_a_file_share_a_limit() {
    let padding = padding();
    let is_checked_after = |count: usize| {
        let greedy: String = (0..count)
            .map(|index| format!("kernel void k{index}(global int* a) {{ ten(a); }}"))
            .collect();
        let subject = Subject::new(&format!(
            "void one(global int* a) {{ {padding} a[0] = 0; }}
            void ten(global int* a) {{ {} }}
            {greedy}
            kernel void last(global int* a) {{ one(a); }}",
            "one(a);".repeat(10)
        ));
        subject.check(grid(&[1]), &[0]).is_err()
    };
    assert!(is_checked_after(2));
    assert!(!is_checked_after(50));
}
