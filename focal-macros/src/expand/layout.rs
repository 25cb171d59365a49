//! Decides how Rust holds a C struct or union: which members are fields, and where padding goes.
//!
//! A generic struct is described by one record for each combination of the generic types, so sizes,
//! alignments and offsets come in lists with an entry for each record.

use focal_syntax::{Field, Record, Type, TypeKind};

use super::rust_type::RustType;
use crate::builtin::Builtin;
use crate::equal::all_equal;
use crate::generics::{GenericSet, Generics};
use crate::names::{Namespace, unraw};

/// A type for each alignment of 1, 2, 4 and so on bytes. An empty array of one aligns a struct
/// whose alignment depends on a generic type, which `repr(align)` can't express.
const TYPE_OF_ALIGNMENT: [&str; 8] = [
    "u8",
    "u16",
    "u32",
    "__rt::Uint2",
    "__rt::Uint4",
    "__rt::Uint8",
    "__rt::Uint16",
    "__rt::Ulong16",
];

/// A named member. As in C, the members of an anonymous member count as those of its holder.
pub(super) struct Member<'a> {
    pub(super) field: &'a Field,
    pub(super) name: String,
    pub(super) ty: RustType,
    pub(super) offsets: Vec<u64>,
    /// Whether it is a Rust field. If not, it lies in hidden bytes, and has a getter and a setter.
    pub(super) is_field: bool,
    pub(super) is_in_union: bool,
    c_types: Vec<&'a Type>,
}

impl Member<'_> {
    /// Whether derived traits can use it as it is. Otherwise the runtime's `Forms` converts it.
    pub(super) fn is_own_form(&self) -> bool {
        self.c_types.iter().all(|ty| match ty.kind() {
            TypeKind::Record(_) | TypeKind::Enum(_) => true,
            kind => Builtin::of(kind).and_then(Builtin::primitive).is_some(),
        })
    }

    /// The alignment of its Rust type, for each record.
    fn aligns(&self) -> impl Iterator<Item = u64> {
        self.c_types.iter().map(|ty| rust_align(ty))
    }

    /// Whether it can be a field of a struct that is not packed, and has the alignments given.
    fn is_aligned_within(&self, struct_aligns: &[u64]) -> bool {
        self.aligns().enumerate().all(|(record, align)| {
            align <= struct_aligns[record] && self.offsets[record].is_multiple_of(align)
        })
    }

    /// Whether it can be a field of a struct with `repr(packed(limit))`.
    fn is_aligned_when_packed(&self, limit: u64) -> bool {
        let mut places = self.aligns().zip(&self.offsets);
        !self.ty.holds_repr_align
            && places.all(|(align, offset)| offset.is_multiple_of(align.min(limit)))
    }
}

/// One field of the Rust struct.
pub(super) enum Slot {
    /// The member with this index.
    Member(usize),
    /// Bytes that the user has no field for.
    Hidden { name: String, ty: String },
}

/// What follows `C` in the struct's `repr`.
#[derive(Clone, Copy)]
pub(super) enum Repr {
    Plain,
    Packed(u64),
    Align(u64),
}

pub(super) struct Layout<'a> {
    pub(super) members: Vec<Member<'a>>,
    pub(super) slots: Vec<Slot>,
    pub(super) repr: Repr,
    pub(super) holds_repr_align: bool,
    /// The generic types that the struct depends on.
    pub(super) generics: GenericSet,
}

