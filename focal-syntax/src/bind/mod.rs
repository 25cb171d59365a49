//! Turns the parser's kernels, records and enums into those of the model.

mod function;
mod kernel;
mod parameter;
mod spelling;
mod types;

pub(crate) use function::{Found, look_up};
pub(crate) use spelling::resolved;

use std::sync::Arc;

use types::Types;

use crate::device_asserts::Needs;
use crate::model::{Enum, Kernel, Record};
use crate::parse::{Function, Scope};
use crate::source::{Fault, Sources};
use crate::token::Token;

/// What a file declares. Nothing is yet known about the kernels' bodies.
pub(crate) struct Declarations {
    /// Each kernel without a fault, with its index among the functions.
    pub(crate) kernels: Vec<(usize, Kernel)>,
    pub(crate) records: Vec<Arc<Record>>,
    pub(crate) enums: Vec<Arc<Enum>>,
    pub(crate) faults: Vec<Fault>,
}

pub(crate) fn bind(
    functions: &[Function],
    tokens: &[Token],
    scope: &Scope,
    sources: &Sources,
    needs: &Needs,
) -> Declarations {
    let types = Types::new(scope, sources, |record| needs.has_record(record));
    let mut kernels = vec![];
    let mut faults = vec![];
    for (index, function) in functions.iter().enumerate() {
        if let Some(parameters) = &function.kernel_parameters {
            match kernel::bind(function, parameters, tokens, &types) {
                Ok(kernel) => kernels.push((index, kernel)),
                Err(more) => faults.extend(more),
            }
        }
    }
    let completed = scope.completed.iter();
    let records = completed.filter_map(|&index| types.records[index as usize].clone());
    Declarations {
        kernels,
        records: records.collect(),
        enums: types.enums.into_iter().flatten().collect(),
        faults,
    }
}
