//! Finds the declarations that a function needs, and the tokens in them that get a prefix.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::ops::Range;

use super::input::Input;
use super::roles::{Role, roles, sym_at};
use crate::built_in_functions::{depends_on_launch, is_safe_to_split};
use crate::parse::{Function, Meaning, Parsed, Scope};
use crate::source::Fault;
use crate::symbols::{self as sym, Sym};
use crate::token::{DEVICE, GAP};

/// A name at file scope.
#[derive(Default)]
struct Name {
    /// The indices of the declarations that have it, in ascending order.
    declarations: Vec<usize>,
    is_function: bool,
    /// Whether it must keep its spelling, because the device may supply what it stands for.
    is_shared: bool,
}

/// Where a file declares each of its names.
pub(crate) struct Index<'a> {
    input: Input<'a>,
    roles: Vec<Role>,
    /// The function that each declaration defines, if it defines one.
    definitions: Vec<Option<&'a Function>>,
    names: HashMap<Sym, Name>,
    tags: HashMap<Sym, Vec<usize>>,
}

/// The part of a file that one function needs.
pub(crate) struct Selection {
    /// In the order of the source.
    pub(super) declarations: Vec<Declaration>,
    /// The indices of the tokens that get the prefix.
    pub(super) renamed: BTreeSet<usize>,
    /// The names of the host's types among them.
    pub(crate) host_types: Vec<String>,
}

pub(super) struct Declaration {
    pub(super) tokens: Range<usize>,
    /// The index of the `{` of its body, if it defines a function.
    pub(super) body_at: Option<usize>,
}

impl<'a> Index<'a> {
    pub(crate) fn new(input: Input<'a>, scope: &Scope) -> Self {
        let unit = input.unit;
        let mut index = Self {
            input,
            roles: roles(&input.output.tokens),
            definitions: vec![None; unit.declarations.len()],
            names: HashMap::new(),
            tags: HashMap::new(),
        };
        for declared in &unit.declared {
            let name = index.declare(declared.name_at);
            name.is_function = declared.is_function;
            name.is_shared = declared.is_function;
        }
        for function in &unit.functions {
            let declaration = index.declaration_at(function.start);
            index.definitions[declaration] = Some(function);
            // The file's own overloads of a built-in function stand beside the device's.
            let is_built_in = is_safe_to_split(input.text(function.name_at));
            let name = index.names.entry(function.name).or_default();
            name.is_shared = function.is_overloaded && is_built_in;
        }
        for declaration in 0..unit.declarations.len() {
            index.add_inner_names(declaration, scope);
        }
        index
    }

    fn declaration_at(&self, token: usize) -> usize {
        let declarations = &self.input.unit.declarations;
        declarations.partition_point(|tokens| tokens.end <= token)
    }

    fn declare(&mut self, name_at: usize) -> &mut Name {
        let declaration = self.declaration_at(name_at);
        let spelling = self.input.output.tokens[name_at].sym;
        let name = self.names.entry(spelling).or_default();
        name.declarations.push(declaration);
        name
    }

    /// Adds the tags and constants of a declaration, and its names if it couldn't be read.
    fn add_inner_names(&mut self, declaration: usize, scope: &Scope) {
        let tokens = &self.input.output.tokens;
        let whole = &self.input.unit.declarations[declaration];
        let end = self.definitions[declaration].map_or(whole.end, |function| function.open);
        for at in whole.start..end {
            let spelling = tokens[at].sym;
            let is_unread = || {
                let has_no_meaning = matches!(scope.meaning(spelling), Meaning::None);
                has_no_meaning && scope.unreadable.contains_key(&spelling)
            };
            match self.roles[at] {
                Role::Tag
                    if matches!(sym_at(tokens, at + 1), sym::LBRACE | sym::SEMI | sym::COLON) =>
                {
                    self.tags.entry(spelling).or_default().push(declaration);
                }
                Role::Enumerator => _ = self.declare(at),
                Role::Ordinary if is_unread() && !self.names.contains_key(&spelling) => {
                    self.declare(at).is_shared = true;
                }
                _ => {}
            }
        }
    }

    pub(crate) fn select(&self, function: &Function) -> Selection {
        let all = &self.input.unit.declarations;
        let root = self.declaration_at(function.start);
        let mut needed = BTreeSet::from([root]);
        let mut waiting = vec![root];
        while let Some(declaration) = waiting.pop() {
            for at in all[declaration].clone() {
                let named = self.declarations_for(at, declaration).iter().copied();
                waiting.extend(named.filter(|&other| needed.insert(other)));
            }
        }

        let mut renamed = BTreeSet::new();
        let mut host_types = BTreeSet::new();
        for &declaration in &needed {
            for at in all[declaration].clone() {
                if self.is_host_type(at) {
                    host_types.insert(self.input.text(at).to_owned());
                    renamed.insert(at);
                } else if self.is_renamed(at, declaration, &needed) {
                    renamed.insert(at);
                }
            }
        }
        let describe = |&declaration: &usize| Declaration {
            tokens: all[declaration].clone(),
            body_at: self.definitions[declaration].map(|function| function.body.start),
        };
        Selection {
            declarations: needed.iter().map(describe).collect(),
            renamed,
            host_types: host_types.into_iter().collect(),
        }
    }

