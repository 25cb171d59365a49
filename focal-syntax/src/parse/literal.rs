//! The values and types of numeric and character literals.

use crate::Scalar;

/// The least and greatest values of an integer type.
pub(crate) fn range(scalar: Scalar) -> (i128, i128) {
    let bits = scalar.size() * 8;
    match scalar {
        Scalar::Bool => (0, 1),
        _ if scalar.is_signed() => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
        _ => (0, (1 << bits) - 1),
    }
}

pub(crate) fn integer_literal(text: &str) -> Option<(i128, Scalar)> {
    if let [digit @ b'0'..=b'9'] = *text.as_bytes() {
        return Some(((digit - b'0').into(), Scalar::Int));
    }
    let number = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, digits) = match number.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &number[2..]),
        [b'0', b'b' | b'B', ..] => (2, &number[2..]),
        [b'0', ..] => (8, number),
        _ => (10, number),
    };
    let value = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let suffix = &text[number.len()..];
    let (is_unsigned, is_long) = (suffix.contains(['u', 'U']), suffix.contains(['l', 'L']));
    let scalar = match () {
        _ if !is_long && !is_unsigned && value <= i32::MAX.into() => Scalar::Int,
        _ if !is_long && (is_unsigned || radix != 10) && value <= u32::MAX.into() => Scalar::UInt,
        _ if !is_unsigned && value <= i64::MAX.into() => Scalar::Long,
        _ => Scalar::ULong,
    };
    Some((value, scalar))
}

pub(super) fn float_literal(text: &str) -> Option<(f64, Scalar)> {
    let text = text.to_ascii_lowercase();
    let (number, scalar) = text
        .strip_suffix('f')
        .map_or((&*text, Scalar::Double), |rest| (rest, Scalar::Float));
    let value = match number.strip_prefix("0x") {
        Some(digits) => hexadecimal_float(digits)?,
        None if !number.contains(['.', 'e']) => return None,
        // Through `f64` it could be rounded twice.
        None if scalar == Scalar::Float => number.parse::<f32>().ok()?.into(),
        None => number.parse().ok()?,
    };
    Some((value, scalar))
}

fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let mantissa = u128::from_str_radix(&format!("0{whole}{fraction}"), 16).ok()?;
    let exponent = exponent
        .parse::<i32>()
        .ok()?
        .saturating_sub(4 * fraction.len() as i32)
        .clamp(-2000, 2000);
    // In two steps, since the power alone may be out of range when the product is not.
    Some(mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

/// The characters between a literal's quotes, with escapes resolved.
pub(super) fn characters(text: &str) -> Vec<u32> {
    let inner = text.trim_start_matches('L');
    let mut rest = &inner.as_bytes()[1..inner.len() - 1];
    let mut codes = vec![];
    while let [first, tail @ ..] = rest {
        let digits = |from: usize, radix: u32, most: usize| {
            let digits = tail[from..]
                .iter()
                .take(most)
                .map_while(|&digit| char::from(digit).to_digit(radix));
            digits.fold((0_u32, from), |(code, used), digit| {
                (code.wrapping_mul(radix).wrapping_add(digit), used + 1)
            })
        };
        let (code, used) = match (first, tail.first()) {
            (b'\\', Some(b'x')) => digits(1, 16, 8),
            (b'\\', Some(b'0'..=b'7')) => digits(0, 8, 3),
            (b'\\', Some(letter)) => {
                let named = b"abtnvfr".iter().position(|name| name == letter);
                (
                    named.map_or(
                        if *letter == b'e' {
                            27
                        } else {
                            u32::from(*letter)
                        },
                        |index| index as u32 + 7,
                    ),
                    1,
                )
            }
            _ => (u32::from(*first), 0),
        };
        codes.push(code);
        rest = &tail[used..];
    }
    codes
}

/// The value of a character literal, which is an `int`.
pub(super) fn character_literal(text: &str) -> Option<i128> {
    let codes = characters(text);
    match codes[..] {
        [] => None,
        [code] if text.starts_with('L') => Some((code as i32).into()),
        [code] => Some((code as i8).into()),
        _ => Some((codes.iter().fold(0, |all, code| all << 8 | code & 0xff) as i32).into()),
    }
}
