//! What is defined before a file begins: the specification's macros, and those of the options.

use std::fmt::Write;
use std::path::Path;
use std::rc::Rc;

use super::{Macro, Origin, Preprocessor};
use crate::built_in_functions::is_safe_to_split;
use crate::embed::enable_extension_for;
use crate::options::Std;
use crate::parse::arithmetic_type;
use crate::symbols as s;
use crate::token::{DOUBT, PAINTED, Token};

pub(super) const BUILT_IN: &str = "<built-in>";

/// `NAME=BODY`, the same on every device.
const FIXED: &str =
    "CL_VERSION_1_0=100 CL_VERSION_1_1=110 CL_VERSION_1_2=120 __STDC__=1 __STDC_VERSION__=199901L
    NULL=((void*)0) CHAR_BIT=8 CHAR_MAX=127 CHAR_MIN=(-127-1) SCHAR_MAX=127 SCHAR_MIN=(-127-1) UCHAR_MAX=255
    SHRT_MAX=32767 SHRT_MIN=(-32767-1) USHRT_MAX=65535 INT_MAX=2147483647 INT_MIN=(-2147483647-1)
    UINT_MAX=0xffffffff LONG_MAX=0x7fffffffffffffffL LONG_MIN=(-0x7fffffffffffffffL-1)
    ULONG_MAX=0xffffffffffffffffUL FLT_DIG=6 FLT_MANT_DIG=24 FLT_MAX_10_EXP=38 FLT_MAX_EXP=128
    FLT_MIN_10_EXP=-37 FLT_MIN_EXP=-125 FLT_RADIX=2 FLT_MAX=0x1.fffffep127f FLT_MIN=0x1.0p-126f
    FLT_EPSILON=0x1.0p-23f MAXFLOAT=0x1.fffffep127f HUGE_VALF=1.0e999f INFINITY=1.0e999f NAN=(0.0f/0.0f)
    DBL_RADIX=2 DBL_DIG=15 DBL_MANT_DIG=53 DBL_MAX_10_EXP=308 DBL_MAX_EXP=1024 DBL_MIN_10_EXP=-307 DBL_MIN_EXP=-1021
    DBL_MAX=0x1.fffffffffffffp1023 DBL_MIN=0x1.0p-1022 DBL_EPSILON=0x1.0p-52 HUGE_VAL=1.0e999";

/// Those that the specification requires, but whose presence or value is the device's to choose.
const OF_THE_DEVICE: &str = "__ENDIAN_LITTLE__=1 __IMAGE_SUPPORT__=1 CL_VERSION_2_0=200 CL_VERSION_3_0=300
    __opencl_c_int64=1 cl_khr_fp64=1 cl_khr_byte_addressable_store=1 cl_khr_global_int32_base_atomics=1
    cl_khr_global_int32_extended_atomics=1 cl_khr_local_int32_base_atomics=1
    cl_khr_local_int32_extended_atomics=1 FP_ILOGB0=(-2147483647-1) FP_ILOGBNAN=2147483647";

/// Names that the specification defines as macros without giving their values. They expand to themselves.
const UNSPECIFIED: &str = "CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE CLK_NORMALIZED_COORDS_TRUE
    CLK_NORMALIZED_COORDS_FALSE CLK_ADDRESS_NONE CLK_ADDRESS_CLAMP CLK_ADDRESS_CLAMP_TO_EDGE CLK_ADDRESS_REPEAT
    CLK_ADDRESS_MIRRORED_REPEAT CLK_FILTER_NEAREST CLK_FILTER_LINEAR CLK_R CLK_A CLK_RG CLK_RA CLK_RGB CLK_RGBA
    CLK_BGRA CLK_ARGB CLK_INTENSITY CLK_LUMINANCE CLK_SNORM_INT8 CLK_SNORM_INT16 CLK_UNORM_INT8 CLK_UNORM_INT16
    CLK_SIGNED_INT8 CLK_SIGNED_INT16 CLK_SIGNED_INT32 CLK_UNSIGNED_INT8 CLK_UNSIGNED_INT16 CLK_UNSIGNED_INT32
    CLK_HALF_FLOAT CLK_FLOAT";

