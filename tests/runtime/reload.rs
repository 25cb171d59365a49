//! Source loaded at run time into a typed kernel.

use focal_runtime::ErrorKind::{Build, Io, OutOfBounds, SignatureMismatch};
use focal_runtime::{Buffer, BuildOptions, Result};

use crate::kernels::{Add, Weigh};
use crate::support::{refused, start};

#[test]
fn a_file_equals_the_embedded_source_until_it_is_edited() -> Result<()> {
    let (ctx, q) = start();
    let folder = tempfile::tempdir().unwrap();
    let source = include_str!("kernels/basic.cl");
    let path = folder.path().join("édité 1.cl");
    let x = Buffer::filled(&q, 2, 1)?;
    let options = BuildOptions::new().source_file(&path);
    refused(Add::with_options(&ctx, &options), Io, &["édité 1.cl"]);

    for (text, expected) in [
        (source.to_owned(), 4),
        (source.replace("+= amount;", "*= amount;"), 12),
    ] {
        std::fs::write(&path, text).unwrap();
        Add::with_options(&ctx, &options)?.launch(&q, 2, 3, &x)?;
        assert_eq!(x.to_vec(&q)?, [expected; 2]);
    }
    Add::new(&ctx)?.launch(&q, 2, 3, &x)?;
    assert_eq!(x.to_vec(&q)?, [15; 2]);
    Ok(())
}

#[test]
fn another_signature_is_refused_with_both_shown() {
    let (ctx, _) = start();
    let add = |text: &str| Add::with_options(&ctx, &BuildOptions::new().source(text));
    let both = [
        "add(uint amount, global uint* x)",
        "add(float amount, global uint* x)",
    ];
    refused(
        add("kernel void add(float amount, global uint* x) {}"),
        SignatureMismatch,
        &both,
    );
    refused(
        add("kernel void add(uint amount, global const uint* x) {}"),
        SignatureMismatch,
        &["const"],
    );
    refused(
        add("kernel void add(uint amount, global uint* restrict x) {}"),
        SignatureMismatch,
        &["restrict"],
    );
    refused(
        add("kernel void sum(int a) {}"),
        SignatureMismatch,
        &["no such kernel", "sum(int a)"],
    );
    refused(
        add("kernel void add(uint amount, global uint* x) {\n oops; }"),
        Build,
        &["basic.cl:2:", "oops"],
    );

    let text = "typedef struct { int weights[5]; } Filter; \
                kernel void weigh(Filter filter, global float* out) {}";
    refused(
        Weigh::with_options(&ctx, &BuildOptions::new().source(text)),
        SignatureMismatch,
        &["weights"],
    );
}

#[test]
fn bounds_are_learnt_again_from_the_new_body() -> Result<()> {
    let (ctx, q) = start();
    let load = |index: &str| {
        let text =
            format!("kernel void add(uint amount, global uint* x) {{ x[{index}] = amount; }}");
        Add::with_options(&ctx, &BuildOptions::new().source(text))
    };
    let x = Buffer::zeroed(&q, 4)?;
    refused(
        load("2 * get_global_id(0)")?.launch(&q, 4, 1, &x),
        OutOfBounds,
        &["`x`", "7"],
    );
    load("0")?.launch(&q, 100, 1, &x)?;
    assert_eq!(x.to_vec(&q)?, [1, 0, 0, 0]);
    Ok(())
}
