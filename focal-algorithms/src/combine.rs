//! The ways in which a reduction or a scan combines two values.

use focal_runtime::{BuildOptions, ClFunction, ClType};

use crate::declare::{Declare, arithmetic_vector};
use crate::number::Number;

/// A way to combine two values of type `V`. kernels/common/combine.h lists them.
pub(crate) struct Combine<V> {
    pub(crate) options: BuildOptions,
    /// Set for those that combine.h names in `COMMUTES`.
    pub(crate) on_host: Option<fn(Vec<V>) -> V>,
}

impl<V: Number> Combine<V> {
    pub(crate) fn add() -> Self {
        let options = BuildOptions::new()
            .arithmetic::<V>("Value")
            .define("FOCAL_VECTOR", arithmetic_vector::<V>());
        Self::new("ADD", options).or_on_host(|values| in_halves(values, V::wrapping_sum))
    }
}

impl<V: ClType> Combine<V> {
    /// `options` declare `Value`, and whatever else the combination needs.
    pub(crate) fn new(name: &str, options: BuildOptions) -> Self {
        Self {
            options: options
                .define("FOCAL_COMBINE", name)
                .define("FOCAL_SOURCE", "COPY"),
            on_host: None,
        }
    }

    pub(crate) fn users(function: impl ClFunction<(V, V), Output = V>) -> Self {
        let options = BuildOptions::new()
            .declare_type::<V>("Value")
            .function("users_combine", function);
        Self::new("USERS", options)
    }

    /// For a combination that commutes, and that the host can finish.
    pub(crate) fn or_on_host(self, total: fn(Vec<V>) -> V) -> Self {
        Self {
            on_host: Some(total),
            ..self
        }
    }
}

/// Combines `values`, of which there is at least one, in a balanced tree.
pub(crate) fn in_halves<V: Copy>(mut values: Vec<V>, combine: impl Fn(V, V) -> V) -> V {
    while values.len() > 1 {
        let half = values.len().div_ceil(2);
        let (lower, upper) = values.split_at_mut(half);
        for (lower, upper) in lower.iter_mut().zip(upper) {
            *lower = combine(*lower, *upper);
        }
        values.truncate(half);
    }
    values[0]
}
