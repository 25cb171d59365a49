//! The calls that take the user's functions.

use focal_runtime::{Buffer, ErrorKind, Float3, Float4, Int4, Queue, cl_kernels};

use super::sample::{Seeded, mixed, summable};
use super::support::*;
use crate::Positions;
use crate::plan::Plan;
use crate::prelude::*;

#[cl_kernels(
    "src/tests/functions.cl",
    functions = [
        "compose", "step_of", "shifts_little", "lowest_bits", "add_large", "add_points", "lanes_of", "has_mass", "is_blue", "add_vectors", "look_up", "axpy", "mix_all"
    ]
)]
mod user {}

use user::types::{Colour, Large, Point, Table, Value as Map};

fn compose(first: Map, then: Map) -> Map {
    Map {
        scale: first.scale.wrapping_mul(then.scale),
        shift: then
            .scale
            .wrapping_mul(first.shift)
            .wrapping_add(then.shift),
        steps: first.steps.wrapping_add(then.steps),
        ..Map::default()
    }
}

/// Odd scales lose nothing, so every map has its part in a result.
fn map(scale: u32, shift: u32) -> Map {
    Map {
        scale: scale | 1,
        shift,
        steps: 1,
        ..Map::default()
    }
}

fn maps(len: usize) -> Vec<Map> {
    let mut seeded = Seeded::new(len);
    (0..len)
        .map(|_| map(seeded.next() as u32, seeded.next() as u32))
        .collect()
}

fn compositions_agree(q: &Queue, plan: Plan) {
    for len in lengths(plan.staged(size_of::<Map>())) {
        let x = maps(len);
        let on_device = Fenced::new(q, &x);
        let start = map(5, 9);
        let total = on_device.slice.reduce(q, user::Compose, start).unwrap();
        assert_eq!(total, x.iter().copied().fold(start, compose), "{len}");

        let mut expected = x;
        for at in 1..len {
            expected[at] = compose(expected[at - 1], expected[at]);
        }
        on_device
            .slice
            .scan(q, user::Compose, &on_device.slice)
            .unwrap();
        assert!(on_device.read(q) == expected, "{len}");
    }
}

#[test]
fn an_operator_that_does_not_commute_on_each_path() {
    on_every_path(compositions_agree);
}

#[test]
fn mapped_values_are_reduced_in_order() {
    on_own_path(|q, plan| {
        for len in lengths(plan.staged(size_of::<Map>())) {
            let seeds = mixed::<u16>(len);
            let steps = seeds
                .iter()
                .map(|&seed| map(2 * u32::from(seed), u32::from(seed) + 21));
            let on_device = Fenced::new(q, &seeds).slice;
            let total = on_device.map_reduce(q, user::StepOf, user::Compose, map(3, 4));
            assert_eq!(total.unwrap(), steps.fold(map(3, 4), compose), "{len}");
        }
    });
}

#[test]
fn a_large_struct_gets_smaller_groups() {
    let q = queue();
    let large = |value: u64| Large {
        sums: std::array::from_fn(|at| value * at as u64),
    };
    let x = Buffer::from_slice(&q, &(0..300).map(large).collect::<Vec<Large>>()).unwrap();
    assert_eq!(
        x.reduce(&q, user::AddLarge, large(1)).unwrap(),
        large(1 + 299 * 150)
    );
    x.scan(&q, user::AddLarge, &x).unwrap();
    assert!(
        x.to_vec(&q)
            .unwrap()
            .into_iter()
            .eq((0..300).map(|at| large(at * (at + 1) / 2)))
    );
}

#[test]
fn filters_keep_the_order_on_each_path() {
    on_every_path(|q, plan| {
        for len in lengths(plan.staged(4)) {
            // Most pass, none does, and only a few do.
            for mask in [!0, !0x300, 0] {
                let mut x = mixed::<u32>(len);
                x.iter_mut().for_each(|x| *x &= mask);
                if mask == 0 {
                    x.iter_mut().step_by(1001).for_each(|x| *x = 0x100);
                }
                let kept = Fenced::new(q, &x)
                    .slice
                    .filter(q, user::LowestBits)
                    .unwrap();
                x.retain(|x| x & 0x300 != 0);
                assert_same(&kept.to_vec(q).unwrap(), &x);
            }
        }
    });
}

#[test]
fn structs_are_filtered() {
    on_own_path(|q, plan| {
        for len in lengths(plan.staged(size_of::<Map>())) {
            let mut x = maps(len);
            let kept = Fenced::new(q, &x)
                .slice
                .filter(q, user::ShiftsLittle)
                .unwrap();
            x.retain(|map| map.shift < 1 << 31);
            assert!(kept.to_vec(q).unwrap() == x, "{len}");
        }
    });
}

fn axpy(a: i32, x: &[i32], y: &[i32]) -> Vec<i32> {
    let each = |(x, y): (&i32, &i32)| a.wrapping_mul(*x).wrapping_add(*y);
    x.iter().zip(y).map(each).collect()
}

