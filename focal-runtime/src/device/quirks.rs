//! The one table of what only some drivers need.

use std::ops::Range;

/// A way in which a driver differs from the specification, or from the other drivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quirk {
    /// Its CPU device, llvmpipe, silently ends a work-item's loops after 65,535 rounds in all.
    CpuEndsLongLoops,
    /// Asking for a program's binary compiles each of its kernels again. That takes a lock which
    /// launches need, and it can abort the process if one of those kernels is running.
    ExportCompiles,
    /// Before OpenCL C 3.0, the driver's headers declare no image function unless the macro
    /// `__opencl_c_images` is defined. We define it.
    ImagesNeedMacro,
    /// The local memory that a kernel declares reads as 0. We take it from the source.
    LocalMemoryReadsZero,
    /// If a function returns a union that a vector of 3 stands for, what lies in the fourth lane is
    /// lost. We refuse such a bound function.
    LosesGapsOfResults,
    /// The same happens if such a union is copied to a variable, as a bound function's arguments are.
    LosesGapsOfCopies,
    /// The preferred group multiple of a kernel from a binary reads as 0. We take the device's.
    PreferredMultipleReadsZero,
    /// The driver crashes if a sub-buffer is released before a newer one that overlaps it.
    ReleasesSubBuffersInOrder,
    /// A command on a buffer visits all its sub-buffers without a lock, and crashes if one is freed
    /// meanwhile. So we release one only when no command holds it and none is being enqueued.
    VisitsSubBuffersUnlocked,
    /// The driver transfers ordinary host memory on one thread, far below the speed of the bus.
    SlowUnpinnedTransfers,
    /// A kernel reads a wrong value for a misaligned number in a struct that is passed by value.
    /// We refuse the launch.
    MisreadsPackedArguments,
    /// The driver counts a struct without the padding at its end, and so refuses it as an argument.
    /// We explain the refusal.
    MiscountsPaddedArguments,
    /// A call that blocks waits only for commands that were not flushed yet, and locks other
    /// threads out of the queue meanwhile. We make no such call, and wait for an event.
    BlocksOnlyForUnflushed,
    /// Asking about a running command's event blocks until the command ends. We keep the event of a
    /// marker behind it instead.
    RunningEventsBlock,
    /// An event reads as ended only after all the commands that were flushed with it have run, even
    /// later ones that a user event holds. We flush after each command that has an event.
    EndsEventsInBatches,
    /// Every command's times are the same constants. We refuse to report them.
    HasNoClock,
    /// Times count ticks of 125/3 nanoseconds. We convert them.
    TimesInMachTicks,
    /// A fill that has no event corrupts the buffer. We always ask for one.
    FillNeedsEvent,
    /// A work size has 32 bits in each dimension. A larger one is silently cut short, or aborts the
    /// process. We launch it in pieces, or refuse it.
    WorkSizesHave32Bits,
    /// The vectoriser takes ids for 32-bit signed numbers, so some kernels get larger ones wrong.
    /// We refuse them, unless the user has turned the vectoriser off.
    IdsHave31Bits,
    /// A kernel gets its offsets and its counts of groups as 32-bit signed numbers. The driver also
    /// runs a long second or third dimension in pieces, by such offsets. We refuse what won't fit.
    OffsetsHave31Bits,
    /// `get_global_size` is computed as a 32-bit signed number. We replace the function.
    GlobalSizeHas31Bits,
    /// The driver can deadlock when two threads wait while an out-of-order queue is at work. We
    /// give it an in-order queue instead, which is one of the orders that such a queue may choose.
    OutOfOrderDeadlocks,
    /// On an out-of-order queue, a command runs while a user event holds an earlier one back.
    /// NVIDIA's doesn't, so on any other driver we count such a command as held too.
    PassesHeldCommands,
    /// The driver's destructor waits for every kernel. If an abandoned context is still busy, we
    /// end the process before it runs.
    WaitsAtExit,
    /// A sub-buffer is a plain range of its buffer's memory, so commands may use one part through
    /// the buffer and another through a sub-buffer at once. OpenCL leaves that undefined, so on any
    /// other driver the slices of one buffer take turns.
    SubBuffersAreRanges,
    /// On a CPU, the private arrays of a whole work-group lie on one thread's stack, and the
    /// process crashes if they don't fit. We choose a smaller group, or refuse a given one.
    GroupsShareOneStack,
    /// On a CPU, after a barrier that a condition may skip, the compiler can send a whole group down
    /// its first work-item's branch. We write guards so that they add no such branch.
    FragileBarriers,
    /// On a CPU, the compiler puts barriers of its own into loops, even if the kernel has none.
    AddsBarriersToLoops,
    /// On a CPU, the compiler may repeat a load after a barrier, where the memory has changed. It
    /// leaves a guarded load alone, so we guard all the accesses of such a kernel or none.
    RepeatsLoads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Driver {
    Amd,
    /// Apple's driver on an Intel Mac.
    Apple,
    AppleSilicon,
    IntelCpu,
    IntelGpu,
    Nvidia,
    Oclgrind,
    Pocl,
    Rusticl,
}