const OF_VERSION_2: &str = "cl_khr_3d_image_writes=1 cl_khr_depth_images=1 __opencl_c_atomic_order_acq_rel=1
    __opencl_c_atomic_order_seq_cst=1 __opencl_c_atomic_scope_device=1 __opencl_c_atomic_scope_all_devices=1
    __opencl_c_generic_address_space=1 __opencl_c_program_scope_global_variables=1 __opencl_c_images=1
    __opencl_c_read_write_images=1 __opencl_c_work_group_collective_functions=1";

const OF_VERSION_3: &str = "__opencl_c_fp64=1 __opencl_c_images=1";

const MATHS: [(&str, f64); 13] = {
    use std::f64::consts::*;
    [
        ("E", E),
        ("LOG2E", LOG2_E),
        ("LOG10E", LOG10_E),
        ("LN2", LN_2),
        ("LN10", LN_10),
        ("PI", PI),
        ("PI_2", FRAC_PI_2),
        ("PI_4", FRAC_PI_4),
        ("1_PI", FRAC_1_PI),
        ("2_PI", FRAC_2_PI),
        ("2_SQRTPI", FRAC_2_SQRT_PI),
        ("SQRT2", SQRT_2),
        ("SQRT1_2", FRAC_1_SQRT_2),
    ]
};

/// Whether a device's compiler may define `name`: the language reserves it, or a known driver uses its prefix.
pub(super) fn is_device_macro(name: &str) -> bool {
    const PREFIXES: &str =
        "_ cl_ cles_ CL_ CLK_ FP_FAST_ HALF_MAX HALF_MIN HALF_EPSILON HALF_DIG HALF_MANT_ HALF_RADIX
        M_PI M_E_H M_LN M_LOG M_SQRT M_1_PI M_2_ ATOMIC_FLAG_INIT ATOMIC_VAR_INIT MAX_WORK_DIM POCL pocl
        LLVM CLANG IMG_RO_AQ IMG_WO_AQ IMG_RW_AQ NV_ AMD_ INTEL_ OCLGRIND";
    // Drivers also implement built-in functions as macros.
    PREFIXES
        .split_ascii_whitespace()
        .any(|prefix| name.starts_with(prefix))
        || is_safe_to_split(name)
}

/// Whether `name` marks another language, with which a file may be shared.
pub(super) fn is_never_defined(name: &str) -> bool {
    matches!(
        name,
        "__cplusplus" | "__CUDACC__" | "__HIPCC__" | "__METAL_VERSION__" | "__OPENCL_CPP_VERSION__"
    )
}

/// Whether `name` is `half`, `float`, `double` or a vector of one.
pub(super) fn is_floating_type(name: &str) -> bool {
    arithmetic_type(name).is_some_and(|(scalar, _)| scalar.is_float())
}

impl<'a> Preprocessor<'a> {
    pub(super) fn predefine(&mut self) {
        let options = self.options;
        let version = options.std.number();
        let mut text = format!(
            "#define __OPENCL_C_VERSION__ {version}\n#define __OPENCL_VERSION__ {version}\n"
        );
        let of_version = match options.std {
            Std::Cl20 => OF_VERSION_2,
            Std::Cl30 => OF_VERSION_3,
            _ => "",
        };
        let varying = || {
            OF_THE_DEVICE
                .split_ascii_whitespace()
                .chain(of_version.split_ascii_whitespace())
        };
        for entry in FIXED
            .split_ascii_whitespace()
            .chain(varying())
            .chain(UNSPECIFIED.split_ascii_whitespace())
        {
            let (name, body) = entry.split_once('=').unwrap_or((entry, entry));
            text.extend(["#define ", name, " ", body, "\n"]);
        }
        for (name, value) in MATHS {
            _ = writeln!(
                text,
                "#define M_{name} {value}\n#define M_{name}_F {value}f"
            );
        }
        for name in ["kernel_exec", "__kernel_exec"] {
            let hints = "work_group_size_hint(X, 1, 1), vec_type_hint(T)";
            _ = writeln!(
                text,
                "#define {name}(X, T) __kernel __attribute__(({hints}))"
            );
        }
        if options
            .compiler_options
            .split_whitespace()
            .any(|option| option == "-cl-fast-relaxed-math")
        {
            text.push_str("#define __FAST_RELAXED_MATH__ 1\n");
        }
        self.read_made_up(BUILT_IN, &text, false);
        for name in varying()
            .filter_map(|entry| entry.split('=').next())
            .chain(["__OPENCL_VERSION__"])
        {
            let sym = self.sources.symbols.intern(name);
            self.name(sym).doubt = DOUBT;
        }
        for name in s::LINE_MACRO..=s::HAS_EXTENSION {
            let origin = Origin::Predefined;
            let definition = Macro {
                name,
                params: None,
                is_variadic: false,
                body: vec![],
                origin,
                start: 0,
                pos: 0,
            };
            (self.name(name).definition, self.name(name).writes) = (Some(Rc::new(definition)), 1);
        }
        for (name, body) in &options.defines {
            if name.contains(['\n', '\r'])
                || body.contains(['\n', '\r'])
                || body.trim_end().ends_with('\\')
            {
                self.stop(
                    0,
                    format!("the define `{}` must be one line", name.escape_debug()),
                );
            }
            self.read_made_up("<define option>", &format!("#define {name} {body}"), false);
        }
        self.declare_generics();
    }

