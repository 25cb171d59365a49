//! The guarded builds of a kernel.
//!
//! The plain build always comes first. It gives the user's errors and warnings, the device confirms
//! its signatures, and other code can use its raw handle. A kernel then has up to two more builds:
//! one that guards what its bounds don't prove, and one that guards everything. The second is made
//! only when the bounds can't decide a launch.

use std::sync::Arc;

use focal_syntax::Kernel;
use focal_syntax::bounds::Rigor;
use focal_syntax::guards::{ENTRY, Guards, Rewriting};

use super::build::Program;
use super::describe;
use super::loaded::{Build, Created, Loaded, WhenUndecided};
use super::options::BuildOptions;
use super::programs::{Origin, Programs};
use super::reread;
use super::settled::Reread;
use crate::base::descriptor::{Guarding, KernelDescriptor, ProgramDescriptor, Reading, Stretch};
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::device::{DeviceContext, Quirk};

/// A kernel with the builds that its launches need.
pub(crate) struct Builds {
    pub(crate) plain: Created,
    /// It takes the place of `plain`, if some access is not proved.
    pub(crate) guarded: Option<Created>,
    /// For the launches that the bounds can't decide.
    pub(crate) fully_guarded: Option<Recipe>,
}

/// All that is needed to make one guarded build.
pub(crate) struct Recipe {
    rewriting: Arc<Rewriting>,
    kernel: KernelDescriptor,
    /// Whether a launch that can't be decided must not run without it.
    is_strict: bool,
    choices: Vec<String>,
    /// The plain build.
    built: Arc<Program>,
    program: ProgramDescriptor,
    options: BuildOptions,
}

impl Programs {
    /// Creates `kernel` from `build`, with the guards that it asks for.
    pub(super) fn with_guards(
        &self,
        build: &Build<'_>,
        mut kernel: KernelDescriptor,
    ) -> Result<Builds> {
        if kernel.guarding == Guarding::None {
            return Ok(Builds::only(build.kernel(kernel)?));
        }
        let reading = self.read_for_guards(build)?;
        let guards = match find(&reading, &kernel) {
            Ok((read, guards)) => {
                // The accesses that go unguarded were proved with these bounds.
                kernel.bounds = read.facts().to_owned().into();
                guards
            }
            Err(reason) => return without_guards(build, kernel, &reason),
        };
        if !guards.is_rewritten() {
            return without_guards(build, kernel, &guards.gaps().join("; "));
        }

        let mut builds = Builds::only(build.kernel(kernel.clone())?);
        let (_, plain) = &mut builds.plain;
        if !guards.gaps().is_empty() {
            tell_of_gaps(plain, &guards.gaps().join("; "))?;
        }
        let Some(full) = guards.full() else {
            return Ok(builds);
        };
        let recipe = |rewriting: &Arc<Rewriting>, rigor: Rigor| Recipe {
            rewriting: rewriting.clone(),
            kernel: KernelDescriptor {
                rigor,
                ..kernel.clone()
            },
            is_strict: kernel.rigor == Rigor::Strict,
            choices: plain.choices.clone(),
            built: build.built.clone(),
            program: build.program.clone(),
            options: build.options.clone(),
        };
        // Bounds are proved for a `size_t` of 64 bits.
        let proofs_hold = !build
            .context
            .devices
            .iter()
            .any(|device| device.has_narrow_addresses());
        let repeats_loads = has_cpu_with(build.context, Quirk::RepeatsLoads);
        let first = match guards.unproved() {
            _ if !proofs_hold => Some(full),
            Some(unproved) if repeats_loads && unproved.synchronizes() => Some(full),
            unproved => unproved,
        };
        let first = first.map(|rewriting| recipe(rewriting, kernel.rigor));
        // Its launches have been checked by the time that it gets them.
        builds.fully_guarded = proofs_hold.then(|| recipe(full, Rigor::Unchecked));

        match first.map(|recipe| recipe.create_guarded(self, build.context)) {
            None => {}
            Some(Ok(guarded)) => builds.guarded = Some(guarded),
            Some(Err(error)) if kernel.guarding == Guarding::Implied => {
                return without_guards(build, kernel, &error.to_string());
            }
            Some(Err(error)) => return Err(error),
        }
        if proofs_hold {
            let (_, first) = builds.guarded.as_mut().unwrap_or(&mut builds.plain);
            first.when_undecided = WhenUndecided::HandOn;
        }
        Ok(builds)
    }

    /// A program's text, rewritten for the devices. Its kernels share one reading.
    fn read_for_guards(&self, build: &Build<'_>) -> Result<Arc<Reread>> {
        let kept = &build.built.read_for_guards;
        if let Some(reading) = kept.get() {
            return Ok(reading.clone());
        }
        let reader = self
            .reader(build.context, build.program, build.options)
            .for_guards(&build.program.host_declarations);
        let reading = Arc::new(reread::reread(reader, build.program)?);
        Ok(kept.get_or_init(|| reading).clone())
    }
}

impl Builds {
    fn only(plain: Created) -> Self {
        Self {
            plain,
            guarded: None,
            fully_guarded: None,
        }
    }

