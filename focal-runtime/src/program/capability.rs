//! Naming the capability whose lack made a build fail.

use regex::bytes::Regex;

use crate::device::Device;

struct Capability {
    name: &'static str,
    is_offered: fn(&Device) -> bool,
    /// Matches a compiler's error about it, or an `#if` that tests for it.
    pattern: &'static str,
}

const CAPABILITIES: [Capability; 6] = [
    Capability {
        name: "double precision",
        is_offered: |device| device.has_extension("cl_khr_fp64"),
        pattern: r"fp64|\b(convert_|as_)?double[0-9]*\b",
    },
    Capability {
        name: "half precision",
        is_offered: |device| device.has_extension("cl_khr_fp16"),
        pattern: r"fp16|\b(convert_|as_)?half[0-9]*\b",
    },
    Capability {
        name: "images",
        is_offered: Device::supports_images,
        pattern: r"__IMAGE_SUPPORT__|\bimage[123]d|\b(read|write|get)_image|\bsampler_t\b",
    },
    Capability {
        name: "writes to 3D images",
        is_offered: |device| device.has_extension("cl_khr_3d_image_writes"),
        pattern: r"3d_image_writes",
    },
    Capability {
        name: "64-bit atomics",
        is_offered: |device| device.has_extension("cl_khr_int64_base_atomics"),
        pattern: r"int64_(base|extended)_atomics|\batom_",
    },
    Capability {
        name: "sub-groups",
        is_offered: |device| {
            device.has_extension("cl_khr_subgroups") || device.has_extension("cl_intel_subgroups")
        },
        pattern: r"sub_?group",
    },
];

/// "this device has no …", if any of `texts` is about something that `device` lacks.
pub(super) fn lack(device: &Device, texts: &[&str]) -> Option<String> {
    let mut names: Vec<&str> = Vec::new();
    for capability in CAPABILITIES {
        let pattern = Regex::new(&format!("(?-u){}", capability.pattern)).ok()?;
        let is_about_it = |text: &&str| pattern.is_match(text.as_bytes());
        if !(capability.is_offered)(device) && texts.iter().any(is_about_it) {
            names.push(capability.name);
        }
    }
    (!names.is_empty()).then(|| format!("this device has no {}", names.join(" and no ")))
}
