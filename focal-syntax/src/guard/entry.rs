//! The guarded kernel itself. It sets up each work-item's state, and reports a fault at its end.

use super::function::STATE;
use super::rewriter::{Origin, Rewriter};
use super::text::Edit;
use crate::model::guards::ENTRY;
use crate::parse::Shape;

const END: &str = "__focal_end: __FOCAL_REPORT_AT_END;";

impl Rewriter<'_> {
    /// The kernel, whose body gets `edits`. Call it last, when all objects are known.
    pub(super) fn entry(&mut self, edits: Vec<Edit>) -> String {
        self.function = self.kernel;
        let mut parameters = "__global uint* __focal_record, ulong __focal_launch".to_owned();
        let mut start = format!(
            "__focal_state __focal_own = {{__focal_record, __focal_launch}}; {STATE} = &__focal_own;\n"
        );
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
            start += &self.remember_globals(0);
        }
        let mut heading = self.heading_edits(parameters);
        start += &self.copy_changed_structs(&mut heading);

        let function = &self.file.functions[self.kernel];
        let heading = self
            .file
            .text
            .edited(function.start..function.body.start, heading);
        heading + &self.block(start, edits, END)
    }

    /// The new name, and the further `parameters`.
    fn heading_edits(&self, parameters: String) -> Vec<Edit> {
        let function = &self.file.functions[self.kernel];
        let close = self.parameters_end(self.kernel);
        let mut name = ENTRY.to_owned();
        // These two may stand only on a prototype.
        if !function.prototypes.is_empty() {
            if let Some([x, y, z]) = function.attributes.required_size {
                name = format!("__attribute__((reqd_work_group_size({x}, {y}, {z}))) {name}");
            }
            name = format!("__kernel {name}");
        }
        let added = match self.body().parameter_count {
            0 => (function.open + 1..close, parameters),
            _ => (close..close, format!(", {parameters}")),
        };
        vec![(function.name_at..function.name_at + 1, name), added]
    }

    /// Gives each work-item its own copy of each struct parameter that the kernel may change. On
    /// PoCL, all work-items share such a struct unless the compiler keeps it in registers.
    fn copy_changed_structs(&mut self, heading: &mut Vec<Edit>) -> String {
        let mut copies = String::new();
        let parameters = self.file.functions[self.kernel].kernel_parameters.iter();
        for (slot, parameter) in parameters.flatten().flatten().enumerate() {
            let variable = &self.body().variables[slot];
            let may_change =
                self.is_assigned[slot] || variable.has_address_taken || variable.has_decayed;
            let is_name = |&at: &usize| self.file.text.tokens[at].sym == variable.name;
            if may_change
                && let Shape::Record(_) = variable.ty.shape
                && let Some(name_at) = parameter.tokens.clone().rfind(is_name)
            {
                let given = format!("__focal_given_{slot}");
                let name = self.file.name(variable.name);
                copies += &format!("__typeof__({given}) {name} = {given};\n");
                self.copies_struct = true;
                heading.push((name_at..name_at + 1, given));
            }
        }
        copies
    }
}
