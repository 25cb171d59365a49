//! Finding devices, and what they, their contexts and their kernels say of themselves.

use focal_runtime::ErrorKind::{InvalidInput, NoDevice};
use focal_runtime::{Buffer, Context, Device, Event, Queue, QueuePool, Result, SortBy, UserEvent};

use crate::kernels::{ReverseEights, Saxpy, basic::SaxpyLaunch};
use crate::support::{lacking, refused, start};

#[test]
fn a_device_is_found_by_its_own_description() -> Result<()> {
    let (ctx, _) = start();
    let device = ctx.device();
    for search in [Device::find(), ctx.find_devices()] {
        let search = search
            .vendor(format!("nobody, {}", device.vendor().to_uppercase()))
            .kind(device.kind())
            .name_like(device.name())
            .extensions(device.extensions())
            .sort_by(SortBy::Memory);
        assert!(search.all()?.contains(device));
        refused(
            search.name_like("abacus").first(),
            NoDevice,
            &[device.name(), "lacks `abacus`"],
        );
    }
    Ok(())
}

#[test]
fn a_device_is_found_by_its_uuid_and_pci_address() -> Result<()> {
    let (ctx, _) = start();
    let device = ctx.device();
    let no_uuid = ctx
        .find_devices()
        .uuid("00000000-0000-0000-0000-000000000001");
    match device.uuid() {
        Some(uuid) => {
            assert_eq!(&Device::find().uuid(format!("GPU-{uuid}")).first()?, device);
            refused(no_uuid.first(), NoDevice, &["its UUID is", uuid]);
        }
        None => {
            refused(no_uuid.first(), NoDevice, &["its driver gives no UUID"]);
            lacking::report("a UUID");
        }
    }
    let no_address = ctx.find_devices().pci_address("ffff:ff:ff.7");
    match device.pci_address() {
        Some(address) => {
            assert!(Device::find().pci_address(address).all()?.contains(device));
            refused(
                no_address.first(),
                NoDevice,
                &["its PCI address is", address],
            );
        }
        None => {
            refused(
                no_address.first(),
                NoDevice,
                &["its driver gives no PCI address"],
            );
            lacking::report("a PCI address");
        }
    }
    refused(
        Device::find().uuid("H100").first(),
        NoDevice,
        &["`H100` is not a UUID"],
    );
    Ok(())
}

#[test]
fn every_device_meets_the_specifications_minimums() -> Result<()> {
    let devices = Device::all()?;
    assert!(!devices.is_empty());
    for device in devices {
        assert!(device.version().starts_with("OpenCL "));
        assert!(device.c_version().starts_with("OpenCL C "));
        assert!(device.platform().version().starts_with("OpenCL "));
        assert!(!device.platform().name().is_empty());
        assert!(device.compute_units() >= 1);
        assert!(device.max_group_size() >= 1);
        assert!(device.memory() >= device.max_allocation());
        assert!(device.max_allocation() >= 128 << 20);
        assert!(device.local_memory() >= 32 << 10);
        assert!(device.constant_memory() >= 64 << 10);
        assert!(device.slice_alignment().is_power_of_two());
        assert!(device.slice_alignment() >= 64);
    }
    Ok(())
}

#[test]
fn a_kernel_describes_itself() -> Result<()> {
    let (ctx, _) = start();
    let saxpy = Saxpy::new(&ctx)?;
    let reverse = ReverseEights::new(&ctx)?;
    assert_eq!(saxpy.name(), "saxpy");
    assert_eq!(saxpy.parameter_count(), 3);
    assert_eq!(saxpy.context(), &ctx);
    assert_eq!(
        saxpy.signature().to_string(),
        "saxpy(float a, global const float* x, global float* y)"
    );
    assert!(!saxpy.raw().is_null());
    let free = saxpy.info(ctx.device())?;
    let fixed = reverse.info(ctx.device())?;
    assert_eq!(free.required_group_size(), None);
    assert_eq!(fixed.required_group_size(), Some([8, 1, 1]));
    assert!(fixed.local_memory() >= 32);
    assert!(free.max_group_size() >= free.preferred_group_multiple());
    Ok(())
}

#[test]
fn the_global_context_and_its_default_queue_are_always_the_same() -> Result<()> {
    let x = Buffer::filled(&Context::global()?.queue(), 2, 3)?;
    let elsewhere = std::thread::spawn(Context::global).join().unwrap()?;
    assert_eq!(elsewhere.queue(), Context::global()?.queue());
    assert_ne!(elsewhere.queue(), Queue::new(&elsewhere)?);
    assert_eq!(x.to_vec(&elsewhere.queue())?, [3, 3]);
    Ok(())
}

#[test]
fn contexts_and_pools_of_nothing_are_refused() {
    let (ctx, _) = start();
    refused(
        Context::with_devices(&[]),
        InvalidInput,
        &["at least one device"],
    );
    refused(
        Context::with_devices(&[ctx.device().clone(), ctx.device().clone()]),
        InvalidInput,
        &["twice"],
    );
    refused(
        QueuePool::new(&ctx, 0),
        InvalidInput,
        &["at least one queue"],
    );
}

/// This compiles only for a type that can be cloned and shared between threads.
const fn assert_handle<T: Clone + Send + Sync + 'static>() {}

#[expect(dead_code, reason = "compiling it is the test")]
const HANDLES: () = {
    assert_handle::<Context>();
    assert_handle::<Queue>();
    assert_handle::<QueuePool>();
    assert_handle::<Buffer<f32>>();
    assert_handle::<Saxpy>();
    assert_handle::<SaxpyLaunch>();
    assert_handle::<Event>();
    assert_handle::<UserEvent>();
};
