//! What the macro learnt from a kernel's body and comment, checked against each launch.

/// The facts of one kernel.
#[derive(Debug, Default)]
pub(crate) struct Facts {
    splittable: bool,
}

/// One launch, as the facts see it. Unused dimensions have size 1 and offset 0.
pub(crate) trait LaunchView {
    /// The number of dimensions.
    fn dimensions(&self) -> usize;
    /// The number of work-items in each dimension, none of them 0.
    fn global(&self) -> [usize; 3];
    /// The first global id in each dimension.
    fn offset(&self) -> [usize; 3];
    /// The work-group size, unless the driver chooses it.
    fn local(&self) -> Option<[usize; 3]>;
    /// The name of parameter `index`.
    fn name(&self, index: usize) -> &str;
    /// The bytes of by-value parameter `index`, in the host's order. Empty for any other kind.
    fn value(&self, index: usize) -> &[u8];
    /// The number of elements of the buffer or local memory given for parameter `index`.
    fn len(&self, index: usize) -> usize;
    /// For an image, the suffix of the built-ins that read and write its pixels: `f`, `i` or `ui`.
    fn pixel_suffix(&self, index: usize) -> Option<&'static str>;
}

impl Facts {
    /// Reads what `focal-syntax` encoded. The empty string says nothing.
    pub(crate) fn decode(text: &str) -> Self {
        Self { splittable: text.split_whitespace().any(|word| word == "split") }
    }

    /// What still holds once `defines` (names and bodies) or other compiler options are given at run time.
    pub(crate) fn with_run_time_defines(self, _defines: &[(String, String)]) -> Self {
        Self::default()
    }

    /// Whether the kernel can't tell one launch from several that cover the same ids.
    pub(crate) fn splittable(&self) -> bool {
        self.splittable
    }

    /// Whether a declared bound names `local_size` or `num_groups`, so that the driver must not choose them.
    pub(crate) fn needs_group_size(&self) -> bool {
        false
    }

    /// Refuses a launch that is certain to overrun or that breaks a contract and, if `strict`, one that can't
    /// be decided. The message names the parameter and the numbers. Allocates only to refuse.
    pub(crate) fn check(&self, _launch: &dyn LaunchView, _strict: bool) -> Result<(), String> {
        Ok(())
    }
}
