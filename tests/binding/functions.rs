//! Plain functions that the option `functions` binds, called from a library's kernels.

use focal_runtime::ErrorKind::{Build, InvalidInput, OutOfBounds, SignatureMismatch};
use focal_runtime::{
    Bool, Buffer, BuildOptions, ClFunction, ClType, Double3, Double4, Float3, Float4, Program,
    Queue, Result, args, cl_kernels,
};

use crate::support::lacking::Capability;
use crate::support::{refused, start};

#[cl_kernels(
    "tests/binding/kernels/merging.cl",
    "tests/binding/kernels/scaling.cl",
    define = ["EXTRA=10"],
    functions = ["merge", "is_alive", "scale", "version", "residue", "unpack"]
)]
mod user {}

#[cl_kernels(source = "
    kernel void apply(global const void* input, global void* output) {
        const size_t n = get_global_id(0);
        ((global result*)output)[n] = map(((global const element*)input)[n]);
    }")]
mod library {}

use user::types::{Body, Factor, Mode, packed};

/// Calls `function` on each of `values`, as a library would.
fn map<T: ClType, F: ClFunction<(T,)>>(
    q: &Queue,
    function: F,
    values: &[T],
) -> Result<Vec<F::Output>> {
    let options = BuildOptions::new()
        .declare_type::<T>("element")
        .declare_type::<F::Output>("result")
        .function("map", function)
        .kept();
    let input = Buffer::from_slice(q, values)?;
    let output = Buffer::<F::Output>::zeroed(q, values.len())?;
    library::Apply::with_options(q.context(), &options)?.launch(
        q,
        values.len(),
        &input,
        &output,
    )?;
    output.to_vec(q)
}

fn body(kind: u8, mass: f32, position: [f32; 4]) -> Body {
    Body {
        kind,
        mass,
        position: Float4::from(position),
        ..Body::default()
    }
}

#[test]
fn functions_of_two_files_share_a_kernel_and_none_of_their_names() -> Result<()> {
    const TEXT: &str = "
        constant int weights = 3;
        float weight(float x) { return x * weights; }
        struct packed { long lo; };
        kernel void both(global element* out, global const mode* n, global const factor* y,
                         global float* facts) {
            out[0] = scale(merge(out[0], out[1]), *n, *y);
            facts[0] = weight(is_alive(out[0]) + is_alive(out[1]));
            facts[1] = COUNT * old() + new() + sizeof(struct packed);
            facts[2] = residue(facts[2]);
        }";
    let options = BuildOptions::new()
        .define("COUNT", 1000)
        .define("mass", "no member")
        .declare_type::<Body>("element")
        .declare_type::<Mode>("mode")
        .declare_type::<Factor>("factor")
        .function("old", user::Merge)
        .function("merge", user::Merge)
        .function("scale", user::scaling::Scale)
        .function("is_alive", user::IsAlive)
        .function("old", user::merging::Version)
        .function("new", user::scaling::Version)
        .function("residue", user::Residue);
    let (ctx, q) = start();
    for options in [options.clone(), options.guarded()] {
        let both = Program::from_source(&ctx, TEXT, &options)?.kernel("both")?;
        assert!(
            !both.build_log().contains("guarded"),
            "{}",
            both.build_log()
        );
        let pair = [
            body(1, 3.0, [1.0, 2.0, 0.0, 0.0]),
            body(2, -0.5, [5.0, 0.0, 0.0, 0.0]),
        ];
        let bodies = Buffer::from_slice(&q, &pair)?;
        let mode = Buffer::from_slice(&q, &[Mode::DOUBLE])?;
        let factor = Buffer::<Factor>::zeroed(&q, 1)?;
        let facts = Buffer::from_slice(&q, &[0.0, 0.0, 1.0 + 1.0 / 4096.0_f32])?;
        both.launch(&q, 1, &args![&bodies, &mode, &factor, &facts])?;
        let expected = body(16, 10.0, [11.0, 0.0, 104.0, 108.0]);
        assert_eq!(bodies.to_vec(&q)?[0], expected);
        assert_eq!(facts.to_vec(&q)?, [3.0, 1010.0, 0.0]);
    }
    Ok(())
}

#[test]
fn a_headers_function_is_one_type_and_takes_its_argument_by_address() -> Result<()> {
    let (_ctx, q) = start();
    let same: [user::IsAlive; 2] = [user::merging::IsAlive, user::scaling::IsAlive];
    let bodies = [body(0, 1.0, [0.0; 4]), body(0, 0.0, [0.0; 4])];
    for function in same {
        assert_eq!(map(&q, function, &bodies)?, [true, false].map(Bool::from));
    }
    let default: [user::IsAlive; 1] = Default::default();
    assert_eq!(format!("{default:?}"), "[IsAlive]");
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(C)]
pub struct Pair<T> {
    low: T,
    high: T,
}

