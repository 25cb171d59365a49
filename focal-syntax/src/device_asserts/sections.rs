//! The assertions that were written so far, and the pieces of C that they are made of.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use super::needs::Tagged;
use crate::embed::Branch;
use crate::model::Access;
use crate::parse::{Scope, Shape, Ty};
use crate::preprocess::Output;
use crate::symbols::Symbols;

/// The assertions about one kernel or type.
pub(super) struct Section {
    /// The file name that a driver's log shows for it.
    pub(super) name: String,
    pub(super) text: String,
}

pub(super) struct Sections<'a> {
    pub(super) scope: &'a Scope,
    pub(super) symbols: &'a Symbols,
    pub(super) output: &'a Output,
    pub(super) written: Vec<Section>,
    /// For each branch, the `#define`s of its markers. Those of branch 0 go before the sections.
    pub(super) markers: HashMap<Branch, String>,
    /// The records without a name whose members were checked through a record that holds them.
    pub(super) checked_unnamed: HashSet<u32>,
    /// How many of the checked types have each name.
    pub(super) type_names: HashMap<&'a str, usize>,
    assertion_count: usize,
}

impl<'a> Sections<'a> {
    pub(super) fn new(scope: &'a Scope, symbols: &'a Symbols, output: &'a Output) -> Self {
        Self {
            scope,
            symbols,
            output,
            written: vec![],
            markers: HashMap::new(),
            checked_unnamed: HashSet::new(),
            type_names: HashMap::new(),
            assertion_count: 0,
        }
    }

    /// Defines `marker` in the branch that holds token `index`.
    pub(super) fn mark(&mut self, index: usize, marker: &str) {
        self.mark_branch(self.output.branch(index), marker);
    }

    pub(super) fn mark_branch(&mut self, branch: Branch, marker: &str) {
        _ = writeln!(self.markers.entry(branch).or_default(), "#define {marker}");
    }

    /// A line that builds only if `condition` holds. It declares a name with `about` in it, because
    /// a driver's log shows that name.
    pub(super) fn assertion(&mut self, about: &str, condition: &str) -> String {
        self.assertion_count += 1;
        let number = self.assertion_count;
        format!("typedef char __focal_{number}_{about}[({condition}) ? 1 : -1];\n")
    }

    /// A type in C with its typedefs resolved, unless C has no way to name it.
    pub(super) fn spell(&self, ty: Ty) -> Option<String> {
        self.spell_around(ty, "")
    }

    /// `declarator` has the pointers and arrays that were already taken off the type.
    fn spell_around(&self, ty: Ty, declarator: &str) -> Option<String> {
        let mut qualifiers = spell_qualifiers(ty);
        let name = match ty.shape {
            Shape::Pointer(_) => {
                // On the outermost pointer, `restrict` is not part of a function's type.
                if ty.qualifiers.is_restrict && !declarator.is_empty() {
                    qualifiers += "restrict ";
                }
                let declarator = format!("*{qualifiers}{declarator}");
                return self.spell_around(self.scope.target(ty)?, &declarator);
            }
            Shape::Array(_, length) => {
                let length = length.map_or(String::new(), |length| length.to_string());
                let declarator = format!("({declarator})[{length}]");
                return self.spell_around(self.scope.target(ty)?, &declarator);
            }
            Shape::Scalar(_) | Shape::Atomic(_) if ty.distinct_name.is_some() => {
                ty.distinct_name?.into()
            }
            Shape::Void => "void".into(),
            Shape::Scalar(scalar) => scalar.name().into(),
            Shape::Vector(scalar, lanes) => format!("{}{lanes}", scalar.name()),
            Shape::Atomic(scalar) => format!("atomic_{}", scalar.name()),
            Shape::Record(_) | Shape::Enum(_) => {
                Tagged::of(ty)?.heading(self.scope).spelling.clone()?
            }
            Shape::Host(name) => self.symbols.text(name).into(),
            Shape::Image(shape) => {
                let access = ty.qualifiers.access.unwrap_or(Access::ReadOnly);
                format!("__{} {}", access.name(), shape.name())
            }
            Shape::Sampler => return Some("sampler_t".into()),
            Shape::Function(_) | Shape::DeviceOnly(_) | Shape::Broken(_) => return None,
        };
        Some(format!("{qualifiers}{name} {declarator}").trim_end().into())
    }
}

/// The address space, `const` and `volatile` of `ty`, each followed by a space.
fn spell_qualifiers(ty: Ty) -> String {
    let mut words = String::new();
    if let Some(space) = ty.qualifiers.space {
        words.extend(["__", space.name(), " "]);
    }
    if ty.qualifiers.is_const {
        words += "const ";
    }
    if ty.qualifiers.is_volatile {
        words += "volatile ";
    }
    words
}

/// The lines that make the device check `types` too.
pub(super) fn define_markers(types: impl IntoIterator<Item = Tagged>) -> String {
    let mut text = String::new();
    for tagged in types {
        _ = writeln!(text, "#define {}", tagged.marker());
    }
    text
}
