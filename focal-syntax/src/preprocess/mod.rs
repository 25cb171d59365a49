//! The C preprocessor. One walk over the files gives both the tokens that we read and the text that
//! a device gets.
//!
//! The walk also enters the branches that are not taken. It embeds their includes, and notes what a
//! device with other macros could see differently. A token's *doubt* (see `token`) records that.
//!
//! [`Preprocessor`] is defined in `preprocessor`, and most other files add the methods for one kind
//! of directive or one stage of expansion.

mod call;
mod chosen_headers;
mod computed;
mod condition;
mod conditional;
mod define;
mod device;
mod expand;
mod files;
mod generics;
mod include;
mod inclusion;
mod language;
mod macros;
mod outline;
mod output;
mod overrides;
mod pragma;
mod predefined;
mod preprocessor;
mod search;
mod stacks;

pub(crate) use macros::{Macro, Origin};
pub(crate) use output::Output;
pub(crate) use preprocessor::Preprocessor;
