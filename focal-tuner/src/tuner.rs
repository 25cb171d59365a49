//! Describing a search.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use focal_runtime::{BoundKernel, BuildOptions, IntoAnyLaunch, KernelSource, Queue, Result};

use crate::closures::Verify;
use crate::config::Config;
use crate::settings::{MOST_VALUES, Parameter, Restriction, Settings};
use crate::tune::tune;
use crate::tuned::Tuned;

/// A search for the fastest right variant of a kernel. The [crate's page](crate) has an example.
#[must_use = "a tuner does nothing until `run`"]
pub struct Tuner<'a> {
    settings: Settings,
    restrictions: Vec<Restriction<'a>>,
    tests: Vec<Box<Verify<'a>>>,
}

impl<'a> Tuner<'a> {
    /// `name` is for the progress bar, the table and the results file.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            settings: Settings::new(name.into()),
            restrictions: Vec::new(),
            tests: Vec::new(),
        }
    }

    /// Adds a parameter. It becomes a define if the kernel's text names it, and otherwise costs no
    /// build. Put the reference's value first.
    pub fn parameter(
        mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = usize>,
    ) -> Self {
        self.settings.parameters.push(Parameter {
            name: name.into(),
            values: values.into_iter().take(MOST_VALUES + 1).collect(),
        });
        self
    }

    /// Leaves out the configurations for which `allows` returns false. Restrictions are asked in
    /// order, so each may rely on the earlier ones.
    pub fn restrict(mut self, allows: impl Fn(&Config) -> bool + 'a) -> Self {
        self.restrictions.push(Box::new(allows));
        self
    }

    /// Names the problem's size. Each key has its own results.
    ///
    /// The default is the reference's global size, the lengths of its buffers and images, and its
    /// integer arguments. Finding those takes a build, even for a remembered answer.
    pub fn problem(mut self, key: impl fmt::Display) -> Self {
        self.settings.problem = Some(key.to_string());
        self
    }

    /// The options that each candidate's defines are added to. A parameter replaces a define of its
    /// name.
    pub fn options(mut self, options: BuildOptions) -> Self {
        self.settings.options = options;
        self
    }

    /// Ends the search after this many evaluations, in all its runs together. With no budget at
    /// all, it ends after 200.
    pub fn max_evaluations(mut self, count: usize) -> Self {
        self.settings.max_evaluations = Some(count);
        self
    }

    /// Ends the search after this long, in all its runs together. The builds that have begun and
    /// the finals come on top.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.settings.max_time = Some(time);
        self
    }

    /// Limits the worker processes of a program that has called
    /// [`enable_build_workers`](crate::enable_build_workers). With 0, it builds by itself.
    ///
    /// The default is one for each core, but at most one for each 2 GiB of the device's memory.
    /// There are never more than 64.
    pub fn max_workers(mut self, count: usize) -> Self {
        self.settings.max_workers = Some(count);
        self
    }

    /// Seeds the search's random choices. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// How far a float may be from the reference's, as a share of its size or of the usual size in
    /// its buffer, whichever is larger.
    ///
    /// The default is 1e-2 for `half`, 1e-4 for `float` and 1e-10 for `double`.
    pub fn tolerance(mut self, share: f64) -> Self {
        self.settings.tolerance = Some(share);
        self
    }

    /// Leaves the kernel's parameter `name` out of the comparison. It is still saved and restored.
    ///
    /// This is for scratch memory, and for results whose order or number depends on the variant.
    /// [`verify`](Self::verify) can check those.
    pub fn ignore(mut self, name: impl Into<String>) -> Self {
        self.settings.ignored.push(name.into());
        self
    }

    /// Adds a test of your own. It is called while the outputs hold a candidate's result, so it can
    /// read your buffers. A candidate is wrong unless it returns `Ok(true)`, even the reference.
    pub fn verify(mut self, is_right: impl Fn(&Config) -> Result<bool> + 'a) -> Self {
        self.tests.push(Box::new(is_right));
        self
    }

    /// Whether each candidate first runs with guards, which is the default.
    ///
    /// That takes a second build if the kernel has accesses that can't be proved. Without guards,
    /// a candidate that strays can damage other memory, or end the process.
    pub fn guards(mut self, are_on: bool) -> Self {
        self.settings.uses_guards = are_on;
        self
    }

    /// Keeps the results in this JSON file, and not in the cache folder. Any number of searches,
    /// devices and processes may share it.
    pub fn results_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.file = Some(path.into());
        self
    }

    /// Whether to replace what is remembered of this search. Do that after a change to the closure,
    /// which the tuner can't see.
    pub fn fresh(mut self, is_fresh: bool) -> Self {
        self.settings.is_fresh = is_fresh;
        self
    }

    /// Whether to draw a progress bar if standard error is a terminal, which is the default.
    pub fn progress(mut self, is_shown: bool) -> Self {
        self.settings.shows_progress = is_shown;
        self
    }

    /// Finds the fastest right variant of a bound kernel on the device of `q`, or remembers it.
    ///
    /// `bind` gets a variant and its configuration. It returns that variant's `bind`, or a `Result`
    /// of that. It may be called several times for one configuration. The memory that it binds is
    /// left as it was.
    pub fn run<K, L>(&self, q: &Queue, bind: impl FnMut(&K, &Config) -> L) -> Result<Tuned<K>>
    where
        K: BoundKernel + Clone + Send,
        L: IntoAnyLaunch,
    {
        self.run_source(q, &KernelSource::bound(), bind)
    }

    /// As [`run`](Self::run), for a kernel from any source. A text or a file gives `DynKernel`s.
    pub fn run_source<K, L>(
        &self,
        q: &Queue,
        source: &KernelSource<K>,
        mut bind: impl FnMut(&K, &Config) -> L,
    ) -> Result<Tuned<K>>
    where
        K: Clone + Send,
        L: IntoAnyLaunch,
    {
        let mut closure = |kernel: &K, config: &Config| bind(kernel, config).into_any_launch();
        tune(
            &self.settings,
            &self.restrictions,
            &self.tests,
            q,
            source,
            &mut closure,
        )
        .map_err(|error| error.during(format_args!("tuning {:?}", self.settings.name)))
    }
}

impl fmt::Debug for Tuner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tuner")
            .field("name", &self.settings.name)
            .field("parameters", &self.settings.parameters)
            .finish_non_exhaustive()
    }
}
