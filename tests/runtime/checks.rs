//! A check that fails on the device fails only the kernels that depend on it.

use focal_runtime::ErrorKind::SignatureMismatch;
use focal_runtime::{Buffer, BuildOptions, Context, Result};

use crate::kernels::types::Ion;
use crate::kernels::*;
use crate::support::lacking::Capability::Doubles;
use crate::support::{refused, start};

fn assert_the_unchanged_kernel_runs(ctx: &Context, options: &BuildOptions) -> Result<()> {
    let q = ctx.queue();
    let out = Buffer::zeroed(&q, 1)?;
    let kernel = TakesIon::with_options(ctx, options)?;
    kernel.launch(&q, 1, Ion { charge: 21 }, &out)?;
    assert_eq!(out.to_vec(&q)?, [42]);
    assert_eq!(kernel.build_log(), "");
    Ok(())
}

#[test]
fn a_changed_struct_fails_the_kernels_that_name_or_hold_it() -> Result<()> {
    let (ctx, _) = start();
    let options = BuildOptions::new().define("MASS", "int");
    let words = ["struct `Atom`", "run-time define", "type_of_mass"];
    refused(
        TakesAtom::with_options(&ctx, &options),
        SignatureMismatch,
        &words,
    );
    refused(
        TakesMolecule::with_options(&ctx, &options),
        SignatureMismatch,
        &words,
    );
    // Both of these hold a union that has no name.
    let with_atom = TakesAtomOrBits::with_options(&ctx, &options);
    refused(with_atom, SignatureMismatch, &words);
    TakesFloatOrBits::with_options(&ctx, &options)?;
    Counter10::with_options(&ctx, &options)?;
    assert_the_unchanged_kernel_runs(&ctx, &options)
}

#[test]
fn each_of_many_changed_kernels_gets_only_its_own_error() -> Result<()> {
    let (ctx, _) = start();
    let options = BuildOptions::new().define("COUNT", "float");
    assert_the_unchanged_kernel_runs(&ctx, &options)?;
    let first = Counter10::with_options(&ctx, &options);
    refused(first, SignatureMismatch, &["reads kernel `counter_10` of"]);
    let last = Counter54::with_options(&ctx, &options).unwrap_err();
    assert!(
        last.to_string().contains("reads kernel `counter_54` of"),
        "{last}"
    );
    assert!(!last.to_string().contains("counter_53"), "{last}");
    Ok(())
}

#[test]
fn a_file_that_falls_back_to_floats_keeps_its_other_kernels() -> Result<()> {
    let (ctx, _) = start();
    Doubles.needed_for(&ctx, TakesReal::new(&ctx))?;
    assert_the_unchanged_kernel_runs(&ctx, &BuildOptions::new())
}
