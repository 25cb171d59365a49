//! Pointers that are cast or null, or that share a buffer although they are `restrict`.

use focal_runtime::ErrorKind::{Conflict, OutOfBounds};
use focal_runtime::{Buffer, Result, cl_kernels};

use crate::support::{refused, start};

#[cl_kernels("tests/bounds/pointers.cl")]
mod kernels {}

#[cl_kernels("tests/bounds/pointers.cl", strict)]
mod strict {}

#[test]
fn strict_refuses_a_misaligned_vector() -> Result<()> {
    let (ctx, q) = start();
    let halve = strict::HalveFrom::new(&ctx)?;
    let values = Buffer::filled(&q, 12, 2.0)?;
    let words = ["`values`", "aligned to 16 bytes", "8 past"];
    refused(halve.launch(&q, 2, &values, 2), OutOfBounds, &words);
    halve.launch(&q, 2, &values, 4)?;
    assert_eq!(values.to_vec(&q)?, [[2.0; 4], [1.0; 4], [1.0; 4]].concat());
    Ok(())
}

#[test]
fn an_optional_buffer_is_empty_or_long_enough() -> Result<()> {
    let (ctx, q) = start();
    let add_bias = kernels::AddBias::new(&ctx)?;
    let values = Buffer::zeroed(&q, 4)?;
    let bias = Buffer::filled(&q, 4, 10)?;
    add_bias.launch(&q, 4, &values, &Buffer::<i32>::zeroed(&q, 0)?)?;
    add_bias.launch(&q, 4, &values, &bias.slice(..0)?)?;
    add_bias.launch(&q, 4, &values, &bias)?;
    let outcome = add_bias.launch(&q, 4, &values, &bias.slice(..3)?);
    refused(outcome, OutOfBounds, &["`bias` has 3 elements"]);
    assert_eq!(values.to_vec(&q)?, [12; 4]);
    Ok(())
}

#[test]
fn a_parameter_hides_a_constant_of_a_narrower_type() -> Result<()> {
    let (ctx, q) = start();
    let mark = strict::Mark::new(&ctx)?;
    let values = Buffer::zeroed(&q, 259)?;
    let outcome = mark.launch(&q, 1, &values.slice(..8)?, 258);
    refused(outcome, OutOfBounds, &["at least 259"]);
    mark.launch(&q, 1, &values, 258)?;
    assert_eq!(values.to_vec(&q)?[258], 258);
    Ok(())
}

#[test]
fn restrict_pointers_may_use_separate_parts_of_one_buffer() -> Result<()> {
    let (ctx, q) = start();
    let add = kernels::AddParts::new(&ctx)?;
    let all = Buffer::from_slice(&q, &[1, 2, 0, 0, 30, 40])?;
    let launch = |right_at, sums_at| add.launch(&q, 2, &all, 0, &all, right_at, &all, sums_at);
    launch(4, 2)?;
    refused(launch(4, 1), Conflict, &["`left` and `sums`"]);
    refused(launch(4, 3), Conflict, &["`right` and `sums`"]);
    launch(4, 2)?;
    refused(launch(3, 2), Conflict, &["`right` and `sums`"]);
    assert_eq!(all.to_vec(&q)?, [1, 2, 31, 42, 30, 40]);
    Ok(())
}

#[test]
fn a_restrict_pointer_whose_uses_are_unknown_shares_no_buffer() -> Result<()> {
    let (ctx, q) = start();
    let all = Buffer::zeroed(&q, 8)?;
    let outcome = kernels::Gather::new(&ctx)?.launch(&q, 2, &all, &all, 4);
    refused(outcome, Conflict, &["`from` and `to`"]);
    Ok(())
}
