//! Naming the capability whose lack made a build fail.

use regex::bytes::Regex;

use crate::device::Device;

struct Capability {
    name: &'static str,
    is_offered: fn(&Device) -> bool,
    /// The macros that stand for it. An `#if` tests them, and a compiler's error may name them.
    macros: &'static str,
    /// The types and functions that it brings.
    identifiers: &'static str,
}

/// How a compiler introduces an identifier that it doesn't have, or doesn't allow.
const MISSING: &str = concat!(
    "(unknown type name|undeclared (identifier|function)|declaration of function",
    "|(use|variable|argument) of type) '(__[a-z_]+ )*"
);

const CAPABILITIES: [Capability; 6] = [
    Capability {
        name: "double precision",
        is_offered: |device| device.has_extension("cl_khr_fp64"),
        macros: "cl_khr_fp64|__opencl_c_fp64",
        identifiers: "(convert_|as_)?double[0-9]*(_[a-z_]+)?",
    },
    Capability {
        name: "half precision",
        is_offered: |device| device.has_extension("cl_khr_fp16"),
        macros: "cl_khr_fp16",
        identifiers: "(convert_|as_)?half[0-9]*(_rt[a-z])?",
    },
    Capability {
        name: "images",
        is_offered: Device::supports_images,
        macros: "__IMAGE_SUPPORT__|__opencl_c_images",
        identifiers: "image[123]d[a-z_]*_t|(read|write|get)_image[a-z_]*|sampler_t",
    },
    Capability {
        name: "writes to 3D images",
        is_offered: |device| device.has_extension("cl_khr_3d_image_writes"),
        macros: "(cl_khr|__opencl_c)_3d_image_writes",
        identifiers: "image3d_t",
    },
    Capability {
        name: "64-bit atomics",
        is_offered: |device| device.has_extension("cl_khr_int64_base_atomics"),
        macros: "cl_khr_int64_(base|extended)_atomics",
        identifiers: "atomic_u?long",
    },
    Capability {
        name: "sub-groups",
        is_offered: |device| {
            device.has_extension("cl_khr_subgroups") || device.has_extension("cl_intel_subgroups")
        },
        macros: "(cl_khr|cl_intel|__opencl_c)_subgroups",
        identifiers: "(get_|intel_)?(max_|num_)?sub_group[a-z_]*",
    },
];

impl Capability {
    fn is_subject_of(&self, texts: &[&str]) -> bool {
        let pattern = format!(
            r"(?-u)\b({})\b|{MISSING}({})'",
            self.macros, self.identifiers
        );
        Regex::new(&pattern)
            .is_ok_and(|found| texts.iter().any(|text| found.is_match(text.as_bytes())))
    }
}

/// "this device has no …", if any of `texts` is about something that `device` lacks.
pub(super) fn lack(device: &Device, texts: &[&str]) -> Option<String> {
    let mut names: Vec<&str> = Vec::new();
    for capability in CAPABILITIES {
        if !(capability.is_offered)(device) && capability.is_subject_of(texts) {
            names.push(capability.name);
        }
    }
    (!names.is_empty()).then(|| format!("this device has no {}", names.join(" and no ")))
}

#[cfg(test)]
mod tests {
    use super::CAPABILITIES;

    #[test]
    fn a_text_is_about_a_capability_only_if_it_misses_it() {
        #[rustfmt::skip]
        let cases = [
            ("use of type 'double' requires cl_khr_fp64 support", "double precision"),
            ("unknown type name 'double4'; did you mean 'double'?", "double precision"),
            ("use of undeclared identifier 'convert_double2_rte'", "double precision"),
            ("#if defined(__opencl_c_fp64)", "double precision"),
            ("declaring variable of type '__private half' is not allowed", "half precision"),
            ("use of undeclared identifier 'read_imagef'", "images"),
            ("#ifdef cl_khr_3d_image_writes", "writes to 3D images"),
            ("#ifdef cl_khr_int64_base_atomics", "64-bit atomics"),
            ("implicit declaration of function 'get_sub_group_id' is invalid", "sub-groups"),
            ("conflicting types for 'to_fp16'", ""),
            ("passing '__global half *' to parameter of type 'int'", ""),
            ("no matching function for call to 'atom_add'", ""),
            ("use of undeclared identifier 'half_width'", ""),
            ("#if USE_FP64", ""),
        ];
        for (text, expected) in cases {
            let mut found = CAPABILITIES.iter().filter(|one| one.is_subject_of(&[text]));
            assert_eq!(found.next().map_or("", |one| one.name), expected, "{text}");
            assert!(found.next().is_none(), "{text}");
        }
    }
}
