//! `focal/random.h`, in a user's kernels.

use std::f64::consts::FRAC_PI_2;

use focal_runtime::{
    Buffer, BuildOptions, Context, ErrorKind, Program, Queue, Result, args, cl_kernels,
};

use super::random_model as model;
use super::sample::Seeded;
use super::support::*;
use crate::Number;
use crate::prelude::*;

#[cl_kernels("src/tests/random_header.cl")]
mod kernels {}

const SEED: u64 = 0xFEDC_BA98_7654_3210;
const LEN: usize = 203;

#[test]
fn philox_gives_the_known_answers() -> Result<()> {
    let q = queue();
    let philox = kernels::Philox::new(q.context())?;
    let out = Buffer::zeroed(&q, 1)?;
    for (word, answer) in [
        (0, [0x6627_E8D5, 0xE169_C58D, 0xBC57_AC4C, 0x9B00_DBD8]),
        (!0, [0x408F_276D, 0x41C8_3B0E, 0xA20B_C7C6, 0x6D54_51FD]),
    ] {
        assert_eq!(model::philox([word; 4], [word; 2]), answer);
        philox.launch(&q, 1, [word; 4].into(), [word; 2].into(), &out)?;
        assert_eq!(out.cast::<u32>()?.to_vec(&q)?, answer);
    }
    let log = philox.build_log();
    assert!(!log.contains("warning"), "{log}");
    Ok(())
}

#[track_caller]
fn assert_equals_fill<T: Number, R>(
    q: &Queue,
    own: &Buffer<T>,
    fill: fn(&mut Random, &Queue, &Buffer<T>) -> Result<R>,
) {
    let filled = Buffer::zeroed(q, own.len()).unwrap();
    fill(&mut Random::new(SEED), q, &filled).unwrap();
    assert_same(&own.to_vec(q).unwrap(), &filled.to_vec(q).unwrap());
}

#[test]
fn a_users_kernel_equals_random() -> Result<()> {
    let q = queue();
    let narrow = Buffer::zeroed(&q, LEN)?;
    let wide = Buffer::zeroed(&q, LEN)?;
    let uniform = Buffer::zeroed(&q, LEN)?;
    let normal = Buffer::zeroed(&q, LEN)?;
    let singles = kernels::Singles::new(q.context())?;
    singles.launch(&q, LEN, SEED, &narrow, &wide, &uniform, &normal)?;
    assert_equals_fill(&q, &narrow, Random::uniform);
    assert_equals_fill(&q, &wide, Random::uniform);
    assert_equals_fill(&q, &uniform, Random::uniform);
    assert_equals_fill(&q, &normal, Random::normal);

    let uniform = Buffer::<f64>::zeroed(&q, LEN)?;
    let normal = Buffer::zeroed(&q, LEN)?;
    if lacks_doubles::<f64, _>(&q, || Random::new(SEED).normal(&q, &normal)) {
        return Ok(());
    }
    kernels::DoubleSingles::new(q.context())?.launch(&q, LEN, SEED, &uniform, &normal)?;
    assert_equals_fill(&q, &uniform, Random::uniform);
    assert_equals_fill(&q, &normal, Random::normal);
    Ok(())
}

#[test]
fn a_guarded_program_has_the_same_numbers_and_no_gap() -> Result<()> {
    // On the shared queue, another test could hear of the fault.
    let q = Context::new()?.queue();
    let text = "#include <focal/random.h>
        kernel void k(ulong seed, global const uint* at, global float* out) {
            uint i = at[get_global_id(0)];
            out[i] = focal_normal_float(seed, i);
        }";
    let options = BuildOptions::new().guarded();
    let kernel = Program::from_source(q.context(), text, &options)?.kernel("k")?;
    let log = kernel.build_log();
    assert!(!log.contains("warning") && !log.contains("guard"), "{log}");

    let at = Buffer::from_slice(&q, &Vec::from_iter(0..=LEN as u32))?;
    let out = Buffer::<f32>::zeroed(&q, LEN)?;
    let launched = kernel.launch(&q, LEN + 1, &args![SEED, &at, &out]);
    let outcome = launched.and_then(|event| event.wait());
    assert_refused(outcome, ErrorKind::OutOfBounds, &["outside `out`"]);
    assert_equals_fill(&q, &out, Random::normal);
    Ok(())
}

