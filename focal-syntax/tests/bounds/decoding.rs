//! What the encoder writes decodes, other text is an error, and whatever decodes can be checked.

use focal_syntax::bounds::{Bounds, Grid, Refusal, Rigor, Verdict};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::subject::{GridExt, Subject, grid};

const OPERATIONS: [&str; 14] = [
    "add", "sub", "mul", "div", "rem", "shl", "shr", "and", "or", "xor", "min", "max", "less",
    "equal",
];

#[test]
fn every_word_is_written_and_decoded() {
    let subject = Subject::new(
        "#ifndef TILE\n#define TILE 4\n#endif\nenum { SIDE = 2 };
        /// @requires len(a) >= TILE
        /// @requires n == SIDE
        kernel void k(global int* a, int n, uchar c, read_only image2d_t picture) {
            int i = get_global_id(0);
            a[get_local_id(0) + get_global_size(0) + get_work_dim()] = 0;
            a[min(i, n) / max(i, n) + (i << c) + (i >> c) + (i | n) + (i ^ n)] = 0;
            a[i != n ? get_image_width(picture) : 0] = read_imagei(picture, (int2)(0)).x;
            for (int k = 0; k < n; k++) a[k * i] = 0;
            int t[8];
            if (a) t[n] = *(global int4*)(a + n);
            if (a[0]) t[a[1] & n & 7] = 0;
        }",
    );
    let words: Vec<&str> = subject.kernel.facts().split([';', ' ', '\n']).collect();
    let others = "requires uses number argument len side id counter \
        size offset local dimensions not select wrap fit assume memory pixels holds show \
        given unknown array aligned coordinate may_use indexes may_index groups";
    for word in others.split(' ').chain(OPERATIONS) {
        assert!(words.contains(&word), "`{word}` is not in {words:?}");
    }
    assert!(subject.bounds.needs_group_size());
}

#[test]
fn a_kernel_that_fills_several_formulas_decodes() {
    let many_uses: String = (0..200).map(|k| format!("a[i + {k}] = 0;")).collect();
    let scaled: String = (2..50).map(|k| format!("a[i * {k}] = 0;")).collect();
    let subject = Subject::new(&format!(
        "kernel void k(global int* a) {{ int i = get_global_id(0); {many_uses} {scaled} }}"
    ));
    assert!(subject.is_proved(0));
    assert_eq!(subject.kernel.facts().matches("uses;").count(), 2);
    assert_eq!(subject.verdict(grid(&[1]), &[200]), Ok(Verdict::Proved));
    assert!(subject.check(grid(&[1]), &[199]).is_err());

    for (loops, is_proved) in [(5, true), (6, false)] {
        let headings = "for (int k = 0; k < n; k++) ".repeat(loops);
        let source = format!("kernel void k(global int* a, int n) {{ {headings} a[k] = 0; }}");
        assert_eq!(Subject::new(&source).is_proved(0), is_proved);
    }
}

#[test]
fn text_that_the_encoder_would_not_write_is_an_error() {
    for (text, reason) in [
        ("splits", "`splits` is not a kind of formula"),
        ("split;id 0", "`split` is not a kind of formula"),
        ("\n", "`` is not a kind of formula"),
        ("uses", "nothing to check"),
        ("uses;id 0", "nothing to check"),
        ("requires;len 0;show 0 n", "nothing to check"),
        ("uses;id 0;pow 0 0", "the word `pow` is unknown"),
        ("uses;id 0;;memory 0 0 4 4 4", "a word is missing"),
        ("uses;id 0;memory 0 0 4 4", "a word is missing"),
        ("requires;len 0;holds 0", "a word is missing"),
        ("uses;id 0 0", "too many operands"),
        ("uses;number 1 TILE", "too many operands"),
        ("uses;id 0;memory 0 0 4 4 4 4", "too many operands"),
        ("uses;number x", "`x` is not a valid value"),
        ("uses;not 0", "`0` is not a valid step"),
        ("uses;id 0;add 0 2;id 1", "`2` is not a valid step"),
        ("uses;id 0;memory 1 0 4 4 4", "`1` is not a valid step"),
        ("uses;len 2", "`2` is not a valid parameter"),
        ("uses;argument 2 0 4 0", "`2` is not a valid parameter"),
        ("uses;id 0;memory 0 2 4 4 4", "`2` is not a valid parameter"),
        ("uses;id 0;pixels 0 2 f", "`2` is not a valid parameter"),
        ("uses;id 0;pixels 0 0 d", "the suffix `d` is unknown"),
        ("uses;id 3", "`3` is not a valid dimension"),
        ("uses;size 3", "`3` is not a valid dimension"),
        ("uses;offset 3", "`3` is not a valid dimension"),
        ("uses;local 3", "`3` is not a valid dimension"),
        ("uses;side 0 3", "`3` is not a valid dimension"),
        ("uses;counter 5", "`5` is not a valid counter"),
        ("uses;argument 0 0 3 0", "no integer has 3 bytes"),
        ("uses;argument 0 0 4 2", "`2` is not a valid sign"),
        ("uses;id 0;memory 0 0 0 4 4", "`0` is not a valid size"),
        ("uses;id 0;memory 0 0 4 0 4", "`0` is not a valid size"),
        ("uses;id 0;memory 0 0 4 4 -4", "`-4` is not a valid size"),
        ("uses;id 0;wrap 0 1 0", "`0` is not a valid limit"),
        ("uses;id 0;fit 0 0 18446744073709551616", "valid limit"),
    ] {
        let error = Bounds::decode(text, 2).expect_err(text).to_string();
        assert!(error.contains(reason), "{text}: {error}");
    }
}

