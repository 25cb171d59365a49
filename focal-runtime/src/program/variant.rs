//! What tells the builds of one kernel apart in a profile.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::declared_type::DeclaredType;
use super::given_function::GivenFunction;
use super::options::BuildOptions;
use super::text;
use crate::base::descriptor::ProgramDescriptor;

/// Each choice that went into a build, in a few words: `real=float`, `TILE=32` or `-cl-mad-enable`.
pub(super) fn choices(program: &ProgramDescriptor, options: &BuildOptions) -> Vec<String> {
    let reading = &program.reading;
    let mut choices: Vec<String> = Vec::new();
    for (name, c_type) in &reading.generics {
        choices.push(format!("{name}={c_type}"));
    }
    choices.extend(options.types.iter().map(DeclaredType::choice));
    choices.extend(options.functions.iter().map(GivenFunction::choice));
    let mut defines = text::defines(reading, options);
    defines.sort_unstable();
    for (name, body) in defines {
        choices.push(format!("{name}={body}"));
    }
    for flags in [&*reading.options, &options.flags] {
        choices.extend(flags.split_whitespace().map(String::from));
    }
    choices
}

/// The further choice of a text that was given at run time.
pub(super) fn of_source(program: &ProgramDescriptor) -> String {
    let mut hasher = DefaultHasher::new();
    program.source.hash(&mut hasher);
    format!("source {:08x}", hasher.finish() as u32)
}
