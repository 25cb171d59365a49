//! Declared bounds, evaluated.

use crate::subject::{GridExt, Subject, grid};

fn kernel(contract: &str) -> Subject {
    Subject::new(&format!(
        "#ifndef TILE\n#define TILE 4\n#endif\n#define AREA (TILE * TILE)\n#define HALO 2
        /// @requires {contract}
        kernel void k(global float* a, int rows, ulong cols) {{}}"
    ))
}

#[test]
fn a_broken_contract_gives_each_value() {
    let subject = kernel("len(a) >= rows * cols");
    assert_eq!(subject.check(grid(&[1]), &[12, 3, 4]), Ok(()));
    assert_eq!(
        subject.check(grid(&[1]), &[11, 3, 4]).unwrap_err(),
        "it requires `len(a) >= rows * cols`, but len(a) = 11, rows = 3, cols = 4, rows * cols = 12"
    );
}

#[test]
fn nothing_overflows() {
    assert!(
        kernel("len(a) >= rows * cols")
            .check(grid(&[1]), &[10, 4, 1 << 62])
            .is_err()
    );
    assert!(
        kernel("len(a) > cols - 5")
            .check(grid(&[1]), &[0, 0, 3])
            .is_ok()
    );
    let refusal = kernel("len(a) >= cols * cols * cols")
        .check(grid(&[1]), &[10, 0, 1 << 63])
        .unwrap_err();
    assert!(
        refusal.ends_with("cols * cols * cols is beyond 128 bits or divides by zero"),
        "{refusal}"
    );
}

#[test]
fn a_division_by_zero_matters_only_where_it_decides() {
    assert!(
        kernel("len(a) / rows >= 1")
            .check(grid(&[1]), &[10, 0, 0])
            .is_err()
    );
    assert!(
        kernel("rows == 0 || len(a) / rows >= 1")
            .check(grid(&[1]), &[10, 0, 0])
            .is_ok()
    );
}

#[test]
fn the_work_size_is_among_the_terms() {
    let subject = kernel(
        "len(a) == global_size(1) * local_size(0) + num_groups(0) + max(global_offset(0), 1)",
    );
    assert!(subject.bounds.needs_group_size());
    assert_eq!(
        subject.check(
            grid(&[12, 5]).with_local(&[4, 1]).with_offset(&[7, 0]),
            &[30, 0, 0]
        ),
        Ok(())
    );
    assert!(
        subject
            .check(
                grid(&[12, 5]).with_local(&[3, 1]).with_offset(&[7, 0]),
                &[30, 0, 0]
            )
            .is_err()
    );
}

#[test]
fn a_macro_stands_for_its_value() {
    let subject = kernel("len(a) >= AREA + TILE + HALO");
    assert_eq!(subject.check(grid(&[1]), &[22, 0, 0]), Ok(()));
    let refusal = subject.check(grid(&[1]), &[21, 0, 0]).unwrap_err();
    assert!(
        refusal.contains("AREA = 16, TILE = 4, HALO = 2"),
        "{refusal}"
    );
}