#[test]
fn each_generic_choice_has_its_own_impl_and_every_option_holds() -> Result<()> {
    #[cl_kernels(
        source = "
            typedef struct { number value; uchar count; } Tally;
            Tally tally(pair both) {
                const Tally sum = {(both.low + both.high) * weight(y), sizeof(1.0)};
                return sum;
            }
            int same(int value) { return value; }",
        prelude = ["tests/binding/kernels/body.h"],
        generic(number = [i16, f32]),
        types(pair = Pair<number>),
        options = "-cl-single-precision-constant",
        crate = ::focal_runtime,
        functions = ["tally", "same", "weight"]
    )]
    mod generic {}

    let (_ctx, q) = start();
    let short = map(
        &q,
        generic::Tally_2,
        &[Pair {
            low: 1_i16,
            high: 2,
        }],
    )?;
    let float = map(
        &q,
        generic::Tally_2,
        &[Pair {
            low: 0.25_f32,
            high: 2.0,
        }],
    )?;
    let short: generic::types::Tally<i16> = short[0];
    assert_eq!((short.value, short.count), (6, 4));
    assert_eq!(float[0].value, 4.5);
    // It is the same for each choice, so it has one `impl`, and rustc infers the parameters.
    let with = |options: BuildOptions| options.function("same", generic::Same);
    assert_eq!(with(BuildOptions::new()), with(with(BuildOptions::new())));
    assert_ne!(
        with(BuildOptions::new()),
        BuildOptions::new().function("same", generic::Weight)
    );
    Ok(())
}

#[test]
fn its_name_yields_to_every_other() {
    #[cl_kernels(
        source = "
            #define F 1
            kernel void Step(int unused) {}
            int f(int a) { return a; }
            int step_(int a) { return a; }
            int step_args(int a) { return a; }
            int kernels(int a) { return a; }
            int own(int a) { return a; }",
        functions = ["f", "step_", "step_args", "kernels", "own"]
    )]
    mod names {
        pub struct Own;
    }

    let _: Option<(names::Step, names::StepArgs, names::source::Kernels)> = None;
    let _ = (names::Own, names::source::F_2);
    let all = format!(
        "{:?}",
        (
            names::F_2,
            names::Step_2,
            names::StepArgs_2,
            names::Kernels_2,
            names::Own_2
        )
    );
    assert_eq!(all, "(F_2, Step_2, StepArgs_2, Kernels_2, Own_2)");
    assert_eq!(names::source::F, 1);
}

#[test]
fn the_kernel_is_built_in_the_functions_newer_language() -> Result<()> {
    #[cl_kernels(
        source = "int version(int add) { return __OPENCL_C_VERSION__ + add; }",
        std = "CL3.0",
        functions = ["version"]
    )]
    mod newer {}

    let (ctx, q) = start();
    let text = "kernel void both(global int* out) { *out = version(__OPENCL_C_VERSION__); }";
    let options = BuildOptions::new().function("version", newer::Version);
    let out = Buffer::<i32>::zeroed(&q, 1)?;
    match Program::from_source(&ctx, text, &options) {
        Ok(program) => {
            program.kernel("both")?.launch(&q, 1, &args![&out])?;
            assert_eq!(out.to_vec(&q)?, [600]);
        }
        // A driver that is older than that language refuses it.
        outcome => refused(outcome, Build, &["-cl-std=CL3.0"]),
    }
    Ok(())
}

#[test]
fn a_guarded_modules_function_is_guarded_and_a_fault_names_its_line() -> Result<()> {
    let start_line = line!();
    #[cl_kernels(
        source = "
            constant int squares[] = {0, 1, 4};
            int square(int root) { return squares[root]; }",
        guarded,
        functions = ["square"]
    )]
    mod table {}

    let (_ctx, q) = start();
    assert_eq!(map(&q, table::Square, &[2, 1])?, [4, 1]);
    let place = format!("functions.rs:{}", start_line + 4);
    let words = [&place, "`squares`", "index 3 "];
    refused(map(&q, table::Square, &[3]), OutOfBounds, &words);
    Ok(())
}

#[test]
fn a_build_error_names_the_users_line_and_spares_other_functions() -> Result<()> {
    let start_line = line!();
    #[cl_kernels(
        source = "
            int sound(int a) { return -a; }
            int broken(int a) {
                return sound(a) + ((struct Box { int inner; }){a}).missing;
            }",
        functions = ["sound", "broken"]
    )]
    mod faulty {}

    let (_ctx, q) = start();
    let place = format!("functions.rs:{}:", start_line + 5);
    let words = [&place, "'missing' in 'struct Box'"];
    refused(map(&q, faulty::Broken, &[1]), Build, &words);
    assert_eq!(map(&q, faulty::Sound, &[1])?, [-1]);
    Ok(())
}

