//! Lists the machine's OpenCL devices, the best first.

use focal_runtime::{Context, Device, Result};

fn main() -> Result<()> {
    let yes = |offered: bool| if offered { "yes" } else { "no" };
    for device in Device::all()? {
        let platform = device.platform();
        println!("{device}");
        println!(
            "  platform       {} by {}: {}",
            platform.name(),
            platform.vendor(),
            platform.version()
        );
        println!("  vendor         {}", device.vendor());
        println!("  UUID           {}", device.uuid().unwrap_or("unknown"));
        println!(
            "  PCI address    {}",
            device.pci_address().unwrap_or("unknown")
        );
        println!(
            "  versions       {}; {}; driver {}",
            device.version(),
            device.c_version(),
            device.driver_version()
        );
        println!(
            "  compute units  {} at {} MHz",
            device.compute_units(),
            device.clock_mhz()
        );
        println!(
            "  memory         {} MiB, {} MiB in one buffer",
            device.memory() >> 20,
            device.max_allocation() >> 20
        );
        println!(
            "                 {} KiB local, {} KiB constant",
            device.local_memory() >> 10,
            device.constant_memory() >> 10
        );
        let host_memory = if device.shares_host_memory() {
            "shared"
        } else {
            "separate"
        };
        println!("  host memory    {host_memory}");
        println!(
            "  slices         start at multiples of {} bytes",
            device.slice_alignment()
        );
        println!(
            "  work-groups    {} items, with sides up to {:?}",
            device.max_group_size(),
            device.max_group_shape()
        );
        println!("  images         {}", yes(device.supports_images()));
        println!("  out of order   {}", yes(device.supports_out_of_order()));
        println!(
            "  doubles        {}",
            yes(device.has_extension("cl_khr_fp64"))
        );
        println!("  profiling      {}", yes(device.supports_profiling()));
        println!("  extensions     {}\n", device.extensions().join(" "));
    }
    println!(
        "Context::new() uses {}. Set FOCAL_DEVICE to choose another.",
        Context::new()?.device()
    );
    Ok(())
}
