//! Text that stands inside a file of another language.

use focal_syntax::{Errors, Options, Program, Reader};

use crate::support::{Folder, accepted, signatures};

/// Reads `text` from line 40 and column 9 of `src/main.rs` on.
fn read_inline(text: &str) -> Result<Program, Errors> {
    let folder = Folder::new(&[
        ("src/main.rs", "fn main() {}"),
        ("src/beside.h", "typedef short T;"),
    ]);
    let options = Options::new().base_dir(folder.root.path());
    Reader::new(&options).read_inline(&folder.main, 40, 9, text)
}

#[test]
fn places_are_those_of_the_enclosing_file() {
    for (text, place) in [
        ("kernel void k(flaot x) {}", "src/main.rs:40:23"),
        ("\n\n  kernel void k(flaot x) {}", "src/main.rs:42:17"),
    ] {
        let errors = read_inline(text).unwrap_err();
        assert_eq!(errors.diagnostics()[0].place().unwrap().to_string(), place);
    }
}

#[test]
fn the_device_counts_the_same_lines_after_a_header() {
    let text =
        "#include \"beside.h\"\n#define HERE __LINE__\nkernel void k(global T (*x)[HERE]) {}";
    let program = accepted(read_inline(text));
    assert_eq!(signatures(&program), "k(global short[42]* x)");
    assert!(
        program
            .source()
            .contains("#line 41 \"src/main.rs\"\n#define"),
        "{}",
        program.source()
    );
    let [header] = program.files() else {
        panic!("only the header was read: {:?}", program.files());
    };
    assert!(header.ends_with("src/beside.h"));
}
