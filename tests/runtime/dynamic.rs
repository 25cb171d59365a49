//! Programs and kernels that are known only at run time.

use focal_runtime::ErrorKind::{
    Build, Conflict, InvalidInput, Io, OutOfBounds, SignatureMismatch, WrongContext,
};
use focal_runtime::ParameterKind::{ByValue, GlobalPointer};
use focal_runtime::{
    Addressing, Argument, Buffer, BuildOptions, ClType, Context, DynKernel, Filter, Float4,
    Image2D, Image3D, Local, NdRange, Program, Queue, Result, Sampler, UserEvent, args,
};

use crate::support::lacking::Capability::Timer;
use crate::support::{refused, start};

const TEXT: &str = "
typedef float real;
typedef struct { int cell; float mass[2]; float4 position; } Particle;
enum Mode { KEEP, CLEAR };
#define LIMIT 12

kernel void saxpy(real a, global const real* restrict x, global real* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}

kernel void weigh(Particle one, global const Particle* more, enum Mode mode, global float* out) {
    out[0] = mode == CLEAR ? 0 : one.mass[1] + more[0].position.w;
}

kernel void mirror(local int* scratch, global int* x) {
    scratch[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void first_byte(global const void* any, global uchar* out) {
    out[0] = *(global const uchar*)any;
}

kernel void nothing(void) {}
";

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Particle {
    cell: i32,
    mass: [f32; 2],
    padding: u32,
    position: [f32; 4],
}

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Swapped {
    cell: i32,
    mass: f32,
    flags: [u32; 2],
    position: Float4,
}

fn kernel(ctx: &Context, name: &str) -> Result<DynKernel> {
    Program::from_source(ctx, TEXT, &BuildOptions::new())?.kernel(name)
}

#[test]
fn a_program_describes_its_kernels() -> Result<()> {
    let (ctx, _) = start();
    let program = Program::from_source(&ctx, TEXT, &BuildOptions::new())?;
    let names: Vec<_> = program.kernel_names().collect();
    assert_eq!(names, ["saxpy", "weigh", "mirror", "first_byte", "nothing"]);
    assert_eq!(program.constant("LIMIT"), Some(12));
    assert_eq!(program.build_log(), "");
    refused(
        program.kernel("saxby"),
        InvalidInput,
        &["no kernel `saxby`", "`saxpy`, `weigh`"],
    );

    let saxpy = program.kernel("saxpy")?;
    assert_eq!(saxpy.constant("CLEAR"), Some(1));
    assert_eq!(
        format!("{saxpy:#}"),
        "saxpy(float a, global const float* x, global float* y)"
    );
    assert_eq!(saxpy.parameters()[2].to_string(), "global real* y");

    let weigh = program.kernel("weigh")?;
    let described: Vec<_> = weigh
        .parameters()
        .iter()
        .map(|p| {
            (
                p.name(),
                p.kind(),
                p.type_name(),
                p.type_size(),
                p.is_writable(),
            )
        })
        .collect();
    let expected = [
        ("one", ByValue, "struct{32,16}", Some(32), false),
        ("more", GlobalPointer, "struct{32,16}", Some(32), false),
        ("mode", ByValue, "enum", Some(4), false),
        ("out", GlobalPointer, "float", Some(4), true),
    ];
    assert_eq!(described, expected);
    Ok(())
}

#[test]
fn each_mistake_names_the_kernel_and_the_parameter_at_any_launch() -> Result<()> {
    let (ctx, q) = start();
    let saxpy = kernel(&ctx, "saxpy")?;
    let x = Buffer::filled(&q, 4, 1.0_f32)?;
    let y = Buffer::<f32>::zeroed(&q, 4)?;
    let as_ints = x.cast::<i32>()?;
    let as_vectors = x.cast::<Float4>()?;
    let read_only = y.clone().into_read_only();
    let write_only = x.clone().into_write_only();
    let same_bits = 2.0_f32.to_bits();
    let local = Local::<f32>::new(4);
    let mistakes: [(&[Argument], &[&str]); 12] = [
        (&args![], &["`a` has no argument", "0 given for the 3"]),
        (&args![2.0_f32, &x], &["`y` has no argument"]),
        (&args![2.0_f32, &x, &y, 1], &["`y`", "4 given for the 3"]),
        (&args![2.0, &x, &y], &["`a`", "`f64`", "`float`"]),
        (&args![same_bits, &x, &y], &["`a`", "`u32`"]),
        (&args![&x, &x, &y], &["`a`", "takes a value"]),
        (&args![2.0_f32, 0_u64, &y], &["`x`", "takes a `&Buffer`"]),
        (&args![2.0_f32, local, &y], &["`x`", "`Local<f32>`"]),
        (&args![2.0_f32, &as_ints, &y], &["`x`", "`Buffer<i32>`"]),
        (
            &args![2.0_f32, &as_vectors, &y],
            &["`x`", "`Buffer<Float4>`"],
        ),
        (
            &args![2.0_f32, &write_only, &y],
            &["`x`", "kernel reads it"],
        ),
        (&args![2.0_f32, &x, &read_only], &["`y`", "may write to it"]),
    ];
    for (arguments, words) in mistakes {
        let words = [words, &["kernel `saxpy`"]].concat();
        refused(saxpy.launch(&q, 4, arguments), SignatureMismatch, &words);
        saxpy.launch(&q, 4, &args![2.0_f32, &x, &y])?;
    }
    assert_eq!(y.to_vec(&q)?, [24.0; 4]);

    let nothing = kernel(&ctx, "nothing")?;
    refused(
        nothing.launch(&q, 1, &args![1]),
        SignatureMismatch,
        &["no argument"],
    );
    nothing.launch(&q, 1, &args![])?.wait()
}

#[test]
fn a_launch_gets_the_checks_of_a_bound_kernel() -> Result<()> {
    let (ctx, q) = start();
    let saxpy = kernel(&ctx, "saxpy")?;
    let x = Buffer::filled(&q, 5, 1.0_f32)?;
    let y = Buffer::<f32>::zeroed(&q, 4)?;
    refused(
        saxpy.launch(&q, 5, &args![1.0_f32, &x, &y]),
        OutOfBounds,
        &["`saxpy`", "`y` has 4 elements"],
    );
    refused(
        saxpy.launch(&q, 4, &args![1.0_f32, &y, &y]),
        Conflict,
        &["`restrict`"],
    );
    let (_other, other_queue) = start();
    let foreign = Buffer::<f32>::zeroed(&other_queue, 4)?;
    refused(
        saxpy.launch(&q, 4, &args![1.0_f32, &foreign, &y]),
        WrongContext,
        &["`x`"],
    );
    Ok(())
}

#[test]
fn launches_are_ordered_with_other_queues_and_with_events() -> Result<()> {
    let (ctx, q) = start();
    let other = Queue::new(&ctx)?;
    let saxpy = kernel(&ctx, "saxpy")?;
    let x = Buffer::filled(&q, 1001, 1.0_f32)?;
    let y = Buffer::<f32>::zeroed(&q, 1001)?;
    let gate = UserEvent::new(&ctx)?;
    let held = saxpy.launch_after(&q, &[&gate.event()], 1001, &args![2.0_f32, &x, &y])?;
    let arguments: Vec<Argument> = vec![3.0_f32.into(), (&y).into(), (&x).into()];
    saxpy.launch(&other, 1001, &arguments)?;
    assert!(!held.is_complete()?);
    gate.complete()?;
    assert_eq!(x.to_vec(&q)?, [7.0; 1001]);
    Ok(())
}

#[test]
fn a_struct_must_have_the_size_and_the_numbers_of_the_parameter() -> Result<()> {
    let (ctx, q) = start();
    let weigh = kernel(&ctx, "weigh")?;
    let one = Particle {
        position: [0.0, 0.0, 0.0, 1.0],
        cell: 0,
        mass: [0.0, 2.0],
        padding: 0,
    };
    let more = Buffer::from_slice(&q, &[one])?;
    let out = Buffer::<f32>::zeroed(&q, 1)?;
    weigh.launch(&q, 1, &args![one, &more, 0_u32, &out])?;
    assert_eq!(out.to_vec(&q)?, [3.0]);
    let bytes = more.cast::<[u8; 32]>()?;
    weigh.launch(&q, 1, &args![one, &bytes, 1_i32, &out])?;
    assert_eq!(out.to_vec(&q)?, [0.0]);

    refused(
        weigh.launch(&q, 1, &args![[0.0_f32; 7], &more, 0, &out]),
        SignatureMismatch,
        &["`one`", "32 bytes, not 28"],
    );
    refused(
        weigh.launch(&q, 1, &args![one, &more.cast::<Swapped>()?, 0, &out]),
        SignatureMismatch,
        &["`more`", "`mass[1]` has `float` at byte 8", "`uint`"],
    );
    refused(
        weigh.launch(&q, 1, &args![one, &more, 0.0_f32, &out]),
        SignatureMismatch,
        &["`mode`"],
    );
    Ok(())
}

#[test]
fn a_member_after_a_long_array_is_compared_too() -> Result<()> {
    let (ctx, q) = start();
    let text = "typedef struct { float a[2000000]; int n; } Big; kernel void f(global Big* big) {}";
    let f = Program::from_source(&ctx, text, &BuildOptions::new())?.kernel("f")?;
    let floats = Buffer::<[f32; 2_000_001]>::empty(&ctx);
    refused(
        f.launch(&q, 1, &args![&floats]),
        SignatureMismatch,
        &["its `n`"],
    );
    Ok(())
}

#[test]
fn constants_are_those_that_the_device_sees() -> Result<()> {
    let (ctx, q) = start();
    let conditions = [
        "__OPENCL_C_VERSION__ >= 120",
        "defined(work_group_barrier)",
        "defined(mem_fence)",
        "defined(inline)",
        "defined(INTTYPE)",
        "defined(__clang__) && __clang_major__ > 14",
    ];
    let mut text = String::new();
    let mut body = String::new();
    for (index, condition) in conditions.iter().enumerate() {
        text +=
            &format!("#if {condition}\n#define C{index} 1\n#else\n#define C{index} 0\n#endif\n");
        body += &format!("out[{index}] = C{index};");
    }
    text += &format!("kernel void report(global long* out) {{ {body} }}");
    let options = BuildOptions::new()
        .option("-cl-std=CL1.1 -w")
        .option("-cl-std=CL1.2");
    let report = Program::from_source(&ctx, &text, &options)?.kernel("report")?;
    let out = Buffer::<i64>::zeroed(&q, conditions.len())?;
    report.launch(&q, 1, &args![&out])?;
    for (index, seen) in out.to_vec(&q)?.into_iter().enumerate() {
        let constant = report.constant(&format!("C{index}"));
        assert_eq!(constant, Some(seen), "{}", conditions[index]);
    }
    assert_eq!(report.constant("C0"), Some(1));
    Ok(())
}

#[test]
fn local_memory_and_void_pointers_are_taken() -> Result<()> {
    let (ctx, q) = start();
    let mirror = kernel(&ctx, "mirror")?;
    let x = Buffer::from_slice(&q, &[0x0101_0101, 2, 3, 0x0404_0404])?;
    let range = NdRange::new(4).local(4);
    mirror.launch(&q, range, &args![Local::<i32>::new(4), &x])?;
    refused(
        mirror.launch(&q, range, &args![Local::<i32>::new(3), &x]),
        OutOfBounds,
        &["`scratch`"],
    );
    refused(
        mirror.launch(&q, range, &args![&x, &x]),
        SignatureMismatch,
        &["`scratch`", "takes a `Local`"],
    );
    let out = Buffer::<u8>::zeroed(&q, 1)?;
    kernel(&ctx, "first_byte")?.launch(&q, 1, &args![&x, &out])?;
    assert_eq!(out.to_vec(&q)?, [4]);
    Ok(())
}

#[test]
fn an_image_must_have_the_shape_and_the_access() -> Result<()> {
    let (ctx, q) = start();
    let text =
        "kernel void copy(read_only image2d_t from, sampler_t how, write_only image2d_t to) {
        write_imagef(to, (int2)(0), read_imagef(from, how, (int2)(0)));
    }";
    let copy = Program::from_source(&ctx, text, &BuildOptions::new())?.kernel("copy")?;
    let from = Image2D::from_slice(&q, [1, 1], &[[0.5_f32; 4]])?;
    let to = Image2D::from_slice(&q, [1, 1], &[[0.0_f32; 4]])?;
    let how = Sampler::new(&ctx, Addressing::ClampToEdge, Filter::Nearest)?;
    copy.launch(&q, 1, &args![&from, &how, &to])?;
    assert_eq!(to.to_vec(&q)?, [[0.5; 4]]);

    let volume = Image3D::from_slice(&q, [1, 1, 2], &[[0.0_f32; 4]; 2])?;
    let read_only = to.clone().into_read_only();
    let mistakes: [(&[Argument], &[&str]); 3] = [
        (&args![&volume, &how, &to], &["`from`", "`image2d_t`"]),
        (&args![&from, 0, &to], &["`how`", "`&Sampler`"]),
        (&args![&from, &how, &read_only], &["`to`", "may write"]),
    ];
    for (arguments, words) in mistakes {
        refused(copy.launch(&q, 1, arguments), SignatureMismatch, words);
    }
    Ok(())
}

#[test]
fn a_file_is_read_with_its_includes_and_defines() -> Result<()> {
    let (ctx, q) = start();
    let folder = tempfile::tempdir().unwrap();
    let headers = folder.path().join("my headers");
    std::fs::create_dir(&headers).unwrap();
    std::fs::write(headers.join("far.h"), "#define FAR 20\n").unwrap();
    std::fs::write(folder.path().join("near.h"), "#define NEAR 100\n").unwrap();
    let path = folder.path().join("sum.cl");
    let text = "\u{feff}#include \"near.h\"\r\n#include <far.h>\r\n\
                kernel void sum(global T* out) { out[0] = NEAR + FAR + GIVEN; }\r\n";
    std::fs::write(&path, text).unwrap();

    let options = BuildOptions::new()
        .define("T", "short")
        .option(format!("-DGIVEN=3 -I \"{}\"", headers.display()));
    let sum = Program::from_file(&ctx, &path, &options)?.kernel("sum")?;
    let out = Buffer::<i16>::zeroed(&q, 1)?;
    sum.launch(&q, 1, &args![&out])?;
    assert_eq!(out.to_vec(&q)?, [123]);

    let overridden = Program::from_file(&ctx, &path, &options.clone().define("NEAR", 1));
    refused(
        overridden,
        Build,
        &["`NEAR` would have no effect", "near.h:1"],
    );
    let missing = Program::from_file(&ctx, folder.path().join("no.cl"), &options);
    refused(missing, Io, &["no.cl"]);
    Ok(())
}

#[test]
fn bad_text_and_options_are_refused_with_their_cause() {
    let (ctx, _) = start();
    let none = BuildOptions::new();
    let build = |text: &str, options| Program::from_source(&ctx, text, options);
    let unknown_type = "\nkernel void f(global flaot* x) {}";
    refused(
        build(unknown_type, &none),
        Build,
        &["`flaot`", "(source):2"],
    );
    let unknown_name = "kernel void f(global int* x) {\n\n x[0] = missing; }";
    refused(
        build(unknown_name, &none),
        Build,
        &["missing", "(source):3"],
    );

    refused(build(&" ".repeat(17 << 20), &none), Build, &["16 MiB"]);
    let bomb = "#define T(x) x x x x x x x x x x\nT(T(T(T(T(T(T(T(T(;)))))))))";
    refused(build(bomb, &none), Build, &["tokens"]);

    let forced = none.clone().option("-include a.h");
    refused(build(TEXT, &forced), InvalidInput, &["`-include`"]);
    let quoted = none.clone().option(r#"-DN="2 + 3""#);
    refused(
        build(TEXT, &quoted),
        InvalidInput,
        &["`-DN` has quotes", "define"],
    );
    let doubled = none.clone().source(TEXT);
    refused(
        build(TEXT, &doubled),
        InvalidInput,
        &["source of their own"],
    );
}

#[test]
fn a_profile_tells_two_texts_of_one_kernel_apart() -> Result<()> {
    let (ctx, untimed) = start();
    let q = Queue::builder(&ctx).profiling(true).build()?;
    let out = Buffer::<i32>::zeroed(&untimed, 1)?;
    for value in [1, 2, 2] {
        let text = format!("kernel void put(global int* out) {{ *out = {value}; }}");
        let program = Program::from_source(&ctx, &text, &BuildOptions::new())?;
        program.kernel("put")?.launch(&q, 1, &args![&out])?;
    }
    let Some(profile) = Timer.needed_for(&ctx, ctx.profile())? else {
        return Ok(());
    };
    let mut counts: Vec<_> = profile.rows().iter().map(|row| row.count()).collect();
    counts.sort();
    assert_eq!(counts, [1, 2]);
    for row in profile.rows() {
        assert!(row.name().starts_with("put [source "), "{}", row.name());
    }
    Ok(())
}
