//! Guards among jumps, loops and barriers.

use focal_runtime::Result;

use crate::subject::Subject;

#[test]
fn irregular_control_flow_and_local_types_are_guarded() -> Result<()> {
    for body in [
        "global int* p = a; again: p[i] = 1; if (p++ == a) goto again;",
        "if (i) goto inside; for (;;) { global int* p; inside: p = a + 1; p[i] = 1; return; }",
        "switch (a[2]) { case 1: break; case 2: a++; default: if (i) { case 7: a[i] = 1; } }",
        "typedef global int* Row; enum { ONE = 1 }; struct S { int v; }; ((global struct S*)(Row)a)[i + ONE].v = 1;",
        "({ global int* p = a + 1; p; })[i] = 1;",
        "__typeof__(a + 1) p = a + 1; i[p] = 1;",
    ] {
        Subject::new("", body)?
            .allows(14)?
            .catches(15, &["wrote outside `a`", "index 16 of 16"])?;
    }
    Ok(())
}

#[test]
fn a_work_item_with_a_fault_still_reaches_each_barrier() -> Result<()> {
    let body = "local int t[4]; int l = get_local_id(0);
        t[l] = l == 2 ? a[i] : l;
        for (int round = 0; round < 3; round++) {
            barrier(CLK_LOCAL_MEM_FENCE);
            int next = t[(l + 1) % 4];
            barrier(CLK_LOCAL_MEM_FENCE);
            t[l] = next + 10;
        }
        a[l] = t[l];";
    let subject = Subject::new("", body)?.in_group_of(4).allows(9)?;
    assert_eq!(
        subject.catches(16, &["in work-item [2]"])?[..4],
        [33, 30, 31, 30]
    );
    Ok(())
}

#[test]
fn a_search_that_runs_off_its_buffer_ends() -> Result<()> {
    for body in [
        "int k = 0; while (a[k] != i) k++; a[0] = k;",
        "global int* p = a; for (;;) if (*p++ == i) break;",
    ] {
        Subject::new("", body)?
            .allows(15)?
            .catches(16, &["index 16 of 16"])?;
    }
    Ok(())
}

#[test]
fn a_loop_whose_step_was_a_stray_read_ends() -> Result<()> {
    for body in [
        "int step = a[i]; for (int k = 0; k < 40; k += step) a[k % 8] += 1;",
        "float step = a[i], t = 0; while (t < 40) { t += step; a[1] += 1; }",
    ] {
        Subject::new("", body)?
            .allows(15)?
            .catches(16, &["index 16 of 16"])?;
    }
    Ok(())
}

#[test]
fn a_loop_that_ends_early_leaves_no_later_access_unguarded() -> Result<()> {
    let body = "int left = 5000, k = 0, sum = 0;
        while (k < 5000) { sum += a[i]; k++; left--; }
        a[left] = sum + 77;";
    Subject::new("", body)?
        .allows(1)?
        .catches(16, &["index 16 of 16"])?;
    Ok(())
}

#[test]
fn a_barrier_that_a_condition_may_skip_changes_no_result_and_hides_no_fault() -> Result<()> {
    let start = "local int t[8]; int l = get_local_id(0);";
    // With an `i` of 12, work-item 0 stays inside, and those from 4 on stray.
    for body in [
        "if (i == 0) return; t[l] = a[i + l]; WAIT; if (l == 0) a[0] = t[7];",
        "if (i == 0) return; t[l] = a[l]; WAIT; if (l < 5) a[i + l] = t[7 - l];",
        "if (i != 0) { t[l] = a[i + l]; WAIT; a[l] = t[7 - l]; }",
        "t[l] = a[l]; WAIT; if (i == 0) return; WAIT; if (l >= 6) return; a[i + l] = t[7 - l];",
        "for (int s = 0; s < i; s++) { t[l] = a[l]; WAIT; a[i + l] = t[7 - l]; WAIT; }",
        // PoCL 7.1 puts barriers into this loop by itself.
        "int x = l; for (int s = 0; s < i % 3 + 1; s++) { if (l > 1 && l < 6) a[i + l] += x; x *= 3; }
         if (l < 5) return; if (l == 7) a[0] = x;",
        "if (get_group_id(0) >= i) return; t[l] = a[i + l]; WAIT;
         for (int s = 4; s > 0; s >>= 1) { if (l < s) t[l] += t[l + s]; WAIT; }
         if (l == 0) a[0] = t[0];",
    ] {
        let wait = "#define WAIT barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";
        Subject::new(wait, &format!("{start} {body}"))?
            .in_group_of(8)
            .allows(8)?
            .catches(12, &["outside `a`"])?;
    }
    Ok(())
}
