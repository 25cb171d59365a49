//! The private memory of a kernel's arrays, for drivers that keep it all on one stack.

use super::walk::Library;
use crate::bounds::PrivateMemory;
use crate::parse::{Scope, Shape};

/// Fewer bytes than this fit any stack in any work-group.
const FEW_BYTES: u64 = 64;
/// Calls inside more calls than this are not counted.
const MOST_DEPTH: u32 = 64;

/// The private memory of each function of a file, once it is known.
pub(super) struct Stacks(Vec<Option<PrivateMemory>>);

impl Stacks {
    pub(super) fn new(function_count: usize) -> Self {
        Self(vec![None; function_count])
    }

    /// That of the kernel at `index`, unless it is too little to matter.
    pub(super) fn of_kernel(
        &mut self,
        index: usize,
        library: &mut Library,
        scope: &mut Scope,
    ) -> Option<PrivateMemory> {
        let memory = self.of(index, 0, library, scope);
        (memory.most >= FEW_BYTES).then_some(memory)
    }

    fn of(
        &mut self,
        index: usize,
        depth: u32,
        library: &mut Library,
        scope: &mut Scope,
    ) -> PrivateMemory {
        if let Some(known) = self.0[index] {
            return known;
        }
        // OpenCL forbids recursion, and this ends it.
        self.0[index] = Some(PrivateMemory::default());
        let own = own_memory(index, library, scope);
        let mut total = own;
        for &callee in library
            .callees(index, scope)
            .iter()
            .filter(|_| depth < MOST_DEPTH)
        {
            // A compiler may let calls share their memory, or give each its own.
            let called = self.of(callee, depth + 1, library, scope);
            total.least = total.least.max(own.least.saturating_add(called.least));
            total.most = total.most.saturating_add(called.most);
        }
        self.0[index] = Some(total);
        total
    }
}

fn own_memory(index: usize, library: &mut Library, scope: &mut Scope) -> PrivateMemory {
    let body = library.body(index, scope);
    let mut memory = PrivateMemory::default();
    for (slot, variable) in body.variables.iter().enumerate() {
        if matches!(variable.ty.shape, Shape::Array(..) | Shape::Record(_))
            && variable.ty.qualifiers.space.is_none()
            && !variable.is_static
            && let Ok(layout) = scope.layout(variable.ty, 0)
        {
            memory.most = memory.most.saturating_add(layout.size);
            // A compiler may share an array that never changes, and drop a small one.
            let may_change = || variable.has_decayed || body.writes.contains(&slot);
            let is_fixed = variable.ty.qualifiers.is_const || !scope.is_sure(variable.ty);
            if layout.size > 4 * FEW_BYTES && !is_fixed && may_change() {
                memory.least = memory.least.saturating_add(layout.size);
            }
        }
    }
    memory
}
