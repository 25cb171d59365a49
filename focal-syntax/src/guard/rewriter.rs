//! The state of one kernel's rewriting.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::file::File;
use crate::limits;
use crate::model::guards::{Extent, Object, SITE_SHIFT, Site, Subject, Verb};
use crate::parse::tree::{Body, Expr, Slot};
use crate::parse::{Ty, Typing};
use crate::symbols::Sym;

/// What a pointer can be derived from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// The memory that the launch gives for a parameter.
    Argument(usize),
    /// A variable of a function.
    Variable(usize, Slot),
    /// A variable at file scope.
    Global(Sym),
    /// The string literal at a token.
    Literal(usize),
}

pub(super) struct Rewriter<'a> {
    pub(super) file: &'a File<'a>,
    pub(super) kernel: usize,
    /// The accesses that need no guard.
    pub(super) proved: &'a HashSet<Range<usize>>,
    /// Whether a function that the kernel calls may wait for other work-items.
    pub(super) helpers_synchronize: bool,
    /// For each variable of the kernel, whether anything assigns to it.
    pub(super) is_assigned: Vec<bool>,
    /// The file's functions that are called with no guards, because a built-in one has their name.
    pub(super) unguarded_callees: BTreeSet<usize>,
    pub(super) sites: Vec<Site>,
    pub(super) objects: Vec<Object>,
    object_numbers: HashMap<Origin, usize>,
    /// Why some access is left untested.
    pub(super) gaps: Vec<String>,
    /// Whether some pointer's origin is unknown.
    pub(super) searches: bool,
    /// Whether some pointer's type names no address space. From OpenCL C 2.0 on, it is then generic.
    pub(super) has_unqualified: bool,
    /// Whether the kernel works on a copy of a struct parameter. Its proofs rely on that.
    pub(super) copies_struct: bool,
    pub(super) has_loops: bool,
    /// The function that is being rewritten.
    pub(super) function: usize,
    /// The functions whose guarded copies it calls.
    pub(super) callees: BTreeSet<usize>,
    /// The number of calls so far that may wait for other work-items.
    pub(super) synchronizations: usize,
    temporaries: usize,
    depth: u32,
}

impl<'a> Rewriter<'a> {
    pub(super) fn new(
        file: &'a File<'a>,
        kernel: usize,
        proved: &'a HashSet<Range<usize>>,
    ) -> Self {
        let body = &file.bodies[kernel];
        let mut is_assigned = vec![false; body.variables.len()];
        for &slot in &body.writes {
            is_assigned[slot] = true;
        }
        Self {
            is_assigned,
            unguarded_callees: BTreeSet::new(),
            file,
            kernel,
            proved,
            helpers_synchronize: false,
            sites: vec![],
            objects: vec![],
            object_numbers: HashMap::new(),
            gaps: vec![],
            searches: false,
            has_unqualified: false,
            copies_struct: false,
            has_loops: false,
            function: kernel,
            callees: BTreeSet::new(),
            synchronizations: 0,
            temporaries: 0,
            depth: 0,
        }
    }

    pub(super) fn body(&self) -> &'a Body {
        &self.file.bodies[self.function]
    }

    pub(super) fn typing(&self) -> Typing<'a> {
        self.body().typing(self.file.scope)
    }

    /// An expression as the user wrote it.
    pub(super) fn original(&self, expression: &Expr) -> String {
        self.file.text.line(expression.tokens.clone())
    }

    /// The type of an expression's value, as C text.
    pub(super) fn type_text(&self, expression: &Expr) -> String {
        format!("__FOCAL_TYPE(({}))", self.original(expression))
    }

    /// A name that nothing else has.
    pub(super) fn temporary(&mut self) -> String {
        self.temporaries += 1;
        format!("__focal_{}", self.temporaries)
    }

    /// Adds a test of `access`, and gives the code by which a fault names it.
    pub(super) fn site(&mut self, access: &Expr, verb: Verb, subject: Subject) -> String {
        let pos = self.file.text.tokens[access.tokens.start].pos;
        self.sites.push(Site {
            line: self.file.line_at(pos),
            verb,
            subject,
        });
        format!("{}u", (self.sites.len() as u32) << SITE_SHIFT)
    }

    /// The number by which bounds name an origin.
    pub(super) fn object(
        &mut self,
        origin: Origin,
        describe: impl FnOnce(&Self) -> Object,
    ) -> usize {
        if let Some(&number) = self.object_numbers.get(&origin) {
            return number;
        }
        let number = Object::FIRST + self.objects.len();
        self.objects.push(describe(self));
        self.object_numbers.insert(origin, number);
        number
    }

    /// Describes a variable. An array of arrays counts its innermost elements.
    pub(super) fn describe_variable(&self, name: Sym, ty: Ty) -> Object {
        let element = self.file.scope.innermost_element(ty);
        Object {
            name: self.file.name(name).to_owned(),
            element: self.size_of(element),
            extent: self.size_of(ty).map_or(Extent::Unknown, Extent::Bytes),
        }
    }

    /// Describes the memory that is given for a parameter of the kernel.
    pub(super) fn describe_argument(&self, param: usize) -> Object {
        let variable = &self.file.bodies[self.kernel].variables[param];
        let target = self.file.scope.target(variable.ty);
        Object {
            name: self.file.name(variable.name).to_owned(),
            element: target.and_then(|target| self.size_of(target)),
            extent: Extent::Argument(param),
        }
    }

    pub(super) fn size_of(&self, ty: Ty) -> Option<u64> {
        let size = self.file.scope.layout(ty, 0).ok()?.size;
        (size > 0).then_some(size)
    }

    /// Notes that what stands at a token is left untested.
    pub(super) fn gap(&mut self, token: usize, what: &str) {
        let line = self.file.line_at(self.file.text.tokens[token].pos);
        self.gaps.push(format!("{line}: {what}"));
    }

    /// Runs `rewrite` one level deeper, unless that could overflow the stack.
    pub(super) fn nested<T>(
        &mut self,
        expression: &Expr,
        rewrite: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.depth == limits::NESTING {
            self.gap(
                expression.tokens.start,
                "an expression is nested too deeply",
            );
            return None;
        }
        self.depth += 1;
        let rewritten = rewrite(self);
        self.depth -= 1;
        Some(rewritten)
    }
}