#[test]
fn a_buffer_is_assigned_from_itself_on_each_path() {
    on_every_path(|q, plan| {
        for len in lengths(plan.elementwise().streaming(4)) {
            let x = summable::<i32>(len, 0);
            let y = summable::<i32>(len, 1);
            let x_on_device = Buffer::from_slice(q, &x).unwrap().into_read_only();
            let out = Fenced::new(q, &y);
            out.slice
                .assign(q, user::Axpy, (-3, &x_on_device, &out.slice))
                .unwrap();
            assert_same(&out.read(q), &axpy(-3, &x, &y));
        }
    });
}

#[test]
fn arguments_may_overlap_the_result() {
    let q = queue();
    let all = summable::<i32>(20_002, 0);
    let whole = Buffer::from_slice(&q, &all).unwrap();
    let [left, middle, right] = [0, 1, 2].map(|start| whole.slice(start..start + 20_000).unwrap());
    middle.assign(&q, user::Axpy, (2, &left, &right)).unwrap();
    assert_same(&middle.to_vec(&q).unwrap(), &axpy(2, &all, &all[2..]));
}

#[test]
fn eight_arguments_of_any_kind_arrive() {
    let q = queue();
    let out = Buffer::<i64>::zeroed(&q, 2).unwrap().into_write_only();
    let c = Fenced::new(&q, &[30_u16, 60]).slice;
    let g = Buffer::from_slice(&q, &[5e5_f32, 7e5]).unwrap();
    let d = Int4::from([0, 0, 0, 400]);
    let arguments = (-1, 1 << 40, &c, d, map(1, 5000), 6, &g, 1 << 50);
    out.assign(&q, user::MixAll, arguments).unwrap();
    let common = (1 << 40) + (1 << 50) + 5405;
    assert_eq!(
        out.to_vec(&q).unwrap(),
        [common + 500_030, common + 700_060]
    );
}

#[test]
fn arguments_that_do_not_fit_are_refused() {
    let q = queue();
    let y = Buffer::filled(&q, 5, 1).unwrap();
    let short = y.assign(&q, user::Axpy, (2, &y, &y.slice(1..).unwrap()));
    assert_refused(
        short,
        ErrorKind::InvalidInput,
        &["`assign`", "`arguments.2` has 4"],
    );
    assert_eq!(y.to_vec(&q).unwrap(), [1; 5]);

    let too_much = y.assign(&q, user::LookUp, (Table::default(), &y));
    assert_refused(
        too_much,
        ErrorKind::InvalidInput,
        &["800 bytes", "limit is 512"],
    );
}

#[test]
fn each_element_gets_its_position_in_the_slice() {
    let q = queue();
    let out = Fenced::<i32>::blank(&q, 40_002);
    out.slice.assign(&q, user::Axpy, (3, Positions, 1)).unwrap();
    assert!(
        out.read(&q)
            .into_iter()
            .eq((0..40_002).map(|at| 3 * at + 1))
    );
}

fn assert_union_refused<T>(outcome: focal_runtime::Result<T>) {
    assert_refused(
        outcome,
        ErrorKind::Unsupported,
        &["fourth lane of `position`"],
    );
    report_lack("unions that begin with a vector of 3");
}

#[test]
fn vectors_of_three_are_scanned_and_lose_nothing_that_shares_their_gap() {
    let q = queue();
    let len = 5000;
    let vectors = Buffer::filled(&q, len, Float3::from([1.0, 2.0, 3.0])).unwrap();
    vectors.scan(&q, user::AddVectors, &vectors).unwrap();
    let last = vectors.get(&q, len - 1).unwrap();
    assert_eq!(last.to_array(), [5e3, 10e3, 15e3]);

    let mut point = Point::default();
    point.set_with_mass(Float4::from([1.0, 2.0, 3.0, 4.0]));
    let points = Buffer::filled(&q, len, point).unwrap();
    let kept = points.filter(&q, user::HasMass);
    if q.device().platform().name() == "rusticl" {
        return assert_union_refused(kept);
    }
    let kept = kept.unwrap();
    assert!(kept.to_vec(&q).unwrap() == vec![point; len]);
    let lanes = Buffer::scratch(&q, len).unwrap();
    lanes.assign(&q, user::LanesOf, (&kept,)).unwrap();
    assert_eq!(lanes.get(&q, 7).unwrap(), point.with_mass());
    let total = points.reduce(&q, user::AddPoints, Point::default());
    if q.device().platform().name() == "NVIDIA CUDA" {
        return assert_union_refused(total);
    }
    let total = total.unwrap();
    assert_eq!(total.with_mass().to_array(), [5e3, 10e3, 15e3, 20e3]);
}

#[test]
fn a_struct_of_three_bytes_is_filtered() {
    let q = queue();
    let mut x: Vec<Colour> = bytemuck::cast_slice(&mixed::<u8>(3 * 20_003)).to_vec();
    let kept = Fenced::new(&q, &x).slice.filter(&q, user::IsBlue).unwrap();
    x.retain(|colour| colour.levels[2] > 127);
    assert_same(&kept.to_vec(&q).unwrap(), &x);
}
