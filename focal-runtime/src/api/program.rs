//! Programs whose text is known only at run time.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::context::Context;
use super::dyn_kernel::DynKernel;
use super::launcher::Launcher;
use crate::base::error::{Error, ErrorKind, Result};
use crate::program::{BuildOptions, Source, Unbound};

/// The most kernels that an error lists.
const MOST_LISTED: usize = 20;

/// OpenCL C that is read and built at run time, with no attribute. Clones are the same program.
///
/// ```
/// use focal_runtime::{Buffer, BuildOptions, Context, Program, args};
///
/// let ctx = Context::new()?;
/// let q = ctx.queue();
/// let text = "kernel void scale(float a, global float* x) { x[get_global_id(0)] *= a; }";
/// let scale = Program::from_source(&ctx, text, &BuildOptions::new())?.kernel("scale")?;
///
/// let x = Buffer::from_slice(&q, &[1.0_f32, 2.0])?;
/// scale.launch(&q, 2, &args![3.0_f32, &x])?;
/// assert_eq!(x.to_vec(&q)?, [3.0, 6.0]);
///
/// // A `double` for a `float`, and one work-item too many.
/// assert!(scale.launch(&q, 2, &args![3.0_f64, &x]).is_err());
/// assert!(scale.launch(&q, 3, &args![3.0_f32, &x]).is_err());
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Program {
    unbound: Arc<Unbound>,
    /// After `unbound`, so that the context outlives the driver's program.
    ctx: Context,
}

impl Program {
    /// Reads `text` as OpenCL C 1.2, unless the options have a `-cl-std`, and builds it.
    ///
    /// Includes are looked for in the current folder, and then in the folders of `-I`.
    pub fn from_source(ctx: &Context, text: &str, options: &BuildOptions) -> Result<Self> {
        Self::build(ctx, &Source::Text(text.to_owned()), options)
    }

    /// As [`from_source`](Self::from_source), for a file. Includes are looked for beside it first.
    pub fn from_file(
        ctx: &Context,
        path: impl AsRef<Path>,
        options: &BuildOptions,
    ) -> Result<Self> {
        Self::build(ctx, &Source::File(path.as_ref().to_owned()), options)
    }

    pub(super) fn build(ctx: &Context, source: &Source, options: &BuildOptions) -> Result<Self> {
        let programs = &ctx.engine().programs;
        Ok(Self {
            unbound: Arc::new(programs.build_unbound(ctx.device_context(), source, options)?),
            ctx: ctx.clone(),
        })
    }

    /// Creates the kernel that has this name in OpenCL C.
    pub fn kernel(&self, name: &str) -> Result<DynKernel> {
        let kernels = self.unbound.kernels();
        let Some(read) = kernels.iter().find(|kernel| kernel.name() == name) else {
            return Err(self.no_such_kernel(name));
        };
        let programs = &self.ctx.engine().programs;
        let created = self.unbound.load(programs, self.ctx.device_context(), read);
        Ok(DynKernel::new(
            Launcher::new(&self.ctx, name, created)?,
            read,
        ))
    }

    fn no_such_kernel(&self, name: &str) -> Error {
        let mut listed: Vec<String> = self
            .kernel_names()
            .take(MOST_LISTED)
            .map(|name| format!("`{name}`"))
            .collect();
        match self.kernel_names().len() {
            0 => listed.push("none".to_owned()),
            1..=MOST_LISTED => {}
            count => listed.push(format!("and {} more", count - MOST_LISTED)),
        }
        let file = self.unbound.file();
        let message = format!(
            "{file} has no kernel `{name}`; it has {}",
            listed.join(", ")
        );
        Error::new(ErrorKind::InvalidInput, message)
    }

    /// The names of its kernels, in the order of the source.
    pub fn kernel_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.unbound.kernels().iter().map(|kernel| kernel.name())
    }

    /// As [`Kernel::constant`](crate::Kernel::constant).
    pub fn constant(&self, name: &str) -> Option<i64> {
        self.unbound.constant(name)
    }

    /// The compiler's warnings, with the user's files and lines.
    pub fn build_log(&self) -> &str {
        self.unbound.build_log()
    }

    /// The context.
    pub fn context(&self) -> &Context {
        &self.ctx
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program")
            .field("file", &self.unbound.file())
            .field("kernels", &self.kernel_names().collect::<Vec<&str>>())
            .finish()
    }
}
