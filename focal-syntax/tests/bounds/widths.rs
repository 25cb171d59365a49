//! Pointers that are given memory of another vector width than they declare.

use focal_syntax::bounds::{ElementSizes, Verdict};

use crate::subject::{Subject, grid};

/// A kernel whose `x` points to `declared` floats, and is given elements of `given` floats.
fn kernel(declared: usize, given: usize, comment: &str, body: &str) -> Subject {
    let ty = match declared {
        1 => "float".into(),
        lanes => format!("float{lanes}"),
    };
    let mut subject = Subject::new(&format!(
        "{comment}\nkernel void k(global {ty}* x, int n) {{ int i = get_global_id(0); {body} }}"
    ));
    subject.first_sizes = (given != declared).then_some(ElementSizes {
        given: 4 * given,
        declared: 4 * declared,
    });
    subject
}

#[test]
fn the_shortest_buffer_passes_for_any_two_widths() {
    const WIDTHS: [usize; 5] = [1, 2, 4, 8, 16];
    for declared in WIDTHS {
        for given in WIDTHS {
            for (body, floats) in [
                ("x[i] = 0;", 7 * declared),
                ("((global float*)x)[i] = 0;", 7),
                ("vstore3(0, i, (global float*)x);", 21),
            ] {
                let subject = kernel(declared, given, "", body);
                let needed = floats.div_ceil(given) as i128;
                let case = format!("{body} on {declared} lanes, given {given}");
                let enough = subject.verdict(grid(&[7]), &[needed, 0]);
                assert_eq!(enough, Ok(Verdict::Proved), "{case}");
                let refusal = subject.check(grid(&[7]), &[needed - 1, 0]).unwrap_err();
                let wanted = format!("needs at least {needed}:");
                assert!(refusal.contains(&wanted), "{case}: {refusal}");
            }
        }
    }
}

#[test]
fn a_refusal_counts_the_given_elements() {
    let subject = kernel(4, 1, "", "x[i + n] = 0;");
    assert_eq!(
        subject.check(grid(&[10]), &[39, 0]).unwrap_err(),
        "`x` has 39 elements, but needs at least 40: work-item 9 would use its element 39; \
         check the length, the work size [10] and the other arguments"
    );
    assert_eq!(
        subject.check(grid(&[10]), &[40, -1]).unwrap_err(),
        "`x` has 40 elements, but work-item 0 would use its element -4, which lies before its start"
    );
}

#[test]
fn a_contract_counts_whole_declared_elements() {
    let contract = "/// @requires len(x) >= n";
    let wider = kernel(4, 1, contract, "");
    assert_eq!(wider.check(grid(&[1]), &[12, 3]), Ok(()));
    assert_eq!(
        wider.check(grid(&[1]), &[11, 3]).unwrap_err(),
        "it requires `len(x) >= n`, but len(x) = 2, n = 3"
    );
    let narrower = kernel(1, 4, contract, "");
    assert_eq!(narrower.check(grid(&[1]), &[3, 12]), Ok(()));
    assert!(narrower.check(grid(&[1]), &[3, 13]).is_err());
}
