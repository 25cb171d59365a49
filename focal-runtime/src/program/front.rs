//! The text that `BuildOptions` puts in front of a program's own.

use std::collections::HashSet;

use focal_syntax::late::SuppliedFunctions;
use focal_syntax::{Program, Std};

use super::names::is_outside_name;
use super::options::{BuildOptions, macro_name};
use super::programs::Programs;
use super::text;
use crate::base::descriptor::Reading;
use crate::base::error::Result;
use crate::base::types::cl_type::CType;
use crate::base::types::declare::declare_with_all_bytes;
use crate::device::DeviceContext;

/// The one option of a function's attribute that its results depend on, and that can't hold for it
/// alone. It only makes the rest of the kernel more exact.
const EXACT_DIVISION: &str = "-cl-fp32-correctly-rounded-divide-sqrt";

impl Programs {
    /// Adds the types and functions that `options` ask for to a program's `reading`.
    pub(super) fn add_front(
        &self,
        context: &DeviceContext,
        reading: &mut Reading,
        options: &BuildOptions,
    ) -> Result<()> {
        let mut types: Vec<(String, CType)> = Vec::new();
        for declared in &options.types {
            types.push((declared.name.clone(), declared.c_type));
        }
        let no_options = BuildOptions::new();
        for (number, function) in options.functions.iter().enumerate() {
            let file = function.description.program.descriptor(None);
            let name = function.description.name;
            let extracted = function
                .extract(self.reader(context, &file, &no_options), &file, number)
                .map_err(|error| {
                    error.during(format_args!("reading function `{name}` of {}", file.file))
                })?;
            types.extend(extracted.types);
            append(&mut reading.functions, &extracted.program);
            adopt_options(reading, &file.reading);
        }
        let types: Vec<(&str, CType)> = types.iter().map(|(name, ty)| (&**name, *ty)).collect();
        reading.front = declare_with_all_bytes(&types);
        suspend_defines(reading, options);
        Ok(())
    }
}

fn append(functions: &mut SuppliedFunctions, extracted: &Program) {
    let lines_before = functions.text.lines().count() as u32;
    for span in extracted.lines() {
        let start = lines_before + span.start();
        functions
            .origins
            .push((start, span.file().to_owned(), span.line()));
    }
    functions.text += extracted.source();
}

/// Gives a program the options that a function needs. `own` has those of the function's attribute.
fn adopt_options(reading: &mut Reading, own: &Reading) {
    let version = |reading: &Reading| -> Std { reading.std.parse().unwrap_or_default() };
    // The function's wrapper is `static`, which came with OpenCL C 1.2.
    let newest = version(reading).max(version(own)).max(Std::Cl12);
    reading.std = newest.to_string().into();
    if own.options.contains(EXACT_DIVISION) && !reading.options.contains(EXACT_DIVISION) {
        reading.options = format!("{} {EXACT_DIVISION}", reading.options).into();
    }
}

/// Keeps the program's defines away from the types and functions, whose authors never saw them.
fn suspend_defines(reading: &mut Reading, options: &BuildOptions) {
    let texts = [&reading.front, &reading.functions.text];
    let words: HashSet<&str> = texts
        .iter()
        .flat_map(|text| text.split(is_outside_name))
        .collect();
    let mut before = String::new();
    let mut after = String::new();
    for (head, body) in text::defines(reading, options) {
        if words.contains(macro_name(head)) {
            before += &format!("#undef {}\n", macro_name(head));
            after += &format!("#define {head} {body}\n");
        }
    }
    reading.front.insert_str(0, &before);
    reading.functions.text += &after;
}
