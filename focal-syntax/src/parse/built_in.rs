//! The types that the language names before a file begins.

use super::scope::{Meaning, Scope};
use super::ty::{Shape, Ty};
use crate::symbols::Symbols;
use crate::{ImageShape, Options, Scalar, Std};

const NUMBERS: [Scalar; 11] = {
    use Scalar::*;
    [
        Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double,
    ]
};

const IMAGES: [ImageShape; 8] = {
    use ImageShape::*;
    [
        Image1D,
        Image1DArray,
        Image1DBuffer,
        Image2D,
        Image2DArray,
        Image2DDepth,
        Image2DArrayDepth,
        Image3D,
    ]
};

/// The scalar and the lanes of a name such as `uint` or `float4`.
pub(crate) fn arithmetic_type(name: &str) -> Option<(Scalar, u8)> {
    let base = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let lanes = match &name[base.len()..] {
        "" => 1,
        lanes @ ("2" | "3" | "4" | "8" | "16") => lanes.parse().ok()?,
        _ => return None,
    };
    NUMBERS
        .into_iter()
        .find(|scalar| scalar.name() == base)
        .map(|scalar| (scalar, lanes))
}

impl Scope {
    /// The scope before a file's first line.
    pub(crate) fn new(options: &Options, symbols: &mut Symbols) -> Self {
        let generics = options
            .generics
            .iter()
            .map(|generic| symbols.intern(&generic.0))
            .collect();
        let mut scope = Self::default();
        (scope.std, scope.generics) = (options.std, generics);
        for name in &options.host_types {
            let sym = symbols.intern(name);
            scope.declare(sym, Meaning::Typedef(Ty::new(Shape::Host(sym))));
        }
        let mut add = |name: &str, shape, exact| {
            scope.declare(
                symbols.intern(name),
                Meaning::Typedef(Ty {
                    exact,
                    ..Ty::new(shape)
                }),
            );
        };
        for scalar in NUMBERS {
            add(scalar.name(), Shape::Scalar(scalar), None);
            for lanes in [2, 3, 4, 8, 16] {
                add(
                    &format!("{}{lanes}", scalar.name()),
                    Shape::Vector(scalar, lanes),
                    None,
                );
            }
        }
        for name in ["size_t", "uintptr_t", "ptrdiff_t", "intptr_t"] {
            add(
                name,
                Shape::Scalar(if name.starts_with(['s', 'u']) {
                    Scalar::ULong
                } else {
                    Scalar::Long
                }),
                Some(name),
            );
        }
        IMAGES
            .into_iter()
            .for_each(|image| add(image.name(), Shape::Image(image), None));
        add("sampler_t", Shape::Sampler, None);
        add("cl_mem_fence_flags", Shape::Scalar(Scalar::UInt), None);
        let multi_sample =
            "image2d_msaa_t image2d_array_msaa_t image2d_msaa_depth_t image2d_array_msaa_depth_t";
        multi_sample
            .split(' ')
            .chain(["event_t"])
            .for_each(|name| add(name, Shape::DeviceOnly(name), None));
        if options.std >= Std::Cl20 {
            for scalar in &NUMBERS[4..] {
                add(
                    &format!("atomic_{}", scalar.name()),
                    Shape::Atomic(*scalar),
                    None,
                );
            }
            for (name, scalar) in [
                ("atomic_flag", Scalar::Int),
                ("atomic_size_t", Scalar::ULong),
                ("atomic_uintptr_t", Scalar::ULong),
                ("atomic_ptrdiff_t", Scalar::Long),
                ("atomic_intptr_t", Scalar::Long),
            ] {
                add(name, Shape::Atomic(scalar), Some(name));
            }
            for name in [
                "memory_order",
                "memory_scope",
                "kernel_enqueue_flags_t",
                "clk_profiling_info",
            ] {
                add(
                    name,
                    Shape::Scalar(if name.starts_with('m') {
                        Scalar::UInt
                    } else {
                        Scalar::Int
                    }),
                    Some(name),
                );
            }
            for name in ["queue_t", "clk_event_t", "ndrange_t", "reserve_id_t"] {
                add(name, Shape::DeviceOnly(name), None);
            }
        }
        scope
    }
}
