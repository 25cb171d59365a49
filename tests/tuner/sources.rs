//! Kernels from texts, files and generic modules, and what tells one source from another.

use std::fs;

use focal_runtime::{
    Buffer, BuildOptions, Context, ErrorKind, KernelSource, Result, args, cl_kernels,
};
use focal_tuner::Verdict;

use crate::problem::{Problem, assert_fate};
use crate::support::refused;

#[test]
fn a_file_that_needs_its_defines_is_tuned_until_its_header_changes() -> Result<()> {
    let problem = Problem::new()?;
    let Problem { q, x, folder, .. } = &problem;
    let path = folder.path().join("add.cl");
    let header = folder.path().join("add.h");
    let text = "#include \"add.h\"\nkernel void add(global int* x) { x[get_global_id(0)] += ONE; }";
    fs::write(&path, text).unwrap();
    let definition = "#if WAY == 0\n#error no way\n#endif\n#define ONE (WAY / WAY)\n";
    fs::write(&header, definition).unwrap();

    let tuner = problem.tuner().parameter("WAY", [0, 1]);
    let run = |name: &str| {
        let source = KernelSource::from_file(&path, name);
        tuner.run_source(q, &source, |add, _| add.bind(x.len(), &args![x]))
    };
    let tuned = run("add")?;
    assert_fate(&tuned, "WAY=0", Verdict::NotBuilt, "no way");
    tuned.launch(q)?;
    assert_eq!(x.get(q, 9)?, 8);

    let saved_otherwise = format!("\u{feff}// A note.\n{definition}").replace('\n', " \r\n");
    fs::write(&header, saved_otherwise).unwrap();
    assert_eq!(run("add")?.evaluations(), 0);
    refused(
        run("sub"),
        ErrorKind::InvalidInput,
        &["has no kernel `sub`"],
    );
    fs::write(&header, definition.replace("/ WAY", "* WAY")).unwrap();
    assert_eq!(run("add")?.evaluations(), 2);
    fs::remove_file(&path).unwrap();
    refused(run("add"), ErrorKind::Io, &["add.cl"]);
    Ok(())
}

#[test]
fn an_argument_of_the_wrong_type_is_refused_when_it_is_bound() -> Result<()> {
    let problem = Problem::new()?;
    let source = KernelSource::from_source("kernel void set(global float* x) { *x = 1; }", "set");
    let outcome = problem.tuner().run_source(&problem.q, &source, |set, _| {
        set.bind(1, &args![&problem.x])
    });
    refused(
        outcome,
        ErrorKind::InvalidInput,
        &["is given `Buffer<i32>`"],
    );
    Ok(())
}

#[cl_kernels(strict, guarded, generic(number = [i32, f32]), source = r#"
    kernel void twice(global number* x) { x[get_global_id(0)] *= 2; }
"#)]
mod generic {}

#[test]
fn each_instance_of_a_generic_kernel_has_its_own_search() -> Result<()> {
    let problem = Problem::new()?;
    let q = &problem.q;
    let floats = Buffer::filled(q, problem.x.len(), 1.5_f32)?;
    let tuner = problem.tuner();
    let first = tuner.run(q, |twice: &generic::Twice<i32>, _| {
        twice.bind(4, &problem.x)
    })?;
    let second = tuner.run(q, |twice: &generic::Twice<f32>, _| twice.bind(4, &floats))?;
    assert_eq!((first.evaluations(), second.evaluations()), (1, 1));
    second.launch(q)?;
    assert_eq!(floats.get(q, 3)?, 3.0);
    Ok(())
}

#[test]
fn a_define_is_unused_only_if_no_branch_could_name_it() -> Result<()> {
    let ctx = Context::new()?;
    let text = r#"
        // IN_COMMENT
        #define JOIN(a, b) a##b
        #if 0
        int skipped = IN_BRANCH;
        #endif
        kernel void k(global int* x) {
            #pragma unroll IN_PRAGMA
            for (int i = 0; i < 2; i++) x[i] = JOIN(PAS, TED) + JOIN(SIZE, 2) + OUTER;
            _Pragma("unroll IN_OPERATOR")
            for (int i = 0; i < 2; i++) x[i]++;
        }
    "#;
    let mut options = BuildOptions::new().define("OUTER", "INNER");
    for name in "IN_COMMENT IN_BRANCH IN_PRAGMA IN_OPERATOR PASTED SIZE2 INNER GROUP".split(' ') {
        options = options.define(name, 2);
    }
    let unused = KernelSource::from_source(text, "k").unused_defines(&ctx, &options)?;
    assert_eq!(unused, ["IN_COMMENT", "GROUP"]);
    Ok(())
}
