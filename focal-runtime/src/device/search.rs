//! Choosing devices by filters.

use std::cmp::Reverse;

use super::description::{Device, DeviceKind};
use super::identity::{parse_pci_address, parse_uuid};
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
/// let search = Device::find().extensions(["cl_khr_fp64"]).sort_by(SortBy::Memory);
/// match search.first() {
///     Ok(device) => assert!(device.has_extension("cl_khr_fp64")),
///     Err(error) => assert!(error.to_string().contains("it lacks the extension")),
/// }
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
    Uuid(String),
    PciAddress(String),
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
            Self::Uuid(text) => mismatch("UUID", device.uuid(), text, parse_uuid),
            Self::PciAddress(text) => {
                mismatch("PCI address", device.pci_address(), text, parse_pci_address)
            }
        }
    }
}

/// Why a device's `own` identifier is not the one that `wanted` spells, if it isn't.
fn mismatch(
    what: &str,
    own: Option<&str>,
    wanted: &str,
    parse: fn(&str) -> Option<String>,
) -> Option<String> {
    let Some(wanted) = parse(wanted) else {
        return Some(format!("`{}` is not a {what}", wanted.trim()));
    };
    match own {
        Some(own) => (own != wanted).then(|| format!("its {what} is {own}")),
        None => Some(format!("its driver gives no {what}")),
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
            text if parse_uuid(text).is_some() => Self::find().uuid(text),
            text if parse_pci_address(text).is_some() => Self::find().pci_address(text),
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

    /// Keeps the device with this [UUID](Device::uuid), which may begin with `GPU-`.
    pub fn uuid(self, uuid: impl AsRef<str>) -> Self {
        self.with(Filter::Uuid(uuid.as_ref().to_owned()))
    }

    /// Keeps devices at this [PCI address](Device::pci_address). A domain of 0 may be left out.
    pub fn pci_address(self, address: impl AsRef<str>) -> Self {
        self.with(Filter::PciAddress(address.as_ref().to_owned()))
    }

    /// Sorts the result, in descending order. The devices that [`Device::all`] puts last stay last.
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
            self.order.map(|order| {
                let measure: u64 = match order {
                    SortBy::Memory => device.memory(),
                    SortBy::Cores => device.compute_units().into(),
                    SortBy::Clock => device.clock_mhz().into(),
                };
                (device.fitness(), Reverse(measure))
            })
        });
        Ok(found)
    }

    /// The first of [`all`](Self::all).
    pub fn first(&self) -> Result<Device> {
        Ok(self.all()?.swap_remove(0))
    }
}
