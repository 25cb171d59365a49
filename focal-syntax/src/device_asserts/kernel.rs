//! The assertion about a kernel: its prototype, with its typedefs resolved.

use std::collections::HashSet;
use std::fmt::Write;

use super::needs::{KernelNeeds, Needs, parameters};
use super::reach::kernel_check_name;
use super::sections::{Section, Sections, define_markers};
use crate::parse::Function;

/// Words of types that some devices lack, each with the macro that tells whether a device has them.
const OPTIONAL_TYPES: [(&str, &str); 3] = [
    ("double", "cl_khr_fp64"),
    ("half", "cl_khr_fp16"),
    ("image", "__IMAGE_SUPPORT__"),
];

fn kernel_marker(index: usize) -> String {
    format!("__focal_kernel_{index}")
}

impl Sections<'_> {
    /// Marks each branch that we didn't take and that names a kernel. It may define another version
    /// of that kernel, which must be checked too.
    pub(super) fn mark_other_versions(&mut self, needs: &Needs, functions: &[Function]) {
        let mut kernel_named = vec![None; self.symbols.len()];
        for kernel in &needs.kernels {
            kernel_named[functions[kernel.index].name as usize] = Some(kernel.index);
        }
        let mut marked = HashSet::new();
        for (branch, file, range) in &self.output.skipped {
            for token in &file.lexed.tokens[range.clone()] {
                if let Some(index) = kernel_named[token.sym as usize]
                    && *branch != 0
                    && marked.insert((*branch, index))
                {
                    self.mark_branch(*branch, &kernel_marker(index));
                }
            }
        }
    }

    pub(super) fn add_kernel(&mut self, function: &Function, needs: &KernelNeeds) {
        let name = self.symbols.text(function.name);
        let types = self.parameter_types(function);
        let mut text = String::new();
        if let Some(types) = &types {
            _ = writeln!(text, "__kernel void {name}({types});");
        }
        text += &define_markers(needs.types.iter().copied());
        for parameter in parameters(function) {
            if let Some(c_name) = self.scope.base(parameter.ty).distinct_name
                && c_name.ends_with("_t")
                && c_name != "kernel_enqueue_flags_t"
            {
                // The size of `size_t` and its kin is the device's choice.
                text += &self.assertion("size", &format!("sizeof({c_name}) == 8"));
            }
        }
        if self.output.branch(function.name_at) != 0 {
            let marker = kernel_marker(needs.index);
            self.mark(function.name_at, &marker);
            let fallback = without_marker(name, types.as_deref(), needs);
            text = format!("#ifdef {marker}\n{text}{fallback}#endif\n");
        }
        self.written.push(Section {
            name: kernel_check_name(name),
            text,
        });
    }

    /// The list of types for a prototype of `function`, if C lets us write one. It can't repeat a
    /// type that has no name, and it promotes the parameters of an old-style definition.
    fn parameter_types(&self, function: &Function) -> Option<String> {
        if function.is_old_style {
            return None;
        }
        let mut types = vec![];
        for parameter in parameters(function) {
            let mut ty = parameter.ty;
            ty.qualifiers.is_const = false;
            ty.qualifiers.is_volatile = false;
            types.push(self.spell(ty)?);
        }
        if types.is_empty() {
            return Some("void".into());
        }
        Some(types.join(", "))
    }
}

/// The branches for a device that doesn't define the marker of kernel `name`.
///
/// Either that device has no such kernel, or a macro made a version of it that we never saw. A
/// plain prototype checks such a version. If the device lacks a type of the prototype, we instead
/// declare the name as a type, which builds only if no kernel has it.
fn without_marker(name: &str, types: Option<&str>, needs: &KernelNeeds) -> String {
    let mut text = String::from("#elif 1");
    for tagged in &needs.types {
        _ = write!(text, " && defined({})", tagged.marker());
    }
    for (word, feature) in OPTIONAL_TYPES {
        if types.is_some_and(|types| types.contains(word)) {
            _ = write!(text, " && defined({feature})");
        }
    }
    text.push('\n');
    if let Some(types) = types {
        _ = writeln!(text, "void {name}({types});");
    }
    _ = writeln!(text, "#else\ntypedef int {name};");
    text
}