    /// The declarations that token `at` may refer to. It is part of declaration `user`.
    fn declarations_for(&self, at: usize, user: usize) -> &[usize] {
        let tokens = &self.input.output.tokens;
        let spelling = tokens[at].sym;
        let name = match self.roles[at] {
            Role::Tag => return self.tags.get(&spelling).map_or(&[], Vec::as_slice),
            Role::Ordinary => self.names.get(&spelling),
            Role::Enumerator | Role::Other => None,
        };
        // OpenCL C can only call a function. Any other use of its name is a local variable's.
        let may_be_call = matches!(sym_at(tokens, at + 1), sym::LPAREN)
            || tokens[at.saturating_sub(1)].sym == sym::LPAREN
                && sym_at(tokens, at + 1) == sym::RPAREN
                && sym_at(tokens, at + 2) == sym::LPAREN;
        match name {
            Some(name) if name.is_function && may_be_call => &name.declarations,
            Some(name) if !name.is_function && name.is_declared_by(user) => &name.declarations,
            _ => &[],
        }
    }

    fn is_host_type(&self, at: usize) -> bool {
        let mut host_types = self.input.options.host_types.iter();
        self.roles[at] == Role::Ordinary && host_types.any(|name| name == self.input.text(at))
    }

    /// A local name that hides one at file scope gets the prefix too, and so still hides it.
    fn is_renamed(&self, at: usize, user: usize, needed: &BTreeSet<usize>) -> bool {
        let spelling = self.input.output.tokens[at].sym;
        match self.roles[at] {
            Role::Tag => true,
            Role::Other => false,
            Role::Ordinary | Role::Enumerator => self.names.get(&spelling).is_some_and(|name| {
                let is_needed = name.declarations.iter().any(|own| needed.contains(own));
                let is_visible = name.is_function || name.is_declared_by(user);
                is_needed && is_visible && !name.is_shared
            }),
        }
    }
}

impl Name {
    /// Whether it is declared in `declaration` or before it.
    fn is_declared_by(&self, declaration: usize) -> bool {
        self.declarations.iter().any(|&own| own <= declaration)
    }
}

impl Selection {
    /// A text that is equal for two selections only if they mean the same.
    pub(crate) fn outline(&self, input: Input) -> String {
        let mut outline = String::new();
        for declaration in &self.declarations {
            let pack = input.pack_at(declaration.tokens.start);
            _ = write!(outline, "\n{pack}");
            for at in declaration.tokens.clone() {
                outline.extend([" ", input.text(at)]);
            }
        }
        outline
    }

    /// Fails if the function asks which work-item it is, or waits for others. A library lays its
    /// work-items over the elements differently on each device.
    pub(crate) fn require_independence(&self, input: Input) -> Parsed<()> {
        let tokens = &input.output.tokens;
        let is_call = |at: usize| sym_at(tokens, at + 1) == sym::LPAREN;
        let body = |own: &Declaration| own.body_at.unwrap_or(own.tokens.end)..own.tokens.end;
        for at in self.declarations.iter().flat_map(body) {
            let name = input.text(at);
            if is_call(at) && !self.renamed.contains(&at) && depends_on_launch(name) {
                let message = format!(
                    "it calls `{name}`, but only the library knows how its kernel is launched; \
                     take the element's position as a parameter"
                );
                return Err(Fault::new(tokens[at].pos, message));
            }
        }
        Ok(())
    }

    /// Fails if a device could compile other tokens than we have.
    pub(super) fn require_certainty(&self, input: Input) -> Parsed<()> {
        for declaration in &self.declarations {
            let tokens = &input.output.tokens[declaration.tokens.clone()];
            // A gap before the first token lies outside the declaration.
            let first = tokens.first().filter(|token| token.flags & DEVICE != 0);
            let mut others = tokens.iter().skip(1);
            let doubtful = first.or_else(|| others.find(|token| token.flags & (DEVICE | GAP) != 0));
            if let Some(token) = doubtful {
                let message = "the devices' macros differ here, or can't be learnt";
                return Err(Fault::new(token.pos, message));
            }
        }
        Ok(())
    }
}
