//! A `Reader` gives what `read_file` gives, whatever it has read before.

use std::path::Path;

use focal_syntax::{Options, Reader};

use crate::support::Folder;

const HEADER: &str = "#pragma once
    #define TILE 16 // The side of a tile.
    #define HALF 0.5f // A half.
    #define AREA (TILE * TILE)
    /// One cell.
    typedef struct { float heat; } Cell;";

#[track_caller]
fn assert_same(reader: &mut Reader, path: &Path, options: &Options) {
    let alone = focal_syntax::read_file(path, options);
    let in_turn = reader.read_file(path);
    assert_eq!(format!("{in_turn:#?}"), format!("{alone:#?}"));
}

#[test]
fn earlier_files_leave_no_trace() {
    let kernel = "kernel void k(global Cell* cells) { cells[TILE].heat = 0; }";
    let include = "#include \"common.h\"\n";
    let many_names: String = (0..5000).map(|n| format!("#define N{n} {n}\n")).collect();
    let long_comment = format!("//{}\n", ".".repeat(1 << 20));
    let files = [
        ("plain.cl", format!("{include}{kernel}")),
        ("double.cl", format!("#define float double\n{include}")),
        ("undefined.cl", format!("{include}#undef TILE\n")),
        ("redefined.cl", format!("{include}#define TILE 4\n")),
        ("without.cl", kernel.to_owned()),
        ("copy.cl", format!("#include \"copy.h\"\n{kernel}")),
        ("names.cl", format!("{many_names}{include}{kernel}")),
        ("long.cl", format!("{long_comment}{include}{kernel}")),
        ("common.h", HEADER.to_owned()),
        ("copy.h", HEADER.to_owned()),
    ];
    let folder = Folder::new(&files);
    let options = Options::new();
    let mut reader = Reader::new(&options);
    for (name, _) in files {
        assert_same(&mut reader, &folder.main, &options);
        assert_same(&mut reader, &folder.path(name), &options);
    }
}

#[test]
fn a_changed_header_is_read_again() {
    let folder = Folder::new(&[("k.cl", "#include \"common.h\""), ("common.h", HEADER)]);
    let options = Options::new();
    let mut reader = Reader::new(&options);
    assert_same(&mut reader, &folder.main, &options);
    std::fs::write(folder.path("common.h"), HEADER.replace("16", "32")).unwrap();
    assert_same(&mut reader, &folder.main, &options);
}
