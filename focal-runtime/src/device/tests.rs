//! Ranking and searching, on a machine that is made up.

use std::sync::Arc;

use opencl3::device::*;

use super::description::{Description, Device, DeviceKind};
use super::discover;
use super::platform::Platform;
use super::search::{DeviceSearch, SortBy};

fn described(
    name: &str,
    vendor: &str,
    platform: &str,
    bits: u64,
    size: [u32; 3],
    extensions: &str,
) -> Device {
    let platform = Platform {
        id: Default::default(),
        name: platform.into(),
        vendor: format!("Makers of {}", platform.len()),
        version: String::new(),
        extensions: Vec::new(),
    };
    Device(Arc::new(Description {
        id: Default::default(),
        platform,
        type_bits: bits,
        name: name.into(),
        vendor: vendor.into(),
        version: String::new(),
        c_version: String::new(),
        driver_version: String::new(),
        extensions: extensions.split(' ').map(String::from).collect(),
        uuid: None,
        pci_address: None,
        address_bits: 64,
        is_little_endian: true,
        compute_units: size[0],
        clock_mhz: size[1],
        memory: size[2].into(),
        max_allocation: 0,
        local_memory: 0,
        constant_memory: 0,
        max_group_size: 0,
        max_group_shape: [0; 3],
        alignment: 1,
        shares_host_memory: vendor == "Intel",
        out_of_order: false,
        images: false,
        quirks: Default::default(),
    }))
}

fn machine() -> Vec<Device> {
    vec![
        described("Simulator", "Bristol", "Oclgrind", 0b1111, [1, 1, 1], ""),
        described(
            "Xeon",
            "Intel",
            "PoCL",
            CL_DEVICE_TYPE_CPU,
            [256, 3000, 512],
            "cl_khr_fp64",
        ),
        described(
            "Iris",
            "Intel",
            "Graphics",
            CL_DEVICE_TYPE_GPU,
            [960, 1300, 16],
            "cl_khr_fp16",
        ),
        described(
            "Radeon",
            "Advanced Micro",
            "AMD APP",
            CL_DEVICE_TYPE_GPU,
            [60, 1300, 80],
            "cl_khr_fp64 cl_khr_fp16",
        ),
        described(
            "H100",
            "NVIDIA",
            "CUDA",
            CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT,
            [132, 1980, 80],
            "cl_khr_fp64",
        ),
    ]
}

fn find() -> DeviceSearch {
    DeviceSearch::among(Some(machine()))
}

fn names(devices: &[Device]) -> String {
    devices
        .iter()
        .map(Device::name)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn discrete_gpus_rank_first_and_simulators_last() {
    let mut devices = machine();
    discover::rank(&mut devices);
    assert_eq!(names(&devices), "H100 Radeon Iris Xeon Simulator");
}

#[test]
fn old_narrow_and_big_endian_devices_come_last_in_every_order() {
    let mut devices = machine();
    let [.., iris, radeon, h100] = &mut devices[..] else {
        unreachable!()
    };
    Arc::get_mut(&mut iris.0).unwrap().version = "OpenCL 1.1 Mesa 22.3.6".into();
    Arc::get_mut(&mut radeon.0).unwrap().address_bits = 32;
    Arc::get_mut(&mut h100.0).unwrap().is_little_endian = false;
    discover::rank(&mut devices);
    assert_eq!(names(&devices), "Xeon Simulator Radeon H100 Iris");
    let by_cores = DeviceSearch::among(Some(devices)).sort_by(SortBy::Cores);
    assert_eq!(
        names(&by_cores.all().unwrap()),
        "Xeon Simulator Radeon Iris H100"
    );
}

#[test]
fn filters_combine_and_ignore_case_and_blanks() {
    for (search, expected) in [
        (find().vendor(" nvidia , Amd,"), "Radeon H100"),
        (find().vendor("makers of 8"), "Simulator Iris"),
        (find().vendor("intel").kind(DeviceKind::Gpu), "Iris"),
        (find().name_like(" h1 "), "H100"),
        (find().extensions([" CL_KHR_FP64", "cl_khr_fp16"]), "Radeon"),
    ] {
        assert_eq!(names(&search.all().unwrap()), expected);
    }
}

#[test]
fn sorting_is_descending_and_stable() {
    let sorted = |order| names(&find().sort_by(order).all().unwrap());
    assert_eq!(sorted(SortBy::Memory), "Xeon Radeon H100 Iris Simulator");
    assert_eq!(sorted(SortBy::Cores), "Iris Xeon H100 Radeon Simulator");
    assert_eq!(sorted(SortBy::Clock), "Xeon H100 Iris Radeon Simulator");
}

#[test]
fn no_match_says_why_each_device_fell_out() {
    let error = find()
        .kind(DeviceKind::Cpu)
        .extensions(["cl_khr_fp"])
        .first()
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("Xeon (CPU, PoCL): it lacks the extension `cl_khr_fp`"),
        "{error}"
    );
    assert!(
        error.contains("H100 (GPU, CUDA): its kind is not CPU; it lacks"),
        "{error}"
    );
}
