//! Statements, and the guarded copies of whole functions.

use super::call::copy_name;
use super::pointer::declare_bounds;
use super::rewriter::{Origin, Rewriter};
use super::text::Edit;
use crate::model::guards::ENTRY;
use crate::parse::Shape;
use crate::parse::tree::{Expr, ExprKind, Loop, Slot, Statement};
use crate::symbols as sym;
use crate::token::closing;

const STATE: &str = "__private __focal_state* __focal_g";

impl Rewriter<'_> {
    /// The guarded copy of a function that the kernel calls.
    pub(super) fn helper(&mut self, index: usize) -> String {
        self.function = index;
        let edits = self.body_edits();
        let mut start = String::new();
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
    fn parameters_end(&self, index: usize) -> usize {
        let open = self.file.functions[index].open;
        closing(self.file.text.tokens, open).unwrap_or(open)
    }

    /// The changes to the kernel's body. Each `return` goes to its end, where a fault is reported.
    pub(super) fn kernel_edits(&mut self) -> Vec<Edit> {
        self.function = self.kernel;
        self.body_edits()
    }

    /// The guarded kernel. It takes the record, the launch's number and each pointer's size in bytes.
    pub(super) fn entry(&mut self, edits: Vec<Edit>) -> String {
        self.function = self.kernel;
        let mut parameters = "__global uint* __focal_record, ulong __focal_launch".to_owned();
        let mut start = format!("__focal_state __focal_own = {{0}}; {STATE} = &__focal_own;\n");
        for slot in self.pointer_parameters() {
            parameters += &format!(", ulong __focal_size_{slot}");
            let name = self.file.name(self.body().variables[slot].name);
            if name.is_empty() {
                continue;
            }
            let number = self.object(Origin::Argument(slot), |this| this.describe_argument(slot));
            let bounds = format!("__FOCAL_BOUNDS({name}, __focal_size_{slot}, {number})");
            start += &self.receive(slot, &bounds);
            // Another work-item may have stored a pointer into it.
            start += &format!("__focal_remember(__focal_g, {bounds});\n");
        }
        if self.searches {
            start += &self.remember_globals();
        }
        let end = "__focal_end: __focal_report(__focal_g, __focal_record, __focal_launch);";
        self.entry_heading(parameters) + &self.block(start, edits, end)
    }

    fn entry_heading(&self, parameters: String) -> String {
        let function = &self.file.functions[self.kernel];
        let close = self.parameters_end(self.kernel);
        let mut name = ENTRY.to_owned();
        if !function.prototypes.is_empty() {
            // These may stand only on a prototype.
            let size = function.attributes.required_size;
            let required = size
                .map(|[x, y, z]| format!("__attribute__((reqd_work_group_size({x}, {y}, {z})))"));
            name = format!("__kernel {} {name}", required.unwrap_or_default());
        }
        let edits = vec![
            (function.name_at..function.name_at + 1, name),
            match self.body().parameter_count {
                0 => (function.open + 1..close, parameters),
                _ => (close..close, format!(", {parameters}")),
            },
        ];
        self.file
            .text
            .edited(function.start..function.body.start, edits)
    }

    /// Remembers the variables at file scope, to which an initializer there may point.
    fn remember_globals(&mut self) -> String {
        let kernel_start = self.file.functions[self.kernel].start;
        let parameters = &self.body().variables[..self.body().parameter_count];
        let mut globals: Vec<_> = self.file.scope.variables.iter().collect();
        globals.sort_unstable_by_key(|(_, (_, at))| *at);
        let mut text = String::new();
        for (&name, &(ty, at)) in globals {
            let is_hidden = parameters.iter().any(|parameter| parameter.name == name);
            if at < kernel_start && !is_hidden && self.size_of(ty).is_some() {
                text += &format!(
                    "__focal_remember(__focal_g, {});\n",
                    self.bounds_of_global(name)
                );
            }
        }
        text
    }

    fn pointer_parameters(&self) -> Vec<Slot> {
        let body = self.body();
        let is_pointer = |&slot: &Slot| matches!(body.variables[slot].ty.shape, Shape::Pointer(_));
        (0..body.parameter_count).filter(is_pointer).collect()
    }

    /// The statement by which a parameter gets its bounds.
    fn receive(&self, slot: Slot, bounds: &str) -> String {
        match self.shadow(slot) {
            Some(shadow) => format!("{shadow} = {bounds};\n"),
            None => format!("__focal_remember(__focal_g, {bounds});\n"),
        }
    }

    /// The function's body, with `start` and `end` just inside its braces. All bounds are declared
    /// first, so that no jump skips them.
    fn block(&self, start: String, mut edits: Vec<Edit>, end: &str) -> String {
        let body = self.file.functions[self.function].body.clone();
        let slots = 0..self.body().variables.len();
        let shadows = slots.filter_map(|slot| self.shadow(slot));
        let declarations: String = shadows
            .map(|shadow| declare_bounds(&shadow) + "\n")
            .collect();
        let (start_at, end_at) = (body.start + 1, body.end - 1);
        edits.insert(0, (start_at..start_at, declarations + &start));
        // The pragmas after the brace belong to what follows.
        edits.push((end_at..body.end, format!("{end} }}\n")));
        self.file.text.edited(body, edits)
    }

    fn body_edits(&mut self) -> Vec<Edit> {
        let body = self.body();
        let mut edits = vec![];
        for statement in body.statements.iter().chain(&body.rest) {
            self.statement(statement, &mut edits);
        }
        edits
    }

    /// A block in parentheses. `bounds` are wanted for its value.
    pub(super) fn block_value(
        &mut self,
        whole: &Expr,
        statements: &[Statement],
        bounds: Option<&str>,
    ) -> String {
        let mut edits = vec![];
        for (position, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Evaluate(last) if position + 1 == statements.len() => {
                    edits.push((last.tokens.clone(), self.pointer_or_value(last, bounds)));
                }
                _ => self.statement(statement, &mut edits),
            }
        }
        self.file.text.edited(whole.tokens.clone(), edits)
    }

    fn statement(&mut self, statement: &Statement, edits: &mut Vec<Edit>) {
        match statement {
            Statement::Block(statements) => {
                for statement in statements {
                    self.statement(statement, edits);
                }
            }
            Statement::Evaluate(expression) => self.evaluate(expression, edits),
            Statement::Declare(slot, initializer) => {
                self.declaration(*slot, initializer.as_ref(), edits)
            }
            Statement::If(branch) => {
                self.evaluate(&branch.test, edits);
                self.statement(&branch.first, edits);
                self.statement(&branch.second, edits);
            }
            Statement::Loop(repetition) => self.repetition(repetition, edits),
            Statement::Switch(switch) => {
                self.evaluate(&switch.test, edits);
                for (case, _) in &switch.cases {
                    self.statement(case, edits);
                }
            }
            Statement::Jump => {}
            Statement::Return(result, keyword_at) => self.exit(result.as_ref(), *keyword_at, edits),
            Statement::Assembly(at) => self.gap(*at, "inline assembly"),
        }
    }

    fn evaluate(&mut self, expression: &Expr, edits: &mut Vec<Edit>) {
        edits.push((expression.tokens.clone(), self.value(expression)));
    }

    fn declaration(&mut self, slot: Slot, initializer: Option<&Expr>, edits: &mut Vec<Edit>) {
        let variable = &self.body().variables[slot];
        if variable.ty.is_local() && (variable.has_decayed || variable.has_address_taken) {
            // Another work-item may store a pointer into it.
            let tokens = &self.file.text.tokens[variable.declared_at..];
            let length = tokens
                .iter()
                .position(|token| token.sym == sym::SEMI)
                .unwrap_or(0);
            let after = variable.declared_at + length + 1;
            let bounds = self.bounds_of_variable(slot);
            edits.push((
                after..after,
                format!("__focal_remember(__focal_g, {bounds});"),
            ));
        }
        // A static variable's initializer must stay a constant.
        let Some(initializer) = initializer.filter(|_| !variable.is_static) else {
            return;
        };
        let text = match self.shadow(slot) {
            Some(shadow) => self.pointer(initializer, &shadow),
            None => self.escaping(initializer),
        };
        edits.push((initializer.tokens.clone(), text));
    }

    fn exit(&mut self, result: Option<&Expr>, keyword_at: usize, edits: &mut Vec<Edit>) {
        let keyword = keyword_at..keyword_at + 1;
        let is_kernel = self.function == self.kernel;
        let Some(result) = result else {
            edits.extend(is_kernel.then(|| (keyword, "goto __focal_end".to_owned())));
            return;
        };
        let returns_pointer = matches!(
            self.file.functions[self.function].result.shape,
            Shape::Pointer(_)
        );
        let mut text =
            self.pointer_or_value(result, returns_pointer.then_some("__focal_passed[0]"));
        if is_kernel {
            edits.push((keyword, String::new()));
            text = format!("({{ {text}; goto __focal_end; }})");
        }
        edits.push((result.tokens.clone(), text));
    }

    /// A loop that only its data can end also ends after very many stray accesses.
    fn repetition(&mut self, repetition: &Loop, edits: &mut Vec<Edit>) {
        let risks_before = self.sites.len() + self.guarded_calls;
        let synchronizations_before = self.synchronizations;
        let test = repetition
            .test
            .as_ref()
            .map(|test| (test.tokens.clone(), self.value(test)));
        if let Some(step) = &repetition.step {
            self.evaluate(step, edits);
        }
        self.statement(&repetition.body, edits);

        let may_stray = self.sites.len() + self.guarded_calls > risks_before;
        let may_leave = self.synchronizations == synchronizations_before;
        if !may_stray || !may_leave || is_counted(repetition) {
            return edits.extend(test);
        }
        edits.push(match test {
            Some((tokens, test)) => (tokens, format!("(({test}) && __FOCAL_GOES_ON)")),
            None => (
                repetition.test_at..repetition.test_at,
                "__FOCAL_GOES_ON".to_owned(),
            ),
        });
    }
}

/// Whether the loop's test compares a variable that its step moves, as in `i < n; i += stride`.
fn is_counted(repetition: &Loop) -> bool {
    let (Some(test), Some(step)) = (&repetition.test, &repetition.step) else {
        return false;
    };
    let ExprKind::Chain(comparison) = &test.kind else {
        return false;
    };
    let ExprKind::Variable(counter) = comparison.first.kind else {
        return false;
    };
    let moves_counter = |step: &Expr| match &step.kind {
        ExprKind::Assign(step) => {
            let is_plain = matches!(
                step.value.kind,
                ExprKind::Integer(..) | ExprKind::Variable(_) | ExprKind::Call(..)
            );
            step.variable == Some(counter) && step.operator.is_some() && is_plain
        }
        _ => false,
    };
    moves_counter(step) || step.operands().into_iter().any(moves_counter)
}
