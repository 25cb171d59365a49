//! Includes, and the one text that a device gets.

use focal_syntax::{Options, Program};

use crate::support::{Folder, accepted, read, read_with, refusal, signatures};

/// The signatures that a device with this macro finds in the program's source, without the
/// assertions.
fn on_device(program: &Program, define: &str) -> String {
    let source = program
        .source()
        .split("#line 1 \"<checks>\"")
        .next()
        .unwrap();
    signatures(&accepted(read_with(
        source,
        &Options::new().define(define, "1"),
    )))
}

#[test]
fn includes_are_found_as_a_compiler_finds_them() {
    let folder = Folder::new(&[
        (
            "src/main.cl",
            "#include \"near.h\"\n#include <far.h>\n#define TEXT(x) #x\n#include TEXT(sub/made.h)
            #if __has_include(\"near.h\") && !__has_include(<none.h>)\n\
            kernel void k(A a, B b, C c, D d) {}\n#endif",
        ),
        ("src/near.h", "typedef char A;"),
        ("one/near.h", "typedef float A;"),
        ("one/far.h", "typedef short B;\n#include_next <far.h>"),
        ("two/far.h", "typedef int C;"),
        ("src/sub/made.h", "#include \"../last.h\""),
        ("src/last.h", "typedef long D;"),
    ]);
    let program = accepted(
        folder.read(
            Options::new()
                .include(folder.path("one"))
                .include(folder.path("two")),
        ),
    );
    assert_eq!(signatures(&program), "k(char a, short b, int c, long d)");
    assert_eq!(program.files().len(), 6);
    drop(folder);
    assert_eq!(
        on_device(&program, "ANY"),
        "k(char a, short b, int c, long d)"
    );
}

#[test]
fn guards_pragma_once_and_cycles_keep_their_meaning() {
    let folder = Folder::new(&[
        (
            "main.cl",
            "#ifdef EARLY\n#include \"once.h\"\n#endif\n#include \"a.h\"\n#include \"./once.h\"\n\
            #include \"a.h\"",
        ),
        (
            "a.h",
            "#ifndef A_H\n#define A_H\n#include \"b.h\"\nkernel void a() {}\n#endif",
        ),
        (
            "b.h",
            "#ifndef B_H\n#define B_H\n#include \"a.h\"\n#include \"once.h\"\nkernel void b() {}\n\
            #endif",
        ),
        (
            "once.h",
            "#pragma once\n#include \"once.h\"\nkernel void once() {}",
        ),
    ]);
    let program = accepted(folder.read(Options::new()));
    for seen in [
        signatures(&program),
        on_device(&program, "ANY"),
        on_device(&program, "EARLY"),
    ] {
        assert_eq!(seen, "once(); b(); a()");
    }
}

#[test]
fn a_header_without_a_guard_is_read_each_time() {
    let folder = Folder::new(&[
        (
            "main.cl",
            "#define NAME a\n#include \"t.h\"\n#define NAME b\n#include \"t.h\"",
        ),
        ("t.h", "kernel void NAME() {}\n#undef NAME"),
    ]);
    assert_eq!(
        on_device(&accepted(folder.read(Options::new())), "ANY"),
        "a(); b()"
    );
}

#[test]
fn a_branch_that_only_a_device_takes_is_embedded_too() {
    let folder = Folder::new(&[
        (
            "main.cl",
            "#ifdef __VENDOR__\n#include \"fast.h\"\n#endif\n#ifdef HOST\n#include <stdio.h>\n\
            #endif\nkernel void k() {}",
        ),
        ("fast.h", "kernel void fast() {}"),
    ]);
    let program = accepted(folder.read(Options::new()));
    assert_eq!(signatures(&program), "k()");
    assert_eq!(on_device(&program, "__VENDOR__"), "fast(); k()");
    assert_eq!(program.files().len(), 2);
}

#[test]
fn preludes_come_first() {
    let folder = Folder::new(&[
        ("main.cl", "kernel void k(T x) {}"),
        ("common.cl", "typedef uchar T;"),
    ]);
    let program = accepted(folder.read(Options::new().prelude(folder.path("common.cl"))));
    assert_eq!(on_device(&program, "ANY"), "k(uchar x)");
}

#[test]
fn each_line_leads_back_to_its_file() {
    let folder = Folder::new(&[
        (
            "main.cl",
            "// main.cl:1\n#if 0\n#include \"a b.h\"\n#endif\n// main.cl:5\n#include \"a b.h\"\n\
            // main.cl:7\nkernel void k() {}",
        ),
        (
            "a b.h",
            "#pragma once\n// a b.h:2\n#define X \\\n 1\n// a b.h:5",
        ),
    ]);
    let program = accepted(folder.read(Options::new()));
    let mut traced = 0;
    for (number, line) in (1..).zip(program.source().lines()) {
        if let Some(mark) = line.strip_prefix("// ") {
            let mut spans = program.lines().iter();
            let span = spans.rfind(|span| span.start() <= number).unwrap();
            let original = span.line() + number - span.start();
            assert_eq!(format!("{}:{original}", span.file()), mark);
            traced += 1;
        }
    }
    assert_eq!(traced, 7);
    // A compiler that honours `#line` comes to the same place.
    let broken = program
        .source()
        .replace("// main.cl:7", "kernel void at(int __LINE__) {}");
    assert!(refusal(&broken).contains("found `7`"));
}

#[test]
fn checks_repeat_each_signature_and_layout() {
    let program = read(
        "typedef float real; typedef struct { char a; real b; } pair; \
        kernel void k(global const pair* p, real r) {}",
    );
    for check in [
        "__kernel void k(__global const pair *, float);",
        "sizeof(pair) == 8",
        "__builtin_offsetof(pair, b) == 4",
    ] {
        assert!(
            program.source().contains(check),
            "no `{check}` in\n{}",
            program.source()
        );
    }
}