/// The major and the minor number of a driver's version.
type Version = (u32, u32);

const NEWEST: Version = (u32::MAX, u32::MAX);
const EVERY_VERSION: Range<Version> = (0, 0)..NEWEST;

#[rustfmt::skip]
const TABLE: &[(Driver, Range<Version>, Quirk)] = &[
    (Driver::Amd,          EVERY_VERSION,   Quirk::SubBuffersAreRanges),
    (Driver::Amd,          EVERY_VERSION,   Quirk::WorkSizesHave32Bits),
    (Driver::Apple,        EVERY_VERSION,   Quirk::FillNeedsEvent),
    (Driver::AppleSilicon, EVERY_VERSION,   Quirk::FillNeedsEvent),
    (Driver::AppleSilicon, EVERY_VERSION,   Quirk::TimesInMachTicks),
    (Driver::IntelCpu,     EVERY_VERSION,   Quirk::IdsHave31Bits),
    (Driver::IntelCpu,     EVERY_VERSION,   Quirk::OutOfOrderDeadlocks),
    (Driver::IntelCpu,     EVERY_VERSION,   Quirk::SubBuffersAreRanges),
    (Driver::IntelCpu,     EVERY_VERSION,   Quirk::WaitsAtExit),
    (Driver::IntelGpu,     EVERY_VERSION,   Quirk::SubBuffersAreRanges),
    (Driver::Nvidia,       EVERY_VERSION,   Quirk::GlobalSizeHas31Bits),
    (Driver::Nvidia,       EVERY_VERSION,   Quirk::LosesGapsOfResults),
    (Driver::Nvidia,       EVERY_VERSION,   Quirk::OffsetsHave31Bits),
    (Driver::Nvidia,       EVERY_VERSION,   Quirk::ReleasesSubBuffersInOrder),
    (Driver::Nvidia,       EVERY_VERSION,   Quirk::SlowUnpinnedTransfers),
    (Driver::Nvidia,       EVERY_VERSION,   Quirk::SubBuffersAreRanges),
    (Driver::Oclgrind,     EVERY_VERSION,   Quirk::SubBuffersAreRanges),
    (Driver::Pocl,         EVERY_VERSION,   Quirk::ExportCompiles),
    (Driver::Pocl,         EVERY_VERSION,   Quirk::FragileBarriers),
    (Driver::Pocl,         EVERY_VERSION,   Quirk::GroupsShareOneStack),
    (Driver::Pocl,         EVERY_VERSION,   Quirk::PassesHeldCommands),
    (Driver::Pocl,         EVERY_VERSION,   Quirk::SubBuffersAreRanges),
    (Driver::Pocl,         (5, 0)..(7, 0),  Quirk::LocalMemoryReadsZero),
    (Driver::Pocl,         (7, 0)..NEWEST,  Quirk::ImagesNeedMacro),
    (Driver::Pocl,         (7, 0)..NEWEST,  Quirk::PreferredMultipleReadsZero),
    (Driver::Pocl,         (7, 0)..NEWEST,  Quirk::RepeatsLoads),
    (Driver::Pocl,         (7, 0)..NEWEST,  Quirk::VisitsSubBuffersUnlocked),
    (Driver::Pocl,         (7, 1)..NEWEST,  Quirk::AddsBarriersToLoops),
    (Driver::Rusticl,      EVERY_VERSION,   Quirk::CpuEndsLongLoops),
    (Driver::Rusticl,      EVERY_VERSION,   Quirk::LosesGapsOfCopies),
    (Driver::Rusticl,      EVERY_VERSION,   Quirk::MiscountsPaddedArguments),
    (Driver::Rusticl,      EVERY_VERSION,   Quirk::MisreadsPackedArguments),
    (Driver::Rusticl,      EVERY_VERSION,   Quirk::SubBuffersAreRanges),
    (Driver::Rusticl,      (0, 0)..(25, 0), Quirk::BlocksOnlyForUnflushed),
    (Driver::Rusticl,      (0, 0)..(25, 0), Quirk::WorkSizesHave32Bits),
    (Driver::Rusticl,      (0, 0)..(23, 2), Quirk::HasNoClock),
    (Driver::Rusticl,      (0, 0)..(23, 2), Quirk::RunningEventsBlock),
    (Driver::Rusticl,      (0, 0)..(23, 2), Quirk::EndsEventsInBatches),
];

