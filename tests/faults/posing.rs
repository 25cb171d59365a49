//! Drivers and devices that the machine doesn't have. The faulty driver poses as each.

use std::time::Duration;

use focal_runtime::ErrorKind::{
    OutOfBounds, OutOfMemory, SignatureMismatch, Unsupported, WorkSize,
};
use focal_runtime::{
    Buffer, BuildOptions, Context, Device, Local, NdRange, Queue, Result, UserEvent, cl_kernels,
};
use opencl3::device::*;
use opencl3::event::{CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_START};
use opencl3::kernel::{CL_KERNEL_LOCAL_MEM_SIZE, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE};

use crate::child::Child;
use crate::control::{self, answer};
use crate::support::{refused, start};

#[cl_kernels(
    "tests/runtime/kernels/portable.cl",
    "tests/runtime/kernels/basic.cl",
    "tests/faults/posing.cl"
)]
mod kernels {}

#[cl_kernels("kernels/saxpy.cl", strict)]
mod strict {}

const CL_PLATFORM_NAME: u32 = 0x0902;
const AMD: &str = "AMD Accelerated Parallel Processing";

fn posing(part: fn() -> Result<()>) -> Child {
    let mut child = Child::new(part);
    child.env("OPENCL_DYLIB_PATH", control::library());
    child
}

fn answer_text(what: u32, text: &str) {
    answer(what, format!("{text}\0").as_bytes());
}

#[test]
fn apples_fills_get_an_event_on_a_single_queue() {
    posing(|| {
        answer_text(CL_PLATFORM_NAME, "Apple");
        control::lose_fills();
        let (_, q) = start();
        let x = Buffer::from_slice(&q, &[1; 100])?;
        x.fill(&q, 2)?;
        x.slice(50..)?.fill(&q, 3)?;
        assert_eq!(x.to_vec(&q)?, [[2; 50], [3; 50]].concat());
        drop(x);
        assert_eq!(Buffer::<i32>::zeroed(&q, 100)?.to_vec(&q)?, [0; 100]);
        Ok(())
    })
    .run();
}

/// The duration of a command for which Apple's driver counts 3000, on a device of `vendor`.
fn duration_on_a_mac(vendor: &str) -> Result<Duration> {
    answer_text(CL_PLATFORM_NAME, "Apple");
    answer_text(CL_DEVICE_VENDOR, vendor);
    answer(CL_PROFILING_COMMAND_START, &(3_u64 << 50).to_ne_bytes());
    answer(
        CL_PROFILING_COMMAND_END,
        &((3_u64 << 50) + 3000).to_ne_bytes(),
    );
    let (ctx, untimed) = start();
    let q = Queue::builder(&ctx).profiling(true).build()?;
    let duration = Buffer::zeroed(&untimed, 1)?.fill(&q, 1)?.duration()?;
    assert_eq!(ctx.profile()?.rows()[0].total(), duration);
    Ok(duration)
}

#[test]
fn apple_silicons_ticks_become_nanoseconds() {
    posing(|| {
        assert_eq!(duration_on_a_mac("Apple")?, Duration::from_micros(125));
        Ok(())
    })
    .run();
}

#[test]
fn an_intel_macs_nanoseconds_stay() {
    posing(|| {
        assert_eq!(duration_on_a_mac("AMD")?, Duration::from_micros(3));
        Ok(())
    })
    .run();
}

#[test]
fn amd_gets_a_huge_launch_in_pieces_or_not_at_all() {
    posing(|| {
        answer_text(CL_PLATFORM_NAME, AMD);
        control::count_in_32_bits();
        let (ctx, q) = start();
        let out = Buffer::zeroed(&q, 1)?;
        let splittable = kernels::FindId::new(&ctx)?;
        for size in [(1 << 32) - 1, 1 << 32, (1 << 32) + 15, 5 << 32] {
            splittable.launch(&q, size, 0, &out)?.wait()?;
            assert_eq!(control::take_items(), size as u64);
        }
        splittable
            .launch(&q, NdRange::new([2, 1 << 33]).local([2, 8]), 0, &out)?
            .wait()?;
        assert_eq!(control::take_items(), 1 << 34);

        let whole = kernels::FindSize::new(&ctx)?;
        let words = ["4294967296", "above the limit of 4294967295", "in pieces"];
        refused(whole.launch(&q, 1 << 32, &out), WorkSize, &words);
        whole.launch(&q, [1 << 17, 1 << 16], &out)?.wait()?;
        assert_eq!(control::take_items(), 1 << 33);
        Ok(())
    })
    .run();
}

