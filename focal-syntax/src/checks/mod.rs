//! The C that follows the user's text, and fails to build on a device that reads a signature otherwise than we do.

mod kernel;
mod layout;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use crate::Scalar;
use crate::embed::{Branch, Writer};
use crate::lex::lex;
use crate::parse::{Function, Heading, Parameter, Scope, Shape, Ty, arithmetic_type};
use crate::preprocess::{Origin, Output, Preprocessor};
use crate::symbols::Symbols;
use crate::token::Kind;

/// A record or an enum, by the parser's index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Tagged {
    Enum(u32),
    Record(u32),
}

/// Which types each kernel needs.
pub(crate) struct Checks {
    /// Each kernel's index among the functions, and the types that its parameters name.
    kernels: Vec<(usize, BTreeSet<Tagged>)>,
    /// Those types, and all that they hold.
    needed: BTreeSet<Tagged>,
}

/// The pragmas that older compilers need before `double` and `half`.
pub(crate) fn enable(double: bool, half: bool) -> String {
    let extensions = [("cl_khr_fp64", double), ("cl_khr_fp16", half)]
        .into_iter()
        .filter(|extension| extension.1);
    extensions
        .map(|(name, _)| {
            format!("#ifdef {name}\n#pragma OPENCL EXTENSION {name} : enable\n#endif\n")
        })
        .collect()
}

/// What is left of a type without its pointers and arrays.
fn base(scope: &Scope, mut ty: Ty) -> Ty {
    while let Some(target) = scope.target(ty) {
        ty = target;
    }
    ty
}

fn tagged(ty: Ty) -> Option<Tagged> {
    match ty.shape {
        Shape::Record(index) => Some(Tagged::Record(index)),
        Shape::Enum(index) => Some(Tagged::Enum(index)),
        _ => None,
    }
}

fn parameters(function: &Function) -> &[Parameter] {
    function
        .kernel
        .as_ref()
        .and_then(|parameters| parameters.as_deref().ok())
        .unwrap_or_default()
}

/// The records and enums that the members of one hold by value.
fn held(scope: &Scope, holder: Tagged) -> impl Iterator<Item = Tagged> {
    let body = if let Tagged::Record(index) = holder {
        scope.body(Ty::new(Shape::Record(index)))
    } else {
        None
    };
    body.into_iter()
        .flat_map(|body| &body.members)
        .filter_map(|member| tagged(scope.element(member.ty)))
}

impl Checks {
    pub(crate) fn new(functions: &[Function], scope: &Scope) -> Self {
        let named = |function| {
            parameters(function)
                .iter()
                .filter_map(|p| tagged(base(scope, p.ty)))
                .collect()
        };
        let kernels = functions
            .iter()
            .enumerate()
            .filter(|(_, function)| function.kernel.is_some());
        let kernels: Vec<(usize, BTreeSet<Tagged>)> = kernels
            .map(|(index, function)| (index, named(function)))
            .collect();
        let mut queue: Vec<Tagged> = kernels
            .iter()
            .flat_map(|kernel| kernel.1.iter().copied())
            .collect();
        let mut needed = BTreeSet::new();
        while let Some(next) = queue.pop() {
            if needed.insert(next) {
                queue.extend(held(scope, next));
            }
        }
        Self { kernels, needed }
    }

    pub(crate) fn covers(&self, record: u32) -> bool {
        self.needed.contains(&Tagged::Record(record))
    }

