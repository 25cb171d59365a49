//! Choosing devices by filters.

use std::cmp::Reverse;

use super::description::{Device, DeviceKind};
use crate::base::error::{Result, refuse};
use crate::base::settings;

/// A search for devices, from [`Device::find`] or
/// [`Context::find_devices`](crate::Context::find_devices).
///
/// A device must pass every filter. Filters ignore case and surrounding blanks.
///
/// ```
/// use focal_runtime::{Device, SortBy};
///
/// let device = Device::find().extensions(["cl_khr_fp64"]).sort_by(SortBy::Memory).first()?;
/// assert!(device.has_extension("cl_khr_fp64"));
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a search does nothing until `all` or `first`"]
pub struct DeviceSearch {
    among: Option<Vec<Device>>,
    filters: Vec<Filter>,
    order: Option<SortBy>,
}

/// What [`DeviceSearch::sort_by`] puts first. Equal devices keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SortBy {
    /// The most global memory.
    Memory,
    /// The most compute units.
    Cores,
    /// The highest clock rate.
    Clock,
}

#[derive(Clone, Debug)]
enum Filter {
    Vendor(String),
    Kind(DeviceKind),
    Name(String),
    Extension(String),
}

fn contains(text: &str, part: &str) -> bool {
    text.to_lowercase().contains(&part.trim().to_lowercase())
}

impl Filter {
    /// Why `device` falls out, if it does.
    fn objection(&self, device: &Device) -> Option<String> {
        match self {
            Self::Vendor(list) => {
                let names = [
                    device.platform().name(),
                    device.platform().vendor(),
                    device.vendor(),
                ];
                let mut wanted = list
                    .split(',')
                    .filter(|vendor| !vendor.trim().is_empty())
                    .peekable();
                let fits = wanted.peek().is_none()
                    || wanted.any(|vendor| names.iter().any(|name| contains(name, vendor)));
                (!fits).then(|| format!("its vendor, {}, is none of `{list}`", device.vendor()))
            }
            Self::Kind(kind) => (device.kind() != *kind).then(|| format!("its kind is not {kind}")),
            Self::Name(part) => (!contains(device.name(), part))
                .then(|| format!("its name lacks `{}`", part.trim())),
            Self::Extension(name) => {
                (!device.has_extension(name)).then(|| format!("it lacks the extension `{name}`"))
            }
        }
    }
}

impl Device {
    /// Starts a search among [`Device::all`].
    pub fn find() -> DeviceSearch {
        DeviceSearch::among(None)
    }

    /// The best device that `FOCAL_DEVICE` allows.
    pub(crate) fn preferred() -> Result<Self> {
        let Some(wanted) = settings::device() else {
            return Self::find().first();
        };
        let search = match wanted.to_lowercase().as_str() {
            "gpu" => Self::find().kind(DeviceKind::Gpu),
            "cpu" => Self::find().kind(DeviceKind::Cpu),
            _ => Self::find().name_like(&wanted),
        };
        search
            .first()
            .map_err(|error| error.during(format_args!("FOCAL_DEVICE is `{wanted}`")))
    }
}

impl DeviceSearch {
    /// A search among `devices`, or else among all of the machine's.
    pub(crate) fn among(devices: Option<Vec<Device>>) -> Self {
        Self {
            among: devices,
            filters: Vec::new(),
            order: None,
        }
    }

    fn with(mut self, filter: Filter) -> Self {
        self.filters.push(filter);
        self
    }

    /// Keeps devices whose vendor, or whose platform's name or vendor, contains one of a
    /// comma-separated list.
    pub fn vendor(self, any_of: impl AsRef<str>) -> Self {
        self.with(Filter::Vendor(any_of.as_ref().to_owned()))
    }

    /// Keeps devices of one kind.
    pub fn kind(self, kind: DeviceKind) -> Self {
        self.with(Filter::Kind(kind))
    }

    /// Keeps devices whose name contains `part`.
    pub fn name_like(self, part: impl AsRef<str>) -> Self {
        self.with(Filter::Name(part.as_ref().to_owned()))
    }

    /// Keeps devices that have all these extensions, by their whole names.
    pub fn extensions(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        names.into_iter().fold(self, |search, name| {
            search.with(Filter::Extension(name.as_ref().trim().to_owned()))
        })
    }

    /// Sorts the result, in descending order.
    pub fn sort_by(self, order: SortBy) -> Self {
        Self {
            order: Some(order),
            ..self
        }
    }

    /// The devices that pass. If none does, the error lists the devices and why each fell out.
    pub fn all(&self) -> Result<Vec<Device>> {
        let mut found: Vec<Device> = Vec::new();
        let mut reasons = String::new();
        for device in self.among.clone().map_or_else(Device::all, Ok)? {
            let objections: Vec<String> = self
                .filters
                .iter()
                .filter_map(|filter| filter.objection(&device))
                .collect();
            if objections.is_empty() {
                found.push(device);
            } else {
                reasons += &format!("\n  {device}: {}", objections.join("; "));
            }
        }
        if found.is_empty() {
            refuse!(
                NoDevice,
                "no device matches. These are the devices, and why each fell out:{reasons}"
            );
        }
        found.sort_by_key(|device| {
            Reverse(self.order.map(|order| match order {
                SortBy::Memory => device.memory(),
                SortBy::Cores => device.compute_units().into(),
                SortBy::Clock => device.clock_mhz().into(),
            }))
        });
        Ok(found)
    }

    /// The first of [`all`](Self::all).
    pub fn first(&self) -> Result<Device> {
        Ok(self.all()?.swap_remove(0))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use opencl3::device::*;

    use super::super::description::Description;
    use super::super::discover;
    use super::super::platform::Platform;
    use super::{Device, DeviceKind, DeviceSearch, SortBy};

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
}