#[test]
fn an_error_names_its_line_and_item() {
    let error = Bounds::decode("split\nuses;id 7\n", 1).unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 2 of the bounds: `7` is not a valid dimension in `id 7`"
    );
}

#[test]
fn the_number_of_steps_is_limited() {
    let with_steps = |count| format!("uses{};memory 0 0 4 4 4", ";id 0".repeat(count));
    assert!(Bounds::decode(&with_steps(128), 1).is_ok());
    let error = Bounds::decode(&with_steps(129), 1).unwrap_err();
    assert!(error.to_string().contains("more than 128 steps"));
}

#[test]
fn a_refusal_says_which_kind_it_is() {
    let subject = Subject::new(
        "kernel void k(global float4* a, read_only image2d_t picture) {
            a[0] = read_imagef(picture, (int2)0);
        }",
    );
    let check = |numbers| {
        let launch = subject.launch(grid(&[1]), numbers);
        subject.bounds.check(&launch, Rigor::Plain)
    };
    assert!(matches!(check(&[0, 1]), Err(Refusal::OutOfBounds(_))));
    assert!(matches!(check(&[1, 1]), Err(Refusal::WrongPixels(_))));
}

/// Small numbers, and those around the limits of 32, 64 and 128 bits.
fn awkward_number() -> impl Strategy<Value = i128> {
    let limits = vec![0, 0, 1 << 31, 1 << 63, -1 << 63, 1 << 64, i128::MAX];
    (select(limits), -3..4_i128).prop_map(|(limit, distance)| limit.wrapping_add(distance))
}

/// A valid item. Each `#` stands for an earlier step.
fn item() -> impl Strategy<Value = String> {
    let fixed = "argument 1 0 8 1,argument 1 4 4 0,argument 0 9223372036854775807 8 0,len 0,\
        side 0 2,id 0,id 1,counter 0,counter 4,size 0,offset 0,local 0,dimensions 0,not #,\
        select # # #,assume #,memory # 0 4 4 4,memory # 0 1 3 9223372036854775807,\
        memory # 0 9223372036854775807 9223372036854775807 1,given 0,\
        unknown -9223372036854775808 18446744073709551615,unknown 0 3,aligned # 4 it,\
        array # 9223372036854775807 1 9223372036854775807 9223372036854775807 it,\
        array # 3 3 3 0 it,coordinate # 0 2,pixels # 0 f,holds # it,show # it";
    let fixed: Vec<String> = fixed.split(',').map(String::from).collect();
    let ranges = select(vec![
        "0 0",
        "-128 127",
        "-9223372036854775808 18446744073709551615",
        "18446744073709551615 18446744073709551615",
    ]);
    let limited = (select(vec!["wrap", "fit"]), ranges);
    prop_oneof![
        5 => select(fixed),
        2 => awkward_number().prop_map(|value| format!("number {value}")),
        5 => select(OPERATIONS.to_vec()).prop_map(|word| format!("{word} # #")),
        1 => limited.prop_map(|(word, range)| format!("{word} # {range}")),
    ]
}

/// A valid line, which need not make sense.
fn line() -> impl Strategy<Value = String> {
    prop::collection::vec((item(), any::<[Index; 3]>()), 1..30).prop_map(|items| {
        let mut line = String::from("uses;id 0");
        let mut steps = 1;
        for (mut item, operands) in items {
            for operand in operands {
                item = item.replacen('#', &operand.index(steps).to_string(), 1);
            }
            let claims = [
                "memory",
                "array",
                "aligned",
                "coordinate",
                "pixels",
                "holds",
                "show",
            ];
            if !claims.iter().any(|claim| item.starts_with(claim)) {
                steps += 1;
            }
            line += &format!(";{item}");
        }
        format!("{line};memory {} 0 4 4 4", steps - 1)
    })
}

fn awkward_grid() -> impl Strategy<Value = Grid> {
    let size = || select(vec![0, 1, 1, 7, 7, 1000, usize::MAX]);
    (0..5_usize, size(), size(), size(), any::<bool>()).prop_map(
        |(dimensions, width, height, offset, has_local)| Grid {
            dimensions,
            local: has_local.then_some([height; 3]),
            ..grid(&[width, height]).with_offset(&[offset])
        },
    )
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn whatever_decodes_can_be_checked(
        lines in prop::collection::vec(line(), 3),
        grid in awkward_grid(),
        numbers in [awkward_number(), awkward_number()],
    ) {
        let mut subject = Subject::new("kernel void k(global int* a, long n) {}");
        for line in lines {
            subject.bounds = Bounds::decode(&format!("covers 0\n{line}"), 2).unwrap();
            let is_proved = subject.verdict(grid, &numbers) == Ok(Verdict::Proved);
            prop_assert!(subject.check(grid, &numbers).is_ok() || !is_proved, "{line}");
            subject.bounds.used_bytes(&subject.launch(grid, &numbers), 0);
        }
    }
}
