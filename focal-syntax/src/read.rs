//! Runs the stages in turn, and puts their results together as a [`Program`].

use std::collections::HashSet;
use std::path::Path;

use crate::analysis::Analysis;
use crate::bind::bind;
use crate::device_asserts::{Needs, device_source};
use crate::diagnostic::Errors;
use crate::limits;
use crate::macro_values;
use crate::model::Program;
use crate::options::Options;
use crate::parse::{Scope, read_unit};
use crate::preprocess::Preprocessor;
use crate::source::{Fault, Leftovers, Sources};

/// Reads any number of files with the same options.
///
/// The results are those of [`read_file`](crate::read_file). They come faster if consecutive files
/// begin by including the same headers, because some of the work on a header is done once.
pub struct Reader<'a> {
    options: &'a Options,
    leftovers: Option<Leftovers>,
    /// The leftovers are dropped when they have more symbols than this, since each symbol slows
    /// down every later reading.
    most_symbols: usize,
}

impl<'a> Reader<'a> {
    /// A reader that has read nothing yet.
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            leftovers: None,
            most_symbols: 0,
        }
    }

    /// Reads the file at `path`, and all that it includes.
    pub fn read_file(&mut self, path: &Path) -> Result<Program, Errors> {
        self.read(path, None)
    }

    /// Reads the file at `path`, or `text` in its place.
    pub(crate) fn read(&mut self, path: &Path, text: Option<&str>) -> Result<Program, Errors> {
        let is_first = self.leftovers.is_none();
        let leftovers = self.leftovers.take().unwrap_or_else(Leftovers::none);
        let (outcome, leftovers) = read(path, text, self.options, leftovers);
        let symbol_count = leftovers.symbols.len();
        if is_first {
            self.most_symbols = 2 * symbol_count;
        }
        if symbol_count <= self.most_symbols {
            self.leftovers = Some(leftovers);
        }
        outcome
    }
}

fn read(
    path: &Path,
    text: Option<&str>,
    options: &Options,
    mut leftovers: Leftovers,
) -> (Result<Program, Errors>, Leftovers) {
    // A generic type is normally a typedef. If the file turns out to paste its name with `##`, the
    // file is read again with a macro in its place, like the one that `-Dreal=float` defines.
    let mut substituted = vec![];
    loop {
        let mut preprocessor = Preprocessor::new(options, &substituted, leftovers);
        let outcome = read_once(&mut preprocessor, path, text, options);
        if preprocessor.pasted.is_empty() {
            let outcome = outcome.map_err(|faults| errors(faults, &preprocessor.sources));
            return (outcome, preprocessor.sources.into_leftovers());
        }
        leftovers = preprocessor.sources.into_leftovers();
        substituted.extend(preprocessor.pasted);
    }
}

fn read_once(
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
    let symbols = &preprocessor.sources.symbols;
    let unit = read_unit(&output.tokens, &output.packs, symbols, &mut scope);
    let functions = &unit.functions;
    faults.extend(unit.faults);
    let macro_values = macro_values::evaluate(preprocessor, &mut scope, &output.definitions);

    let sources = &preprocessor.sources;
    let needs = Needs::new(functions, &scope);
    let declared = bind(functions, &output.tokens, &scope, sources, &needs);
    faults.extend(declared.faults);
    if !faults.is_empty() {
        // An `#error` that depends on the device may explain the faults.
        faults.splice(..0, output.suspicions.iter().cloned());
    } else if declared.kernels.is_empty() {
        // What couldn't be read may be the reason why there is no kernel.
        let suspicion = output.suspicions.first().or(unit.suspicions.first());
        faults.extend(suspicion.cloned());
    }

    let mut analysis = Analysis::new(sources, &output, functions, &macro_values);
    let mut kernels = vec![];
    for (index, mut kernel) in declared.kernels {
        faults.extend(analysis.kernel(index, &mut kernel, &mut scope));
        kernels.push(kernel);
    }
    if faults.is_empty() {
        faults = analysis.stray_contracts();
    }
    if !faults.is_empty() {
        return Err(faults);
    }

    let device = device_source(&needs, functions, &scope, preprocessor, &output);
    Ok(Program {
        file: main.name.clone(),
        files: sources.opened.clone(),
        kernels,
        records: declared.records,
        enums: declared.enums,
        constants: macro_values::constants(sources, &macro_values),
        source: device.source,
        lines: device.lines,
    })
}

fn errors(mut faults: Vec<Fault>, sources: &Sources) -> Errors {
    let mut reported = HashSet::new();
    faults.retain(|fault| {
        let cause = cause(fault);
        // An unknown name is reported once, wherever it is used.
        let place = (!cause.starts_with("unknown ")).then_some(fault.pos);
        reported.insert((place, cause.to_owned()))
    });
    faults.truncate(limits::DIAGNOSTICS);
    let diagnostics = faults.into_iter().map(|fault| sources.diagnostic(fault));
    Errors {
        diagnostics: diagnostics.collect(),
        files: sources.opened.clone(),
    }
}

/// The message of `fault` without the kernel and parameter, since many of those can share a cause.
fn cause(fault: &Fault) -> &str {
    match fault.message.split_once(": ") {
        Some((subject, cause)) if subject.starts_with("kernel `") => cause,
        _ => &fault.message,
    }
}
