//! Decides whether a kernel can tell one launch from several that cover the same ids.
//!
//! It can't if it, and all that it calls, uses no local memory and only the built-ins that are
//! known to be safe. Where other macros could put other text in a function, that text must pass
//! the same test, without being expanded.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::built_in_functions::is_safe_to_split;
use crate::model::Space;
use crate::parse::{Function, Meaning, Scope};
use crate::preprocess::{Macro, Output};
use crate::symbols::{self as sym, Sym, Symbols};
use crate::token::{Kind, OPEN, Token, closing};

/// The attributes that say nothing about a launch's shape or about local memory.
const HARMLESS_ATTRIBUTES: [&str; 8] = [
    "aligned",
    "packed",
    "unused",
    "always_inline",
    "noinline",
    "opencl_unroll_hint",
    "vec_type_hint",
    "work_group_size_hint",
];

/// How the names of the functions that can see a launch's shape begin.
const OBSERVER_PREFIXES: [&str; 8] = [
    "get_",
    "barrier",
    "work_group_",
    "sub_group_",
    "async_",
    "intel_",
    "__builtin",
    "__nv",
];

/// Something that a kernel depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Function(usize),
    /// Every definition of a macro.
    Macro(Sym),
    /// All the text that other macros could bring into the file.
    Alternatives,
}

/// What is known about a part.
enum Verdict {
    /// It, or a part that it depends on, may notice that a launch is divided.
    Unsplittable,
    /// Its own text is harmless, and it depends on these parts.
    DependsOn(Vec<Part>),
    /// It is harmless, and so is every part that it depends on.
    Splittable,
}

/// Whether the macros in some tokens were expanded.
#[derive(Clone, Copy)]
enum Text {
    Expanded,
    Unexpanded,
}

pub(super) struct Splitter<'a> {
    output: &'a Output,
    functions: &'a [Function],
    symbols: &'a Symbols,
    /// The definitions of each macro. Most files never need them.
    macros: Option<HashMap<Sym, Vec<&'a Macro>>>,
    verdicts: HashMap<Part, Verdict>,
    /// For each symbol, whether it names a built-in that is safe, once that is known.
    is_safe: Vec<Option<bool>>,
    /// Whether other macros could make some type's name stand for local memory.
    has_local_typedef: bool,
}

impl<'a> Splitter<'a> {
    pub(super) fn new(output: &'a Output, functions: &'a [Function], symbols: &'a Symbols) -> Self {
        let mut is_safe = vec![None; symbols.len()];
        // If the file may declare a function with a built-in's name, that name promises nothing.
        for name in possibly_declared(&output.alternatives, functions) {
            is_safe[name as usize] = Some(false);
        }
        Self {
            output,
            functions,
            symbols,
            macros: None,
            verdicts: HashMap::new(),
            is_safe,
            has_local_typedef: has_local_typedef(&output.alternatives),
        }
    }

    /// Searches all that function `kernel` depends on for a part that is harmful.
    pub(super) fn is_splittable(&mut self, kernel: usize, scope: &Scope) -> bool {
        // Each part that was reached, with the index of the one that led to it.
        let mut reached = vec![(Part::Function(kernel), None)];
        let mut seen = HashSet::new();
        let mut next = 0;
        while let Some(&(part, _)) = reached.get(next) {
            match self.verdict(part, scope) {
                Verdict::Splittable => {}
                Verdict::DependsOn(needs) => {
                    for &need in needs {
                        if seen.insert(need) {
                            reached.push((need, Some(next)));
                        }
                    }
                }
                Verdict::Unsplittable => {
                    let mut on_path = Some(next);
                    while let Some(index) = on_path {
                        let (part, user) = reached[index];
                        self.verdicts.insert(part, Verdict::Unsplittable);
                        on_path = user;
                    }
                    return false;
                }
            }
            next += 1;
        }
        for (part, _) in reached {
            self.verdicts.insert(part, Verdict::Splittable);
        }
        true
    }

