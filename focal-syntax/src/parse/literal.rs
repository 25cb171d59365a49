//! The values and types of numeric and character literals.

use crate::model::Scalar;

pub(crate) fn integer_literal(text: &str) -> Option<(i128, Scalar)> {
    if let Some(value) = short_decimal(text) {
        return Some((value.into(), Scalar::Int));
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
    let is_unsigned = suffix.contains(['u', 'U']);
    let is_long = suffix.contains(['l', 'L']);
    let scalar = if !is_long && !is_unsigned && value <= i32::MAX.into() {
        Scalar::Int
    } else if !is_long && (is_unsigned || radix != 10) && value <= u32::MAX.into() {
        Scalar::UInt
    } else if !is_unsigned && value <= i64::MAX.into() {
        Scalar::Long
    } else {
        Scalar::ULong
    };
    Some((value, scalar))
}

/// The value of up to nine decimal digits, which always fit in an `int`. Most literals are like
/// that, and the general way is slow in an unoptimised build.
fn short_decimal(text: &str) -> Option<i32> {
    let mut digits = text.as_bytes();
    let is_octal_or_prefixed = matches!(digits, [b'0', _, ..]);
    if is_octal_or_prefixed || !matches!(digits.len(), 1..=9) {
        return None;
    }
    let mut value = 0;
    while let [digit @ b'0'..=b'9', rest @ ..] = digits {
        value = value * 10 + (*digit - b'0') as i32;
        digits = rest;
    }
    digits.is_empty().then_some(value)
}

pub(super) fn float_literal(text: &str) -> Option<(f64, Scalar)> {
    let text = text.to_ascii_lowercase();
    let (number, scalar) = match text.strip_suffix('f') {
        Some(number) => (number, Scalar::Float),
        None => (&*text, Scalar::Double),
    };
    let value = match number.strip_prefix("0x") {
        Some(digits) => hexadecimal_float(digits)?,
        None if !number.contains(['.', 'e']) => return None,
        // Going through `f64` could round it twice.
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
    // The power is applied in two halves: alone, it may be out of range when the product is not.
    Some(mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

/// The characters between a literal's quotes, with escapes resolved.
pub(super) fn characters(text: &str) -> Vec<u32> {
    let inner = text.trim_start_matches('L');
    let mut rest = &inner.as_bytes()[1..inner.len() - 1];
    let mut codes = vec![];
    while let [first, tail @ ..] = rest {
        let (code, after) = match first {
            b'\\' => escape(tail),
            _ => (u32::from(*first), tail),
        };
        codes.push(code);
        rest = after;
    }
    codes
}

/// The character of the escape whose backslash comes before `text`, and the text after it.
fn escape(text: &[u8]) -> (u32, &[u8]) {
    let [letter, rest @ ..] = text else {
        return (b'\\'.into(), text);
    };
    let code = match letter {
        b'x' => return leading_number(rest, 16, 8),
        b'0'..=b'7' => return leading_number(text, 8, 3),
        b'a' => 0x07,
        b'b' => 0x08,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 0x0b,
        b'f' => 0x0c,
        b'r' => b'\r',
        b'e' => 0x1b,
        other => *other,
    };
    (code.into(), rest)
}

/// The value of up to `most_digits` digits at the start of `text`, and the text after them.
fn leading_number(mut text: &[u8], radix: u32, most_digits: usize) -> (u32, &[u8]) {
    let mut value = 0;
    for _ in 0..most_digits {
        let [first, rest @ ..] = text else { break };
        let Some(digit) = char::from(*first).to_digit(radix) else {
            break;
        };
        value = value * radix + digit;
        text = rest;
    }
    (value, text)
}

/// The value of a character literal, which is an `int`.
pub(super) fn character_literal(text: &str) -> Option<i128> {
    let codes = characters(text);
    let value = match codes[..] {
        [] => return None,
        [code] if text.starts_with('L') => code as i32,
        [code] => (code as i8).into(),
        // Each character gives one byte, and the last is the lowest.
        _ => codes.iter().fold(0, |all, code| (all << 8) | (code & 0xff)) as i32,
    };
    Some(value.into())
}
