//! Decides how Rust holds a C struct or union: which members are fields, and where padding goes.

use focal_syntax::{Field, Record, Type, TypeKind};

use super::types::{Rust, Types};
use crate::builtin::Builtin;
use crate::generics::{Generics, Uses, all_equal};
use crate::names::{Namespace, unraw};

/// A type of each alignment from 1 byte up, to align a struct whose alignment depends on a generic type.
const ALIGNED: [&str; 8] = [
    "u8",
    "u16",
    "u32",
    "__rt::Uint2",
    "__rt::Uint4",
    "__rt::Uint8",
    "__rt::Uint16",
    "__rt::Ulong16",
];

/// A named member, with those of anonymous members brought up as C does. Lists go by combination.
pub(super) struct Member<'a> {
    pub(super) field: &'a Field,
    pub(super) name: String,
    pub(super) ty: Rust,
    pub(super) offsets: Vec<u64>,
    /// Whether it is a Rust field. If not, it lies in hidden bytes, and has a getter and a setter.
    pub(super) direct: bool,
    types: Vec<&'a Type>,
}

/// One field of the Rust struct.
pub(super) enum Slot {
    /// The member at this position.
    Member(usize),
    /// A name and a type, for bytes that the user has no field for.
    Hidden(String, String),
}

pub(super) struct Layout<'a> {
    pub(super) members: Vec<Member<'a>>,
    pub(super) slots: Vec<Slot>,
    /// What follows `C` in its `repr`.
    pub(super) repr: String,
    pub(super) packed: bool,
    pub(super) aligned: bool,
    pub(super) uses: Uses,
}

