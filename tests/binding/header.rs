//! Files that include one header share its code, and each still has its own view of the header.

use focal_runtime::{Buffer, Context, Result, cl_kernels};
use kernels::{first, second, wide};

#[cl_kernels("tests/kernels/header/*.cl")]
mod kernels {}

#[test]
fn a_constant_has_the_value_of_its_own_file() {
    assert_eq!(
        [first::EVERYWHERE, second::EVERYWHERE, wide::EVERYWHERE],
        [7, 7, 7]
    );
    assert_eq!([first::AREA, second::AREA, wide::AREA], [16, 16, 64]);
    assert_eq!([first::SHOWN, second::SHOWN, wide::SHOWN], [2, 2, 2]);
    assert_eq!([first::HIDDEN, second::HIDDEN, wide::HIDDEN], [1, 10, 1]);
}

#[test]
fn a_replaced_name_yields_only_to_names_of_its_own_file() {
    assert_eq!([first::self_, wide::self_], [1, 1]);
    assert_eq!([second::self_2, second::self_], [1, 2]);
}

#[test]
fn a_type_has_the_names_and_layout_of_its_own_file() {
    let point: first::types::Point = second::types::Corner { x: 1.0, y: 2.0 };
    assert_eq!(point, wide::types::Point { x: 1.0, y: 2.0 });
    assert_eq!(
        first::types::Row::default(),
        second::types::Row { cells: [0; 4] }
    );
    assert_eq!(wide::types::Row::default().cells, [0; 8]);
}

#[test]
fn each_program_gets_the_headers_text() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let out = Buffer::zeroed(&queue, 1)?;
    kernels::First::new(&ctx)?.launch(&queue, 1, &out)?;
    assert_eq!(out.to_vec(&queue)?, [16]);
    kernels::Second::new(&ctx)?.launch(&queue, 1, &out)?;
    assert_eq!(out.to_vec(&queue)?, [26]);
    kernels::Wide::new(&ctx)?.launch(&queue, 1, &out)?;
    assert_eq!(out.to_vec(&queue)?, [64]);
    Ok(())
}
