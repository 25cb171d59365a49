//! Each way to reach memory is guarded, and behaves as before while it stays inside.

use focal_runtime::ErrorKind::OutOfBounds;
use focal_runtime::{Image2D, Image3D, Result, args};

use crate::subject::{Subject, both_builds};
use crate::support::{lacking, refused, start};

#[test]
fn a_stray_read_gives_zero_and_a_stray_write_is_dropped() -> Result<()> {
    let subject = Subject::new(
        "",
        "a[1] = a[i] + 100; a[i] = 9; a[2] = a[i] += 5; a[3] = a[i]++;",
    )?
    .allows(15)?;
    let a = subject.catches(
        16,
        &["read outside `a` at (source):4: index 16 of 16 elements"],
    )?;
    assert_eq!(a[..5], [0, 100, 5, 0, 4]);
    subject.catches(-1, &["index -1 of 16"])?;
    subject.catches(i32::MAX, &["index 2147483647 of 16"])?;
    Ok(())
}

#[test]
fn each_operand_is_evaluated_once_and_in_the_usual_order() -> Result<()> {
    let helpers = "int next(int* count) { return ++*count; }";
    let body = "int n = 0; global int* p = a;
        a[i + next(&n)] += next(&n); a[i + next(&n)] = next(&n); p++[i]++; atomic_add(&p++[i], next(&n));
        a[0] = n; a[1] = p - a;";
    let subject = Subject::new(helpers, body)?.allows(4)?;
    assert_eq!(subject.catches(99, &["wrote outside `a`"])?[..2], [5, 2]);
    Ok(())
}

#[test]
fn bounds_follow_a_pointer_through_helpers_and_variables() -> Result<()> {
    let helpers = "void put(global int* p, int i);
        global int* second_half(global int* p) { return p + 8; }
        void put_later(global int* p, int i) { put(second_half(p), i); }
        void put(global int* p, int i) { p[i] = -1; }";
    let subject = Subject::new(helpers, "put_later(a, i);")?
        .allows(7)?
        .allows(-8)?;
    subject.catches(8, &["wrote outside `a` at (source):4: index 16 of 16"])?;

    let swapped = "int one[4] = {1, 2, 3, 4}, other[2] = {5, 6}; int *p = one, *r = other;
        for (int k = 0; k < a[3]; k++) { int* t = p; p = r; r = t; }
        a[0] = p[i];";
    Subject::new("", swapped)?
        .allows(1)?
        .catches(2, &["read outside `other`", "index 2 of 2"])?;
    Ok(())
}

#[test]
fn a_pointer_that_was_stored_or_was_a_number_is_tested_against_every_object() -> Result<()> {
    let helpers = "typedef struct { global int* data; int* own; } Row; void step(global int** p) { *p += 1; }";
    for body in [
        "Row row = {a, 0}; row.data[i] = 1;",
        "int own[4] = {0}; Row row; row.own = own; row.own[i] = 1; a[0] = own[3];",
        "global int* rows[2] = {a, a + 8}; rows[a[1]][i] = 1;",
        "global int* p = a; step(&p); p[i] = 1;",
        "((global int*)((size_t)a + 4))[i] = 1;",
    ] {
        let subject = Subject::new(helpers, body)?.allows(3)?;
        subject.catches(900, &["wrote through a pointer into none of its buffers"])?;
    }
    Ok(())
}

#[test]
fn a_pointer_that_another_work_item_has_stored_is_known() -> Result<()> {
    let body = "local int tile[4]; local int* local shared; int l = get_local_id(0);
        if (l == 0) shared = tile;
        barrier(CLK_LOCAL_MEM_FENCE);
        shared[l + i] = l;
        barrier(CLK_LOCAL_MEM_FENCE);
        a[l] = shared[3 - l];";
    Subject::new("", body)?
        .in_group_of(4)
        .allows(0)?
        .catches(9000, &["wrote through"])?;
    Ok(())
}

#[test]
fn a_null_pointer_is_caught() -> Result<()> {
    let subject = Subject::new("", "global int* p = NULL; if (i) p = a; *p = 3;")?.allows(1)?;
    subject.catches(0, &["wrote through a null or uninitialized pointer"])?;
    Ok(())
}

#[test]
fn declared_arrays_are_guarded_in_each_address_space() -> Result<()> {
    let helpers =
        "constant int TABLE[] = {4, 5, 6}; typedef struct { int first[3]; int last; } Cell;";
    for (body, words) in [
        ("a[0] = TABLE[i];", "read outside `TABLE`"),
        (
            "local int t[3]; t[i] = 1; a[0] = t[i];",
            "wrote outside `t`",
        ),
        ("int w[] = {1, 2, 3}; a[0] = w[i];", "read outside `w`"),
        (
            "int t[2][3] = {{0}}; t[1][i] = 1; a[0] = t[1][2];",
            "wrote outside `t[1]`",
        ),
        ("((global Cell*)a)[1].first[i] = 0;", ".first`"),
        ("int3 v = (int3)(1, 2, 3); a[0] = v[i];", "read outside `v`"),
    ] {
        Subject::new(helpers, body)?
            .allows(2)?
            .catches(3, &[words, "index 3 of 3 elements"])?;
    }
    Ok(())
}

