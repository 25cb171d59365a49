//! What tells identical devices apart: a UUID and a PCI address.

use std::fmt;

use opencl3::device::{
    CL_DEVICE_PCI_BUS_ID_NV, CL_DEVICE_PCI_BUS_INFO_KHR, CL_DEVICE_PCI_SLOT_ID_NV,
    CL_DEVICE_TOPOLOGY_AMD, CL_DEVICE_UUID_KHR,
};

use crate::driver::DeviceId;

const CL_DEVICE_PCI_DOMAIN_ID_NV: u32 = 0x400A;
const CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD: u8 = 1;

/// The lengths of a UUID's groups of digits.
const UUID_GROUPS: [usize; 5] = [8, 4, 4, 4, 12];

/// A device's UUID in its usual form, if the driver has one.
pub(super) fn ask_uuid(id: DeviceId, extensions: &[String]) -> Option<String> {
    if !extensions.iter().any(|name| name == "cl_khr_device_uuid") {
        return None;
    }
    let bytes: [u8; 16] = id.get(CL_DEVICE_UUID_KHR).ok()?;
    let number = u128::from_be_bytes(bytes);
    let mut digits = format!("{number:032x}");
    for hyphen in [8, 13, 18, 23] {
        digits.insert(hyphen, '-');
    }
    (number != 0).then_some(digits)
}

/// `text` in the form that [`ask_uuid`] gives, if it is a UUID. NVIDIA's tools write `GPU-` first.
pub(super) fn parse_uuid(text: &str) -> Option<String> {
    let text = text.trim().to_ascii_lowercase();
    let uuid = text.strip_prefix("gpu-").unwrap_or(&text);
    let has_groups = uuid.split('-').map(str::len).eq(UUID_GROUPS);
    let is_hexadecimal = uuid.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
    (has_groups && is_hexadecimal).then(|| uuid.to_owned())
}

struct PciAddress {
    domain: u32,
    bus: u32,
    device: u32,
    function: u32,
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            domain,
            bus,
            device,
            function,
        } = self;
        write!(f, "{domain:04x}:{bus:02x}:{device:02x}.{function:x}")
    }
}

/// A device's PCI address as Linux writes it, if the driver has one.
pub(super) fn ask_pci_address(id: DeviceId, extensions: &[String]) -> Option<String> {
    let has = |extension: &str| extensions.iter().any(|name| name == extension);
    let address = if has("cl_khr_pci_bus_info") {
        standard_address(id)
    } else if has("cl_nv_device_attribute_query") {
        nvidia_address(id)
    } else if has("cl_amd_device_attribute_query") {
        amd_address(id)
    } else {
        None
    };
    Some(address?.to_string())
}

fn standard_address(id: DeviceId) -> Option<PciAddress> {
    let [domain, bus, device, function]: [u32; 4] = id.get(CL_DEVICE_PCI_BUS_INFO_KHR).ok()?;
    Some(PciAddress {
        domain,
        bus,
        device,
        function,
    })
}

fn nvidia_address(id: DeviceId) -> Option<PciAddress> {
    let slot: u32 = id.get(CL_DEVICE_PCI_SLOT_ID_NV).ok()?;
    Some(PciAddress {
        domain: id.get(CL_DEVICE_PCI_DOMAIN_ID_NV).ok()?,
        bus: id.get(CL_DEVICE_PCI_BUS_ID_NV).ok()?,
        device: slot >> 3,
        function: slot & 7,
    })
}

/// AMD's query has no domain.
fn amd_address(id: DeviceId) -> Option<PciAddress> {
    let [kind, .., bus, device, function]: [u8; 24] = id.get(CL_DEVICE_TOPOLOGY_AMD).ok()?;
    (kind == CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD).then_some(PciAddress {
        domain: 0,
        bus: bus.into(),
        device: device.into(),
        function: function.into(),
    })
}

/// `text` in the form that [`ask_pci_address`] gives, if it is a PCI address. The domain may be
/// left out, or have more digits.
pub(super) fn parse_pci_address(text: &str) -> Option<String> {
    let number = |digits: &str| u32::from_str_radix(digits, 16).ok();
    let (place, function) = text.trim().split_once('.')?;
    let (domain_and_bus, device) = place.rsplit_once(':')?;
    let (domain, bus) = domain_and_bus
        .split_once(':')
        .unwrap_or(("0", domain_and_bus));
    let address = PciAddress {
        domain: number(domain)?,
        bus: number(bus)?,
        device: number(device)?,
        function: number(function)?,
    };
    Some(address.to_string())
}

#[cfg(test)]
mod tests {
    use super::{parse_pci_address, parse_uuid};

    #[test]
    fn each_tools_spelling_gives_the_same_text() {
        let uuid = "0123abcd-0000-1111-2222-333344445555";
        for text in [uuid, " GPU-0123ABCD-0000-1111-2222-333344445555\n"] {
            assert_eq!(parse_uuid(text).as_deref(), Some(uuid));
        }
        for text in ["0000:3b:00.1", "3b:00.1", "00000000:3B:00.1 "] {
            assert_eq!(parse_pci_address(text).as_deref(), Some("0000:3b:00.1"));
        }
    }

    #[test]
    fn a_devices_name_is_neither() {
        for text in ["", "gpu", "H100", "gfx90a:xnack-", "LLVM 15.0.6", "é:é.é"] {
            assert_eq!((parse_uuid(text), parse_pci_address(text)), (None, None));
        }
    }
}
