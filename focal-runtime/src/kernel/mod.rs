//! Kernels, less the types of their parameters, which generated code supplies.

mod arg;
mod checks;
mod guard;
mod launch;
mod plan;
mod shape;
mod slots;

use std::ffi::{CString, c_void};
use std::fmt;
use std::sync::{Arc, Mutex};

use opencl3::error_codes::CL_INVALID_KERNEL_NAME;
use opencl3::kernel::*;

use crate::error::refuse;
use crate::facts::Facts;
use crate::program::Program;
use crate::spec::KernelSpec;
use crate::sync::lock;
use crate::{BuildOptions, Context, Device, Error, Result, Signature, driver};
use launch::State;

pub use arg::Arg;
pub(crate) use arg::{Args, Stored};

/// What every generated kernel type derefs to: the queries that don't depend on its parameters.
///
/// Clones are the same kernel, and threads may launch it at once.
#[derive(Clone)]
pub struct Kernel(Arc<Loaded>);

struct Loaded {
    state: Mutex<State>,
    spec: &'static KernelSpec,
    facts: Facts,
    /// Whether a launch that `facts` can't decide is refused.
    strict: bool,
    /// For each device of the context.
    infos: Vec<KernelInfo>,
    program: Arc<Program>,
    ctx: Context,
}

/// What a kernel needs and allows on one device, from [`Kernel::info`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelInfo {
    max_group_size: usize,
    preferred_multiple: usize,
    local_memory: u64,
    private_memory: u64,
    required_group: Option<[usize; 3]>,
}

impl KernelInfo {
    fn ask(kernel: &driver::Kernel, device: &Device) -> driver::Result<Self> {
        let id = device.id();
        let required: [usize; 3] = kernel.get(id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?;
        Ok(Self {
            max_group_size: kernel.get::<usize>(id, CL_KERNEL_WORK_GROUP_SIZE)?.max(1),
            preferred_multiple: kernel
                .get::<usize>(id, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)?
                .max(1),
            local_memory: kernel.get(id, CL_KERNEL_LOCAL_MEM_SIZE)?,
            private_memory: kernel.get(id, CL_KERNEL_PRIVATE_MEM_SIZE)?,
            required_group: Some(required).filter(|size| !size.contains(&0)),
        })
    }

    /// The most work-items in a group that the driver promises. NVIDIA's often runs more.
    pub fn max_group_size(&self) -> usize {
        self.max_group_size
    }

    /// Group sizes that are a multiple of this run best.
    pub fn preferred_group_multiple(&self) -> usize {
        self.preferred_multiple
    }

    /// The bytes of local memory that the kernel declares itself, without its `local` parameters.
    pub fn local_memory(&self) -> u64 {
        self.local_memory
    }

    /// The bytes of private memory of one work-item.
    pub fn private_memory(&self) -> u64 {
        self.private_memory
    }

    /// Its `reqd_work_group_size`, which launches use unasked.
    pub fn required_group_size(&self) -> Option<[usize; 3]> {
        self.required_group
    }
}

impl Kernel {
    pub(crate) fn load(
        ctx: &Context,
        spec: &'static KernelSpec,
        options: &BuildOptions,
    ) -> Result<Self> {
        let load = || {
            let (program, facts) = ctx.0.programs.get(ctx, spec, options)?;
            let raw = create(&program, spec, ctx)?;
            let infos = ctx
                .devices()
                .iter()
                .map(|device| KernelInfo::ask(&raw, device))
                .collect::<driver::Result<_>>()?;
            let state = Mutex::new(State::new(raw, spec.params.len()));
            let strict = spec.strict && !options.changes_source();
            Ok(Self(Arc::new(Loaded {
                state,
                spec,
                facts,
                strict,
                infos,
                program,
                ctx: ctx.clone(),
            })))
        };
        load().map_err(|error: Error| {
            error.during(format_args!("loading kernel `{}`", spec.signature.name()))
        })
    }

    /// Its name in OpenCL C.
    #[inline]
    pub fn name(&self) -> &'static str {
        self.0.spec.signature.name()
    }

    /// Its name and parameters.
    pub fn signature(&self) -> &'static Signature {
        &self.0.spec.signature
    }

    /// The number of its parameters.
    pub fn parameter_count(&self) -> usize {
        self.0.spec.params.len()
    }

    /// The context.
    pub fn context(&self) -> &Context {
        &self.0.ctx
    }

    /// The compiler's warnings for the kernel's file, with the user's files and lines.
    pub fn build_log(&self) -> &str {
        &self.0.program.log
    }

    /// Its limits on one of the context's devices.
    pub fn info(&self, device: &Device) -> Result<KernelInfo> {
        let index = self
            .0
            .ctx
            .index_of(device.id())
            .ok_or_else(|| Error::wrong_context(&format!("the device {device}")))?;
        Ok(self.0.infos[index])
    }

    /// The `cl_kernel`, valid while this kernel lives. From now on each launch sets every argument again, so
    /// other code may set them too, though not while another thread launches.
    pub fn raw(&self) -> *mut c_void {
        lock(&self.0.state).slots.share()
    }

    pub(crate) fn info_at(&self, device_index: usize) -> &KernelInfo {
        &self.0.infos[device_index]
    }
}

fn create(program: &Program, spec: &KernelSpec, ctx: &Context) -> Result<driver::Kernel> {
    let name = spec.signature.name();
    // PoCL renames a kernel that is named like a built-in.
    for name in [name.to_owned(), format!("_cl_{name}")] {
        match program.raw.kernel(&CString::new(name).unwrap_or_default()) {
            Err(failure) if failure.code == CL_INVALID_KERNEL_NAME => {}
            outcome => return Ok(outcome?),
        }
    }
    refuse!(
        SignatureMismatch,
        "{} has no such kernel as built for {}: an `#if` on a macro of the device, or on a run-time define, removes it",
        spec.program.file,
        ctx.device()
    )
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({})", self.signature())
    }
}