#[test]
fn nvidia_gets_no_offset_or_count_of_groups_beyond_31_bits() {
    posing(|| {
        answer_text(CL_PLATFORM_NAME, "NVIDIA CUDA");
        control::count_in_32_bits();
        let (ctx, q) = start();
        let out = Buffer::zeroed(&q, 1)?;
        let limit: usize = 1 << 31;
        let whole = kernels::FindSize::new(&ctx)?;
        let launch = |range: NdRange<[usize; 2]>| whole.launch(&q, range, &out);

        launch(NdRange::new([4, 4]).offset([limit - 1, limit - 4]))?;
        let far = launch(NdRange::new([4, 4]).offset([limit, 0]));
        refused(far, WorkSize, &["offset 2147483648 in dimension 0"]);
        let long = launch(NdRange::new([4, 4]).offset([0, limit - 3]));
        refused(long, WorkSize, &["dimension 1 add up to 2147483649"]);

        launch(NdRange::new([limit, 1]).local([2, 1]))?;
        let many = launch(NdRange::new([limit, 1]).local([1, 1]));
        refused(many, WorkSize, &["2147483648 work-groups"]);
        let prime = launch(NdRange::new([limit + 11, 1]));
        refused(prime, WorkSize, &["2147483659 work-groups"]);
        Ok(())
    })
    .run();
}

#[test]
fn an_unknown_driver_never_uses_a_buffer_and_its_sub_buffer_at_once() {
    posing(|| {
        answer_text(CL_PLATFORM_NAME, "A new vendor's platform");
        let (ctx, q) = start();
        let other = Queue::new(&ctx)?;
        let half = ctx.device().slice_alignment();
        let x = Buffer::zeroed(&q, 2 * half)?;
        q.marker()?.wait()?;
        let gate = UserEvent::new(&ctx)?;
        let add = kernels::Add::new(&ctx)?;
        add.launch_after(&q, &[&gate.event()], half, 1, &x.slice(..half)?)?;
        let filled = x.slice(half..)?.fill(&other, 2)?;
        assert!(!filled.wait_timeout(Duration::from_millis(200))?);
        gate.complete()?;
        assert_eq!(x.to_vec(&q)?, [vec![1; half], vec![2; half]].concat());
        Ok(())
    })
    .run();
}

#[test]
fn pocl_6s_local_memory_comes_from_the_source() {
    posing(|| {
        answer_text(CL_PLATFORM_NAME, "Portable Computing Language");
        answer_text(CL_DRIVER_VERSION, "6.0");
        answer(CL_KERNEL_LOCAL_MEM_SIZE, &0_u64.to_ne_bytes());
        let (ctx, q) = start();
        let device = ctx.device();
        assert_eq!(
            kernels::DeclareLocal::new(&ctx)?
                .info(device)?
                .local_memory(),
            400
        );
        let all = Local::new(device.local_memory() as usize);
        let launch = kernels::DeclareAndTake::new(&ctx)?.launch(&q, 1, all);
        refused(launch, OutOfMemory, &["declares 68 itself"]);
        Ok(())
    })
    .run();
}

#[test]
fn pocl_7s_preferred_multiple_comes_from_the_device() {
    posing(|| {
        answer_text(CL_PLATFORM_NAME, "Portable Computing Language");
        answer_text(CL_DRIVER_VERSION, "7.1");
        answer(
            CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
            &0_usize.to_ne_bytes(),
        );
        answer(
            CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
            &16_usize.to_ne_bytes(),
        );
        let (ctx, _) = start();
        let info = kernels::FindId::new(&ctx)?.info(ctx.device())?;
        assert_eq!(info.preferred_group_multiple(), 16);
        Ok(())
    })
    .run();
}

#[test]
fn a_device_below_opencl_1_2_is_listed_and_refused() {
    posing(|| {
        answer_text(CL_DEVICE_VERSION, "OpenCL 1.1 Mesa 22.3.6");
        assert_eq!(Device::all()?[0].version(), "OpenCL 1.1 Mesa 22.3.6");
        refused(
            Context::new(),
            Unsupported,
            &["only OpenCL 1.1", "needs OpenCL 1.2"],
        );
        Ok(())
    })
    .run();
}

