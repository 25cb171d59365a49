//! The package that owns `tests/` and `examples/`, and compiles the manual's Rust. The library is
//! `focal-runtime`.
#![cfg(doctest)]

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[doc = include_str!(concat!("../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme "README.md"
    algorithms "docs/algorithms.md"
    architecture "docs/architecture.md"
    attribute "docs/attribute.md"
    bounds "docs/bounds.md"
    guards "docs/guards.md"
    interfaces "docs/interfaces.md"
    late_source "docs/late-source.md"
    migration "docs/migration.md"
    opencl_c "docs/opencl-c.md"
    performance "docs/performance.md"
    profiling "docs/profiling.md"
    random "docs/random.md"
    runtime "docs/runtime.md"
    safety "docs/safety.md"
    troubleshooting "docs/troubleshooting.md"
    tuning "docs/tuning.md"
    tutorial "docs/tutorial.md"
}
