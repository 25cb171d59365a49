//! The cases' structs, unions and enums, as the host uses them.

use focal_runtime::Float4;

use super::cases;
use super::cases::types::{Anonymous, Body, Cell, Grid, Packed, Pushed, Raised, Tagged, Word};

#[test]
fn attributes_and_pragmas_change_the_layout() {
    assert_eq!(
        bytemuck::bytes_of(&Packed { a: 1, b: 2, c: 3 }),
        [1, 2, 0, 0, 0, 3, 0]
    );
    assert_eq!(
        bytemuck::bytes_of(&Pushed {
            a: 1,
            b: 2,
            ..Pushed::default()
        }),
        [1, 0, 2, 0, 0, 0, 0, 0, 0, 0]
    );
    assert_eq!(size_of::<Raised>(), 64);
    assert_eq!(align_of::<Raised>(), 32);
}

#[test]
fn an_unnamed_enum_gives_constants_and_array_lengths() {
    assert_eq!(Tagged::default().parts.len(), 7);
    assert_eq!(cases::layouts::SLOTS, 7);
    assert_eq!(cases::layouts::LANES, 3);
}

#[test]
fn members_of_unions_share_their_bytes() {
    let mut anonymous = Anonymous {
        kind: 1,
        ..Anonymous::default()
    };
    anonymous.set_x(1.0).set_z(3.0);
    assert_eq!(anonymous.v(), Float4::from([1.0, 0.0, 3.0, 0.0]));
    assert_eq!(
        Word::default().set_value(1.0).bytes(),
        [0, 0, 0x80, 0x3f, 0, 0, 0, 0]
    );
    let not_a_number = *Word::default().set_bits(u32::MAX);
    assert_eq!(not_a_number, not_a_number);
    assert_ne!(not_a_number, Word::default());
}

#[test]
fn enums_and_bools_may_hold_any_value() {
    assert_eq!(
        format!("{:?}", [Cell::INLET, Cell(5), Cell(9)]),
        "[INLET, INLET, Cell(9)]"
    );
    assert!(
        bytemuck::pod_read_unaligned::<Grid>(&[0x7f; size_of::<Grid>()])
            .on
            .get()
    );
}

#[test]
fn padding_is_neither_compared_nor_printed() {
    let mut dirty = Body::default();
    bytemuck::bytes_of_mut(&mut dirty)[4] = 1;
    assert_eq!(dirty, Body::default());
    assert_eq!(
        format!("{dirty:?}"),
        "Body { mass: 0.0, position: Float3([0.0, 0.0, 0.0]), alive: 0 }"
    );
}