impl Driver {
    fn of(platform: &str, vendor: &str, is_cpu: bool) -> Option<Self> {
        Some(match platform {
            "AMD Accelerated Parallel Processing" => Self::Amd,
            "Apple" if vendor == "Apple" => Self::AppleSilicon,
            "Apple" => Self::Apple,
            "NVIDIA CUDA" => Self::Nvidia,
            "Oclgrind" => Self::Oclgrind,
            "Portable Computing Language" => Self::Pocl,
            "rusticl" => Self::Rusticl,
            _ if platform.starts_with("Intel(R)") && is_cpu => Self::IntelCpu,
            _ if platform.starts_with("Intel(R) OpenCL") => Self::IntelGpu,
            _ => return None,
        })
    }
}

/// The first two numbers in `text`. Any that it lacks is 0.
pub(super) fn version_in(text: &str) -> Version {
    let mut numbers = text
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok());
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}

/// A set of quirks, with one bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Quirks(u32);

// In a release build, a quirk with no bit of its own would silently share another's.
const _: () = {
    let mut row = 0;
    while row < TABLE.len() {
        let bit = TABLE[row].2 as usize;
        assert!(
            bit < 8 * size_of::<Quirks>(),
            "`Quirks` needs a wider integer"
        );
        row += 1;
    }
};

impl Quirks {
    /// The quirks of a device, given its platform's name, vendor, kind and driver's version.
    pub(super) fn of(platform: &str, vendor: &str, is_cpu: bool, driver_version: &str) -> Self {
        let own_driver = Driver::of(platform, vendor, is_cpu);
        let version = version_in(driver_version);
        let mut bits: u32 = 0;
        for (driver, versions, quirk) in TABLE {
            if own_driver == Some(*driver) && versions.contains(&version) {
                bits |= 1 << *quirk as u32;
            }
        }
        Self(bits)
    }

    #[inline]
    pub(super) fn contains(self, quirk: Quirk) -> bool {
        self.0 & (1 << quirk as u32) != 0
    }
}

#[cfg(test)]
mod tests {
    use super::{Quirk, Quirks};

    #[test]
    fn a_quirk_belongs_to_its_driver_and_versions() {
        let pocl = "Portable Computing Language";
        for (platform, vendor, version, quirk, expected) in [
            (pocl, "AMD", "3.1+debian", Quirk::ImagesNeedMacro, false),
            (pocl, "AMD", "7.1", Quirk::ImagesNeedMacro, true),
            (pocl, "AMD", "10.0-pre", Quirk::ImagesNeedMacro, true),
            (pocl, "AMD", "6.0", Quirk::LocalMemoryReadsZero, true),
            (pocl, "AMD", "7.0", Quirk::LocalMemoryReadsZero, false),
            (pocl, "Apple", "7.1", Quirk::TimesInMachTicks, false),
            (pocl, "AMD", "", Quirk::ExportCompiles, true),
            ("rusticl", "Mesa", "22.3.6", Quirk::HasNoClock, true),
            ("rusticl", "Mesa", "23.2.1-1", Quirk::HasNoClock, false),
            ("Apple", "Apple", "1.2 1.0", Quirk::TimesInMachTicks, true),
            ("Apple", "AMD", "1.2", Quirk::TimesInMachTicks, false),
            ("Apple", "AMD", "1.2", Quirk::FillNeedsEvent, true),
            (
                "ARM Platform",
                "ARM",
                "3.0",
                Quirk::SubBuffersAreRanges,
                false,
            ),
        ] {
            let quirks = Quirks::of(platform, vendor, false, version);
            assert_eq!(
                quirks.contains(quirk),
                expected,
                "{platform} {version}: {quirk:?}"
            );
        }
    }

    #[test]
    fn intels_drivers_differ_by_the_kind_of_device() {
        let deadlocks = |platform, is_cpu| {
            Quirks::of(platform, "Intel", is_cpu, "18.1").contains(Quirk::OutOfOrderDeadlocks)
        };
        assert!(deadlocks("Intel(R) OpenCL", true));
        assert!(deadlocks(
            "Intel(R) CPU Runtime for OpenCL(TM) Applications",
            true
        ));
        assert!(!deadlocks("Intel(R) OpenCL", false));
        assert!(!deadlocks("Intel(R) OpenCL Graphics", false));
    }
}
