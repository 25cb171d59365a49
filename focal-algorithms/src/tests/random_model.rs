//! The numbers of `focal/random.h`, computed on the host. They must never change.

use std::array::from_fn;

pub fn philox(mut words: [u32; 4], mut key: [u32; 2]) -> [u32; 4] {
    for _ in 0..10 {
        let first = u64::from(words[0]) * 0xD251_1F53;
        let second = u64::from(words[2]) * 0xCD9E_8D57;
        words = [
            (second >> 32) as u32 ^ words[1] ^ key[0],
            second as u32,
            (first >> 32) as u32 ^ words[3] ^ key[1],
            first as u32,
        ];
        key = [
            key[0].wrapping_add(0x9E37_79B9),
            key[1].wrapping_add(0xBB67_AE85),
        ];
    }
    words
}

/// The `N` words from `N * index` on.
fn words<const N: usize>(seed: u64, stream: u32, index: u64) -> [u32; N] {
    let per_block = 4 / N as u64;
    let block = index / per_block;
    let counter = [block as u32, (block >> 32) as u32, stream, 0];
    let all = philox(counter, [seed as u32, (seed >> 32) as u32]);
    from_fn(|at| all[N * (index % per_block) as usize + at])
}

pub fn uint(seed: u64, position: u64) -> u32 {
    words::<1>(seed, 0, position)[0]
}

pub fn ulong(seed: u64, position: u64) -> u64 {
    let [low, high] = words(seed, 0, position);
    u64::from(high) << 32 | u64::from(low)
}

pub fn uniform_float(seed: u64, position: u64) -> f32 {
    (uint(seed, position) >> 8) as f32 / 2_f32.powi(24)
}

pub fn uniform_double(seed: u64, position: u64) -> f64 {
    (ulong(seed, position) >> 11) as f64 / 2_f64.powi(53)
}

pub fn normal_float(seed: u64, position: u64) -> f32 {
    normal_floats(words(seed, 1, position / 2))[position as usize % 2]
}

pub fn normal_double(seed: u64, position: u64) -> f64 {
    normal_doubles(words(seed, 2, position / 2))[position as usize % 2]
}

/// The coefficients begin with that of the highest power.
fn polynomial<T>(coefficients: &[T], at: T) -> T
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Mul<Output = T>,
{
    let terms = coefficients.iter().copied();
    terms.reduce(|sum, next| sum * at + next).unwrap()
}

/// Turns a point by the whole number of quarter turns that is nearest to `turn / 2^32` turns.
pub fn turned<T: std::ops::Neg<Output = T>>([across, up]: [T; 2], turn: u32) -> [T; 2] {
    match turn.wrapping_add(1 << 29) >> 30 {
        0 => [across, up],
        1 => [-up, across],
        2 => [-across, -up],
        _ => [up, -across],
    }
}

pub fn normal_floats([word, turn]: [u32; 2]) -> [f32; 2] {
    use std::f32::consts::{FRAC_PI_2, LN_2, SQRT_2};
    const LOGARITHM: [f32; 9] = [
        0.15350454,
        -0.25449142,
        0.26255766,
        -0.28409275,
        0.33253187,
        -0.40002483,
        0.5000157,
        -0.6666666,
        0.99999994,
    ];
    const SINE: [f32; 4] = [-0.004602149, 0.07968022, -0.6459635, FRAC_PI_2];
    const COSINE: [f32; 5] = [0.0009067399, -0.020861529, 0.2536694, -1.2337005, 1.0];

    let high = (word >> 16) as f32 / 2_f32.powi(16);
    let low = ((word & 0xFFFF) as f32 + 0.5) / 2_f32.powi(32);
    let doublings = (SQRT_2.to_bits() - (high + low).to_bits()) >> 23;
    let scale = (1_u64 << doublings) as f32;
    let rest = (high * scale - 1.0) + low * scale;
    let of_rest = polynomial(&LOGARITHM, rest) * (rest * rest) - 2.0 * rest;
    let square = doublings as f32 * (2.0 * LN_2) + of_rest;

    let mut inverse = f32::from_bits(0x5F37_5A86 - (square.to_bits() >> 1));
    for _ in 0..2 {
        inverse *= 1.5 - 0.5 * square * inverse * inverse;
    }
    let root = square * inverse;
    let radius = root + 0.5 * inverse * (square - root * root);

    let angle = (turn << 2 | 2) as i32 as f32 / 2_f32.powi(32);
    let sine = polynomial(&SINE, angle * angle) * angle;
    let cosine = polynomial(&COSINE, angle * angle);
    turned([radius * cosine, radius * sine], turn)
}

pub fn normal_doubles([low, high, low_turn, turn]: [u32; 4]) -> [f64; 2] {
    use std::f64::consts::{FRAC_PI_2, LN_2, SQRT_2};
    const LOGARITHM: [f64; 21] = [
        0.04867776046696809,
        -0.11300479057775942,
        0.12417348499252441,
        -0.10815450251484525,
        0.10697534652590979,
        -0.11650079495648706,
        0.12533874954513885,
        -0.13347518340204237,
        0.142843470114166,
        -0.1538368992216915,
        0.16666684062316203,
        -0.18181853168084075,
        0.20000000581062571,
        -0.22222221456455524,
        0.2499999997649564,
        -0.28571428580501157,
        0.33333333333618564,
        -0.3999999999995077,
        0.4999999999999887,
        -0.6666666666666674,
        1.0,
    ];
    const SINE: [f64; 7] = [
        5.633933781537854e-08,
        -3.59864335298231e-06,
        0.0001604411507421909,
        -0.004681754132340976,
        0.07969262624604301,
        -0.6459640975062443,
        FRAC_PI_2,
    ];
    const COSINE: [f64; 8] = [
        -6.329396344967424e-09,
        4.710678405505227e-07,
        -2.5202039028029178e-05,
        0.0009192602745468447,
        -0.020863480763340773,
        0.2536695079010478,
        -1.2337005501361697,
        1.0,
    ];

    let high = f64::from(high) / 2_f64.powi(32);
    let low = (f64::from(low) + 0.5) / 2_f64.powi(64);
    let doublings = (SQRT_2.to_bits() - (high + low).to_bits()) >> 52;
    let scale = (1_u128 << doublings) as f64;
    let rest = (high * scale - 1.0) + low * scale;
    let of_rest = polynomial(&LOGARITHM, rest) * (rest * rest) - 2.0 * rest;
    let square = doublings as f64 * (2.0 * LN_2) + of_rest;

    let mut inverse = f64::from_bits(0x5FE6_EB50_C000_0000 - (square.to_bits() >> 1));
    for _ in 0..3 {
        inverse *= 1.5 - 0.5 * square * inverse * inverse;
    }
    let root = square * inverse;
    let radius = root + 0.5 * inverse * (square - root * root);

    let coarse = f64::from((turn << 2) as i32) / 2_f64.powi(32);
    let angle = coarse + (f64::from(low_turn) + 0.5) / 2_f64.powi(62);
    let sine = polynomial(&SINE, angle * angle) * angle;
    let cosine = polynomial(&COSINE, angle * angle);
    turned([radius * cosine, radius * sine], turn)
}
