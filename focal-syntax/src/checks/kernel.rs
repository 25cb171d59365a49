//! A kernel's check: its prototype, with typedefs resolved.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use super::{Tagged, Text, base, parameters, tagged, type_marker};
use crate::parse::{Function, Shape, Ty};
use crate::symbols::Sym;

fn kernel_marker(index: usize) -> String {
    format!("__focal_kernel_{index}")
}

impl Text<'_> {
    /// Marks each branch not taken that may define a kernel too, so that its version is checked as well.
    pub(super) fn mark_other_versions(&mut self, kernels: HashMap<Sym, usize>) {
        let mut is_kernel = vec![false; self.symbols.len()];
        kernels
            .keys()
            .for_each(|&name| is_kernel[name as usize] = true);
        let mut marked = HashSet::new();
        for (branch, file, range) in &self.output.skipped {
            for token in file.lexed.tokens[range.clone()]
                .iter()
                .filter(|token| is_kernel[token.sym as usize])
            {
                if *branch != 0 && marked.insert((*branch, token.sym)) {
                    _ = writeln!(
                        self.markers.entry(*branch).or_default(),
                        "#define {}",
                        kernel_marker(kernels[&token.sym])
                    );
                }
            }
        }
    }

    pub(super) fn kernel(&mut self, function: &Function, index: usize, named: &BTreeSet<Tagged>) {
        let name = self.symbols.text(function.name);
        let types: Option<Vec<String>> = parameters(function)
            .iter()
            .map(|p| self.parameter(p.ty))
            .collect();
        let needs: String = named
            .iter()
            .map(|&tagged| format!("#define {}\n", type_marker(tagged)))
            .collect();
        // C can't repeat a type that has no name, and it promotes the parameters of an old-style definition.
        let prototype = match types.filter(|_| !function.is_old_style) {
            Some(types) if types.is_empty() => format!("void {name}(void);\n"),
            Some(types) => format!("void {name}({});\n", types.join(", ")),
            None => String::new(),
        };
        let mut body = if prototype.is_empty() {
            needs
        } else {
            format!("__kernel {prototype}{needs}")
        };
        for exact in parameters(function)
            .iter()
            .filter_map(|p| base(self.scope, p.ty).exact)
        {
            if exact.ends_with("_t") && !exact.starts_with("kernel_") {
                body += &self.assertion("size", &format!("sizeof({exact}) == 8"));
            }
        }
        if self.output.branch(function.name_at) != 0 {
            self.mark(function.name_at, &kernel_marker(index));
            // Without the marker the kernel is gone, or else a macro made another version that we never saw.
            // A plain prototype checks that one. Where even that can't be written, its name must be free.
            let mut available: Vec<String> =
                named.iter().map(|&tagged| type_marker(tagged)).collect();
            for (word, extension) in [
                ("double", "cl_khr_fp64"),
                ("half", "cl_khr_fp16"),
                ("image", "__IMAGE_SUPPORT__"),
            ] {
                available.extend(
                    prototype[prototype.find('(').unwrap_or(0)..]
                        .contains(word)
                        .then(|| extension.into()),
                );
            }
            let available: String = available
                .iter()
                .map(|marker| format!(" && defined({marker})"))
                .collect();
            let marker = kernel_marker(index);
            body = format!(
                "#ifdef {marker}\n{body}#elif 1{available}\n{prototype}#else\ntypedef int {name};\n#endif\n"
            );
        }
        self.sections
            .push((format!("<check of kernel `{name}`>"), body));
    }

    fn parameter(&self, mut ty: Ty) -> Option<String> {
        (ty.qualifiers.is_const, ty.qualifiers.is_volatile) = (false, false);
        self.spell(ty, String::new())
    }

    /// A type in C with typedefs resolved, given the declarator so far.
    pub(super) fn spell(&self, ty: Ty, declarator: String) -> Option<String> {
        let qualifiers = ty.qualifiers;
        let mut words = qualifiers
            .space
            .map_or(String::new(), |space| format!("__{} ", space.name()));
        words += if qualifiers.is_const { "const " } else { "" };
        words += if qualifiers.is_volatile {
            "volatile "
        } else {
            ""
        };
        let name = match ty.shape {
            Shape::Pointer(_) => {
                words += if qualifiers.is_restrict && !declarator.is_empty() {
                    "restrict "
                } else {
                    ""
                };
                return self.spell(self.scope.target(ty)?, format!("*{words}{declarator}"));
            }
            Shape::Array(_, length) => {
                let length = length.map_or(String::new(), |length| length.to_string());
                return self.spell(self.scope.target(ty)?, format!("({declarator})[{length}]"));
            }
            Shape::Void => "void".into(),
            Shape::Scalar(scalar) => ty.exact.unwrap_or(scalar.name()).into(),
            Shape::Vector(scalar, lanes) => format!("{}{lanes}", scalar.name()),
            Shape::Atomic(scalar) => ty
                .exact
                .map_or_else(|| format!("atomic_{}", scalar.name()), Into::into),
            Shape::Record(_) | Shape::Enum(_) => self.heading(tagged(ty)?).spelling.clone()?,
            Shape::Host(name) => self.symbols.text(name).into(),
            Shape::Image(shape) => {
                format!(
                    "__{} {}",
                    qualifiers.access.unwrap_or(crate::Access::ReadOnly).name(),
                    shape.name()
                )
            }
            Shape::Sampler => return Some("sampler_t".into()),
            Shape::Function(_) | Shape::DeviceOnly(_) | Shape::Broken(_) => return None,
        };
        Some(format!("{words}{name} {declarator}").trim_end().into())
    }
}
