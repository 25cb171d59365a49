//! Kernels that are not built yet, for code that builds many variants of any kernel.
#![allow(unsafe_code)]

use std::fmt;
use std::ops::Deref;
use std::path::PathBuf;

use super::context::Context;
use super::dyn_kernel::DynKernel;
use super::kernel::Kernel;
use super::program::Program;
use crate::base::error::Result;
use crate::base::statics::{CrateFolder, Placed, StaticKernel};
use crate::program::{BuildOptions, Source, Wording};

/// A kernel's type that `#[cl_kernels]` has generated, and whose `with_options` is safe.
///
/// # Safety
///
/// Only the attribute can implement it: a device believes the kernel's hidden description.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a bound kernel that safe code may build with other options",
    label = "expected a kernel's type from `#[cl_kernels]`",
    note = "in a `strict` module, a kernel whose `with_options` is `unsafe` needs the option `guarded`"
)]
pub unsafe trait BoundKernel: Deref<Target = Kernel> + Sized {
    /// Its description. `Self` is a `#[repr(transparent)]` wrapper of [`Kernel`].
    #[doc(hidden)]
    const STATIC_KERNEL: Placed;
}

/// Where a kernel of type `K` comes from: an attribute, a text or a file.
///
/// ```
/// use focal_runtime::{BuildOptions, Context, KernelSource};
///
/// let ctx = Context::new()?;
/// let source = KernelSource::from_source("kernel void set(global int* x) { *x = N; }", "set");
/// let options = BuildOptions::new().define("N", 3).define("GROUP", 64);
/// assert_eq!(source.unused_defines(&ctx, &options)?, ["GROUP"]);
/// assert_eq!(source.load(&ctx, &options)?.constant("N"), Some(3));
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct KernelSource<K>(Origin<K>);

#[derive(Clone)]
enum Origin<K> {
    Attribute {
        kernel: &'static StaticKernel,
        folder: CrateFolder,
        load: fn(&Context, &BuildOptions) -> Result<K>,
    },
    Program {
        source: Source,
        name: String,
        load: fn(&Program, &str) -> Result<K>,
    },
}

impl<K: BoundKernel> KernelSource<K> {
    /// The source of a kernel that an attribute has bound.
    pub fn bound() -> Self {
        let (kernel, folder) = K::STATIC_KERNEL;
        Self(Origin::Attribute {
            kernel,
            folder,
            load: |ctx, options| {
                let (kernel, folder) = K::STATIC_KERNEL;
                let loaded = Kernel::load_static(ctx, kernel, Some(options), folder)?;
                // SAFETY: `BoundKernel` promises that `K` wraps this kernel.
                Ok(unsafe { loaded.wrap() })
            },
        })
    }
}

impl KernelSource<DynKernel> {
    /// The kernel `name` of a text, as [`Program::from_source`] reads it.
    pub fn from_source(text: impl Into<String>, name: impl Into<String>) -> Self {
        Self::unbound(Source::Text(text.into()), name.into())
    }

    /// The kernel `name` of a file, as [`Program::from_file`] reads it. Each call reads it again.
    pub fn from_file(path: impl Into<PathBuf>, name: impl Into<String>) -> Self {
        Self::unbound(Source::File(path.into()), name.into())
    }

    fn unbound(source: Source, name: String) -> Self {
        Self(Origin::Program {
            source,
            name,
            load: Program::kernel,
        })
    }
}

impl<K> KernelSource<K> {
    /// The kernel's name in OpenCL C.
    pub fn name(&self) -> &str {
        match &self.0 {
            Origin::Attribute { kernel, .. } => kernel.signature.name(),
            Origin::Program { name, .. } => name,
        }
    }

    /// Builds the kernel with `options`.
    pub fn load(&self, ctx: &Context, options: &BuildOptions) -> Result<K> {
        match &self.0 {
            Origin::Attribute { load, .. } => load(ctx, options),
            Origin::Program { source, name, load } => {
                load(&Program::build(ctx, source, options)?, name)
            }
        }
    }

    /// A hash of the text, its includes and all its options, without building it.
    ///
    /// Comments, blanks, line ends and paths take no part, so the value is the same in each
    /// checkout and on each machine.
    pub fn fingerprint(&self, ctx: &Context, options: &BuildOptions) -> Result<u64> {
        Ok(self.wording(ctx, options)?.fingerprint())
    }

    /// The defines of `options` that can't change the kernel, because no branch of the text names
    /// them. This builds nothing.
    pub fn unused_defines(&self, ctx: &Context, options: &BuildOptions) -> Result<Vec<String>> {
        Ok(self.wording(ctx, options)?.unused_defines(options))
    }

    fn wording(&self, ctx: &Context, options: &BuildOptions) -> Result<Wording> {
        let programs = &ctx.engine().programs;
        let context = ctx.device_context();
        match &self.0 {
            Origin::Attribute { kernel, folder, .. } => {
                programs.bound_wording(context, kernel.program.descriptor(*folder), options)
            }
            Origin::Program { source, .. } => programs.unbound_wording(context, source, options),
        }
    }
}

impl<K> fmt::Debug for KernelSource<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KernelSource({})", self.name())
    }
}