    /// Adds to what tells the kernel from its other builds.
    pub(super) fn add_choice(&mut self, choice: &str) {
        self.plain.1.choices.push(choice.to_owned());
        if let Some((_, guarded)) = &mut self.guarded {
            guarded.choices.push(choice.to_owned());
        }
        if let Some(recipe) = &mut self.fully_guarded {
            recipe.choices.push(choice.to_owned());
        }
    }

    /// The plain build, which has the log and the constants.
    pub(super) fn loaded(&mut self) -> &mut Loaded {
        &mut self.plain.1
    }
}

fn has_cpu_with(context: &DeviceContext, quirk: Quirk) -> bool {
    let mut devices = context.devices.iter();
    devices.any(|device| device.is_cpu_with(quirk))
}

/// The kernel in `reading` that takes the arguments of `bound`, or why there is none.
fn find<'a>(
    reading: &'a Reread,
    bound: &KernelDescriptor,
) -> std::result::Result<(&'a Kernel, &'a Guards), String> {
    let settled = match reading {
        Reread::Read(settled) => settled,
        Reread::Unreadable(reason) => return Err(reason.clone()),
    };
    let takes_arguments = |read: &Kernel| {
        let read = read.params().iter().map(describe::parameter);
        let bound = bound.params.iter().map(|param| (param.kind, param.size));
        read.map(|param| (param.kind, param.size)).eq(bound)
    };
    std::iter::zip(&settled.kernels, &settled.guards)
        .find(|(read, _)| read.name() == bound.name && takes_arguments(read))
        .ok_or_else(|| "Focal reads another signature than the device does".to_owned())
}

fn without_guards(build: &Build<'_>, kernel: KernelDescriptor, reason: &str) -> Result<Builds> {
    let (raw, mut loaded) = build.kernel(kernel)?;
    tell_of_gaps(&mut loaded, reason)?;
    if loaded.descriptor.rigor == Rigor::Strict {
        loaded.when_undecided = WhenUndecided::HandOn;
    }
    Ok(Builds::only((raw, loaded)))
}

fn tell_of_gaps(loaded: &mut Loaded, reason: &str) -> Result<()> {
    if loaded.descriptor.guarding == Guarding::Whole {
        refuse!(
            Unsupported,
            "its launches are safe only if it is wholly guarded, but in this build it can't be: {reason}"
        );
    }
    let name = &loaded.descriptor.name;
    loaded.warn(&format!("kernel `{name}` is not wholly guarded: {reason}"));
    Ok(())
}

impl Recipe {
    /// Makes the build. If nobody asked for guards by name, the plain kernel may stand in for it.
    pub(crate) fn create(&self, programs: &Programs, context: &DeviceContext) -> Result<Created> {
        let error = match self.create_guarded(programs, context) {
            Ok(created) => return Ok(created),
            Err(error) => error,
        };
        if self.kernel.guarding != Guarding::Implied || self.is_strict {
            return Err(error);
        }
        tracing::warn!(%error, "a launch that can't be decided runs without guards");
        self.build(context, self.built.clone())
            .kernel(self.kernel.clone())
    }

    fn create_guarded(&self, programs: &Programs, context: &DeviceContext) -> Result<Created> {
        let gets_barriers =
            self.rewriting.has_loops() && has_cpu_with(context, Quirk::AddsBarriersToLoops);
        let has_barriers = gets_barriers || self.rewriting.synchronizes();
        let has_fragile_barriers = has_barriers && has_cpu_with(context, Quirk::FragileBarriers);
        let source = self.rewriting.source(has_fragile_barriers);
        let reading = &self.program.reading;
        let program = ProgramDescriptor {
            file: format!("the guarded form of {}", self.program.file).into(),
            source: vec![source.clone().into()],
            stretches: vec![Stretch {
                start: 1,
                file: "<guarded text>".into(),
                line: 1,
            }],
            reading: Reading {
                std: reading.std.clone(),
                options: reading.options.clone(),
                ..Reading::default()
            },
            ..ProgramDescriptor::default()
        };
        // The key must tell the attribute's options too.
        let origin = Origin::Given(format!("{} {}\n{source}", reading.std, reading.options));
        let options = self.options.for_rewritten_text();
        let built = programs
            .get(context, Some(origin), &program, &options)
            .map_err(shortened)?;
        let Some(raw) = built.kernel(ENTRY)? else {
            return Err(Error::new(
                ErrorKind::Build,
                "the driver builds its guarded form, but can't create a kernel from that",
            ));
        };
        let mut loaded = self
            .build(context, built)
            .describe(&raw, self.kernel.clone())?;
        loaded
            .bounds
            .add_private_memory(self.rewriting.private_bytes());
        loaded.choices.clone_from(&self.choices);
        loaded.rewriting = Some(self.rewriting.clone());
        Ok((raw, loaded))
    }

    fn build<'a>(&'a self, context: &'a DeviceContext, built: Arc<Program>) -> Build<'a> {
        Build {
            context,
            built,
            program: &self.program,
            options: &self.options,
        }
    }
}

/// Keeps the start of a compiler's log about text that the user has never seen.
fn shortened(error: Error) -> Error {
    if error.kind() != ErrorKind::Build {
        return error;
    }
    let text = error.to_string();
    let errors = text
        .lines()
        .enumerate()
        .filter(|(index, line)| *index == 0 || line.contains("error"));
    let lines: Vec<&str> = errors.map(|(_, line)| line).take(4).collect();
    Error::new(ErrorKind::Build, lines.join("\n"))
}
