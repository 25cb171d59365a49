//! What a check is asked, and what it answers.

/// How much is asked of a launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rigor {
    /// Nothing.
    Unchecked,
    /// That it is not certain to overrun.
    #[default]
    Plain,
    /// The same, and it is not certain to be misaligned. The device tests what is not proved.
    Guarded,
    /// The same, and no index into a parameter is certain to overflow.
    Strict,
}

/// What is known of a launch that is not refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Each of the kernel's proved sites stays in bounds, and is aligned.
    Proved,
    /// That may not be so. Below [`Rigor::Guarded`], no launch is proved.
    Undecided,
}
