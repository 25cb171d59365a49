//! The snapshots of generated code compile as they are shown.

use std::fs;
use std::path::Path;

use crate::{Crate, ROOT};

#[test]
fn every_snapshot_compiles() {
    let user = Crate::new("snapshots");
    let mut modules = String::from("#![allow(dead_code)]\n");
    for name in ["derive", "generic", "interface", "kernel", "types"] {
        let path = Path::new(ROOT).join(format!("focal-macros/src/snapshots/{name}.snap"));
        let snapshot = fs::read_to_string(path).unwrap();
        // The code follows a header between two lines of dashes.
        user.write(
            &format!("src/{name}.rs"),
            snapshot.splitn(3, "---").last().unwrap(),
        );
        modules += &format!("mod {name};\n");
    }
    user.write("src/example.cl", "");
    user.write("src/lib.rs", modules);
    user.cargo("build");
}
