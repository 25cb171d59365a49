//! Rust values as the text of a define.

use std::any::type_name;
use std::fmt::Display;

/// The value as `{}` prints it, except that a float becomes a literal of its type. `{}` would print
/// `2.0` as `2`, which is an integer in C.
pub(super) fn c_text<T: Display>(value: T) -> String {
    let text = value.to_string();
    // `T` may borrow, so it has no `TypeId`.
    let mut name: &str = type_name::<T>();
    while let Some(referent) = name.strip_prefix("&mut ").or(name.strip_prefix('&')) {
        name = referent;
    }
    let literal: Option<String> = if name == type_name::<f32>() {
        text.parse().ok().map(float_literal)
    } else if name == type_name::<f64>() {
        text.parse().ok().map(double_literal)
    } else {
        None
    };
    literal.unwrap_or(text)
}

fn float_literal(number: f32) -> String {
    match name_of_special(number.into()) {
        Some(name) => name.to_owned(),
        None => format!("{number:?}f"),
    }
}

fn double_literal(number: f64) -> String {
    match name_of_special(number) {
        Some(name) => format!("((double){name})"),
        None => format!("{number:?}"),
    }
}

/// The `float` macro for a number that has no literal.
fn name_of_special(number: f64) -> Option<&'static str> {
    match number {
        f64::INFINITY => Some("INFINITY"),
        f64::NEG_INFINITY => Some("-INFINITY"),
        _ if number.is_nan() => Some("NAN"),
        _ => None,
    }
}