impl<'a> Layout<'a> {
    /// Lays out the struct `name`, for `records` that are [`alike`].
    pub(super) fn new(types: &mut Types, records: &[&'a Record], name: &str) -> Self {
        let generics = types.generics();
        let flat: Vec<Vec<Flat>> = records.iter().map(|record| flatten(record)).collect();
        let mut names = Namespace::with(["__types"]);
        let mut members = Vec::new();
        for (index, rust_name) in names
            .keep_all(flat[0].iter().map(|it| it.field.name()))
            .into_iter()
            .enumerate()
        {
            let each: Vec<&Type> = flat.iter().map(|all| all[index].field.ty()).collect();
            members.push(Member {
                field: flat[0][index].field,
                ty: types.rust(&each, &format!("{name}_{}", unraw(&rust_name))),
                name: rust_name,
                offsets: flat.iter().map(|all| all[index].offset).collect(),
                direct: !flat[0][index].shared,
                types: each,
            });
        }
        let aligns: Vec<u64> = records.iter().map(|record| record.align()).collect();
        let packed = can_pack(&members, &aligns);
        for member in members.iter_mut().filter(|_| !packed) {
            let fits = |i: usize| {
                let needed = align(member.types[i]);
                needed <= aligns[i] && member.offsets[i].is_multiple_of(needed)
            };
            member.direct &= (0..records.len()).all(fits);
        }

        let direct = || members.iter().filter(|member| member.direct);
        let natural = |i: usize| {
            direct()
                .map(|member| align(member.types[i]))
                .max()
                .unwrap_or(1)
        };
        let mut aligned = direct().any(|member| member.ty.aligned);
        let (mut slots, mut repr) = (Vec::new(), String::new());
        if packed {
            repr = format!(", packed({})", aligns[0]);
        } else if (0..records.len()).any(|i| natural(i) != aligns[i]) {
            aligned = true;
            if all_equal(&aligns) {
                repr = format!(", align({})", aligns[0]);
            } else {
                let each: Vec<_> = aligns
                    .iter()
                    .map(|it| format!("[{}; 0]", ALIGNED[it.ilog2() as usize]))
                    .collect();
                slots.push(Slot::Hidden(names.claim("_align"), generics.select(&each)));
            }
        }
        let sizes: Vec<u64> = records.iter().map(|record| record.size()).collect();
        fill(&mut slots, &members, &sizes, generics, &mut names);

        let mut uses = generics.affecting(
            &records
                .iter()
                .map(|it| it.fingerprint())
                .collect::<Vec<_>>(),
        );
        uses.extend(members.iter().flat_map(|member| &member.ty.uses));
        Self {
            members,
            slots,
            repr,
            packed,
            aligned,
            uses,
        }
    }
}

/// Whether `repr(packed)` is needed, and gives every member that has bytes of its own its place.
fn can_pack(members: &[Member], aligns: &[u64]) -> bool {
    let direct = || members.iter().filter(|member| member.direct);
    let limit = aligns[0];
    let placed = |member: &Member| {
        member
            .types
            .iter()
            .zip(&member.offsets)
            .all(|(ty, offset)| offset.is_multiple_of(align(ty).min(limit)))
    };
    all_equal(aligns)
        && direct().any(|member| member.types.iter().any(|ty| align(ty) > limit))
        && (0..aligns.len()).all(|i| direct().any(|member| align(member.types[i]) >= limit))
        && direct().all(|member| !member.ty.aligned && placed(member))
}

/// Adds the direct members, and hidden bytes wherever they leave a gap, so that Rust adds no padding.
fn fill(
    slots: &mut Vec<Slot>,
    members: &[Member],
    sizes: &[u64],
    generics: &Generics,
    names: &mut Namespace,
) {
    let mut ends = vec![0; sizes.len()];
    let mut gaps = 0;
    let direct = members
        .iter()
        .enumerate()
        .filter(|(_, member)| member.direct);
    for next in direct.map(Some).chain([None]) {
        let starts = next.map_or(sizes, |(_, member)| &member.offsets);
        if starts != ends {
            let each: Vec<_> = starts
                .iter()
                .zip(&ends)
                .map(|(start, end)| format!("[u8; {}]", start - end))
                .collect();
            slots.push(Slot::Hidden(
                names.claim(&format!("_bytes{gaps}")),
                generics.select(&each),
            ));
            gaps += 1;
        }
        if let Some((index, member)) = next {
            slots.push(Slot::Member(index));
            ends = starts
                .iter()
                .zip(&member.types)
                .map(|(start, ty)| start + ty.size())
                .collect();
        }
    }
}

/// Whether one generic Rust struct can stand for all of `records`.
pub(super) fn alike(records: &[&Record]) -> bool {
    let members = |record| {
        flatten(record)
            .iter()
            .map(|it| (it.field.name(), it.shared))
            .collect::<Vec<_>>()
    };
    let aligns = || records.iter().map(|record| record.align());
    all_equal(
        records
            .iter()
            .map(|record| (record.is_union(), record.tag(), record.typedefs().first())),
    ) && (records.len() == 1 || all_equal(records.iter().copied().map(members)))
        && (all_equal(aligns()) || aligns().all(|align| (align.ilog2() as usize) < ALIGNED.len()))
}

struct Flat<'a> {
    field: &'a Field,
    offset: u64,
    /// Whether it is in a union.
    shared: bool,
}

fn flatten(outer: &Record) -> Vec<Flat<'_>> {
    let mut all = Vec::new();
    for field in outer.fields() {
        let (offset, shared) = (field.offset(), outer.is_union());
        if !field.name().is_empty() {
            all.push(Flat {
                field,
                offset,
                shared,
            });
        } else if let Some(inner) = record(field.ty()) {
            let moved = |it| {
                let it: Flat = it;
                Flat {
                    offset: offset + it.offset,
                    shared: shared || it.shared,
                    ..it
                }
            };
            all.extend(flatten(inner).into_iter().map(moved));
        }
    }
    all
}

/// The alignment of the Rust type, which knows nothing of attributes on typedefs.
fn align(ty: &Type) -> u64 {
    match ty.kind() {
        TypeKind::Array(element, _) => align(element),
        TypeKind::Record(record) => record.align(),
        TypeKind::Enum(definition) => definition.scalar().size(),
        kind => Builtin::of(kind).map_or(1, Builtin::align),
    }
}

pub(super) fn element(ty: &Type) -> Option<&Type> {
    if let TypeKind::Array(element, _) = ty.kind() {
        Some(element)
    } else {
        None
    }
}

pub(super) fn record(ty: &Type) -> Option<&Record> {
    if let TypeKind::Record(record) = ty.kind() {
        Some(record)
    } else {
        None
    }
}
