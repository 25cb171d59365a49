//! The runtime under a driver that fails on request, counts handles and events, and poses as
//! others.
#![cfg(target_os = "linux")]
#![allow(unsafe_code, reason = "the driver is controlled through its exports")]

mod algorithms;
mod callbacks;
#[path = "../process/child.rs"]
mod child;
mod control;
mod posing;
#[path = "../runtime/support.rs"]
mod support;
mod workload;

use std::collections::BTreeSet;

use control::{failing, library, with_fault};
use faulty_driver::Fault;
use focal_runtime::{Buffer, Device, ErrorKind, Queue, Result};
use opencl3::error_codes::{CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES};
use support::{refused, start};
use workload::kernels::Add;

fn with_faulty_driver(part: fn() -> Result<()>) {
    let mut child = child::Child::new(part);
    let cache = tempfile::tempdir().unwrap();
    print!(
        "{}",
        child
            .env("OPENCL_DYLIB_PATH", library())
            .env("FOCAL_CACHE_DIR", cache.path())
            .run()
    );
}

/// The calls whose failure the runtime can make up for, by asking again or by doing without.
fn may_be_absorbed(call: &str) -> bool {
    let others = [
        "clGetEventInfo",
        "clGetMemObjectInfo",
        "clFinish",
        "clWaitForEvents",
        "clEnqueueUnmapMemObject",
    ];
    let cache = [
        "clCreateProgramWithBinary",
        "clBuildProgram",
        "clGetProgramInfo",
    ];
    // On this driver, finishing a queue starts with a marker, and a flush follows each event.
    let is_workaround = ["clEnqueueMarkerWithWaitList", "clFlush"].contains(&call)
        && Device::find().first().unwrap().platform().name() == "rusticl";
    call.starts_with("clRelease")
        || others.contains(&call)
        || cache.contains(&call)
        || is_workaround
}

/// Fails each call of `work` in turn, function by function, since the number of polls varies from
/// run to run. It must report the failure, or else get its results right. Returns the functions'
/// names.
fn fail_each_call(work: fn() -> Result<()>) -> BTreeSet<String> {
    let mut failed = BTreeSet::new();
    let mut cases = 0;
    let mut errors = 0;
    // The second run finds the cache filled, as all the later ones do.
    let functions = failing(0, 0, || work().and(work()).unwrap()).1.functions;
    for function in 1..=functions {
        for call in 1.. {
            let (outcome, report) = with_fault(
                Fault {
                    function,
                    call,
                    code: CL_OUT_OF_RESOURCES,
                },
                work,
            );
            let name = String::from_utf8_lossy(&report.failed)
                .trim_end_matches('\0')
                .to_owned();
            assert_eq!(
                (report.handles, report.strays),
                (0, 0),
                "handles after call {call} of {name}"
            );
            if name.is_empty() {
                outcome.unwrap();
                break;
            }
            match &outcome {
                Ok(()) => {
                    assert!(
                        may_be_absorbed(&name),
                        "the failure of call {call} of {name} went unnoticed"
                    )
                }
                Err(error) => assert!(
                    error.to_string().contains(&name),
                    "call {call} of {name}: {error}"
                ),
            }
            cases += 1;
            errors += usize::from(outcome.is_err());
            failed.insert(name);
        }
    }
    println!(
        "{cases} calls of {} functions failed in turn; {errors} gave an error",
        failed.len()
    );
    failed
}

#[test]
fn each_call_of_a_full_workload_fails_in_turn() {
    with_faulty_driver(|| {
        let failed = fail_each_call(workload::run);
        assert!(
            failed.len() >= 44,
            "the workload makes only these calls: {failed:?}"
        );
        Ok(())
    });
}

#[test]
fn each_call_of_a_guarded_launch_fails_in_turn() {
    with_faulty_driver(|| {
        assert!(fail_each_call(workload::run_guarded).contains("clEnqueueReadBuffer"));
        Ok(())
    });
}

#[test]
fn each_call_of_a_build_from_source_fails_in_turn() {
    let mut child = child::Child::new(|| {
        assert!(
            fail_each_call(|| Add::new(&focal_runtime::Context::new()?).map(drop))
                .contains("clBuildProgram")
        );
        Ok(())
    });
    child.env("OPENCL_DYLIB_PATH", library()).run();
}

#[test]
fn each_call_of_the_discovery_fails_in_turn() {
    with_faulty_driver(|| {
        // Devices are remembered once any is found, which is at the latest when no call is left to
        // fail.
        let outcomes = (1..).map(|call| failing(call, CL_OUT_OF_RESOURCES, Device::all).0);
        let errors: Vec<_> = outcomes.map_while(Result::err).collect();
        assert!(
            errors.len() >= 2
                && errors
                    .iter()
                    .all(|error| error.to_string().contains("CL_OUT_OF_RESOURCES"))
        );
        failing(0, 0, workload::run).0
    });
}

#[test]
fn a_late_fault_lists_the_latest_launches() {
    with_faulty_driver(|| {
        let (ctx, q) = start();
        Add::new(&ctx)?.launch(&q, 1, 1, &Buffer::zeroed(&q, 1)?)?;
        let outcome = failing(1, CL_OUT_OF_RESOURCES, || q.finish()).0;
        refused(
            outcome,
            ErrorKind::Driver,
            &[
                "finishing a queue",
                "latest launches",
                "`add`",
                "FOCAL_CHECK=1",
            ],
        );
        Ok(())
    });
}

#[test]
fn running_out_of_memory_trims_the_pool_and_tries_again() {
    with_faulty_driver(|| {
        let (ctx, q) = start();
        // The creation fails, or the first use does, as on NVIDIA.
        for call in [1, 2] {
            Buffer::<u8>::zeroed(&q, 100)?;
            let made = failing(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, || {
                Buffer::filled(&q, 1 + call, 7)
            })
            .0?;
            assert_eq!(
                (ctx.pooled_bytes(), made.to_vec(&q)?),
                (0, vec![7; 1 + call])
            );
        }
        ctx.trim_pool();
        let outcome = failing(1, CL_MEM_OBJECT_ALLOCATION_FAILURE, || {
            Buffer::<u8>::zeroed(&q, 50)
        })
        .0;
        refused(
            outcome,
            ErrorKind::OutOfMemory,
            &["50 bytes", "out of memory"],
        );
        Ok(())
    });
}

#[test]
fn one_queue_pays_for_no_event_and_tracking_stays_bounded() {
    with_faulty_driver(|| {
        let (ctx, q) = start();
        let add = Add::new(&ctx)?;
        let x = Buffer::zeroed(&q, 1)?;
        let launches = |queues: &[&Queue], count: usize| {
            let launch = |i: usize| add.launch(queues[i % queues.len()], 1, 1, &x).map(drop);
            failing(0, 0, || (0..count).try_for_each(launch).unwrap()).1
        };
        launches(&[&q], 1);
        let alone = launches(&[&q], 1000);
        assert_eq!((alone.calls, alone.events), (1000, 0));

        let other = Queue::new(&ctx)?;
        let in_turn = launches(&[&q, &other], 1000);
        assert!(
            in_turn.events >= 1000 && in_turn.handles < 32,
            "{in_turn:?}"
        );
        q.finish().and(other.finish())?;
        launches(&[&q], 200);
        assert_eq!(launches(&[&q], 1000).events, 0);
        assert_eq!(x.to_vec(&q)?, [3201]);
        Ok(())
    });
}
