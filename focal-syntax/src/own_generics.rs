//! Checks the generic types that a file defines itself.

use crate::parse::{Dialect, Parser, Scope, Shape, arithmetic_type};
use crate::preprocess::Preprocessor;
use crate::source::Fault;
use crate::token::{Kind, Token};

/// The most tokens that the name of a type may expand to.
const MOST_TOKENS: usize = 1 << 8;

/// A fault unless `name` means `c_type` at the end of `file`.
pub(crate) fn check(
    name: &str,
    c_type: &str,
    file: &str,
    preprocessor: &mut Preprocessor,
    scope: &mut Scope,
) -> Option<Fault> {
    let found = match shape_of(name, preprocessor, scope) {
        Some(Shape::Scalar(scalar)) if arithmetic_type(c_type) == Some((scalar, 1)) => return None,
        Some(Shape::Vector(scalar, lanes)) if arithmetic_type(c_type) == Some((scalar, lanes)) => {
            return None;
        }
        Some(Shape::Scalar(scalar)) => format!("makes it `{}`", scalar.name()),
        Some(Shape::Vector(scalar, lanes)) => format!("makes it `{}{lanes}`", scalar.name()),
        Some(_) => "makes it another kind of type".to_owned(),
        None => "defines no such type".to_owned(),
    };
    let message = format!(
        "the generic type `{name}` should be `{c_type}`, but with the defines given for that \
         choice, {file} {found}"
    );
    Some(Fault::new(0, message))
}

fn shape_of(name: &str, preprocessor: &mut Preprocessor, scope: &mut Scope) -> Option<Shape> {
    let token = Token {
        kind: Kind::Name,
        sym: preprocessor.sources.symbols.intern(name),
        ..Token::END
    };
    let expand = |preprocessor: &mut Preprocessor| preprocessor.expand_apart(vec![token]);
    let (tokens, _) = preprocessor.tentatively(MOST_TOKENS, expand)?;
    let symbols = &preprocessor.sources.symbols;
    let ty = Parser::new(&tokens, symbols, scope, Dialect::Constant).type_name();
    let shape = ty.ok()?.shape;
    (!matches!(shape, Shape::Broken(_))).then_some(shape)
}
