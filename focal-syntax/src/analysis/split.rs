//! Whether a kernel can tell one launch from several that cover the same ids.
//!
//! It can't if it, and all that it calls, uses only the built-ins on an allow-list and no local memory. Where
//! other macros could put other text in a function, that text is held to the same rule, unexpanded.

use std::collections::HashMap;

use super::built_ins::is_built_in_function;
use crate::Space;
use crate::parse::{Function, Meaning, Scope};
use crate::preprocess::{Macro, Output};
use crate::symbols::{self as s, Sym, Symbols};
use crate::token::{Kind, OPEN, Token};

/// Something that a kernel depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Function(usize),
    /// Every definition of a macro.
    Macro(Sym),
    /// All the text that other macros could bring into the file.
    Alternatives,
}

pub(super) struct Splitter<'a> {
    output: &'a Output,
    functions: &'a [Function],
    symbols: &'a Symbols,
    macros: Option<HashMap<Sym, Vec<&'a Macro>>>,
    /// What each part depends on, or nothing if it is harmful itself.
    parts: HashMap<Part, Option<Vec<Part>>>,
    /// The parts whose answer, with all that they depend on, is known.
    answers: HashMap<Part, bool>,
    /// By symbol, whether it is on the allow-list, once that is known.
    allowed: Vec<Option<bool>>,
    /// Whether other macros could make some type's name stand for local memory.
    has_local_typedef: bool,
}

impl<'a> Splitter<'a> {
    pub(super) fn new(output: &'a Output, functions: &'a [Function], symbols: &'a Symbols) -> Self {
        let mut allowed = vec![None; symbols.len()];
        redeclared(&output.alternatives, functions)
            .for_each(|name| allowed[name as usize] = Some(false));
        let has = |tokens: &[(usize, Token)], syms: &[Sym]| {
            tokens.iter().any(|it| syms.contains(&it.1.sym))
        };
        let mut declarations = output
            .alternatives
            .split(|alternative| alternative.1.sym == s::SEMI);
        let has_local_typedef = declarations
            .any(|tokens| has(tokens, &[s::TYPEDEF]) && has(tokens, &[s::LOCAL, s::LOCAL_]));
        Self {
            output,
            functions,
            symbols,
            macros: None,
            parts: HashMap::new(),
            answers: HashMap::new(),
            allowed,
            has_local_typedef,
        }
    }

    pub(super) fn is_splittable(&mut self, kernel: usize, scope: &Scope) -> bool {
        // Each part, and the index of the one that led to it.
        let mut reached = vec![(Part::Function(kernel), None)];
        let mut seen = std::collections::HashSet::new();
        let mut next = 0;
        while let Some(&(part, _)) = reached.get(next) {
            let answer = self.answers.get(&part).copied();
            if answer.is_none() && !self.parts.contains_key(&part) {
                let needs = self.examine(part, scope);
                self.parts.insert(part, needs);
            }
            match (answer, &self.parts[&part]) {
                (Some(true), _) => {}
                (None, Some(needs)) => reached.extend(
                    needs
                        .iter()
                        .filter(|&&need| seen.insert(need))
                        .map(|&need| (need, Some(next))),
                ),
                _ => {
                    let path = std::iter::successors(Some(next), |&index| reached[index].1);
                    self.answers
                        .extend(path.map(|index| (reached[index].0, false)));
                    return false;
                }
            }
            next += 1;
        }
        self.answers
            .extend(reached.iter().map(|&(part, _)| (part, true)));
        true
    }

    fn examine(&mut self, part: Part, scope: &Scope) -> Option<Vec<Part>> {
        let (output, mut needs) = (self.output, vec![]);
        let alternatives = match part {
            Part::Macro(name) => {
                for definition in self.macros().get(&name)?.clone() {
                    self.scan(&definition.body, true, scope, &mut needs)?;
                }
                return Some(needs);
            }
            Part::Alternatives => &output.alternatives[..],
            Part::Function(index) => {
                let function = &self.functions[index];
                if function.attributes.fixes_shape || function.is_overloaded {
                    return None;
                }
                let tokens = &output.tokens;
                self.scan(
                    &tokens[function.open..function.body.end],
                    false,
                    scope,
                    &mut needs,
                )?;
                let is_open = |at: usize| tokens[at].flags & OPEN != 0;
                if is_open(function.name_at)
                    || function.prototypes.iter().any(|&start| is_open(start))
                {
                    needs.push(Part::Alternatives);
                } else if output.branch(function.name_at) != output.branch(function.body.end - 1)
                    && is_open(function.body.end - 1)
                {
                    // With other macros the body may end elsewhere.
                    return None;
                }
                let first = function.start + usize::from(!is_open(function.start));
                let before = |end: usize| {
                    output
                        .alternatives
                        .partition_point(|alternative| alternative.0 < end)
                };
                &output.alternatives[before(first)..before(function.body.end)]
            }
        };
        let tokens: Vec<Token> = alternatives
            .iter()
            .map(|alternative| alternative.1)
            .collect();
        self.scan(&tokens, true, scope, &mut needs).map(|()| needs)
    }