    fn verdict(&mut self, part: Part, scope: &Scope) -> &Verdict {
        if !self.verdicts.contains_key(&part) {
            let mut needs = vec![];
            let verdict = if self.is_harmless(part, scope, &mut needs) {
                Verdict::DependsOn(needs)
            } else {
                Verdict::Unsplittable
            };
            self.verdicts.insert(part, verdict);
        }
        &self.verdicts[&part]
    }

    /// Whether the text of `part` itself is harmless. This and the functions below add the parts
    /// that the text depends on to `needs`.
    fn is_harmless(&mut self, part: Part, scope: &Scope, needs: &mut Vec<Part>) -> bool {
        match part {
            Part::Function(index) => self.is_harmless_function(index, scope, needs),
            Part::Alternatives => self.are_harmless_alternatives(0..usize::MAX, scope, needs),
            Part::Macro(name) => {
                for definition in self.macros().get(&name).cloned().unwrap_or_default() {
                    if !self.are_harmless_tokens(&definition.body, Text::Unexpanded, scope, needs) {
                        return false;
                    }
                }
                true
            }
        }
    }

    fn is_harmless_function(&mut self, index: usize, scope: &Scope, needs: &mut Vec<Part>) -> bool {
        let output = self.output;
        let function = &self.functions[index];
        if function.attributes.fixes_shape || function.is_overloaded {
            return false;
        }
        let tokens = &output.tokens[function.open..function.body.end];
        if !self.are_harmless_tokens(tokens, Text::Expanded, scope, needs) {
            return false;
        }
        let is_open = |at: usize| output.tokens[at].flags & OPEN != 0;
        let last = function.body.end - 1;
        if is_open(function.name_at) || function.prototypes.iter().any(|&start| is_open(start)) {
            // With other macros, another version of it may stand anywhere.
            needs.push(Part::Alternatives);
        } else if is_open(last) && output.branch(function.name_at) != output.branch(last) {
            // With other macros, its body may end elsewhere.
            return false;
        }
        // The text before its first token belongs to it only if that token is in doubt too.
        let first = if is_open(function.start) {
            function.start
        } else {
            function.start + 1
        };
        self.are_harmless_alternatives(first..function.body.end, scope, needs)
    }

    /// Tests the text that other macros could put before the tokens at `places`.
    fn are_harmless_alternatives(
        &mut self,
        places: Range<usize>,
        scope: &Scope,
        needs: &mut Vec<Part>,
    ) -> bool {
        let all = &self.output.alternatives;
        let count_before = |end: usize| all.partition_point(|&(place, _)| place < end);
        let within = &all[count_before(places.start)..count_before(places.end)];
        let tokens: Vec<Token> = within.iter().map(|&(_, token)| token).collect();
        self.are_harmless_tokens(&tokens, Text::Unexpanded, scope, needs)
    }

    fn are_harmless_tokens(
        &mut self,
        tokens: &[Token],
        text: Text,
        scope: &Scope,
        needs: &mut Vec<Part>,
    ) -> bool {
        let mut at = 0;
        while at < tokens.len() {
            let token = tokens[at];
            let is_harmless = match token.sym {
                sym::LOCAL | sym::LOCAL_ | sym::PASTE | sym::ASM..=sym::ASM__ => false,
                sym::ATTRIBUTE_ | sym::ATTRIBUTE__ => {
                    let Some(close) = closing(tokens, at + 1) else {
                        return false;
                    };
                    let attribute = &tokens[at + 1..close];
                    at = close - 1;
                    self.is_harmless_attribute(attribute, scope)
                }
                sym::PRAGMA_OPERATOR => true,
                _ => match token.kind {
                    Kind::Name if sym::is_keyword(token.sym) => true,
                    Kind::Name => self.is_harmless_name(tokens, at, text, scope, needs),
                    // A macro that calls its parameter could call anything. `(type)(x)` is taken
                    // to be a cast.
                    Kind::Param => tokens
                        .get(at + 1)
                        .is_none_or(|next| next.sym != sym::LPAREN),
                    _ => true,
                },
            };
            if !is_harmless {
                return false;
            }
            at += 1;
        }
        true
    }

