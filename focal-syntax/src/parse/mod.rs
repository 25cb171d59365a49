//! Turns preprocessed tokens into declarations, statements and expressions.
//!
//! [`Parser`] is defined in `parser`, and most other files add the methods for one part of the
//! grammar. A first pass over a file (`file`) only finds where each function's body ends. A body is
//! parsed when the analysis asks for it (`statement`).

mod attributes;
mod built_in;
mod constant;
mod declarator;
mod dialect;
mod enums;
mod expression;
mod file;
mod function;
mod layout;
mod literal;
mod locals;
mod named;
mod operand;
mod parser;
mod record;
mod scope;
mod specifiers;
mod statement;
pub(crate) mod tree;
mod ty;
mod typing;
mod unevaluated;
mod unit;
mod value;

pub(crate) use built_in::arithmetic_type;
pub(crate) use constant::condition;
pub(crate) use dialect::Dialect;
pub(crate) use file::read_unit;
pub(crate) use function::read_parameters;
pub(crate) use literal::integer_literal;
pub(crate) use locals::Bindings;
pub(crate) use parser::Parser;
pub(crate) use scope::{Meaning, Scope};
pub(crate) use statement::read_body;
pub(crate) use ty::{Heading, Parsed, Shape, Ty};
pub(crate) use typing::Typing;
pub(crate) use unit::{Function, Parameter, Unit};
pub(crate) use value::Value;