    fn macros(&mut self) -> &HashMap<Sym, Vec<&'a Macro>> {
        self.macros.get_or_insert_with(|| {
            let mut macros: HashMap<Sym, Vec<&Macro>> = HashMap::new();
            self.output
                .definitions
                .iter()
                .for_each(|definition| macros.entry(definition.name).or_default().push(definition));
            macros
        })
    }

    /// Adds what the tokens depend on to `needs`, or gives nothing if they are harmful.
    fn scan(
        &mut self,
        tokens: &[Token],
        is_unexpanded: bool,
        scope: &Scope,
        needs: &mut Vec<Part>,
    ) -> Option<()> {
        let mut at = 0;
        while at < tokens.len() {
            let token = tokens[at];
            at += 1;
            match (token.kind, token.sym) {
                (_, s::LOCAL | s::LOCAL_ | s::PASTE | s::ASM..=s::ASM__) => return None,
                (_, s::ATTRIBUTE_ | s::ATTRIBUTE__) => {
                    let end = crate::token::closing(tokens, at)?;
                    let is_hint = |t: &Token| {
                        !t.is_identifier()
                            || matches!(scope.meaning(t.sym), Meaning::Typedef(_))
                            || HINTS.contains(&self.symbols.text(t.sym).trim_matches('_'))
                    };
                    tokens[at..end]
                        .iter()
                        .all(|t| t.kind != Kind::Param && is_hint(t))
                        .then_some(())?;
                    at = end;
                    continue;
                }
                (Kind::Name, sym) if s::is_keyword(sym) || sym == s::PRAGMA_OPERATOR => continue,
                (Kind::Name | Kind::Param, _) => {}
                _ => continue,
            }
            let mut after = at;
            while after < tokens.len()
                && tokens[after].sym == s::RPAREN
                && at > after - at + 1
                && tokens[2 * at - after - 2].sym == s::LPAREN
            {
                after += 1;
            }
            let is_called = after < tokens.len() && tokens[after].sym == s::LPAREN;
            if let Kind::Param = token.kind {
                (!is_called || after > at).then_some(())?;
                continue;
            }
            let is_macro = is_unexpanded && self.macros().contains_key(&token.sym);
            if is_macro {
                needs.push(Part::Macro(token.sym));
            }
            match scope.meaning(token.sym) {
                Meaning::Function(index) => needs.push(Part::Function(index)),
                Meaning::Typedef(ty) if ty.qualifiers.space == Some(Space::Local) => return None,
                Meaning::Typedef(_) => (!self.has_local_typedef).then_some(())?,
                // A macro that ends in a name may be followed by that function's arguments.
                _ if !is_macro && (is_called || is_unexpanded && after == tokens.len()) => {
                    self.is_allowed(token.sym).then_some(())?
                }
                _ if is_unexpanded
                    && observes(self.symbols.text(token.sym))
                    && !self.is_allowed(token.sym) =>
                {
                    return None;
                }
                _ => {}
            }
        }
        Some(())
    }

    fn is_allowed(&mut self, name: Sym) -> bool {
        *self.allowed[name as usize]
            .get_or_insert_with(|| is_built_in_function(self.symbols.text(name)))
    }
}

/// The functions that other macros could have the file declare. A built-in's name is then no promise.
fn redeclared(
    alternatives: &[(usize, Token)],
    functions: &[Function],
) -> impl Iterator<Item = Sym> {
    let at_file_scope = |index: usize| {
        let last =
            functions[..functions.partition_point(|function| function.body.start < index)].last();
        last.is_none_or(|function| function.body.end <= index)
    };
    let mut depth = 0_usize;
    alternatives.windows(2).filter_map(move |pair| {
        let ((index, token), (next_index, next)) = (pair[0], pair[1]);
        let is_declared =
            depth == 0 && token.is_name() && next.sym == s::LPAREN && at_file_scope(index);
        depth = match token.sym {
            _ if next_index != index => 0,
            s::LBRACE => depth + 1,
            s::RBRACE => depth.saturating_sub(1),
            _ => depth,
        };
        is_declared.then_some(token.sym)
    })
}

/// The attributes that say nothing of a launch's shape or of local memory.
const HINTS: [&str; 8] = [
    "aligned",
    "packed",
    "unused",
    "always_inline",
    "noinline",
    "opencl_unroll_hint",
    "vec_type_hint",
    "work_group_size_hint",
];

/// Whether a name that unexpanded text only mentions could be that of a function which sees the launch's shape.
fn observes(name: &str) -> bool {
    [
        "get_",
        "barrier",
        "work_group_",
        "sub_group_",
        "async_",
        "intel_",
        "__builtin",
        "__nv",
    ]
    .iter()
    .any(|prefix| name.starts_with(prefix))
}
