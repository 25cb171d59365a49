//! What a check needs to know about one launch.

/// The work-items of one launch. An unused dimension has size 1 and offset 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid {
    /// The number of dimensions that are used: 1, 2 or 3.
    pub dimensions: usize,
    /// The first global id in each dimension.
    pub offset: [usize; 3],
    /// The number of work-items in each dimension.
    pub global: [usize; 3],
    /// The size of a work-group, unless the driver chooses it.
    pub local: Option<[usize; 3]>,
}

/// The sizes in bytes of a pointer's elements, where it is `void` or a define has changed its
/// vector width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ElementSizes {
    /// The size of an element of the memory that the launch gives. It is above 0.
    pub given: usize,
    /// The size of what the kernel's parameter points to. It is 0 for `void`.
    pub declared: usize,
}

impl ElementSizes {
    /// The bytes of `len` given elements.
    pub(super) fn bytes_of(self, len: usize) -> i128 {
        (len as i128).saturating_mul(self.given as i128)
    }
}

/// The bytes of one work-item's private arrays and structs. A compiler decides where between the
/// two it lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PrivateMemory {
    /// Without what a compiler is likely to share or to drop.
    pub least: u64,
    /// With each call's own copy of everything.
    pub most: u64,
}

/// One launch: its work-items and its arguments.
///
/// Each `index` is less than the parameter count that the bounds were decoded with. Decoding
/// doesn't know the parameters' kinds, so no method may panic for a parameter of another kind.
pub trait LaunchView {
    /// Its work-items. No size is 0.
    fn grid(&self) -> &Grid;
    /// The name of parameter `index`.
    fn name(&self, index: usize) -> &str;
    /// The bytes of by-value parameter `index`, in the host's order. Empty for any other kind.
    fn value(&self, index: usize) -> &[u8];
    /// The number of elements of the buffer or local memory given for parameter `index`.
    fn len(&self, index: usize) -> usize;
    /// For a pointer, the sizes of its given and its declared elements, if they differ.
    /// [`Self::len`] counts the given ones.
    #[inline]
    fn element_sizes(&self, _index: usize) -> Option<ElementSizes> {
        None
    }
    /// For an image, the suffix of the built-ins that read and write its pixels: `f`, `i` or `ui`.
    fn pixel_suffix(&self, index: usize) -> Option<&'static str>;
    /// For an image, its width, height and depth.
    fn image_size(&self, index: usize) -> [usize; 3];
}

/// The number of whole declared elements in the memory given for parameter `index`.
#[inline]
pub(super) fn declared_len(launch: &impl LaunchView, index: usize) -> i128 {
    let len = launch.len(index);
    match launch.element_sizes(index) {
        Some(sizes) if sizes.declared > 0 => sizes.bytes_of(len) / sizes.declared as i128,
        _ => len as i128,
    }
}
