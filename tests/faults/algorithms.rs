//! What focal-algorithms asks of the driver, and what it does when memory runs out.

use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, ErrorKind};
use opencl3::error_codes::CL_MEM_OBJECT_ALLOCATION_FAILURE;

use crate::control::{count_calls, failing, report};
use crate::support::start;
use crate::with_faulty_driver;

#[test]
fn a_call_builds_only_its_own_kernels_and_only_once() {
    with_faulty_driver(|| {
        let (ctx, q) = start();
        let x = Buffer::filled(&q, 1000, 1_u32)?;
        assert_eq!(count_calls("clCreateKernel", || x.sum(&q).map(drop))?, 1);
        for function in ["clBuildProgram", "clCreateKernel", "clCreateBuffer"] {
            assert_eq!(count_calls(function, || x.sum(&q).map(drop))?, 0);
        }

        // The kernels that the context keeps don't keep the context.
        drop((ctx, q, x));
        assert_eq!(report().handles, 0);
        Ok(())
    });
}

#[test]
fn a_sort_that_lacks_memory_says_so_and_loses_nothing() {
    with_faulty_driver(|| {
        let (ctx, q) = start();
        ctx.set_pool_limit(0);
        let descending: Vec<u16> = (0..40_000).rev().collect();
        let keys = Buffer::from_slice(&q, &descending)?;
        let values = Buffer::from_slice(&q, &descending)?;
        keys.sort_pairs(&q, &values)?;

        let mut refusals = 0;
        for call in 1.. {
            keys.write(&q, &descending)?;
            values.write(&q, &descending)?;
            let sort = || keys.sort_pairs(&q, &values);
            let (outcome, report) = failing(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, sort);
            failing(0, 0, || ());
            if report.failed[0] == 0 {
                break;
            }
            let mut found = keys.to_vec(&q)?;
            assert!(found == values.to_vec(&q)?, "the pairs came apart");
            found.sort_unstable();
            assert!(found.into_iter().eq(0..40_000), "a key was lost");
            if let Err(error) = outcome {
                assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
                assert!(error.to_string().starts_with("`sort_pairs`"), "{error}");
                refusals += 1;
            }
        }
        assert!(refusals >= 3, "{refusals}");
        Ok(())
    });
}
