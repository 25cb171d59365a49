//! The types that the language has before a file begins.

use super::scope::{Meaning, Scope};
use super::ty::{Shape, Ty};
use crate::model::{ImageShape, Scalar};
use crate::options::{Options, Std};
use crate::symbols::Symbols;

const IMAGES: [ImageShape; 8] = [
    ImageShape::Image1D,
    ImageShape::Image1DArray,
    ImageShape::Image1DBuffer,
    ImageShape::Image2D,
    ImageShape::Image2DArray,
    ImageShape::Image2DDepth,
    ImageShape::Image2DArrayDepth,
    ImageShape::Image3D,
];

/// Types that are laid out as a scalar, but that C tells apart from it.
const DISTINCT: [(&str, Shape); 4] = [
    ("size_t", Shape::Scalar(Scalar::ULong)),
    ("uintptr_t", Shape::Scalar(Scalar::ULong)),
    ("ptrdiff_t", Shape::Scalar(Scalar::Long)),
    ("intptr_t", Shape::Scalar(Scalar::Long)),
];

const DISTINCT_SINCE_2_0: [(&str, Shape); 9] = [
    ("atomic_flag", Shape::Atomic(Scalar::Int)),
    ("atomic_size_t", Shape::Atomic(Scalar::ULong)),
    ("atomic_uintptr_t", Shape::Atomic(Scalar::ULong)),
    ("atomic_ptrdiff_t", Shape::Atomic(Scalar::Long)),
    ("atomic_intptr_t", Shape::Atomic(Scalar::Long)),
    ("memory_order", Shape::Scalar(Scalar::UInt)),
    ("memory_scope", Shape::Scalar(Scalar::UInt)),
    ("kernel_enqueue_flags_t", Shape::Scalar(Scalar::Int)),
    ("clk_profiling_info", Shape::Scalar(Scalar::Int)),
];

/// Types that the host can't pass.
const DEVICE_ONLY: [&str; 5] = [
    "image2d_msaa_t",
    "image2d_array_msaa_t",
    "image2d_msaa_depth_t",
    "image2d_array_msaa_depth_t",
    "event_t",
];

const DEVICE_ONLY_SINCE_2_0: [&str; 4] = ["queue_t", "clk_event_t", "ndrange_t", "reserve_id_t"];

/// The scalar and the number of lanes of a name such as `uint` or `float4`.
pub(crate) fn arithmetic_type(name: &str) -> Option<(Scalar, u8)> {
    let base = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let lanes = match &name[base.len()..] {
        "" => 1,
        lanes @ ("2" | "3" | "4" | "8" | "16") => lanes.parse().ok()?,
        _ => return None,
    };
    let scalar = Scalar::NUMBERS
        .into_iter()
        .find(|scalar| scalar.name() == base)?;
    Some((scalar, lanes))
}

impl Scope {
    /// The scope before a file's first line.
    pub(crate) fn new(options: &Options, symbols: &mut Symbols) -> Self {
        let mut scope = Self::default();
        scope.std = options.std;
        for (name, _) in options.generics.iter().chain(&options.own_generics) {
            scope.generics.push(symbols.intern(name));
        }
        if options.host_declarations.is_none() {
            for name in &options.host_types {
                let name = symbols.intern(name);
                scope.declare(name, Meaning::Typedef(Ty::new(Shape::Host(name))));
            }
        }
        let mut declare =
            |name: &str, ty| scope.declare(symbols.intern(name), Meaning::Typedef(ty));
        declare_common_types(&mut declare);
        if options.std >= Std::Cl20 {
            declare_types_since_2_0(&mut declare);
        }
        scope
    }
}

fn declare_common_types(declare: &mut impl FnMut(&str, Ty)) {
    for scalar in Scalar::NUMBERS {
        declare(scalar.name(), Ty::scalar(scalar));
        for lanes in [2, 3, 4, 8, 16] {
            let name = format!("{}{lanes}", scalar.name());
            declare(&name, Ty::new(Shape::Vector(scalar, lanes)));
        }
    }
    for (name, shape) in DISTINCT {
        declare(name, Ty::distinct(name, shape));
    }
    for image in IMAGES {
        declare(image.name(), Ty::new(Shape::Image(image)));
    }
    declare("sampler_t", Ty::new(Shape::Sampler));
    declare("cl_mem_fence_flags", Ty::scalar(Scalar::UInt));
    for name in DEVICE_ONLY {
        declare(name, Ty::new(Shape::DeviceOnly(name)));
    }
}

fn declare_types_since_2_0(declare: &mut impl FnMut(&str, Ty)) {
    for scalar in Scalar::NUMBERS {
        if scalar >= Scalar::Int {
            let name = format!("atomic_{}", scalar.name());
            declare(&name, Ty::new(Shape::Atomic(scalar)));
        }
    }
    for (name, shape) in DISTINCT_SINCE_2_0 {
        declare(name, Ty::distinct(name, shape));
    }
    for name in DEVICE_ONLY_SINCE_2_0 {
        declare(name, Ty::new(Shape::DeviceOnly(name)));
    }
}