    fn is_harmless_attribute(&self, tokens: &[Token], scope: &Scope) -> bool {
        tokens.iter().all(|token| {
            if !token.is_identifier() {
                return token.kind != Kind::Param;
            }
            let name = self.symbols.text(token.sym).trim_matches('_');
            matches!(scope.meaning(token.sym), Meaning::Typedef(_))
                || HARMLESS_ATTRIBUTES.contains(&name)
        })
    }

    /// Tests the identifier at `tokens[at]`.
    fn is_harmless_name(
        &mut self,
        tokens: &[Token],
        at: usize,
        text: Text,
        scope: &Scope,
        needs: &mut Vec<Part>,
    ) -> bool {
        let name = tokens[at].sym;
        let is_unexpanded = matches!(text, Text::Unexpanded);
        let is_macro = is_unexpanded && self.macros().contains_key(&name);
        if is_macro {
            needs.push(Part::Macro(name));
        }
        match scope.meaning(name) {
            Meaning::Function(index) => {
                needs.push(Part::Function(index));
                return true;
            }
            Meaning::Typedef(ty) => {
                return !self.has_local_typedef
                    && !matches!(ty.qualifiers.space, Some(Space::Local));
            }
            _ => {}
        }
        let next = after_parentheses(tokens, at);
        let may_be_called = if next < tokens.len() {
            tokens[next].sym == sym::LPAREN
        } else {
            // A macro that ends in a name may be followed by that function's arguments.
            is_unexpanded
        };
        // Unexpanded text may also pass a function's name to a macro that calls it.
        let must_be_safe = (may_be_called && !is_macro)
            || (is_unexpanded && may_observe_launch(self.symbols.text(name)));
        !must_be_safe || self.is_safe_built_in(name)
    }

    fn macros(&mut self) -> &HashMap<Sym, Vec<&'a Macro>> {
        self.macros.get_or_insert_with(|| {
            let mut macros: HashMap<Sym, Vec<&Macro>> = HashMap::new();
            for definition in &self.output.definitions {
                macros.entry(definition.name).or_default().push(definition);
            }
            macros
        })
    }

    fn is_safe_built_in(&mut self, name: Sym) -> bool {
        *self.is_safe[name as usize]
            .get_or_insert_with(|| is_safe_to_split(self.symbols.text(name)))
    }
}

/// The index after token `at` and after any parentheses around just that token, as in `((f))`.
fn after_parentheses(tokens: &[Token], at: usize) -> usize {
    let mut before = at;
    let mut after = at + 1;
    while after < tokens.len()
        && before > 0
        && tokens[after].sym == sym::RPAREN
        && tokens[before - 1].sym == sym::LPAREN
    {
        before -= 1;
        after += 1;
    }
    after
}

fn may_observe_launch(name: &str) -> bool {
    let mut prefixes = OBSERVER_PREFIXES.iter();
    prefixes.any(|prefix| name.starts_with(prefix))
}

fn has_local_typedef(alternatives: &[(usize, Token)]) -> bool {
    let mut declarations = alternatives.split(|(_, token)| token.sym == sym::SEMI);
    declarations.any(|declaration| {
        let has = |wanted| declaration.iter().any(|(_, token)| token.sym == wanted);
        has(sym::TYPEDEF) && (has(sym::LOCAL) || has(sym::LOCAL_))
    })
}

/// The names of the functions that the file could declare with other macros.
fn possibly_declared(alternatives: &[(usize, Token)], functions: &[Function]) -> Vec<Sym> {
    let is_at_file_scope = |place: usize| {
        let begun = functions.partition_point(|function| function.body.start < place);
        let last = functions[..begun].last();
        last.is_none_or(|function| function.body.end <= place)
    };
    let mut names = vec![];
    let mut open_braces = 0_usize;
    for pair in alternatives.windows(2) {
        let (place, token) = pair[0];
        let (next_place, next) = pair[1];
        let begins_call = token.is_name() && next.sym == sym::LPAREN;
        if begins_call && open_braces == 0 && is_at_file_scope(place) {
            names.push(token.sym);
        }
        open_braces = match token.sym {
            _ if next_place != place => 0,
            sym::LBRACE => open_braces + 1,
            sym::RBRACE => open_braces.saturating_sub(1),
            _ => open_braces,
        };
    }
    names
}