impl<'a> Layout<'a> {
    /// Lays out one struct for `records`, which are [`alike`].
    ///
    /// `rust_type` maps a member's C types and its Rust name to its Rust type.
    pub(super) fn new(
        records: &[&'a Record],
        generics: &Generics,
        rust_type: impl FnMut(&[&'a Type], &str) -> RustType,
    ) -> Self {
        let mut names = Namespace::with(["__types"]);
        let mut members = members(records, &mut names, rust_type);
        let aligns: Vec<u64> = records.iter().map(|record| record.align()).collect();
        let is_packed = should_pack(&members, &aligns);
        if !is_packed {
            for member in &mut members {
                member.is_field &= member.is_aligned_within(&aligns);
            }
        }

        let needs_alignment = !is_packed && natural_aligns(&members, records.len()) != aligns;
        let mut repr = Repr::Plain;
        let mut slots = Vec::new();
        if is_packed {
            repr = Repr::Packed(aligns[0]);
        } else if needs_alignment && all_equal(&aligns) {
            repr = Repr::Align(aligns[0]);
        } else if needs_alignment {
            let empty_array =
                |align: &u64| format!("[{}; 0]", TYPE_OF_ALIGNMENT[align.ilog2() as usize]);
            let arrays: Vec<String> = aligns.iter().map(empty_array).collect();
            slots.push(Slot::Hidden {
                name: names.claim("_align"),
                ty: generics.select(&arrays),
            });
        }
        slots.extend(fields_and_gaps(records, &members, generics, &mut names));

        let fingerprints: Vec<u128> = records.iter().map(|record| record.fingerprint()).collect();
        let mut used_generics = generics.affecting(&fingerprints);
        used_generics.extend(members.iter().flat_map(|member| &member.ty.generics));
        let has_aligned_field = fields(&members).any(|member| member.ty.holds_repr_align);
        Self {
            members,
            slots,
            repr,
            holds_repr_align: needs_alignment || has_aligned_field,
            generics: used_generics,
        }
    }
}

/// Whether one generic Rust struct can stand for all of `records`.
pub(super) fn alike(records: &[&Record]) -> bool {
    if records.len() == 1 {
        return true;
    }
    let headings = records
        .iter()
        .map(|record| (record.is_union(), record.tag(), record.typedefs().first()));
    let members = records.iter().map(|record| -> Vec<_> {
        let flat = flatten(record).into_iter();
        flat.map(|member| (member.field.name(), member.is_in_union))
            .collect()
    });
    let aligns = || records.iter().map(|record| record.align());
    let has_type = |align: u64| (align.ilog2() as usize) < TYPE_OF_ALIGNMENT.len();
    let can_align = all_equal(aligns()) || aligns().all(has_type);
    all_equal(headings) && all_equal(members) && can_align
}

/// The members of `records`. Each one that is outside any union starts out as a field.
fn members<'a>(
    records: &[&'a Record],
    names: &mut Namespace,
    mut rust_type: impl FnMut(&[&'a Type], &str) -> RustType,
) -> Vec<Member<'a>> {
    let by_record: Vec<Vec<FlatMember>> = records.iter().map(|record| flatten(record)).collect();
    let rust_names = names.keep_all(by_record[0].iter().map(|member| member.field.name()));
    let mut members = Vec::new();
    for (index, name) in rust_names.into_iter().enumerate() {
        let first = &by_record[0][index];
        let c_types: Vec<&Type> = by_record
            .iter()
            .map(|flat| flat[index].field.ty())
            .collect();
        members.push(Member {
            field: first.field,
            ty: rust_type(&c_types, unraw(&name)),
            name,
            offsets: by_record.iter().map(|flat| flat[index].offset).collect(),
            is_field: !first.is_in_union,
            is_in_union: first.is_in_union,
            c_types,
        });
    }
    members
}

/// The members that are Rust fields.
pub(super) fn fields<'a, 'b>(members: &'b [Member<'a>]) -> impl Iterator<Item = &'b Member<'a>> {
    members.iter().filter(|member| member.is_field)
}

/// For each record, the alignment that its fields alone would give the Rust struct.
fn natural_aligns(members: &[Member], record_count: usize) -> Vec<u64> {
    let mut largest = vec![1; record_count];
    for member in fields(members) {
        for (record, align) in member.aligns().enumerate() {
            largest[record] = largest[record].max(align);
        }
    }
    largest
}

/// Whether the struct needs `repr(packed)`, and that puts every field in its place.
fn should_pack(members: &[Member], aligns: &[u64]) -> bool {
    let limit = aligns[0];
    let natural = natural_aligns(members, aligns.len());
    all_equal(aligns)
        && natural.iter().any(|&align| align > limit)
        && natural.iter().all(|&align| align >= limit)
        && fields(members).all(|member| member.is_aligned_when_packed(limit))
}

/// The fields, with hidden bytes wherever they leave a gap, so that Rust adds no padding.
fn fields_and_gaps(
    records: &[&Record],
    members: &[Member],
    generics: &Generics,
    names: &mut Namespace,
) -> Vec<Slot> {
    let mut gap_count = 0;
    let mut gap = |starts: &[u64], ends: &[u64]| {
        if starts == ends {
            return None;
        }
        let bytes = |(start, end)| format!("[u8; {}]", end - start);
        let arrays: Vec<String> = starts.iter().zip(ends).map(bytes).collect();
        let name = names.claim(&format!("_bytes{gap_count}"));
        gap_count += 1;
        Some(Slot::Hidden {
            name,
            ty: generics.select(&arrays),
        })
    };

    let mut slots = Vec::new();
    let mut covered = vec![0; records.len()];
    for (index, member) in members.iter().enumerate() {
        if member.is_field {
            slots.extend(gap(&covered, &member.offsets));
            slots.push(Slot::Member(index));
            let places = member.offsets.iter().zip(&member.c_types);
            covered = places.map(|(offset, ty)| offset + ty.size()).collect();
        }
    }
    let sizes: Vec<u64> = records.iter().map(|record| record.size()).collect();
    slots.extend(gap(&covered, &sizes));
    slots
}

/// A named member of one record, at any depth of anonymous members.
struct FlatMember<'a> {
    field: &'a Field,
    offset: u64,
    is_in_union: bool,
}

fn flatten(record: &Record) -> Vec<FlatMember<'_>> {
    let mut flat = Vec::new();
    for field in record.fields() {
        if !field.name().is_empty() {
            flat.push(FlatMember {
                field,
                offset: field.offset(),
                is_in_union: record.is_union(),
            });
        } else if let TypeKind::Record(anonymous) = field.ty().kind() {
            flat.extend(flatten(anonymous).into_iter().map(|inner| FlatMember {
                field: inner.field,
                offset: field.offset() + inner.offset,
                is_in_union: record.is_union() || inner.is_in_union,
            }));
        }
    }
    flat
}

/// The alignment of the Rust type. An attribute on a typedef changes only that of the C type.
fn rust_align(ty: &Type) -> u64 {
    match ty.kind() {
        TypeKind::Array(element, _) => rust_align(element),
        TypeKind::Record(record) => record.align(),
        TypeKind::Enum(definition) => definition.scalar().size(),
        kind => Builtin::of(kind).map_or(1, Builtin::align),
    }
}
