//! Facts that `focal-syntax` learns from source text, held against described launches.

mod contracts;
mod generated;
mod inferred;
mod oracle;
mod properties;

use focal_syntax::{Bound, Kernel, Options, ParamKind};

use super::{Facts, LaunchView};
use crate::driver::Grid;
use crate::range::pad;

/// The last kernel of a source text.
struct Subject {
    kernel: Kernel,
    facts: Facts,
}

/// A launch in which each parameter has a number: its value, its length, or an image's width and height.
struct Launch<'a> {
    kernel: &'a Kernel,
    grid: Grid,
    numbers: &'a [i128],
    bytes: Vec<Vec<u8>>,
}

fn grid(global: &[usize]) -> Grid {
    Grid {
        dimensions: global.len(),
        global: pad(global, 1),
        offset: [0; 3],
        local: Some([1; 3]),
    }
}

impl Grid {
    fn at(self, offset: &[usize]) -> Self {
        Self {
            offset: pad(offset, 0),
            ..self
        }
    }

    fn by(self, local: &[usize]) -> Self {
        Self {
            local: Some(pad(local, 1)),
            ..self
        }
    }
}

impl Subject {
    fn new(source: &str) -> Self {
        let program = focal_syntax::read_text("test.cl".as_ref(), source, &Options::new());
        let kernel = program
            .unwrap_or_else(|errors| panic!("{errors}"))
            .kernels()
            .last()
            .unwrap()
            .clone();
        Self {
            facts: Facts::decode(kernel.facts()),
            kernel,
        }
    }

    fn is_proved(&self, param: usize) -> bool {
        matches!(self.kernel.params()[param].kind(), ParamKind::Pointer(it) if it.bound() == Bound::Proved)
    }

    fn check_with(&self, grid: Grid, numbers: &[i128], strict: bool) -> Result<(), String> {
        let bytes = self
            .kernel
            .params()
            .iter()
            .zip(numbers)
            .map(|(param, number)| match param.kind() {
                ParamKind::Value(ty) => number.to_le_bytes()[..ty.size() as usize].to_vec(),
                _ => vec![],
            });
        self.facts
            .check(
                &Launch {
                    kernel: &self.kernel,
                    grid,
                    numbers,
                    bytes: bytes.collect(),
                },
                strict,
            )
            .map_err(|error| error.to_string())
    }

    fn check(&self, grid: Grid, numbers: &[i128]) -> Result<(), String> {
        self.check_with(grid, numbers, false)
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
        &self.bytes[index]
    }

    fn len(&self, index: usize) -> usize {
        self.numbers[index] as usize
    }

    fn pixel_suffix(&self, _: usize) -> Option<&'static str> {
        Some("ui")
    }

    fn image_size(&self, index: usize) -> [usize; 3] {
        [self.len(index), self.len(index), 0]
    }
}
