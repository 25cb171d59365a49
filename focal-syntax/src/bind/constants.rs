//! The macros that expand to a number.

use std::rc::Rc;

use crate::parse::{Parser, Scope, Value};
use crate::preprocess::{Macro, Origin, Preprocessor};
use crate::token::{DEVICE, Kind, PRECISION, Token};
use crate::{Constant, Scalar, comments, limits};

/// A macro's value as the file ends.
pub(crate) struct Evaluated {
    pub(crate) definition: Rc<Macro>,
    pub(crate) value: Value,
    /// Whether a device could give it another value.
    pub(crate) is_unsure: bool,
}

/// Evaluates each object-like macro that still stands, in the order of the source.
pub(super) fn evaluate(
    preprocessor: &mut Preprocessor,
    scope: &mut Scope,
    definitions: &[Rc<Macro>],
) -> Vec<Evaluated> {
    const MOST_TOKENS: usize = 1 << 12;
    let (mut found, mut budget) = (vec![], limits::EXPANDED_TOKENS / 4);
    for definition in definitions {
        let Some(name) = preprocessor.lookup(definition.name) else {
            continue;
        };
        let stands = name
            .definition
            .as_ref()
            .is_some_and(|current| Rc::ptr_eq(current, definition));
        if !stands
            || definition.params.is_some()
            || definition.body.is_empty()
            || definition.origin == Origin::Predefined
        {
            continue;
        }
        let has_rivals = name.doubt & DEVICE != 0 && name.writes > 1;
        let (tokens, doubt) = if definition.body.iter().any(|token| token.is_name()) {
            // The body, since the name would add its own doubt to that of the macros in it.
            let expanded = preprocessor.tentatively(MOST_TOKENS.min(budget), |pp| {
                pp.expand_apart(definition.body.clone())
            });
            budget = budget.saturating_sub(if expanded.is_none() { MOST_TOKENS } else { 0 });
            let Some(expanded) = expanded else { continue };
            expanded
        } else {
            (definition.body.clone(), 0)
        };
        let mut parser = Parser::new(&tokens, &preprocessor.sources.symbols, scope);
        parser.is_local = true;
        if let Ok(mut value) = parser.whole_constant() {
            if value.scalar == Scalar::Bool {
                value.scalar = Scalar::Int;
            }
            let varies = |token: &Token| token.kind == Kind::Number && token.flags & PRECISION != 0;
            let is_unsure = has_rivals || doubt & DEVICE != 0 || tokens.iter().any(varies);
            found.push(Evaluated {
                definition: definition.clone(),
                value,
                is_unsure,
            });
        }
    }
    found
}

/// The constants that the host can rely on.
pub(super) fn constants(preprocessor: &Preprocessor, evaluated: &[Evaluated]) -> Vec<Constant> {
    let sources = &preprocessor.sources;
    let constant = |Evaluated {
                        definition, value, ..
                    }: &Evaluated| Constant {
        name: sources.symbols.text(definition.name).into(),
        doc: comments::above_or_beside(
            sources,
            definition.start,
            definition.body.last().map_or(0, |last| last.pos),
        ),
        scalar: value.scalar,
        value: value.number,
    };
    evaluated
        .iter()
        .filter(|evaluated| !evaluated.is_unsure)
        .map(constant)
        .collect()
}
