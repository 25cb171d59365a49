//! What the options `strict` and `guarded` mean for one kernel.

use super::docs;
use super::parameter::Parameter;
use crate::arguments::Arguments;

/// The most reasons that rustdoc gives for a kernel that can't be wholly guarded.
const MOST_GAPS_SHOWN: usize = 8;

/// Why a kernel's launches are safe, or that they aren't.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strictness {
    /// Launches are safe because the module is not strict.
    Unrestricted,
    /// Launches are safe because the kernel has no pointers.
    HasNoPointers,
    /// Launches are safe because every pointer has a bound that is checked.
    ReliesOnBounds,
    /// Launches are safe because the kernel is wholly guarded.
    ReliesOnGuards,
    /// Launches are unsafe because some access is neither bound nor guarded.
    UnsafeToLaunch,
}

impl Strictness {
    pub(super) fn of(
        arguments: &Arguments,
        parameters: &[Parameter],
        is_wholly_guarded: bool,
    ) -> Self {
        let mut bounds = parameters
            .iter()
            .filter_map(|parameter| parameter.bound.as_ref());
        if !arguments.strict {
            Self::Unrestricted
        } else if arguments.guarded && is_wholly_guarded {
            Self::ReliesOnGuards
        } else if arguments.guarded {
            Self::UnsafeToLaunch
        } else if bounds.clone().count() == 0 {
            Self::HasNoPointers
        } else if bounds.all(|bound| bound.is_known) {
            Self::ReliesOnBounds
        } else {
            Self::UnsafeToLaunch
        }
    }

    /// The variant of the runtime's `Checks`.
    pub(super) fn checks(self, arguments: &Arguments) -> &'static str {
        match self {
            Self::HasNoPointers => "StrictWithoutPointers",
            Self::ReliesOnBounds => "Strict",
            Self::ReliesOnGuards => "StrictAndGuarded",
            _ if arguments.guarded => "Guarded",
            _ => "Plain",
        }
    }
}

/// The text of the section about guards in a kernel's rustdoc. `gaps` say what can't be guarded.
pub(super) fn guards_doc(
    arguments: &Arguments,
    strictness: Strictness,
    gaps: &[String],
) -> Option<String> {
    if !gaps.is_empty() {
        let mut doc = "It can't be wholly guarded:\n".to_owned();
        for gap in gaps.iter().take(MOST_GAPS_SHOWN) {
            doc += &format!("\n- {}", docs::code(gap));
        }
        return Some(doc);
    }
    let doc = match strictness {
        Strictness::UnsafeToLaunch => "With the option `guarded`, its launches are safe.",
        Strictness::Unrestricted if !arguments.guarded => return None,
        _ => "The device tests each access that is not proved before the launch.",
    };
    Some(doc.to_owned())
}
