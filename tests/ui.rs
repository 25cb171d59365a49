//! Mistakes that rustc must refuse, and its messages for them.
//!
//! `TRYBUILD=overwrite cargo test --test ui` rewrites the messages.

use std::fs;
use std::path::Path;

#[test]
fn mistakes_are_compile_errors() {
    // The attribute's paths start at the manifest. trybuild writes its own manifest, so the kernels
    // are copied to that folder.
    let kernels =
        Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("tests/trybuild/focal/kernels");
    let _ = fs::remove_dir_all(&kernels);
    fs::create_dir_all(&kernels).unwrap();
    for file in fs::read_dir("tests/ui/kernels").unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), kernels.join(file.file_name())).unwrap();
    }
    let utf16 = "\u{feff}kernel void wide(int a) {}"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    fs::write(kernels.join("utf16.cl"), utf16.collect::<Vec<u8>>()).unwrap();

    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
