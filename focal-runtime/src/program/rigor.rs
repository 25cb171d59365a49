//! Which checks a kernel gets from its attribute, its options, its functions and `FOCAL_CHECK`.

use focal_syntax::bounds::Rigor;

use super::options::{BuildOptions, Checks};
use crate::base::descriptor::{Guarding, KernelDescriptor};
use crate::base::error::{Result, refuse};
use crate::device::DeviceContext;

/// `kernel` comes with the checks of its attribute.
pub(super) fn settle(
    kernel: &mut KernelDescriptor,
    options: &BuildOptions,
    context: &DeviceContext,
) -> Result<()> {
    if options.checks == Some(Checks::Unchecked) {
        kernel.rigor = Rigor::Unchecked;
        kernel.guarding = Guarding::None;
        return Ok(());
    }
    // Whoever gave such options to a `strict` kernel has vouched for its launches.
    if kernel.guarding == Guarding::Implied && options.changes_source() {
        kernel.rigor = Rigor::Guarded;
    }
    let wanted = if options.checks == Some(Checks::Guarded) {
        Guarding::Asked
    } else if context.settings.check {
        Guarding::Implied
    } else {
        Guarding::None
    };
    kernel.guarding = kernel.guarding.max(wanted);
    for function in &options.functions {
        let (_, guarding) = function.description.checks.rigor_and_guarding();
        kernel.guarding = kernel.guarding.max(guarding);
    }
    match kernel.rigor {
        Rigor::Plain if kernel.guarding != Guarding::None => kernel.rigor = Rigor::Guarded,
        Rigor::Strict => require_wide_addresses(context)?,
        _ => {}
    }
    Ok(())
}

fn require_wide_addresses(context: &DeviceContext) -> Result<()> {
    let mut devices = context.devices.iter();
    if let Some(device) = devices.find(|device| device.has_narrow_addresses()) {
        refuse!(
            Unsupported,
            "`strict` proves bounds for a `size_t` of 64 bits, but {device} is a 32-bit device"
        );
    }
    Ok(())
}

/// What tells a build with these checks from the others in a profile.
pub(super) fn choice(options: &BuildOptions) -> Option<&'static str> {
    options.checks.map(|checks| match checks {
        Checks::Guarded => "guarded",
        Checks::Unchecked => "unchecked",
    })
}
