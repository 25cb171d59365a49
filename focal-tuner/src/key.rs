//! Working out what a search's results depend on.

use focal_runtime::{AnyLaunch, Device, ErrorKind, Result};

use crate::bench::Stop;
use crate::closures::{Bind, Verify, bind};
use crate::number::Scalar;
use crate::results::Key;
use crate::space::Space;
use crate::variants::Variants;

/// This many configurations are tried for one that the text can be read with.
const MOST_READINGS: usize = 4096;
/// This many are tried for one that can be built and bound.
const MOST_BUILDS: usize = 200;

pub(crate) fn key<K>(
    variants: &Variants<'_, K>,
    space: &Space<'_>,
    device: &Device,
    closure: &mut Bind<'_, K>,
    tests: &[Box<Verify<'_>>],
) -> Result<Key> {
    let settings = variants.settings;
    let source = format!("{:016x}", fingerprint(variants, space)?);
    let problem = match &settings.problem {
        Some(problem) => problem.clone(),
        None => default_problem(variants, space, closure)?,
    };
    let mut ignored = settings.ignored.clone();
    ignored.sort();
    Ok(Key {
        name: settings.name.clone(),
        kernel: variants.source.name().to_owned(),
        problem,
        device: device.name().to_owned(),
        compute_units: device.compute_units(),
        driver: format!("{} {}", device.platform().name(), device.driver_version()),
        source,
        parameters: settings.parameters.clone(),
        allowed: space.digest(),
        tolerance: settings.tolerance.map(|tolerance| format!("{tolerance:e}")),
        ignored,
        guarded: settings.uses_guards,
        verified: !tests.is_empty(),
    })
}

/// A text may need its defines to be read, and may refuse some of their values.
fn fingerprint<K>(variants: &Variants<'_, K>, space: &Space<'_>) -> Result<u64> {
    let mut first_error = None;
    for point in space.in_order().take(MOST_READINGS) {
        let config = space.config(point);
        let options = variants.options_without(&config, &[]);
        match variants.source.fingerprint(variants.ctx, &options) {
            Err(error) if error.kind() == ErrorKind::Build => {
                first_error.get_or_insert_with(|| {
                    error.during(format_args!("no candidate builds; the first is {config}"))
                });
            }
            outcome => return outcome,
        }
    }
    first_error.map_or(Ok(0), Err)
}

/// The sizes and the integers in the first launch that can be made. If none can, the search will
/// say why.
fn default_problem<K>(
    variants: &Variants<'_, K>,
    space: &Space<'_>,
    closure: &mut Bind<'_, K>,
) -> Result<String> {
    let most = variants.settings.evaluation_limit().min(MOST_BUILDS);
    for point in space.in_order().take(most) {
        let config = space.config(point);
        let Ok(kernel) = variants.plain(&config) else {
            continue;
        };
        match bind(closure, &kernel, &config) {
            Ok((launch, _)) => return Ok(sizes(&launch)),
            Err(Stop::Rejected(_)) => {}
            Err(Stop::Mistake(error) | Stop::DeviceLost(error)) => return Err(error),
        }
    }
    Ok(String::new())
}

fn sizes(launch: &AnyLaunch) -> String {
    let mut text = format!("{:?}", launch.range().global());
    for (name, len) in launch.lengths() {
        text += &format!(" {name}={len}");
    }
    for (name, type_name, bytes) in launch.values() {
        let scalar = Scalar::named(type_name);
        if !scalar.is_float() {
            let numbers: Vec<String> = bytes
                .chunks(scalar.size)
                .map(|it| scalar.show(it))
                .collect();
            text += &format!(" {name}={}", numbers.join(","));
        }
    }
    text
}