    /// The user's text with its markers, then the checks.
    pub(crate) fn device_source(
        &self,
        functions: &[Function],
        scope: &Scope,
        preprocessor: &Preprocessor,
        output: &Output,
    ) -> Writer {
        let symbols = &preprocessor.sources.symbols;
        let mut text = Text {
            scope,
            symbols,
            output,
            sections: vec![],
            markers: HashMap::new(),
            count: 0,
            done: HashSet::new(),
        };
        text.mark_other_versions(
            self.kernels
                .iter()
                .map(|kernel| (functions[kernel.0].name, kernel.0))
                .collect(),
        );
        for &tagged in &self.needed {
            text.mark(text.heading(tagged).index, &type_marker(tagged));
        }
        for (index, named) in &self.kernels {
            text.kernel(&functions[*index], *index, named);
        }
        // A record comes before what it holds, which it marks as needed.
        let records = scope
            .completed
            .iter()
            .rev()
            .map(|&index| Tagged::Record(index));
        let enums = self
            .needed
            .iter()
            .copied()
            .filter(|tagged| matches!(tagged, Tagged::Enum(_)));
        for tagged in records
            .filter(|record| self.needed.contains(record))
            .chain(enums)
        {
            text.check_type(tagged);
        }
        let mut writer = Writer::default();
        writer.embed(&output.pieces, &text.markers);
        if !text.sections.is_empty() {
            writer.start("<checks>", 1);
            writer.source += &preamble(&text.sections, preprocessor);
            writer.source += text.markers.get(&0).map_or("", String::as_str);
        }
        for (name, body) in &text.sections {
            writer.start(name, 1);
            writer.source += body;
        }
        writer
    }
}

/// Undefines the macros that could change the checks' words. A driver's own renaming of a name stays in force.
fn preamble(sections: &[(String, String)], preprocessor: &Preprocessor) -> String {
    let (mut symbols, mut words, mut in_directive) = (Symbols::new(), BTreeSet::new(), false);
    let tokens = lex(
        &sections
            .iter()
            .map(|section| &*section.1)
            .collect::<String>(),
        0,
        &mut symbols,
    )
    .tokens;
    let mut is_seen = vec![false; symbols.len()];
    for token in tokens {
        match token.kind {
            Kind::Directive | Kind::Newline => in_directive = token.kind == Kind::Directive,
            Kind::Name
                if !in_directive && !std::mem::replace(&mut is_seen[token.sym as usize], true) =>
            {
                words.extend(
                    Some(symbols.text(token.sym)).filter(|word| !word.starts_with("__focal_")),
                );
            }
            _ => {}
        }
    }
    let uses = |scalar| {
        words
            .iter()
            .any(|word| arithmetic_type(word).is_some_and(|ty| ty.0 == scalar))
    };
    let mut text = enable(uses(Scalar::Double), uses(Scalar::Half));
    for word in &words {
        let name = preprocessor
            .sources
            .symbols
            .find(word)
            .and_then(|sym| preprocessor.lookup(sym));
        let is_the_users = name.is_some_and(|name| {
            name.definition
                .as_ref()
                .is_none_or(|d| d.origin != Origin::Predefined)
        });
        if is_the_users || arithmetic_type(word).is_some() || *word == "const" {
            _ = writeln!(text, "#undef {word}");
        }
    }
    text
}

fn type_marker(tagged: Tagged) -> String {
    match tagged {
        Tagged::Record(index) => format!("__focal_record_{index}"),
        Tagged::Enum(index) => format!("__focal_enum_{index}"),
    }
}

/// The checks as they are written.
struct Text<'a> {
    scope: &'a Scope,
    symbols: &'a Symbols,
    output: &'a Output,
    /// Each check's pseudo file and text.
    sections: Vec<(String, String)>,
    /// The `#define`s that tell which branches a device takes. Those of branch 0 go before the checks.
    markers: HashMap<Branch, String>,
    count: usize,
    /// The records without a name whose members have been checked through a holder's.
    done: HashSet<u32>,
}

impl<'a> Text<'a> {
    fn heading(&self, tagged: Tagged) -> &'a Heading {
        match tagged {
            Tagged::Record(index) => &self.scope.records[index as usize].heading,
            Tagged::Enum(index) => &self.scope.enums[index as usize].heading,
        }
    }

    /// Defines `marker` beside token `index`.
    fn mark(&mut self, index: usize, marker: &str) {
        _ = writeln!(
            self.markers.entry(self.output.branch(index)).or_default(),
            "#define {marker}"
        );
    }

    /// A line that builds only if `condition` holds. A driver's log shows the name, so that says what it is about.
    fn assertion(&mut self, about: &str, condition: &str) -> String {
        self.count += 1;
        format!(
            "typedef char __focal_{}_{about}[({condition}) ? 1 : -1];\n",
            self.count
        )
    }
}
