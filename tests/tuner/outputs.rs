//! Each kind of memory that a kernel can write is restored and compared.

use focal_runtime::{Buffer, ErrorKind, Float4, Image2D, KernelSource, Result, args, cl_kernels};
use focal_tuner::Verdict;

use crate::problem::{Problem, assert_fate};
use crate::support::refused;

#[cl_kernels(source = r#"
    typedef struct { char tag; float3 at; int count; } Body;

    kernel void update(float error, int miscount, global Body* bodies, global void* raw,
                       global int* scratch, write_only image2d_t picture) {
        int i = get_global_id(0);
        bodies[i].at += (float3)(1.0f, 2.0f, 3.0f + (miscount == 0 ? error : 0.0f));
        bodies[i].count += 1000000 + (miscount == 1);
        ((global float*)raw)[i] += 1.0f + (miscount == 2 ? error : 0.0f);
        scratch[i] = miscount + 1;
        write_imagef(picture, (int2)(i, 1), (float4)(1.0f + (miscount == 3 ? error : 0.0f)));
    }

    kernel void drift(float step, global float* x) { x[get_global_id(0)] += step; }
"#)]
mod kernels {}

#[test]
fn structs_void_pointers_slices_and_images_are_compared_by_their_numbers() -> Result<()> {
    let problem = Problem::new()?;
    let q = &problem.q;
    let bodies = Buffer::<kernels::types::Body>::zeroed(q, 4)?;
    let start = q.device().slice_alignment();
    let whole = Buffer::filled(q, start + 8, 0.5_f32)?;
    let raw = whole.slice(start..start + 4)?;
    let picture = Image2D::from_slice(q, [4, 2], &[[0.25_f32; 4]; 8])?;

    let tuner = || {
        let tuner = problem.tuner().ignore("scratch");
        tuner
            .parameter("PPM", [0, 2, 9000])
            .parameter("WHERE", 0..4)
    };
    let bind = |kernel: &kernels::Update, config: &focal_tuner::Config| {
        let scratch = Buffer::zeroed(q, 4 + config["WHERE"])?;
        let error = config["PPM"] as f32 * 1e-6;
        let place = config["WHERE"] as i32;
        Ok(kernel.bind(4, error, place, &bodies, &raw, &scratch, &picture))
    };
    let tuned = tuner().run(q, bind)?;
    for (config, verdict, words) in [
        ("PPM=2 WHERE=0", Verdict::Right, ""),
        ("PPM=2 WHERE=2", Verdict::Right, ""),
        ("PPM=2 WHERE=3", Verdict::Right, ""),
        (
            "PPM=0 WHERE=1",
            Verdict::Wrong,
            "`bodies[0]` at byte 32 is 1000001",
        ),
        (
            "PPM=9000 WHERE=0",
            Verdict::Wrong,
            "`bodies[0]` at byte 24 is 3.009",
        ),
        ("PPM=9000 WHERE=2", Verdict::Wrong, "`raw[0]` is 1.509"),
        (
            "PPM=9000 WHERE=3",
            Verdict::Wrong,
            "`picture[4]` at byte 0 is 1.009",
        ),
    ] {
        assert_fate(&tuned, config, verdict, words);
    }

    let lenient = tuner().tolerance(0.01).run(q, bind)?;
    assert_fate(&lenient, "PPM=9000 WHERE=0", Verdict::Right, "");
    assert_fate(&lenient, "PPM=0 WHERE=1", Verdict::Wrong, "1000001");

    let compares_scratch = problem.tuner().parameter("PPM", [0]);
    let tuned = compares_scratch.parameter("WHERE", [0, 2]).run(q, bind)?;
    assert_fate(
        &tuned,
        "PPM=0 WHERE=2",
        Verdict::Wrong,
        "`scratch` has another length",
    );

    assert!(
        bodies
            .cast::<u8>()?
            .to_vec(q)?
            .iter()
            .all(|&byte| byte == 0)
    );
    assert_eq!(whole.to_vec(q)?, vec![0.5; start + 8]);
    assert_eq!(picture.to_vec(q)?, [[0.25; 4]; 8]);
    Ok(())
}

#[test]
fn skipping_an_update_is_wrong_even_if_it_is_smaller_than_the_tolerance() -> Result<()> {
    let problem = Problem::new()?;
    let q = &problem.q;
    // The few small values, whose changes show, must not vouch for the others.
    let x = Buffer::filled(q, 64, 150.0_f32)?;
    x.slice(..20)?.fill(q, 1.0)?;
    let tuner = problem.tuner().parameter("ITEMS", [64, 63]);
    let run = |step: f32| {
        tuner.run(q, |drift: &kernels::Drift, it| {
            drift.bind(it["ITEMS"], step, &x)
        })
    };
    refused(
        run(f32::NAN),
        ErrorKind::InvalidInput,
        &["no candidate can be checked"],
    );
    assert_fate(&run(0.005)?, "ITEMS=63", Verdict::Wrong, "`x[63]` is 0.0");
    Ok(())
}

#[test]
fn a_variant_may_take_the_same_bytes_as_vectors() -> Result<()> {
    let problem = Problem::new()?;
    let text = "
        #if WIDTH == 1
        typedef float part;
        #else
        typedef float4 part;
        #endif
        kernel void twice(global part* x) { x[get_global_id(0)] *= 2; }";
    let x = Buffer::filled(&problem.q, 64, 1.5_f32)?;
    let tuner = problem.tuner().parameter("WIDTH", [1, 4]);
    let source = KernelSource::from_source(text, "twice");
    let tuned = tuner.run_source(&problem.q, &source, |twice, config| match config["WIDTH"] {
        1 => twice.bind(64, &args![&x]),
        _ => twice.bind(16, &args![&x.cast::<Float4>()?]),
    })?;
    assert_fate(&tuned, "WIDTH=4", Verdict::Right, "");
    Ok(())
}
