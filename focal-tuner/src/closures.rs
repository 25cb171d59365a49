//! Calling the user's closures for a candidate.

use focal_runtime::{AnyLaunch, Result};

use crate::bench::Stop;
use crate::candidate::Verdict;
use crate::config::Config;

pub(crate) type Bind<'a, K> = dyn FnMut(&K, &Config) -> Result<AnyLaunch> + 'a;
pub(crate) type Verify<'a> = dyn Fn(&Config) -> Result<bool> + 'a;

/// Returns the closure's launch, and the parameters that it hasn't read.
pub(crate) fn bind<K>(
    closure: &mut Bind<'_, K>,
    kernel: &K,
    config: &Config,
) -> Result<(AnyLaunch, Vec<String>), Stop> {
    let watched = config.watched();
    let launch = closure(kernel, &watched);
    watched.check_names().map_err(Stop::Mistake)?;
    Ok((launch.map_err(Stop::refused)?, watched.unread()))
}

pub(crate) fn verify(tests: &[Box<Verify<'_>>], config: &Config) -> Result<(), Stop> {
    for test in tests {
        let watched = config.watched();
        let outcome = test(&watched);
        watched.check_names().map_err(Stop::Mistake)?;
        let reason = match outcome {
            Ok(true) => continue,
            Ok(false) => "`verify` returned false".to_owned(),
            Err(error) => format!("`verify` failed: {error}"),
        };
        return Err(Stop::rejected(Verdict::Wrong, reason));
    }
    Ok(())
}