    fn read_made_up(&mut self, name: &str, text: &str, embedded: bool) {
        let file = self.sources.add_text(name, text);
        self.read(file, Path::new(""), embedded);
    }

    /// Gives each type that the host supplies a macro of its own name, so that a file's `#ifndef` default yields.
    fn declare_generics(&mut self) {
        let mut text = String::new();
        for (name, c_type) in &self.options.generics {
            let Some((scalar, _)) = arithmetic_type(c_type) else {
                return self.stop(
                    0,
                    format!("`{c_type}`, given for `{name}`, is no scalar or vector type"),
                );
            };
            text += &enable_extension_for(scalar);
            _ = writeln!(text, "typedef {c_type} {name};");
        }
        for name in self.supplied_names() {
            let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_');
            let is_taken = self.sources.symbols.find(name).is_some_and(s::is_keyword)
                || arithmetic_type(name).is_some();
            if !is_plain || is_taken || name.chars().next().is_none_or(char::is_numeric) {
                return self.stop(
                    0,
                    format!("`{name}` can't be the name of a type in OpenCL C"),
                );
            }
            _ = writeln!(
                text,
                "#ifndef {name}\n#define {name} {}\n#endif",
                self.expansion_of(name)
            );
        }
        if !text.is_empty() {
            self.read_made_up("<generic types>", &text, true);
        }
    }

    /// What the macro of a type that the host supplies expands to.
    fn expansion_of(&self, name: &'a String) -> &'a str {
        let mut generics = self.options.generics.iter();
        let generic =
            generics.find(|generic| generic.0 == *name && self.substituted.contains(name));
        generic.map_or(name, |generic| &generic.1)
    }

    /// Notes an operand of `##` that is the expansion of a generic type: the file means its C type there.
    pub(super) fn note_pasted(&mut self, operand: Token) {
        let name = self.sources.symbols.text(operand.sym);
        if operand.flags & PAINTED != 0
            && self
                .options
                .generics
                .iter()
                .any(|generic| generic.0 == name)
            && !self
                .substituted
                .iter()
                .chain(&self.pasted)
                .any(|known| known == name)
        {
            self.pasted.push(name.into());
        }
    }

    fn supplied_names(&self) -> Vec<&'a String> {
        self.options
            .generics
            .iter()
            .map(|generic| &generic.0)
            .chain(&self.options.host_types)
            .collect()
    }

    /// Refuses a macro that hides a type which the host supplies.
    pub(super) fn check_generics(&mut self) {
        for name in self.supplied_names() {
            let sym = self.sources.symbols.intern(name);
            let expansion = self.expansion_of(name);
            let own = self.sources.symbols.intern(expansion);
            let hides =
                |definition: &&Rc<Macro>| !matches!(definition.body[..], [only] if only.sym == own);
            if let Some(pos) = self
                .name(sym)
                .definition
                .as_ref()
                .filter(hides)
                .map(|definition| definition.pos)
            {
                self.fault(pos, format!("this macro hides `{name}`, a type that the host supplies: put it under `#ifndef {name}`"));
            }
        }
    }
}
