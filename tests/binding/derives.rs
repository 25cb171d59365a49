//! The `derive` option, in which padding takes no part.

use std::cmp::Ordering;
use std::hash::{DefaultHasher, Hash, Hasher};

use bytemuck::Pod;
use focal_runtime::{Bool, Half, Int3, Uint3, cl_kernels};
use kernels::types::{Body, Cell, Misaligned, Packed, Pair, Site};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use unions::types::{Overlay, Padded, Tagged};

#[cl_kernels(
    "tests/kernels/derived.cl",
    derive = [Clone, Debug, PartialEq, Eq, Hash, std::hash::Hash, PartialOrd, Ord, bytemuck::Pod],
    derive = [serde::Serialize, Deserialize]
)]
mod kernels {}

#[cl_kernels(
    "tests/kernels/derived_unions.cl",
    derive = [Eq, Hash, serde::Serialize, serde::Deserialize]
)]
mod unions {}

#[cl_kernels(
    "tests/kernels/generic/derived.cl",
    generic(real = [f32, f64], index = [u16, Uint3]),
    derive = [PartialOrd, Serialize, self::Deserialize]
)]
mod generic {
    use serde::{Deserialize, Serialize};
}

/// A value whose every byte is 0xAB, until its members are set.
fn dirty<T: Pod>() -> T {
    bytemuck::pod_read_unaligned(&vec![0xAB; size_of::<T>()])
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Sets each member of `site`, and leaves its padding.
fn filled(mut site: Site) -> Site {
    site.kind = 1;
    *site.at = [2, 3, 4];
    site.cell = Cell::FLUID;
    if !site.alive.get() {
        site.alive = Bool::TRUE;
    }
    site
}

#[track_caller]
fn assert_saved_as<T>(value: T, expected: Value)
where
    T: serde::Serialize + DeserializeOwned + PartialEq + std::fmt::Debug,
{
    assert_eq!(serde_json::to_value(&value).unwrap(), expected);
    assert_eq!(serde_json::from_value::<T>(expected).unwrap(), value);
}

fn refusal<T: DeserializeOwned + std::fmt::Debug>(saved: Value) -> String {
    serde_json::from_value::<T>(saved).unwrap_err().to_string()
}

#[test]
fn padding_takes_no_part_in_equality_hashing_or_order() {
    let clean = filled(Site::default());
    let padded = filled(dirty());
    assert_eq!(clean, padded);
    assert_eq!(hash(clean), hash(padded));
    assert_eq!(clean.cmp(&padded), Ordering::Equal);

    let further = Site {
        at: Uint3::new([2, 3, 256]),
        cell: Cell::WALL,
        ..clean
    };
    assert_ne!(hash(clean), hash(further));
    assert_eq!(padded.cmp(&further), Ordering::Less);
    assert!(further > padded);
}

#[test]
fn floats_are_ordered_as_numbers() {
    let of_mass = |mass| Body {
        mass,
        ..Default::default()
    };
    assert!(of_mass(-2.0) < of_mass(-1.0));
    assert_eq!(of_mass(f64::NAN).partial_cmp(&of_mass(0.0)), None);
}

#[test]
fn nested_structs_enums_bools_and_halves_are_saved() {
    let pair = Pair {
        tag: -1,
        sites: [filled(dirty()); 2],
        weight: Half::from_bits(0x3c00),
        ..dirty()
    };
    let site = json!({ "kind": 1, "at": [2, 3, 4], "alive": true, "cell": 4 });
    let saved = json!({ "tag": -1, "sites": [site, site], "weight": 0x3c00 });
    assert_saved_as(pair, saved.clone());
    let loaded: Pair = serde_json::from_value(saved).unwrap();
    assert_eq!(hash(loaded), hash(pair));
    assert_eq!(bytemuck::bytes_of(&loaded)[1..16], [0; 15]);
}

#[test]
fn long_arrays_are_saved_and_their_length_is_checked() {
    let body = Body {
        r#type: 7,
        mass: 0.1,
        at: [1.0, 2.0, 3.0].into(),
        history: [5; 33],
        ..dirty()
    };
    let mut saved =
        json!({ "type": 7, "mass": 0.1, "at": [1.0, 2.0, 3.0], "history": vec![5; 33] });
    assert_saved_as(body, saved.clone());
    saved["history"] = json!([5]);
    assert_eq!(
        refusal::<Body>(saved),
        "member `history`: expected 33 elements, found 1"
    );
}

#[test]
fn a_unions_members_are_bytes_without_padding() {
    let members = |padded| Padded {
        low: 1,
        high: 0x0202_0202,
        ..padded
    };
    let clean = *Overlay::default().set_padded(members(Padded::default()));
    let padded = *Overlay::default().set_padded(members(dirty()));
    assert_eq!(clean, padded);
    assert_eq!(hash(clean), hash(padded));
    assert_ne!(hash(clean), hash(Overlay::default()));
    assert_saved_as(padded, json!({ "padded": [1, 2, 2, 2, 2], "first": [1] }));

    // These bits are a NaN, which JSON can't hold as a number.
    let tagged = *Tagged::default().set_bits(u32::MAX);
    let ones = [255; 4];
    assert_saved_as(tagged, json!({ "tag": 0, "bits": ones, "value": ones }));
    assert_eq!(
        refusal::<Tagged>(json!({ "tag": 0, "bits": ones, "value": [0, 0, 0, 0] })),
        "member `bits`: its bytes differ from those of another member of its union"
    );
    assert_eq!(
        refusal::<Tagged>(json!({ "tag": 0, "bits": [1], "value": ones })),
        "member `bits`: expected 4 bytes, found 1"
    );
}

#[test]
fn packed_members_count_by_their_values() {
    let at = |x| {
        let mut lanes: Int3 = dirty();
        *lanes = [x, 0, 0];
        *Misaligned::default().set_at(lanes)
    };
    assert_eq!(at(0), Misaligned::default());
    assert!(at(-1) < at(1) && at(1) < at(256));
    assert_saved_as(at(-1), json!({ "tag": 0, "at": [-1, 0, 0] }));

    let packed = Packed { tag: 1, count: -2 };
    assert!(packed < Packed { tag: 1, count: 0 });
    assert_saved_as(packed, json!({ "tag": 1, "count": -2 }));
}

#[test]
fn generic_structs_have_the_traits_for_each_choice() {
    use generic::types::Particle;
    let single = Particle::<f32, u16> {
        kind: 1,
        mass: 0.5,
        id: 9,
        pair: [1.0, 2.0],
        ..dirty()
    };
    let saved = json!({ "kind": 1, "mass": 0.5, "id": 9, "pair": [1.0, 2.0] });
    assert_saved_as(single, saved);
    assert!(single < Particle { id: 10, ..single });

    let saved = json!({ "kind": 0, "mass": 0.0, "id": [0, 0, 0], "pair": [0.0, 0.0] });
    assert_saved_as(Particle::<f64, Uint3>::default(), saved);
}
