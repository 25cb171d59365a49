//! `FOCAL_CHECK=1`.

use focal_runtime::ErrorKind::OutOfBounds;
use focal_runtime::{Buffer, BuildOptions, Image1DBuffer, Program, args};

use crate::child::Child;
use crate::kernels::{Add, Scatter};
use crate::support::{refused, start};

#[test]
fn a_stray_write_names_its_kernel_parameter_and_index() {
    let mut child = Child::new(|| {
        let (ctx, q) = start();
        let scatter = Scatter::new(&ctx)?;
        let out = Buffer::zeroed(&q, 10)?;
        let write_at = |place: i32| scatter.launch(&q, 1, &Buffer::from_slice(&q, &[place])?, &out);
        for place in [10, -1, 1033, 10] {
            refused(
                write_at(place),
                OutOfBounds,
                &[
                    "`scatter`",
                    "`out`",
                    &format!("index {place} "),
                    "10 elements",
                ],
            );
        }
        assert!(write_at(9)?.is_complete()?);
        assert_eq!(out.to_vec(&q)?, [0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
        Ok(())
    });
    child.env("FOCAL_CHECK", "1").run();
}

#[test]
fn a_write_past_a_slice_is_found_and_undone() {
    let mut child = Child::new(|| {
        let (ctx, q) = start();
        let whole = Buffer::filled(&q, 8, 5)?;
        let places = Buffer::from_slice(&q, &[0, 4])?;
        let outcome = Scatter::new(&ctx)?.launch(&q, 2, &places, &whole.slice(..4)?);
        refused(outcome, OutOfBounds, &["`out`", "index 4 ", "4 elements"]);
        assert_eq!(whole.to_vec(&q)?, [1, 5, 5, 5, 5, 5, 5, 5]);
        Add::new(&ctx)?.launch(&q, 8, 1, &whole.cast()?)?;
        assert_eq!(whole.map(&q)?[..2], [2, 6]);
        Ok(())
    });
    child.env("FOCAL_CHECK", "1").run();
}

#[test]
fn guards_find_a_far_write_and_a_read_in_a_program_that_never_asked_for_them() {
    let mut child = Child::new(|| {
        let (ctx, q) = start();
        let whole = Buffer::zeroed(&q, 1 << 16)?;
        let places = Buffer::from_slice(&q, &[50_000])?;
        let outcome = Scatter::new(&ctx)?.launch(&q, 1, &places, &whole.slice(..64)?);
        let words = [
            "launching kernel `scatter`: it wrote outside `out` at ",
            "index 50000 of 64 elements",
        ];
        refused(outcome, OutOfBounds, &words);
        assert_eq!(whole.get(&q, 50_000)?, 0);

        let text = "kernel void follow(global int* next) { next[0] = next[next[0]]; }";
        let follow = Program::from_source(&ctx, text, &BuildOptions::new())?.kernel("follow")?;
        refused(
            follow.launch(&q, 1, &args![&places]),
            OutOfBounds,
            &["it read outside `next`"],
        );
        q.finish()
    });
    child.env("FOCAL_CHECK", "1").run();
}

#[test]
fn a_near_write_that_no_guard_covers_is_still_found_and_undone() {
    let mut child = Child::new(|| {
        let (ctx, q) = start();
        let text = "void put(out, at) global int* out; int at; { out[at] = 1; }
            kernel void stray(global const int* at, global int* out) { put(out, *at); }";
        let stray = Program::from_source(&ctx, text, &BuildOptions::new())?.kernel("stray")?;
        assert!(stray.build_log().contains("not wholly guarded"));
        let whole = Buffer::filled(&q, 8, 5)?;
        let outcome = stray.launch(
            &q,
            1,
            &args![&Buffer::from_slice(&q, &[6])?, &whole.slice(..4)?],
        );
        refused(outcome, OutOfBounds, &["index 6 ", "found by FOCAL_CHECK"]);
        assert_eq!(whole.to_vec(&q)?, [5; 8]);
        Ok(())
    });
    child.env("FOCAL_CHECK", "1").run();
}

#[test]
fn an_image_with_a_buffer_of_its_own_needs_no_bands() {
    let mut child = Child::new(|| {
        let (_, q) = start();
        assert_eq!(
            Image1DBuffer::from_slice(&q, 1, &[[1_u8; 4]])?.to_vec(&q)?,
            [[1; 4]]
        );
        Ok(())
    });
    child.env("FOCAL_CHECK", "1").run();
}
