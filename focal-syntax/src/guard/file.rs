//! What the kernels of one file share while they are rewritten.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::text::{Text, on_own_line};
use crate::model::guards::{Skeleton, SkeletonFunction};
use crate::parse::tree::Body;
use crate::parse::{Function, Scope};
use crate::source::Sources;
use crate::symbols::Sym;
use crate::token::Pos;

pub(super) struct File<'a> {
    pub(super) text: Text<'a>,
    pub(super) sources: &'a Sources,
    pub(super) scope: &'a Scope,
    pub(super) functions: &'a [Function],
    pub(super) bodies: &'a [Body],
    /// The functions of each name. Overloads share one.
    named: HashMap<Sym, Vec<usize>>,
    /// For each function, those whose names it mentions.
    mentioned: Vec<Vec<usize>>,
}

impl<'a> File<'a> {
    pub(super) fn new(
        text: Text<'a>,
        sources: &'a Sources,
        scope: &'a Scope,
        functions: &'a [Function],
        bodies: &'a [Body],
    ) -> Self {
        let mut named: HashMap<Sym, Vec<usize>> = HashMap::new();
        for (index, function) in functions.iter().enumerate() {
            named.entry(function.name).or_default().push(index);
        }
        let mentions = |function: &Function| {
            let tokens = text.tokens[function.body.clone()].iter();
            let all = tokens.filter_map(|token| named.get(&token.sym)).flatten();
            Vec::from_iter(all.copied().collect::<BTreeSet<usize>>())
        };
        Self {
            text,
            sources,
            scope,
            functions,
            bodies,
            mentioned: functions.iter().map(mentions).collect(),
            named,
        }
    }

    pub(super) fn name(&self, name: Sym) -> &'a str {
        self.text.symbols.text(name)
    }

    /// The file's functions that have this name.
    pub(super) fn overloads(&self, name: Sym) -> &[usize] {
        self.named.get(&name).map_or(&[], Vec::as_slice)
    }

    /// The functions that `kernel` may call, directly or not.
    pub(super) fn helpers_of(&self, kernel: usize) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        let mut waiting = vec![kernel];
        while let Some(caller) = waiting.pop() {
            let callees = self.mentioned[caller].iter().copied();
            waiting.extend(callees.filter(|&callee| callee != kernel && found.insert(callee)));
        }
        found
    }

    /// A file and a line, as messages show them.
    pub(super) fn line_at(&self, pos: Pos) -> String {
        let place = self.sources.place(pos);
        format!("{}:{}", place.file, place.line)
    }

    pub(super) fn skeleton(&self) -> Skeleton {
        let text = self.text;
        let mut at = 0;
        let mut functions = vec![];
        for function in self.functions {
            let end = function.body.end;
            let definition = text.edited(function.start..end - 1, vec![]) + "}\n";
            functions.push(SkeletonFunction {
                before: self.between_functions(at..function.start),
                declaration: self.declaration(function, &definition),
                definition,
            });
            at = end;
        }
        Skeleton {
            functions,
            end: self.between_functions(at..text.tokens.len()),
        }
    }

    /// The tokens in `range`, with the directives before, among and after them.
    fn between_functions(&self, range: Range<usize>) -> String {
        let first = self.text.directives_in(range.start..range.start + 1).iter();
        let first: String = first.map(|(_, directive)| on_own_line(directive)).collect();
        first + &self.text.edited(range, vec![])
    }

    /// A function without its body, but with the directives that outlast that.
    fn declaration(&self, function: &Function, definition: &str) -> String {
        if function.is_old_style {
            return definition.to_owned();
        }
        let mut declaration = self.text.line(function.start..function.body.start) + ";\n";
        for (_, directive) in self
            .text
            .directives_in(function.start + 1..function.body.end)
        {
            if directive.starts_with("#pragma OPENCL EXTENSION") || directive.starts_with("#undef")
            {
                declaration += &on_own_line(directive);
            }
        }
        declaration
    }
}
