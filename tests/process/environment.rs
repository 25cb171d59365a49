//! Missing drivers, the choice of devices, and what is logged.

use focal_algorithms::prelude::*;
use focal_runtime::ErrorKind::{InvalidInput, NoDevice, WrongContext};
use focal_runtime::{Buffer, Context, Device, NdRange, Queue};

use crate::child::Child;
use crate::kernels::{Add, FindEitherId, MixIn};
use crate::support::{lacking, refused, start};

/// Only the loaders of Unix take their list of drivers from the environment.
#[cfg(unix)]
#[test]
fn m24_no_driver_is_an_error_that_says_what_to_install() {
    let mut child = Child::new(|| {
        refused(
            Context::new(),
            NoDevice,
            &["no OpenCL driver", "apt install pocl-opencl-icd"],
        );
        refused(Context::global(), NoDevice, &["no OpenCL driver"]);
        Ok(())
    });
    let empty = tempfile::tempdir().unwrap();
    child
        .env("OCL_ICD_VENDORS", empty.path())
        .env("OCL_ICD_FILENAMES", "")
        .run();
}

#[test]
fn a_driver_without_devices_is_an_error() {
    let mut child = Child::new(|| {
        refused(
            Device::find().vendor("pocl").first(),
            NoDevice,
            &["no device"],
        );
        Ok(())
    });
    child.env("POCL_DEVICES", "none").run();
}

#[test]
fn launches_work_where_a_group_holds_one_work_item() {
    let mut child = Child::new(|| {
        let (_ctx, q) = start();
        let descending: Vec<u32> = (0..300).rev().collect();
        let order = Buffer::from_slice(&q, &descending)?.argsort::<u32>(&q)?;
        assert_eq!(order.to_vec(&q)?, descending);
        Ok(())
    });
    child.env("POCL_MAX_WORK_GROUP_SIZE", "1").run();
}

#[test]
fn focal_device_chooses_by_kind_or_name() {
    let mut child = Child::new(|| {
        let last = Device::all()?.pop().unwrap();
        println!("last|{}|{}|", last.kind(), last.name());
        match Context::new() {
            Ok(ctx) => {
                println!("same kind: {}", ctx.device().kind() == last.kind());
                println!("same device: {}", *ctx.device() == last);
            }
            Err(error) => println!("refused: {error}"),
        }
        Ok(())
    });
    let described = child.run();
    let fields: Vec<&str> = described.split('|').collect();
    let [_, kind, name, _] = fields[..] else {
        panic!("{described}")
    };

    let by_kind = child.env("FOCAL_DEVICE", format!(" {kind} ")).run();
    assert!(by_kind.contains("same kind: true"), "{by_kind}");
    let by_name = child.env("FOCAL_DEVICE", name[1..].to_uppercase()).run();
    assert!(by_name.contains("same device: true"), "{by_name}");
    let refusal = child.env("FOCAL_DEVICE", "abacus").run();
    assert!(
        refusal.contains("refused: FOCAL_DEVICE is `abacus`") && refusal.contains("its name lacks"),
        "{refusal}"
    );
}

fn two_of_one_platform(devices: &[Device]) -> Option<&[Device]> {
    let mut pairs = devices.windows(2);
    pairs.find(|pair| pair[0].platform() == pair[1].platform())
}

#[test]
fn two_devices_share_a_context_with_no_events() {
    let mut child = Child::new(|| {
        let all = Device::all()?;
        let Some(devices) = two_of_one_platform(&all) else {
            assert!(Device::find().vendor("pocl").first().is_err());
            let twice = [all[0].clone(), all[0].clone()];
            refused(Context::with_devices(&twice), InvalidInput, &["twice"]);
            lacking::report("two devices");
            return Ok(());
        };
        let ctx = Context::with_devices(devices)?;
        let mix = MixIn::new(&ctx)?;
        let queues = [
            ctx.queue(),
            Queue::builder(&ctx).device(&devices[1]).build()?,
        ];
        let x = Buffer::filled(&queues[0], 256, 1)?;
        let y = Buffer::zeroed(&queues[1], 256)?;
        let mut expected = 0_u32;
        for key in 0..50 {
            // The two devices swap halves in each round.
            for (index, q) in queues.iter().enumerate() {
                let start = 128 * ((index + key as usize) % 2);
                mix.launch(q, 128, key, &x, &y.slice(start..start + 128)?)?;
            }
            expected = expected.wrapping_mul(31).wrapping_add(1 + key);
        }
        assert_eq!(y.to_vec(&queues[0])?, vec![expected; 256]);
        assert_eq!(ctx.find_devices().all()?, devices);
        let alone = Context::with_devices(&devices[..1])?;
        refused(
            Queue::builder(&alone).device(&devices[1]).build(),
            WrongContext,
            &["the device"],
        );
        Ok(())
    });
    // PoCL's driver is called pthread before version 4, and cpu since.
    child.env("POCL_DEVICES", "pthread pthread cpu cpu").run();
}

#[test]
fn without_intels_vectoriser_every_driver_takes_large_ids() {
    let mut child = Child::new(|| {
        let (ctx, q) = start();
        let out = Buffer::zeroed(&q, 1)?;
        let top = NdRange::new(32).offset((1 << 31) - 16);
        FindEitherId::new(&ctx)?.launch(&q, top, (1 << 31) + 15, &out)?;
        assert_eq!(out.to_vec(&q)?, [2]);
        Ok(())
    });
    child.env("CL_CONFIG_USE_VECTORIZER", "false").run();
}

#[test]
fn a_misspelt_focal_check_is_refused() {
    let mut child = Child::new(|| {
        refused(Context::new(), InvalidInput, &["FOCAL_CHECK is `yes`"]);
        Ok(())
    });
    child.env("FOCAL_CHECK", "yes").run();
}

#[test]
fn tracing_hears_of_the_device_and_of_one_build_for_each_file() {
    Child::new(|| {
        let messages = crate::messages::during(|| {
            let (ctx, _) = start();
            let _add = Add::new(&ctx).unwrap();
            let _mix = MixIn::new(&ctx).unwrap();
            let _add_again = Add::new(&ctx).unwrap();
        });
        assert_eq!(messages, ["chose a device", "built a program"]);
        Ok(())
    })
    .run();
}
