//! The C that follows the user's text, and fails to build on a device that reads a signature otherwise than we do.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use crate::Scalar;
use crate::embed::{Branch, Writer};
use crate::lex::lex;
use crate::parse::{Function, Heading, Parameter, Scope, Shape, Ty, arithmetic_type};
use crate::preprocess::{Origin, Output, Preprocessor};
use crate::symbols::{Sym, Symbols};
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
    let extensions =
        [("cl_khr_fp64", double), ("cl_khr_fp16", half)].into_iter().filter(|extension| extension.1);
    extensions
        .map(|(name, _)| format!("#ifdef {name}\n#pragma OPENCL EXTENSION {name} : enable\n#endif\n"))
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
    function.kernel.as_ref().and_then(|parameters| parameters.as_deref().ok()).unwrap_or_default()
}

/// The records and enums that the members of one hold by value.
fn held(scope: &Scope, holder: Tagged) -> impl Iterator<Item = Tagged> {
    let body =
        if let Tagged::Record(index) = holder { scope.body(Ty::new(Shape::Record(index))) } else { None };
    body.into_iter().flat_map(|body| &body.members).filter_map(|member| tagged(scope.element(member.ty)))
}

impl Checks {
    pub(crate) fn new(functions: &[Function], scope: &Scope) -> Self {
        let named =
            |function| parameters(function).iter().filter_map(|p| tagged(base(scope, p.ty))).collect();
        let kernels = functions.iter().enumerate().filter(|(_, function)| function.kernel.is_some());
        let kernels: Vec<(usize, BTreeSet<Tagged>)> =
            kernels.map(|(index, function)| (index, named(function))).collect();
        let mut queue: Vec<Tagged> = kernels.iter().flat_map(|kernel| kernel.1.iter().copied()).collect();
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
            self.kernels.iter().map(|kernel| (functions[kernel.0].name, kernel.0)).collect(),
        );
        for &tagged in &self.needed {
            text.mark(text.heading(tagged).index, &type_marker(tagged));
        }
        for (index, named) in &self.kernels {
            text.kernel(&functions[*index], *index, named);
        }
        // A record comes before what it holds, which it marks as needed.
        let records = scope.completed.iter().rev().map(|&index| Tagged::Record(index));
        let enums = self.needed.iter().copied().filter(|tagged| matches!(tagged, Tagged::Enum(_)));
        for tagged in records.filter(|record| self.needed.contains(record)).chain(enums) {
            text.tagged(tagged);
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
    let tokens = lex(&sections.iter().map(|section| &*section.1).collect::<String>(), 0, &mut symbols).tokens;
    let mut is_seen = vec![false; symbols.len()];
    for token in tokens {
        match token.kind {
            Kind::Directive | Kind::Newline => in_directive = token.kind == Kind::Directive,
            Kind::Name if !in_directive && !std::mem::replace(&mut is_seen[token.sym as usize], true) => {
                words.extend(Some(symbols.text(token.sym)).filter(|word| !word.starts_with("__focal_")));
            }
            _ => {}
        }
    }
    let uses = |scalar| words.iter().any(|word| arithmetic_type(word).is_some_and(|ty| ty.0 == scalar));
    let mut text = enable(uses(Scalar::Double), uses(Scalar::Half));
    for word in &words {
        let name = preprocessor.sources.symbols.find(word).and_then(|sym| preprocessor.lookup(sym));
        let is_the_users =
            name.is_some_and(|name| name.definition.as_ref().is_none_or(|d| d.origin != Origin::Predefined));
        if is_the_users || arithmetic_type(word).is_some() || *word == "const" {
            _ = writeln!(text, "#undef {word}");
        }
    }
    text
}

fn kernel_marker(index: usize) -> String {
    format!("__focal_kernel_{index}")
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
        _ = writeln!(self.markers.entry(self.output.branch(index)).or_default(), "#define {marker}");
    }