#[test]
fn usual_ways_past_a_row_or_a_member_are_no_faults() -> Result<()> {
    let helpers =
        "typedef struct { int count; int items[1]; } List; typedef struct { int x, y, z; } Point;";
    let rows = "int t[2][3] = {{1, 2, 3}, {4, 5, 6}};";
    for (body, last) in [
        ("a[0] = t[0][i];", 5),
        ("int* p = t[0]; a[0] = p[i];", 5),
        ("a[0] = (*t)[i];", 5),
        ("Point p = {1, 2, 3}; a[0] = (&p.x)[i];", 2),
        ("a[0] = ((global List*)a)->items[i];", 14),
    ] {
        // C leaves these undefined, and rusticl reads zeros for some. So no value is compared.
        let subject = Subject::new(helpers, &format!("{rows} {body}"))?;
        subject.completes(last)?;
        subject.catches(last + 1, &["read outside"])?;
    }
    Ok(())
}

#[test]
fn structs_vectors_and_small_types_keep_their_types() -> Result<()> {
    let helpers =
        "typedef struct { int x; const int y; } Fixed; typedef struct { int x, y; } Pair;";
    let body = "Fixed f = ((global Fixed*)a)[i]; Pair p = {f.y, f.x}; ((global Pair*)a)[i] = p;
        ((global int2*)a)[i].yx += (int2)(1, 2);
        a[0] = sizeof(((global char*)a)[i]) + as_char(((global uchar*)a)[i * 8]);";
    Subject::new(helpers, body)?
        .allows(7)?
        .catches(8, &["read outside `a`", "index 16 of 16"])?;
    Ok(())
}

#[test]
fn a_misaligned_pointer_is_caught() -> Result<()> {
    let subject = Subject::new("", "*(global int4*)(a + i) *= 2;")?.allows(4)?;
    subject.catches(1, &["wrote through a misaligned pointer", "byte 4 of `a`"])?;
    Ok(())
}

#[test]
fn built_in_functions_are_guarded_for_all_that_they_reach() -> Result<()> {
    for (body, last, verb) in [
        ("a[0] = atomic_inc(a + i);", 15, "wrote"),
        ("atomic_cmpxchg(&a[i], 15, 3);", 15, "wrote"),
        ("a[0] = vload4(0, a + i).w;", 12, "read"),
        ("vstore3((int3)(7), i, a);", 4, "wrote"),
        ("a[0] = vload_half(i, (global half*)a);", 31, "read"),
        (
            "vstorea_half2((float2)(1), i, (global half*)a);",
            15,
            "wrote",
        ),
        ("a[0] = 8 * frexp(3.0f, a + i);", 15, "wrote"),
    ] {
        let words = format!("{verb} outside `a`");
        Subject::new("", body)?
            .allows(last)?
            .catches(last + 1, &[&words, "index 16 of 16"])?;
    }
    Ok(())
}

#[test]
fn an_asynchronous_copy_is_guarded_on_both_sides() -> Result<()> {
    for (copy, last, words) in [
        (
            "async_work_group_copy(t, a + i, 4, 0)",
            12,
            "read outside `a`",
        ),
        ("async_work_group_copy(t, a, i, 0)", 4, "wrote outside `t`"),
        (
            "async_work_group_strided_copy(t, a, 4, i, 0)",
            5,
            "read outside `a`",
        ),
    ] {
        let body = format!(
            "local int t[4]; event_t done = {copy}; wait_group_events(1, &done);
            barrier(CLK_GLOBAL_MEM_FENCE);
            if (i == {last}) a[get_local_id(0)] = t[3];"
        );
        Subject::new("", &body)?
            .in_group_of(2)
            .allows(last)?
            .catches(last + 1, &[words])?;
    }
    Ok(())
}

#[test]
fn pixels_are_guarded_unless_a_sampler_reads_them() -> Result<()> {
    let (ctx, q) = start();
    let text = "constant sampler_t EDGE = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
        kernel void k(read_only image3d_t from, write_only image2d_t to, int4 source, int2 target) {
            write_imageui(to, target, read_imageui(from, source) + read_imageui(from, EDGE, (int4)(9)));
        }";
    let [_, guarded] = both_builds(&ctx, text)?;
    let from = Image3D::from_slice(&q, [2, 2, 2], &[[3_u32; 4]; 8])?;
    let to = Image2D::<[u32; 4]>::zeroed(&q, [2, 1])?;
    let run = |source: [i32; 4], target: [i32; 2]| {
        let (source, target) = (
            focal_runtime::Int4::from(source),
            focal_runtime::Int2::from(target),
        );
        guarded
            .launch(&q, 1, &args![&from, &to, source, target])?
            .wait()
    };
    run([1, 1, 1, 0], [1, 0])?;
    refused(
        run([0; 4], [-1, 1]),
        OutOfBounds,
        &["wrote outside `to`", "pixel [-1, 1]"],
    );
    assert_eq!(to.to_vec(&q)?, [[0; 4], [6; 4]]);
    refused(
        run([1, 0, 2, 0], [0, 0]),
        OutOfBounds,
        &["read outside `from`", "pixel [1, 0, 2]"],
    );
    Ok(())
}

#[test]
fn a_constant_table_of_pointers_is_followed_wherever_it_is_declared() -> Result<()> {
    if start().0.device().platform().name() == "rusticl" {
        // Its compiler aborts the process on the plain text.
        lacking::report("constant tables of pointers");
        return Ok(());
    }
    let tables = "constant int A[] = {1, 2}, B[] = {3, 4, 5}; constant int* constant T[] = {A, B};";
    let inside = format!("{tables} a[0] = T[1][i];");
    // This body ends its kernel, so that the tables follow that.
    let after = format!("a[0] = get(i); }} {tables} int get(int i) {{ return T[1][i];");
    for (helpers, body) in [
        (tables, "a[0] = T[1][i];"),
        ("", &inside),
        ("int get(int i);", &after),
    ] {
        Subject::new(helpers, body)?
            .allows(2)?
            .catches(1 << 20, &["read through a pointer into none"])?;
    }
    Ok(())
}
