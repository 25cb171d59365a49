//! The sizes, alignments and offsets of structs, unions and enums.

use focal_syntax::Scalar;

use crate::support::read;

/// The size, alignment and offsets of the last record.
#[track_caller]
fn layout(source: &str) -> (u64, u64, Vec<u64>) {
    let record = read(source).records().last().unwrap().clone();
    (
        record.size(),
        record.align(),
        record.fields().iter().map(|field| field.offset()).collect(),
    )
}

#[test]
fn members_are_aligned_to_their_types() {
    assert_eq!(
        layout("struct s { char a; double b; short c; };"),
        (24, 8, vec![0, 8, 16])
    );
    assert_eq!(
        layout("struct s { bool a; float3 b; half c, d[3]; uchar3 e; };"),
        (48, 16, vec![0, 16, 32, 34, 40])
    );
    assert_eq!(
        layout("struct s { char a; double16 b; };"),
        (256, 128, vec![0, 128])
    );
    assert_eq!(layout("union u { char a[5]; int b; };"), (8, 4, vec![0, 0]));
    assert_eq!(
        layout("struct s { char a; global struct s* next; int rest[]; };"),
        (16, 8, vec![0, 8, 16])
    );
}

#[test]
fn records_nest_with_or_without_names() {
    let source = "struct s { char a; union { int b; struct { char c; long d; }; }; \
        struct t { short e; } f[2]; };";
    assert_eq!(layout(source), (32, 8, vec![0, 8, 24]));
}

#[test]
fn attributes_pack_and_align() {
    for (source, expected) in [
        (
            "struct __attribute__((packed)) s { char a; int b; };",
            (5, 1, vec![0, 1]),
        ),
        (
            "typedef struct { char a; int b; } __attribute__((__packed__, aligned(4))) s;",
            (8, 4, vec![0, 1]),
        ),
        (
            "struct s { char a; int b __attribute__((packed)); short c; };",
            (8, 2, vec![0, 1, 6]),
        ),
        (
            "struct s { char a; int b __attribute__((aligned(32))); };",
            (64, 32, vec![0, 32]),
        ),
        (
            "struct s { char a; int b __attribute__((aligned(1))); };",
            (8, 4, vec![0, 4]),
        ),
        (
            "typedef int loose __attribute__((aligned(1))); struct s { char a; loose b; };",
            (5, 1, vec![0, 1]),
        ),
        (
            "struct s { char a; _Alignas(long) char b; };",
            (16, 8, vec![0, 8]),
        ),
        // An attribute after the typedef's name is not the struct's.
        (
            "typedef struct { char a; int b; } s __attribute__((packed));",
            (8, 4, vec![0, 4]),
        ),
    ] {
        assert_eq!(layout(source), expected, "{source}");
    }
}

#[test]
fn pragma_pack_limits_alignment_until_it_is_popped() {
    let record = "struct s { char a; long b; };";
    assert_eq!(
        layout(&format!(
            "#pragma pack(push, 2)\n{record}\n#pragma pack(pop)"
        )),
        (10, 2, vec![0, 2])
    );
    assert_eq!(
        layout(&format!("_Pragma(\"pack(1)\") {record}")),
        (9, 1, vec![0, 1])
    );
    assert_eq!(
        layout(&format!(
            "#pragma pack(push, 1)\n#pragma pack(pop)\n{record}"
        )),
        (16, 8, vec![0, 8])
    );
    assert_eq!(
        layout(&format!("#pragma pack(1)\n#pragma pack()\n{record}")),
        (16, 8, vec![0, 8])
    );
}

#[test]
fn lengths_are_constant_expressions() {
    let source = "enum { N = 3 }; constant int table[] = { 1, 2 }; struct t { int x, y; };
        struct s { char a[N << 1], b[sizeof(struct t) - 1], c[sizeof table / sizeof table[0]],
            d[(int)2.5 + vec_step(int3)], e[__builtin_offsetof(struct t, y)], f[N > 2 ? 'b' - 'a' \
            : 9]; };";
    assert_eq!(layout(source), (26, 1, vec![0, 6, 13, 15, 21, 25]));
    let source = r#"constant char name[] = "a\n" "b";
        struct s { char a[sizeof name], b[sizeof("\x41")]; };"#;
    assert_eq!(layout(source), (6, 1, vec![0, 4]));
}

#[test]
fn an_enum_takes_the_type_that_holds_its_values() {
    let program = read(
        "enum a { A, B = 5, C }; enum b { D = -1 }; enum c { E = 1L << 40 }; \
        enum __attribute__((packed)) d { F = 200 };",
    );
    let scalars: Vec<Scalar> = program.enums().iter().map(|found| found.scalar()).collect();
    assert_eq!(
        scalars,
        [Scalar::UInt, Scalar::Int, Scalar::ULong, Scalar::UChar]
    );
    assert_eq!(
        program.enums()[0]
            .variants()
            .iter()
            .map(|variant| variant.value())
            .collect::<Vec<_>>(),
        [0, 5, 6]
    );
}

#[test]
fn a_kernels_layout_tells_structs_of_one_size_apart() {
    let of = |fields| {
        let program = read(&format!(
            "typedef struct {{ {fields} }} s; kernel void k(global s* p) {{}}"
        ));
        program.kernels()[0].clone()
    };
    let first = of("int a; float b;");
    let second = of("float b; int a;");
    assert_eq!(first.resolved(), second.resolved());
    assert_ne!(first.layout(), second.layout());
}