    /// Marks each branch not taken that may define a kernel too, so that its version is checked as well.
    fn mark_other_versions(&mut self, kernels: HashMap<Sym, usize>) {
        let mut is_kernel = vec![false; self.symbols.len()];
        kernels.keys().for_each(|&name| is_kernel[name as usize] = true);
        let mut marked = HashSet::new();
        for (branch, file, range) in &self.output.skipped {
            for token in file.lexed.tokens[range.clone()].iter().filter(|token| is_kernel[token.sym as usize])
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

    fn kernel(&mut self, function: &Function, index: usize, named: &BTreeSet<Tagged>) {
        let name = self.symbols.text(function.name);
        let types: Option<Vec<String>> = parameters(function).iter().map(|p| self.parameter(p.ty)).collect();
        let needs: String =
            named.iter().map(|&tagged| format!("#define {}\n", type_marker(tagged))).collect();
        // C can't repeat a type that has no name, and it promotes the parameters of an old-style definition.
        let prototype = match types.filter(|_| !function.is_old_style) {
            Some(types) if types.is_empty() => format!("void {name}(void);\n"),
            Some(types) => format!("void {name}({});\n", types.join(", ")),
            None => String::new(),
        };
        let mut body = if prototype.is_empty() { needs } else { format!("__kernel {prototype}{needs}") };
        for exact in parameters(function).iter().filter_map(|p| base(self.scope, p.ty).exact) {
            if exact.ends_with("_t") && !exact.starts_with("kernel_") {
                body += &self.assertion("size", &format!("sizeof({exact}) == 8"));
            }
        }
        if self.output.branch(function.name_at) != 0 {
            self.mark(function.name_at, &kernel_marker(index));
            // Without the marker the kernel is gone, or else a macro made another version that we never saw.
            // A plain prototype checks that one. Where even that can't be written, its name must be free.
            let mut available: Vec<String> = named.iter().map(|&tagged| type_marker(tagged)).collect();
            for (word, extension) in
                [("double", "cl_khr_fp64"), ("half", "cl_khr_fp16"), ("image", "__IMAGE_SUPPORT__")]
            {
                available.extend(
                    prototype[prototype.find('(').unwrap_or(0)..].contains(word).then(|| extension.into()),
                );
            }
            let available: String = available.iter().map(|marker| format!(" && defined({marker})")).collect();
            let marker = kernel_marker(index);
            body = format!(
                "#ifdef {marker}\n{body}#elif 1{available}\n{prototype}#else\ntypedef int {name};\n#endif\n"
            );
        }
        self.sections.push((format!("<check of kernel `{name}`>"), body));
    }

    fn parameter(&self, mut ty: Ty) -> Option<String> {
        (ty.qualifiers.is_const, ty.qualifiers.is_volatile) = (false, false);
        self.spell(ty, String::new())
    }

    /// A type in C with typedefs resolved, given the declarator so far.
    fn spell(&self, ty: Ty, declarator: String) -> Option<String> {
        let qualifiers = ty.qualifiers;
        let mut words = qualifiers.space.map_or(String::new(), |space| format!("__{} ", space.name()));
        words += if qualifiers.is_const { "const " } else { "" };
        words += if qualifiers.is_volatile { "volatile " } else { "" };
        let name = match ty.shape {
            Shape::Pointer(_) => {
                words += if qualifiers.is_restrict && !declarator.is_empty() { "restrict " } else { "" };
                return self.spell(self.scope.target(ty)?, format!("*{words}{declarator}"));
            }
            Shape::Array(_, length) => {
                let length = length.map_or(String::new(), |length| length.to_string());
                return self.spell(self.scope.target(ty)?, format!("({declarator})[{length}]"));
            }
            Shape::Void => "void".into(),
            Shape::Scalar(scalar) => ty.exact.unwrap_or(scalar.name()).into(),
            Shape::Vector(scalar, lanes) => format!("{}{lanes}", scalar.name()),
            Shape::Atomic(scalar) => ty.exact.map_or_else(|| format!("atomic_{}", scalar.name()), Into::into),
            Shape::Record(_) | Shape::Enum(_) => self.heading(tagged(ty)?).spelling.clone()?,
            Shape::Host(name) => self.symbols.text(name).into(),
            Shape::Image(shape) => {
                format!("__{} {}", qualifiers.access.unwrap_or(crate::Access::ReadOnly).name(), shape.name())
            }
            Shape::Sampler => return Some("sampler_t".into()),
            Shape::Function(_) | Shape::DeviceOnly(_) | Shape::Broken(_) => return None,
        };
        Some(format!("{words}{name} {declarator}").trim_end().into())
    }

    /// A line that builds only if `condition` holds. A driver's log shows the name, so that says what it is about.
    fn assertion(&mut self, about: &str, condition: &str) -> String {
        self.count += 1;
        format!("typedef char __focal_{}_{about}[({condition}) ? 1 : -1];\n", self.count)
    }

    fn tagged(&mut self, tagged: Tagged) {
        let heading = self.heading(tagged);
        let mut body: String =
            held(self.scope, tagged).map(|held| format!("#define {}\n", type_marker(held))).collect();
        if let Tagged::Enum(index) = tagged {
            for enumerator in self.scope.enums[index as usize].body.iter().flatten().flat_map(|body| &body.1)
            {
                let name = self.symbols.text(enumerator.name);
                let condition = format!("(ulong){name} == {:#x}UL", enumerator.value as u64);
                body += &self.assertion(&format!("value_of_{name}"), &condition);
            }
        }
        let ty = Ty::new(match tagged {
            Tagged::Record(index) => Shape::Record(index),
            Tagged::Enum(index) => Shape::Enum(index),
        });
        if let (Some(c_name), Ok((size, _))) = (&heading.spelling, self.scope.layout(ty, 0)) {
            body += &self.assertion("size", &format!("sizeof({c_name}) == {size}"));
            self.members(c_name, ty, "", 0, &mut body);
        }
        let name = self.symbols.text(heading.typedefs.first().copied().unwrap_or(heading.tag));
        let body = format!("#ifdef {}\n{body}#endif\n", type_marker(tagged));
        self.sections
            .push((format!("<check of struct `{}`>", if name.is_empty() { "unnamed" } else { name }), body));
    }

    /// Checks the members of `record`, which lies at `path` and `offset` in the type that C calls `root`.
    fn members(&mut self, root: &str, record: Ty, path: &str, offset: u64, out: &mut String) {
        for member in self.scope.body(record).iter().flat_map(|body| &body.members) {
            let (name, offset) = (self.symbols.text(member.name), offset + member.offset);
            if name.is_empty() {
                self.members(root, member.ty, path, offset, out);
                continue;
            }
            let mut path = format!("{path}{name}");
            *out += &self.assertion(
                &format!("offset_of_{name}"),
                &format!("__builtin_offsetof({root}, {path}) == {offset}"),
            );
            let mut ty = member.ty;
            let mut conditions = vec![];
            loop {
                if let (Ok((size, _)), false) =
                    (self.scope.layout(ty, 0), matches!(ty.shape, Shape::Array(_, None)))
                {
                    conditions.push(format!("(sizeof((({root}*)0)->{path}) == {size})"));
                }
                let (Shape::Array(..), Some(element)) = (ty.shape, self.scope.target(ty)) else { break };
                ty = element;
                path += "[0]";
            }
            let plain = Ty { qualifiers: Default::default(), ..ty };
            match (self.spell(plain, String::new()), ty.shape) {
                (_, Shape::Pointer(_)) => {}
                (Some(c_name), _) => {
                    conditions.push(format!(
                        "__builtin_types_compatible_p(__typeof__((({root}*)0)->{path}), {c_name})"
                    ));
                }
                (None, Shape::Record(index)) if self.done.insert(index) => {
                    self.members(root, ty, &(path + "."), offset, out)
                }
                (None, _) => {}
            }
            *out += &self.assertion(&format!("type_of_{name}"), &conditions.join(" & "));
        }
    }
}
