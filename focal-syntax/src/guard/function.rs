//! The guarded copies of whole functions.

use super::call::copy_name;
use super::pointer::declare_bounds;
use super::rewriter::Rewriter;
use super::text::Edit;
use crate::parse::Shape;
use crate::parse::tree::Slot;
use crate::token::closing;

pub(super) const STATE: &str = "__private __focal_state* __focal_g";

impl Rewriter<'_> {
    /// The guarded copy of a function that the kernel calls.
    pub(super) fn helper(&mut self, index: usize) -> String {
        self.function = index;
        let edits = self.body_edits();
        // The kernel can't name what is declared after it.
        let mut start = self.remember_globals(self.file.functions[self.kernel].start);
        for slot in self.pointer_parameters() {
            start += &self.receive(slot, &format!("__focal_passed[{}]", slot + 1));
        }
        self.helper_heading(index) + &self.block(start, edits, "")
    }

    /// The heading of a function's guarded copy.
    pub(super) fn helper_heading(&self, index: usize) -> String {
        let function = &self.file.functions[index];
        let text = self.file.text;
        let mut edits: Vec<Edit> = vec![];
        for at in function.start..function.name_at {
            // An `inline` function that isn't inlined has no definition.
            let word = self.file.name(text.tokens[at].sym).trim_matches('_');
            if matches!(word, "inline" | "kernel") {
                edits.push((at..at + 1, String::new()));
            }
        }
        if function.is_kernel() {
            // Its attributes are allowed only on a kernel.
            edits = vec![(function.start..function.name_at, "void".to_owned())];
        }
        edits.push((
            function.name_at..function.name_at + 1,
            copy_name(self.file.name(function.name)),
        ));
        let ours = format!("{STATE}, __private __focal_bounds* __focal_passed");
        let first = function.open + 1;
        edits.push(match self.file.bodies[index].parameter_count {
            0 => (first..self.parameters_end(index), ours),
            _ => (first..first, ours + ","),
        });
        text.edited(function.start..function.body.start, edits)
    }

    /// The index of the `)` after a function's parameters.
    pub(super) fn parameters_end(&self, index: usize) -> usize {
        let open = self.file.functions[index].open;
        closing(self.file.text.tokens, open).unwrap_or(open)
    }

    pub(super) fn pointer_parameters(&self) -> Vec<Slot> {
        let body = self.body();
        let is_pointer = |&slot: &Slot| matches!(body.variables[slot].ty.shape, Shape::Pointer(_));
        (0..body.parameter_count).filter(is_pointer).collect()
    }

    /// The statement by which a parameter gets its bounds.
    pub(super) fn receive(&self, slot: Slot, bounds: &str) -> String {
        match self.shadow(slot) {
            Some(shadow) => format!("{shadow} = {bounds};\n"),
            None => format!("__focal_remember(__focal_g, {bounds});\n"),
        }
    }

    /// Remembers the variables at file scope, to which an initializer there may point.
    /// It takes those from the token `first` up to this function.
    pub(super) fn remember_globals(&mut self, first: usize) -> String {
        let visible = first..self.file.functions[self.function].start;
        let parameters = &self.body().variables[..self.body().parameter_count];
        let globals = self.file.scope.variables.iter();
        let mut globals: Vec<_> = globals
            .filter(|(_, (_, at))| visible.contains(at))
            .collect();
        globals.sort_unstable_by_key(|(_, (_, at))| *at);
        let mut text = String::new();
        for (&name, &(ty, _)) in globals {
            let is_hidden = parameters.iter().any(|parameter| parameter.name == name);
            if !is_hidden && self.size_of(ty).is_some() {
                let bounds = self.bounds_of_global(name);
                text += &format!("__focal_remember(__focal_g, {bounds});\n");
            }
        }
        text
    }

    /// The function's body, with `start` and `end` just inside its braces. All bounds are declared
    /// first, so that no jump skips them.
    pub(super) fn block(&self, start: String, mut edits: Vec<Edit>, end: &str) -> String {
        let body = self.file.functions[self.function].body.clone();
        let slots = 0..self.body().variables.len();
        let shadows = slots.filter_map(|slot| self.shadow(slot));
        let declarations: String = shadows
            .map(|shadow| declare_bounds(&shadow) + "\n")
            .collect();
        let (start_at, end_at) = (body.start + 1, body.end - 1);
        edits.insert(0, (start_at..start_at, declarations + &start));
        // The directives after the brace belong to what follows.
        edits.push((end_at..body.end, format!("{end} }}\n")));
        self.file.text.edited(body, edits)
    }

    pub(super) fn body_edits(&mut self) -> Vec<Edit> {
        let body = self.body();
        let mut edits = vec![];
        for statement in body.statements.iter().chain(&body.rest) {
            self.statement(statement, &mut edits);
        }
        edits
    }
}
