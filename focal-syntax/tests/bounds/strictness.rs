//! Which pointers `strict` lets into a safe launch. A change in either direction breaks users.

use crate::subject::Subject;

fn is_safe(body: &str) -> bool {
    let subject = Subject::new(&format!(
        "typedef struct {{ int p, q; }} Pair;
        int partial(int i) {{ if (i > 0) return 1; }}
        kernel void k(global int* a, int n) {{
            int x = get_global_id(0);
            {body}
        }}"
    ));
    subject.is_bound_for_strict(0)
}

#[test]
fn a_weaker_proof_makes_no_launch_unsafe() {
    for body in [
        "a[partial(n)] = 0;",
        "a[clamp(x, 8, n)] = 0;",
        "for (int k = -5; k > 3u; k -= n) a[a[k]] = 0;",
        "int2 v = (int2)(x, n); int2 both = 0 && v; a[x] = 0;",
        "int t[2]; t[a[0]] = 1;",
        "((global int4*)(a + n))[x] = 0;",
    ] {
        assert!(is_safe(body), "{body}");
    }
}

#[test]
fn a_stronger_proof_makes_no_launch_safe() {
    for body in [
        "if (a) a[1] = 0;",
        "((global Pair*)a)->q = 1;",
        "int2 v = (int2)(x, n) + 1; a[v.x] = 0;",
        "for (int k = 0; n > k; k++) a[k] = 0;",
        "for (int k = 0; k < n; k = k + 1) a[k] = 0;",
        "do { a[x] = 0; x++; } while (0);",
        "a[a[0] & 7] = 0;",
        "frexp(1.0f, a);",
    ] {
        assert!(!is_safe(body), "{body}");
    }
}
