//! `#include <focal/random.h>`, which no file on disk holds. `focal-algorithms` tests its numbers.

use focal_syntax::{Bound, Options, Std};

use crate::support::{Folder, accepted, assert_binds, assert_refused, bound, read, read_with};

const INCLUDE: &str = "#include <focal/random.h>\n";

/// A kernel that calls each function for one number, `rounds` times.
fn drawing(rounds: usize, index: &str) -> String {
    let round = "
        sum += focal_random_uint(seed, i) + focal_random_ulong(seed, i);
        sum += focal_uniform_float(seed, i) + focal_uniform_double(seed, i);
        sum += focal_normal_float(seed, i) + focal_normal_double(seed, i);";
    let body = round.repeat(rounds);
    format!(
        "{INCLUDE}kernel void k(global float* a, ulong seed) {{
            size_t i = get_global_id(0);
            float sum = 0;
            {body}
            a[{index}] = sum;
        }}"
    )
}

#[test]
fn it_is_embedded_once_and_adds_no_file_or_name() {
    let program = read(&format!(
        "{INCLUDE}#include \"focal/random.h\"\nkernel void k() {{}}"
    ));
    assert_eq!(program.source().matches("uint4 focal_philox(").count(), 1);
    assert_eq!(program.kernels().len(), 1);
    assert!(program.files().is_empty() && program.constants().is_empty());
    assert!(program.records().is_empty() && program.enums().is_empty());
}

#[test]
fn has_include_agrees() {
    let source = "
        #if __has_include(<focal/random.h>) && !__has_include(<focal/other.h>)
        kernel void k() {}
        #endif";
    assert_binds(source, "k()");
    assert_refused("#include <focal/other.h>", "can't find <focal/other.h>");
}

#[test]
fn the_users_own_file_comes_first_and_may_go_on_to_ours() {
    for (own, has_ours) in [("", false), ("#include_next <focal/random.h>", true)] {
        let folder = Folder::new(&[
            ("k.cl", format!("{INCLUDE}kernel void k(T x) {{}}")),
            ("own/focal/random.h", format!("typedef int T;\n{own}")),
        ]);
        let program = accepted(folder.read(Options::new().include(folder.path("own"))));
        assert_eq!(program.source().contains("focal_philox"), has_ours);
        assert_eq!(program.files().len(), 2);
    }
}

#[test]
fn kernels_keep_their_bounds_and_splitting() {
    let without = bound("kernel void k(global float* a) { a[2 * get_global_id(0)] = 0; }");
    assert_eq!(without.0, Bound::Proved);
    for rounds in [0, 1, 50] {
        let source = drawing(rounds, "2 * i");
        assert_eq!(bound(&source), without, "{rounds}");
        assert!(read(&source).kernels()[0].facts().starts_with("split"));
    }
}

#[test]
fn another_kernels_conditional_does_not_prevent_splitting() {
    let program = read(&format!(
        "{INCLUDE}kernel void k(global float* a) {{ *a = focal_normal_float(1, 2); }}
        kernel void other() {{
            #ifdef WAIT
            barrier(CLK_GLOBAL_MEM_FENCE);
            #endif
        }}"
    ));
    assert!(program.kernels()[0].facts().starts_with("split"));
}

#[test]
fn kernels_are_wholly_guarded_and_it_needs_no_guard_itself() {
    for std in [Std::Cl11, Std::Cl12, Std::Cl30] {
        let options = Options::new().std(std).guards(true);
        for (index, is_proved) in [("i", true), ("focal_random_uint(seed, i)", false)] {
            let program = accepted(read_with(&drawing(1, index), &options));
            let guards = &program.guards()[0];
            assert!(guards.gaps().is_empty(), "{:?}", guards.gaps());
            assert_eq!(guards.unproved().is_none(), is_proved);
        }
    }
}
