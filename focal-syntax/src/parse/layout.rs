//! Places the members of a struct or union, as clang does.

use std::collections::HashMap;

use super::attributes::Attributes;
use super::scope::{Scope, too_deep, too_large};
use super::ty::{Member, Parsed, RecordBody, Ty};
use crate::limits;
use crate::source::Fault;
use crate::symbols::{self as sym, Symbols};
use crate::token::Pos;

/// What decides a record's layout, apart from its members.
pub(super) struct Packing {
    pub(super) is_union: bool,
    pub(super) attributes: Attributes,
    /// The largest alignment that `#pragma pack` allows.
    pub(super) pragma_pack: Option<u64>,
}

impl Packing {
    /// The alignment of a member with the attributes `own`, whose type has the alignment `natural`.
    fn member_align(&self, natural: u64, own: &Attributes) -> u64 {
        let is_packed = self.attributes.is_packed || own.is_packed;
        let align = own.align.max(if is_packed { 1 } else { natural });
        self.pragma_pack.map_or(align, |limit| align.min(limit))
    }
}

/// Lays out the record that is defined at `pos`.
pub(super) fn lay_out(
    members: Vec<(Member, Attributes)>,
    packing: &Packing,
    pos: Pos,
    scope: &Scope,
    symbols: &Symbols,
) -> Parsed<RecordBody> {
    let member_fault = members.iter().find_map(|(_, own)| own.fault.as_ref());
    if let Some(fault) = member_fault.or(packing.attributes.fault.as_ref()) {
        return Err(Fault::clone(fault));
    }
    let mut body = RecordBody {
        members: vec![],
        by_name: HashMap::new(),
        size: 0,
        align: packing.attributes.align.max(1),
        is_packed: false,
        depth: 0,
    };
    for (mut member, own) in members {
        let natural = scope.layout(member.ty, member.start)?;
        let align = packing.member_align(natural.align, &own);
        // An attribute on a typedef can lower an alignment too.
        let plain = Ty {
            align_log2: None,
            ..scope.innermost_element(member.ty)
        };
        let plain_align = scope.layout(plain, member.start)?.align;
        body.is_packed |= align < natural.align.max(plain_align);

        if !packing.is_union {
            member.offset = body.size.next_multiple_of(align);
        }
        body.size = body.size.max(member.offset + natural.size);
        body.align = body.align.max(align);
        let inner_depth = scope.record_body(plain).map_or(0, |inner| inner.depth);
        body.depth = body.depth.max(inner_depth + u32::from(member.ty.depth) + 1);
        if body.size > limits::TYPE_BYTES {
            return Err(too_large(pos));
        }
        if body.depth > limits::NESTING {
            return Err(too_deep(pos));
        }
        add_member(&mut body, member, scope, symbols)?;
    }
    body.size = body.size.next_multiple_of(body.align);
    Ok(body)
}

fn add_member(
    body: &mut RecordBody,
    member: Member,
    scope: &Scope,
    symbols: &Symbols,
) -> Parsed<()> {
    if member.name == sym::NONE
        && let Some(inner) = scope.record_body(member.ty)
    {
        for (&name, &(ty, offset)) in &inner.by_name {
            body.by_name.insert(name, (ty, member.offset + offset));
        }
    } else {
        let earlier = body.by_name.insert(member.name, (member.ty, member.offset));
        if earlier.is_some() {
            let message = format!("two members are named `{}`", symbols.text(member.name));
            return Err(Fault::new(member.end, message));
        }
    }
    body.members.push(member);
    Ok(())
}
