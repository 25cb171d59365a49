//! From a configuration to its kernel.

use focal_runtime::{BuildOptions, Context, KernelSource, Result};

use crate::config::Config;
use crate::settings::Settings;

/// One build of the kernel.
#[derive(Clone)]
pub(crate) struct Variant<K> {
    pub(crate) plain: K,
    pub(crate) guarded: Option<K>,
}

pub(crate) struct Variants<'a, K> {
    pub(crate) ctx: &'a Context,
    pub(crate) source: &'a KernelSource<K>,
    pub(crate) settings: &'a Settings,
}

impl<K> Variants<'_, K> {
    /// The options of a build. They leave out the parameters that only shape the launch.
    pub(crate) fn options(&self, config: &Config) -> BuildOptions {
        self.options_without(config, &self.unused(config))
    }

    /// The user's options, with a define for each parameter that is not in `left_out`.
    pub(crate) fn options_without(&self, config: &Config, left_out: &[String]) -> BuildOptions {
        let mut options = self.settings.options.clone();
        for (name, value) in config.iter() {
            if !left_out.iter().any(|other| other == name) {
                options = options.define(name, value);
            }
        }
        options
    }

    /// The parameters that the text doesn't name. If it can't be read, the build will say why.
    pub(crate) fn unused(&self, config: &Config) -> Vec<String> {
        let all = self.options_without(config, &[]);
        let unused = self.source.unused_defines(self.ctx, &all);
        unused.unwrap_or_default()
    }

    /// The kernel of `config`, as the user will launch it.
    pub(crate) fn plain(&self, config: &Config) -> Result<K> {
        self.source.load(self.ctx, &self.options(config))
    }

    pub(crate) fn build(&self, options: &BuildOptions) -> Result<Variant<K>> {
        let plain = self.source.load(self.ctx, options)?;
        let guarded = self.settings.uses_guards.then(|| {
            let guarded = self.source.load(self.ctx, &options.clone().guarded());
            guarded.inspect_err(|error| tracing::warn!(%error, "a candidate runs without guards"))
        });
        Ok(Variant {
            plain,
            guarded: guarded.and_then(Result::ok),
        })
    }
}