/// Pairs of a radius's bits and an angle's: the extreme ones, and then random ones of every size.
fn awkward_bits() -> Vec<[u64; 2]> {
    let half_of_root_2: u64 = 0xB504_F333_F9DE_6484;
    let edges = (0..8)
        .map(|eighth| eighth << 61)
        .chain([half_of_root_2, 1 << 32]);
    let extremes: Vec<u64> = edges
        .flat_map(|edge| [edge, edge.wrapping_sub(1)])
        .collect();
    let mut all = vec![];
    for &radius in &extremes {
        all.extend(extremes.iter().map(|&angle| [radius, angle]));
    }
    let mut seeded = Seeded::new(0);
    let mut near_an_extreme = || {
        let distance = seeded.next() as i64 >> seeded.below(64);
        extremes[seeded.below(extremes.len())].wrapping_add_signed(distance)
    };
    for _ in 0..if is_simulated() { 100 } else { 50_000 } {
        all.push([near_an_extreme(), near_an_extreme()]);
        all.push([near_an_extreme(), near_an_extreme()].map(u64::reverse_bits));
    }
    all
}

/// The Box-Muller transform of the top `width` bits, by the standard library. It keeps its accuracy
/// where the logarithm or the sine is near 0.
fn exact([radius, angle]: [u64; 2], width: i32) -> [f64; 2] {
    let unit = |bits: u64| ((bits >> (64 - width)) as f64 + 0.5) / 2_f64.powi(width);
    let logarithm = match unit(radius) {
        small @ ..0.5 => small.ln(),
        _ => (-unit(!radius)).ln_1p(),
    };
    let length = (-2.0 * logarithm).sqrt();
    let steps = (angle << 2) as i64 >> (66 - width);
    let quarters = (2 * steps + 1) as f64 / 2_f64.powi(width - 1);
    let (sine, cosine) = (quarters * FRAC_PI_2).sin_cos();
    model::turned([length * cosine, length * sine], (angle >> 32) as u32)
}

#[track_caller]
fn assert_accurate<T: Copy + Into<f64>>(found: &[T], bits: &[[u64; 2]], epsilon: T) {
    for (pair, &bits) in found.chunks(2).zip(bits) {
        for (&found, exact) in pair.iter().zip(exact(bits, 8 * size_of::<T>() as i32)) {
            let error = ((found.into() - exact) / exact).abs() / epsilon.into();
            assert!(error < 4.0, "{error} epsilons at {bits:x?}");
        }
    }
}

#[test]
fn normals_are_accurate_and_have_the_models_bits_at_any_words() -> Result<()> {
    let q = queue();
    let bits = awkward_bits();
    let blocks: &[[u32; 4]] = bytemuck::cast_slice(&bits);
    let words = Buffer::from_slice(&q, blocks.as_flattened())?;

    let out = Buffer::zeroed(&q, 2 * bits.len())?;
    kernels::FloatsOf::new(q.context())?.launch(&q, bits.len(), &words, &out)?;
    let floats = |block: &[u32; 4]| model::normal_floats([block[1], block[3]]);
    let expected: Vec<f32> = blocks.iter().flat_map(floats).collect();
    assert_same(&out.to_vec(&q)?, &expected);
    assert_accurate(&expected, &bits, f32::EPSILON);

    let out = Buffer::<f64>::zeroed(&q, 2 * bits.len())?;
    if lacks_doubles::<f64, _>(&q, || Random::new(SEED).normal(&q, &out)) {
        return Ok(());
    }
    kernels::DoublesOf::new(q.context())?.launch(&q, bits.len(), &words, &out)?;
    let expected: Vec<f64> = blocks
        .iter()
        .copied()
        .flat_map(model::normal_doubles)
        .collect();
    assert_same(&out.to_vec(&q)?, &expected);
    assert_accurate(&expected, &bits, f64::EPSILON);
    Ok(())
}
