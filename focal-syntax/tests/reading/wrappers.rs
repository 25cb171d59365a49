//! Kernels that are wrapped for a C or C++ program. Raw strings are unwrapped, and the rest is named.

use focal_syntax::Options;

use crate::support::{Folder, accepted, assert_binds, assert_refused, read, refusal, signatures};

const RAW: &str = "// A licence, with R\"( in it.
R\"(
#define N 4
)\"
/* Some compilers limit a string's length. */
u8R\"cl(
// Says \"(hello)\".
kernel void k(global int (*a)[N]) {}
)cl\";
";

#[test]
fn raw_strings_keep_their_lines_however_they_are_saved() {
    let windows = format!("\u{feff}{}", RAW.replace('\n', "\r\n"));
    for saved in [RAW, &windows, RAW.trim_end()] {
        let program = accepted(Folder::new(&[("k.opencl", saved)]).read(Options::new()));
        assert_eq!(signatures(&program), "k(global int[4]* a)");
        let kernel = &program.kernels()[0];
        assert_eq!(kernel.place().line(), 8);
        assert_eq!(kernel.doc(), "Says \"(hello)\".");
        assert_eq!(program.source(), read_as_k(RAW));
        assert!(!program.source().contains("R\""), "{}", program.source());
    }
}

fn read_as_k(text: &str) -> String {
    let program = focal_syntax::read_text("k.opencl".as_ref(), text, &Options::new());
    accepted(program).source().to_owned()
}

#[test]
fn strings_are_joined_with_nothing_between_them() {
    let program = read("R\"(kernel void na)\"\n\nR\"(me(int x) {}\nkernel void next(void) {})\"");
    assert_eq!(signatures(&program), "name(int x); next()");
    assert_eq!(program.kernels()[1].place().line(), 4);
}

#[test]
fn a_fault_has_its_own_line_and_column() {
    assert_refused("\nR\"(kernel void k(flaot x) {})\"", "test.cl:2:18");
}

#[test]
fn preludes_and_headers_may_be_raw_strings_too() {
    let folder = Folder::new(&[
        ("k.cl", "#include \"b.h\"\nkernel void k(A a, B b) {}"),
        ("a.h", "R\"(typedef int A;)\""),
        ("b.h", "R\"(\ntypedef float B;\n)\""),
    ]);
    let program = accepted(folder.read(Options::new().prelude(folder.path("a.h"))));
    assert_eq!(signatures(&program), "k(int a, float b)");
}

#[test]
fn malformed_raw_strings_are_refused_at_their_line() {
    assert_eq!(
        refusal("R\"(int a;)\"\nR\"x(int b;)\""),
        "test.cl:2: this C++ raw string never ends"
    );
    assert_eq!(
        refusal("R\"(int a;)\"\n\n+ more()"),
        "test.cl:3: only comments may stand between and after a file's C++ raw strings"
    );
}

#[test]
fn other_wrappers_are_named() {
    let raw_string = "a C++ raw string among other C++ code";
    for (source, wrapper) in [
        (
            "STRINGIFY(\nkernel void k(int x) {}\n)",
            "the macro `STRINGIFY(…)`",
        ),
        (
            "#define TEXT(x) #x\nconst char* source = TEXT(__kernel void k(int x) {});",
            "the macro `TEXT(…)`",
        ),
        (
            "string code() { return R(\nkernel void k(int x) {}\n); }",
            "the macro `R(…)`",
        ),
        ("\"__kernel void k(int x)\\n\"\n\"{}\"", "C string literals"),
        (
            "const char* source = \"kernel void k(int x) {}\";",
            "C string literals",
        ),
        (
            "const char* source = R\"(\nkernel void k(int x) {}\n)\";",
            raw_string,
        ),
        ("auto source = R\"(kernel void k(int x) {})\";", raw_string),
        (
            "#include <string>\nstd::string source = R\"cl(\nkernel void k(int x) {}\n)cl\";",
            raw_string,
        ),
    ] {
        assert_refused(source, &format!("the kernels are wrapped in {wrapper}: "));
    }
}

#[test]
fn plain_files_that_look_wrapped_are_read() {
    assert_binds(
        "#define KEEP(x) x\nKEEP(kernel void k(int x) {})",
        "k(int x)",
    );
    let faulty = refusal("#define KEEP(x) x\nKEEP(kernel void k(flaot x) {})");
    assert!(
        faulty.contains("`flaot`") && !faulty.contains("wrapped"),
        "{faulty}"
    );
    assert_binds("void log(void) { printf(\"kernel void\"); }", "");
    assert_binds("constant char NOTE[] = \"for each __kernel\";", "");
}