#[test]
fn a_big_endian_device_is_refused() {
    posing(|| {
        answer(CL_DEVICE_ENDIAN_LITTLE, &0_u32.to_ne_bytes());
        refused(Context::new(), Unsupported, &["big-endian"]);
        Ok(())
    })
    .run();
}

#[test]
fn a_32_bit_device_is_refused_where_the_width_matters() {
    posing(|| {
        answer(CL_DEVICE_ADDRESS_BITS, &32_u32.to_ne_bytes());
        let (ctx, q) = start();
        let x = Buffer::zeroed(&q, 3)?;
        let add = kernels::Add::new(&ctx)?;
        add.launch(&q, 3, 7, &x)?;
        assert_eq!(x.to_vec(&q)?, [7; 3]);

        refused(
            strict::Saxpy::new(&ctx),
            Unsupported,
            &["`strict`", "32-bit device"],
        );
        refused(add.launch(&q, 4, 7, &x), OutOfBounds, &["32-bit device"]);
        let beyond = NdRange::new(2).offset((1 << 32) - 1);
        let launch = kernels::FindId::new(&ctx)?.launch(&q, beyond, 0, &Buffer::zeroed(&q, 1)?);
        refused(launch, WorkSize, &["32-bit device"]);
        // The real compiler has 64 bits, so a define gives the kernel the narrow type.
        let narrow = BuildOptions::new().define("INDEX", "uint");
        let loaded = kernels::TakeIndices::with_options(&ctx, &narrow);
        refused(loaded, SignatureMismatch, &["32-bit device", "`size_t`"]);
        Ok(())
    })
    .run();
}

#[test]
fn focal_device_chooses_by_uuid_or_pci_address() {
    let mut child = posing(|| {
        answer_text(
            CL_DEVICE_EXTENSIONS,
            "cl_khr_device_uuid cl_khr_pci_bus_info",
        );
        answer(CL_DEVICE_UUID_KHR, &(0x0a_u128 << 120 | 0xff).to_be_bytes());
        answer(
            CL_DEVICE_PCI_BUS_INFO_KHR,
            bytemuck::bytes_of(&[1_u32, 0x3b, 2, 3]),
        );
        match Context::new() {
            Ok(ctx) => println!("{:?}", ctx.device().uuid().zip(ctx.device().pci_address())),
            Err(error) => println!("{error}"),
        }
        Ok(())
    });
    let chosen = r#"Some(("0a000000-0000-0000-0000-0000000000ff", "0001:3b:02.3"))"#;
    for (wanted, expected) in [
        ("GPU-0A000000-0000-0000-0000-0000000000FF", chosen),
        ("00000001:3B:02.3", chosen),
        ("0a000000-0000-0000-0000-0000000000fe", "its UUID is 0a0"),
        ("3b:02.3", "its PCI address is 0001:3b:02.3"),
    ] {
        let printed = child.env("FOCAL_DEVICE", wanted).run();
        assert!(printed.contains(expected), "{wanted}: {printed}");
    }
}

#[test]
fn amds_own_query_gives_a_pci_address() {
    posing(|| {
        answer_text(CL_DEVICE_EXTENSIONS, "cl_amd_device_attribute_query");
        let mut topology = [0_u8; 24];
        topology[0] = 1;
        topology[21..].copy_from_slice(&[0xc1, 0, 1]);
        answer(CL_DEVICE_TOPOLOGY_AMD, &topology);
        let device = Device::find().first()?;
        assert_eq!(
            (device.pci_address(), device.uuid()),
            (Some("0000:c1:00.1"), None)
        );
        Ok(())
    })
    .run();
}

#[test]
fn nvidias_older_queries_give_a_pci_address() {
    posing(|| {
        const CL_DEVICE_PCI_DOMAIN_ID_NV: u32 = 0x400A;
        answer_text(CL_DEVICE_EXTENSIONS, "cl_nv_device_attribute_query");
        answer(CL_DEVICE_PCI_DOMAIN_ID_NV, &2_u32.to_ne_bytes());
        answer(CL_DEVICE_PCI_BUS_ID_NV, &0x17_u32.to_ne_bytes());
        answer(CL_DEVICE_PCI_SLOT_ID_NV, &0b10_001_u32.to_ne_bytes());
        assert_eq!(Device::find().first()?.pci_address(), Some("0002:17:02.1"));
        Ok(())
    })
    .run();
}