#[test]
fn a_devices_macros_choose_the_body_but_may_not_change_the_types() -> Result<()> {
    // Every device has one of these macros, and the attribute knows neither.
    #[cl_kernels(
        source = "
            #if defined(__clang__) || defined(__NV_CL_C_VERSION)
            typedef struct { float inner; } Box;
            typedef long number;
            int newer(int a) { return a + 2; }
            #else
            typedef struct { int inner; } Box;
            typedef int number;
            int newer(int a) { return a + 1; }
            int older(int a) { return a; }
            #endif
            int unbox(Box box) { return box.inner; }
            number widen(int a) { return a; }",
        functions = ["newer", "older", "unbox", "widen"]
    )]
    mod varying {}

    let (_ctx, q) = start();
    assert_eq!(map(&q, varying::Newer, &[10])?, [12]);
    let unboxed = map(&q, varying::Unbox, &[varying::types::Box::default()]);
    let words = ["function `unbox`", "inner@0: int", "inner@0: float"];
    refused(unboxed, SignatureMismatch, &words);
    let words = ["function `widen`", "-> int", "-> long"];
    refused(map(&q, varying::Widen, &[1]), SignatureMismatch, &words);
    let words = ["function `older`", "no such function"];
    refused(map(&q, varying::Older, &[1]), SignatureMismatch, &words);
    Ok(())
}

#[test]
fn its_name_in_the_kernel_must_be_an_identifier() {
    let (ctx, _q) = start();
    let options = BuildOptions::new().function("a b", user::Merge);
    let words = ["\"a b\" is not the name of a function"];
    let bound = library::Apply::with_options(&ctx, &options);
    refused(bound, InvalidInput, &words);
    refused(
        Program::from_source(&ctx, "", &options),
        InvalidInput,
        &words,
    );
}

#[test]
fn unusual_types_cross_the_call() -> Result<()> {
    #[cl_kernels(
        source = "
            #define JOIN(a, b) a##b
            #define VECTOR(scalar, lanes) JOIN(scalar, lanes)
            typedef const struct {
                const real rows[2];
                union { int whole; short halves[2]; };
                struct { bool is_set; } flags[2];
            } Odd;
            VECTOR(real, 4) spread(const Odd* odd, size_t row, bool negate, VECTOR(real, 3) more) {
                const real own = odd->rows[row] + odd->halves[0] + odd->flags[1].is_set;
                return (VECTOR(real, 4))(negate ? -own : own, more);
            }",
        generic(real = [f32, f64]),
        strict,
        functions = ["spread"]
    )]
    mod unusual {}

    use unusual::types::Odd;
    fn in_doubles(_: impl ClFunction<(Odd<f64>, u64, Bool, Double3), Output = Double4>) {}
    in_doubles(unusual::Spread);

    let (ctx, q) = start();
    let text = "kernel void run(global const odd* in, ulong row, global float4* out) {
        *out = spread(*in, row, true, out->yzw);
    }";
    let options = BuildOptions::new()
        .declare_type::<Odd<f32>>("odd")
        .function::<(Odd<f32>, u64, Bool, Float3), _>("spread", unusual::Spread);
    let mut odd = Odd::<f32> {
        rows: [0.0, 0.5],
        ..Odd::default()
    };
    odd.set_whole(20);
    odd.flags[1].is_set = true.into();
    let input = Buffer::from_slice(&q, &[odd])?;
    let out = Buffer::from_slice(&q, &[Float4::from([0.0, 1.0, 2.0, 3.0])])?;
    let run = Program::from_source(&ctx, text, &options)?.kernel("run")?;
    run.launch(&q, 1, &args![&input, 1_u64, &out])?;
    assert_eq!(out.to_vec(&q)?, [Float4::from([-21.5, 1.0, 2.0, 3.0])]);

    // `strict` brings guards.
    let stray = run.launch(&q, 1, &args![&input, 50_u64, &out]);
    refused(
        stray.and_then(|_| out.to_vec(&q)),
        OutOfBounds,
        &["index 50 of 2"],
    );
    Ok(())
}

#[test]
fn the_device_confirms_each_layout() {
    // Compilers follow this pragma, and the attribute doesn't.
    #[cl_kernels(
        source = "
            int one(void) {
                #pragma options align=packed
                return 1;
            }
            typedef struct { char small; int large; } Both;
            int large(Both both) { return both.large * one(); }",
        functions = ["large"]
    )]
    mod misread {}

    let (_ctx, q) = start();
    let outcome = map(&q, misread::Large, &[misread::types::Both::default()]);
    refused(outcome, SignatureMismatch, &["function `large`"]);
}

#[test]
fn a_packed_struct_keeps_its_layout() -> Result<()> {
    let (ctx, q) = start();
    let tight = packed {
        weight: 20,
        first: 30,
    };
    let outcome = map(&q, user::Unpack, &[tight]);
    if let Some(sums) = Capability::PackedArguments.needed_for(&ctx, outcome)? {
        assert_eq!(sums, [51]);
    }
    Ok(())
}
