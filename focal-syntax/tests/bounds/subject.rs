//! A kernel under test, and launches of it that need no device.

use focal_syntax::bounds::{Bounds, ElementSizes, Grid, LaunchView, Rigor, Verdict};
use focal_syntax::{Bound, Kernel, Options, ParamKind};

/// The last kernel of a source text.
pub struct Subject {
    pub kernel: Kernel,
    pub bounds: Bounds,
    /// The sizes of the first parameter's elements, if its launches give it another vector width.
    pub first_sizes: Option<ElementSizes>,
}

/// A launch with one number for each parameter: its value, its length, or an image's sides.
pub struct Launch<'a> {
    kernel: &'a Kernel,
    first_sizes: Option<ElementSizes>,
    grid: Grid,
    numbers: &'a [i128],
    values: Vec<Vec<u8>>,
}

/// A launch of `global` work-items from id 0, in groups of one.
pub fn grid(global: &[usize]) -> Grid {
    Grid {
        dimensions: global.len(),
        global: pad(global, 1),
        offset: [0; 3],
        local: Some([1; 3]),
    }
}

pub trait GridExt {
    fn with_offset(self, offset: &[usize]) -> Self;
    fn with_local(self, local: &[usize]) -> Self;
}

impl GridExt for Grid {
    fn with_offset(mut self, offset: &[usize]) -> Self {
        self.offset = pad(offset, 0);
        self
    }

    fn with_local(mut self, local: &[usize]) -> Self {
        self.local = Some(pad(local, 1));
        self
    }
}

fn pad(values: &[usize], filler: usize) -> [usize; 3] {
    let mut padded = [filler; 3];
    padded[..values.len()].copy_from_slice(values);
    padded
}

impl Subject {
    pub fn new(source: &str) -> Self {
        let program =
            focal_syntax::read_text("test.cl".as_ref(), source, &Options::new().strict(true))
                .unwrap_or_else(|errors| panic!("{errors}"));
        let kernel = program.kernels().last().unwrap().clone();
        let bounds = Bounds::decode(kernel.facts(), kernel.params().len())
            .unwrap_or_else(|error| panic!("{error}\n{source}"));
        Self {
            kernel,
            bounds,
            first_sizes: None,
        }
    }

    pub fn is_proved(&self, param: usize) -> bool {
        match self.kernel.params()[param].kind() {
            ParamKind::Pointer(pointer) => pointer.bound() == Bound::Proved,
            _ => false,
        }
    }

    pub fn is_bound_for_strict(&self, param: usize) -> bool {
        let kind = self.kernel.params()[param].kind();
        matches!(kind, ParamKind::Pointer(pointer) if pointer.is_bound_for_strict())
    }

    pub fn launch<'a>(&'a self, grid: Grid, numbers: &'a [i128]) -> Launch<'a> {
        let mut values = vec![];
        for (param, number) in self.kernel.params().iter().zip(numbers) {
            values.push(match param.kind() {
                ParamKind::Value(ty) => number.to_le_bytes()[..ty.size() as usize].to_vec(),
                _ => vec![],
            });
        }
        Launch {
            kernel: &self.kernel,
            first_sizes: self.first_sizes,
            grid,
            numbers,
            values,
        }
    }

    pub fn check_with(
        &self,
        grid: Grid,
        numbers: &[i128],
        rigor: Rigor,
    ) -> Result<Verdict, String> {
        let outcome = self.bounds.check(&self.launch(grid, numbers), rigor);
        outcome.map_err(|refusal| refusal.to_string())
    }

    pub fn check(&self, grid: Grid, numbers: &[i128]) -> Result<(), String> {
        self.check_with(grid, numbers, Rigor::Plain).map(drop)
    }

    pub fn verdict(&self, grid: Grid, numbers: &[i128]) -> Result<Verdict, String> {
        self.check_with(grid, numbers, Rigor::Strict)
    }
}

impl LaunchView for Launch<'_> {
    fn grid(&self) -> &Grid {
        &self.grid
    }

    fn name(&self, index: usize) -> &str {
        self.kernel.params()[index].name()
    }

    fn value(&self, index: usize) -> &[u8] {
        &self.values[index]
    }

    fn len(&self, index: usize) -> usize {
        self.numbers[index] as usize
    }

    fn element_sizes(&self, index: usize) -> Option<ElementSizes> {
        self.first_sizes.filter(|_| index == 0)
    }

    fn pixel_suffix(&self, _: usize) -> Option<&'static str> {
        Some("ui")
    }

    fn image_size(&self, index: usize) -> [usize; 3] {
        [self.len(index), self.len(index), 0]
    }
}
