//! The macros that expand to a number.

use std::rc::Rc;

use crate::comments;
use crate::limits;
use crate::model::{Constant, Scalar};
use crate::parse::{Dialect, Parser, Scope, Value};
use crate::preprocess::{Macro, Origin, Preprocessor};
use crate::source::Sources;
use crate::token::{DEVICE, Kind, PRECISION, Token};

/// The most tokens that expanding one macro may take.
const MOST_TOKENS: usize = 1 << 12;
/// The most tokens that may be spent on all the macros that turn out to be too long.
const MOST_WASTED_TOKENS: usize = limits::EXPANDED_TOKENS / 4;

/// A macro's value at the end of the file.
pub(crate) struct MacroValue {
    pub(crate) definition: Rc<Macro>,
    pub(crate) value: Value,
    /// Whether a device could give it another value.
    pub(crate) is_unsure: bool,
}

/// Evaluates those of `definitions` that are still in force, have no parameters, and are not
/// predefined.
pub(crate) fn evaluate(
    preprocessor: &mut Preprocessor,
    scope: &mut Scope,
    definitions: &[Rc<Macro>],
) -> Vec<MacroValue> {
    let mut values = vec![];
    let mut spare_tokens = MOST_WASTED_TOKENS;
    for definition in definitions {
        let Some(name) = preprocessor.lookup(definition.name) else {
            continue;
        };
        let current = name.definition.as_ref();
        let is_in_force = current.is_some_and(|current| Rc::ptr_eq(current, definition));
        if !is_in_force
            || definition.params.is_some()
            || definition.body.is_empty()
            || definition.origin == Origin::Predefined
        {
            continue;
        }
        let may_be_redefined = name.doubt & DEVICE != 0 && name.writes > 1;
        let (value, is_unsure) = if definition.body.iter().any(|token| token.is_name()) {
            let Some((tokens, doubt)) = expand(preprocessor, definition, spare_tokens) else {
                spare_tokens = spare_tokens.saturating_sub(MOST_TOKENS);
                continue;
            };
            let value = value_of(&tokens, &preprocessor.sources, scope);
            (value, doubt & DEVICE != 0 || may_change_type(&tokens))
        } else {
            let value = literal_value(definition, &preprocessor.sources, scope);
            (value, false)
        };
        if let Some(value) = value {
            values.push(MacroValue {
                definition: definition.clone(),
                value,
                is_unsure: is_unsure || may_be_redefined,
            });
        }
    }
    values
}

fn value_of(tokens: &[Token], sources: &Sources, scope: &mut Scope) -> Option<Value> {
    let mut parser = Parser::new(tokens, &sources.symbols, scope, Dialect::Constant);
    let mut value = parser.whole_constant().ok()?;
    if value.scalar == Scalar::Bool {
        value.scalar = Scalar::Int;
    }
    Some(value)
}

/// The value of a macro whose body has no names. Nothing outside its own line can change that.
fn literal_value(definition: &Macro, sources: &Sources, scope: &mut Scope) -> Option<Value> {
    let file = sources.file_at(definition.start)?;
    let end = definition.body.last()?.pos;
    let (number, scalar) = file.literal_values.get(definition.start, end, || {
        let value = value_of(&definition.body, sources, scope)?;
        Some((value.number, value.scalar))
    })?;
    Some(Value { number, scalar })
}

/// Whether a device could have a floating literal of another type among `tokens`.
fn may_change_type(tokens: &[Token]) -> bool {
    tokens
        .iter()
        .any(|token| token.flags & PRECISION != 0 && token.kind == Kind::Number)
}

/// The expanded body of `definition` and its doubt, unless expanding fails or takes too long.
///
/// Expanding the macro's name instead would add the doubt about whether it is defined at all.
fn expand(
    preprocessor: &mut Preprocessor,
    definition: &Macro,
    spare_tokens: usize,
) -> Option<(Vec<Token>, u8)> {
    let body = definition.body.clone();
    let limit = MOST_TOKENS.min(spare_tokens);
    preprocessor.tentatively(limit, |preprocessor| preprocessor.expand_apart(body))
}

/// The constants that the host can rely on.
pub(crate) fn constants(sources: &Sources, values: &[MacroValue]) -> Vec<Constant> {
    let mut constants = vec![];
    for found in values {
        if found.is_unsure {
            continue;
        }
        let definition = &found.definition;
        let end = definition.body.last().map_or(0, |last| last.pos);
        constants.push(Constant {
            name: sources.symbols.text(definition.name).into(),
            doc: comments::above_or_beside(sources, definition.start, end),
            scalar: found.value.scalar,
            value: found.value.number,
        });
    }
    constants
}
