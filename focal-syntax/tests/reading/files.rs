//! Files as people save them.

use focal_syntax::Options;

use crate::support::{Folder, accepted, signatures};

const CLEAN: &str =
    "#define N \\\n  4\n// Adds.\nkernel void k(global int (*a)[N]) { a[0][0] = 1; } // end\n";

#[test]
fn every_way_of_saving_reads_the_same() {
    let read = |bytes: &[u8]| {
        let program = accepted(Folder::new(&[("k.cl", bytes)]).read(Options::new()));
        let kernel = &program.kernels()[0];
        (
            signatures(&program),
            kernel.doc().to_owned(),
            kernel.place().line(),
            program.source().to_owned(),
        )
    };
    let clean = read(CLEAN.as_bytes());
    assert_eq!(clean.0, "k(global int[4]* a)");
    for saved in [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.trim_end().into(),
    ] {
        assert_eq!(read(saved.as_bytes()), clean, "{saved:?}");
    }
    let latin_1 = read(&[CLEAN.trim_end().as_bytes(), b" caf\xe9\n"].concat());
    assert_eq!((latin_1.0, latin_1.1), (clean.0, clean.1));
}

#[test]
fn paths_may_hold_spaces_and_accents() {
    let folder = Folder::new(&[
        (
            "mes noyaux/été.cl",
            "#include \"en-têtes/a b.h\"\nkernel void k(T x) {}",
        ),
        (
            "mes noyaux/en-têtes/a b.h",
            "\u{feff}typedef int T; // no final newline",
        ),
    ]);
    let program = accepted(folder.read(Options::new()));
    assert_eq!(
        (program.file(), &*signatures(&program)),
        ("mes noyaux/été.cl", "k(int x)")
    );
}

#[cfg(unix)]
#[test]
fn a_path_stays_text_in_the_device_source() {
    let program = accepted(Folder::new(&[("a\"b\\\n??=.cl", CLEAN)]).read(Options::new()));
    assert!(
        program
            .source()
            .starts_with(r#"#line 1 "a\"b\\\012\?\?=.cl""#),
        "{}",
        program.source()
    );
}

#[test]
fn utf_16_is_named_as_the_cause() {
    for text in [format!("\u{feff}{CLEAN}"), CLEAN.into()] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
            let refusal = Folder::new(&[("k.cl", bytes)])
                .read(Options::new())
                .unwrap_err()
                .to_string();
            assert!(
                refusal.contains("k.cl") && refusal.contains("UTF-16"),
                "{refusal}"
            );
        }
    }
}

#[test]
fn an_empty_file_has_no_kernels_and_a_missing_one_is_named() {
    let folder = Folder::new(&[("k.cl", "")]);
    assert!(accepted(folder.read(Options::new())).kernels().is_empty());
    for path in [folder.path("none.cl"), folder.path("")] {
        let refusal = focal_syntax::read_file(&path, &Options::new())
            .unwrap_err()
            .to_string();
        assert!(refusal.starts_with("can't read "), "{refusal}");
    }
}
