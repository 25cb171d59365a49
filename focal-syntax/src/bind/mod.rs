//! Runs the stages in turn, and puts their results together as a [`Program`].

mod constants;
mod kernel;
mod types;

use std::collections::HashSet;
use std::path::Path;

pub(crate) use constants::Evaluated;
use kernel::Binder;
use types::Types;

use crate::analysis::Analysis;
use crate::checks::Checks;
use crate::parse::{Parser, Scope};
use crate::preprocess::Preprocessor;
use crate::source::Fault;
use crate::{Errors, Options, Program, limits};

/// Reads the file at `path`, or `text` in its place.
pub(crate) fn read(path: &Path, text: Option<&str>, options: &Options) -> Result<Program, Errors> {
    // A generic type is a typedef, unless the file turns out to paste its name, as `-Dreal=float` allows.
    let mut substituted = vec![];
    let (outcome, sources) = loop {
        let mut preprocessor = Preprocessor::new(options, &substituted);
        let outcome = bind(&mut preprocessor, path, text, options);
        let Preprocessor {
            pasted, sources, ..
        } = preprocessor;
        if pasted.is_empty() {
            break (outcome, sources);
        }
        substituted.extend(pasted);
    };
    match outcome {
        Ok(program) => Ok(Program {
            files: sources.opened,
            ..program
        }),
        Err(mut faults) => {
            // One cause that many parameters share is told once.
            let mut causes = HashSet::new();
            faults.retain(|fault| {
                let cause = fault
                    .message
                    .split_once(": ")
                    .filter(|(part, _)| part.starts_with("kernel `"));
                let cause = cause.map_or(fault.message.as_str(), |(_, cause)| cause);
                causes.insert((
                    if cause.starts_with("unknown ") {
                        0
                    } else {
                        fault.pos
                    },
                    cause.to_owned(),
                ))
            });
            let diagnostics = faults
                .into_iter()
                .take(limits::DIAGNOSTICS)
                .map(|fault| sources.diagnostic(fault));
            Err(Errors {
                diagnostics: diagnostics.collect(),
                files: sources.opened.clone(),
            })
        }
    }
}

fn bind(
    preprocessor: &mut Preprocessor,
    path: &Path,
    text: Option<&str>,
    options: &Options,
) -> Result<Program, Vec<Fault>> {
    let main = match text {
        Some(text) => preprocessor.sources.add_file(path, text),
        None => preprocessor.sources.open(path),
    };
    let main = main.map_err(|message| vec![Fault::new(0, message)])?;
    let output = preprocessor.run(main.clone(), path);
    let mut faults = std::mem::take(&mut preprocessor.faults);
    if preprocessor.stopped {
        return Err(faults);
    }
    let mut scope = Scope::new(options, &mut preprocessor.sources.symbols);
    let mut parser = Parser::new(&output.tokens, &preprocessor.sources.symbols, &mut scope);
    parser.packs = &output.packs;
    let mut unit = parser.unit();
    faults.append(&mut unit.faults);
    let evaluated = constants::evaluate(preprocessor, &mut scope, &output.definitions);

    let checks = Checks::new(&unit.functions, &scope);
    let sources = &preprocessor.sources;
    let types = Types::new(&scope, sources, |record| checks.covers(record));
    let binder = Binder {
        tokens: &output.tokens,
        scope: &scope,
        sources,
        types: &types,
    };
    let mut kernels = vec![];
    for (index, function) in unit.functions.iter().enumerate() {
        match function
            .kernel
            .as_ref()
            .map(|parameters| binder.kernel(function, parameters))
        {
            Some(Ok(kernel)) => kernels.push((index, kernel)),
            Some(Err(more)) => faults.extend(more),
            None => {}
        }
    }
    let records = scope
        .completed
        .iter()
        .filter_map(|&index| types.records[index as usize].clone())
        .collect();
    let enums = types.enums.into_iter().flatten().collect();
    if kernels.is_empty() && faults.is_empty() {
        // What couldn't be read may be why there are none.
        faults.extend(
            output
                .suspicions
                .iter()
                .chain(&unit.suspicions)
                .take(1)
                .cloned(),
        );
    } else if !faults.is_empty() {
        faults.splice(..0, output.suspicions.iter().cloned());
    }

    let mut analysis = Analysis::new(sources, &output, &unit.functions, &evaluated);
    for (index, kernel) in &mut kernels {
        faults.append(&mut analysis.kernel(*index, kernel, &mut scope));
    }
    if faults.is_empty() {
        faults = analysis.stray_contracts();
    }
    if !faults.is_empty() {
        return Err(faults);
    }
    let device = checks.device_source(&unit.functions, &scope, preprocessor, &output);
    Ok(Program {
        file: main.name.clone(),
        files: vec![],
        kernels: kernels.into_iter().map(|(_, kernel)| kernel).collect(),
        records,
        enums,
        constants: constants::constants(preprocessor, &evaluated),
        source: device.source,
        lines: device.lines,
    })
}
