//! No change to a valid file makes reading panic.

use focal_syntax::{Options, Std};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::functions::extract;
use crate::support::{accepted, read_with};

/// Also the fuzzer's seed.
const SAMPLE: &str = include_str!("sample.cl");

const ODDITIES: [&str; 14] = [
    "#",
    "##",
    "\n#",
    "\\\n",
    "/*",
    "'",
    "\"",
    "é",
    "\0",
    "??/",
    "...",
    "0xffffffffffffffff",
    "-1",
    "\n#else\n",
];

/// Words, and single characters of any other kind.
fn pieces() -> Vec<&'static str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    SAMPLE
        .as_bytes()
        .chunk_by(|first, second| is_word(first) && is_word(second))
        .map(|piece| str::from_utf8(piece).unwrap())
        .collect()
}

#[test]
fn the_sample_is_valid() {
    assert_eq!(
        accepted(read_with(SAMPLE, &Options::new())).kernels().len(),
        3
    );
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::with_cases(600)
    })]

    #[test]
    fn mutated_sources_never_panic(
        edits: Vec<(u8, Index, Index)>,
        count in 1..4_usize,
        is_version_2: bool,
    ) {
        let original = pieces();
        let mut pieces = original.clone();
        for (kind, at, other) in edits.into_iter().take(count) {
            let at = at.index(pieces.len());
            match kind % 8 {
                0 => pieces.truncate(at + 1),
                1 => pieces[at] = *other.get(&ODDITIES),
                2 | 3 => pieces[at] = "",
                4 | 5 => pieces[at] = *other.get(&original),
                _ => pieces.insert(at, *other.get(&original)),
            }
        }
        let options = Options::new().guards(true).strict(true).std(if is_version_2 { Std::Cl20 } else { Std::Cl12 });
        if let Err(errors) = read_with(&pieces.concat(), &options) {
            prop_assert!(!errors.to_string().is_empty());
        }
        if let Err(errors) = extract(&pieces.concat().replace("index_of", "f"), options) {
            prop_assert!(!errors.to_string().is_empty());
        }
    }
}
