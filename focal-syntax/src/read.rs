//! Runs the stages in turn, and puts their results together as a [`Program`].

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use crate::analysis::Analysis;
use crate::bind::{Found, bind, look_up};
use crate::device_asserts::{Needs, device_source};
use crate::diagnostic::Errors;
use crate::embed::Writer;
use crate::extract::{self, Input};
use crate::guard::guard_all;
use crate::limits;
use crate::macro_values;
use crate::model::functions::Lookup;
use crate::model::{Place, Program};
use crate::options::Options;
use crate::parse::{Scope, read_unit};
use crate::preprocess::{Output, Preprocessor};
use crate::source::{Fault, File, Leftovers, LineOrigin, Sources};
use crate::{calls, own_generics, wrappers};

/// The text that a reading starts with.
#[derive(Clone, Copy)]
pub(crate) enum Main<'a> {
    File(&'a Path),
    /// Text in place of a file.
    Text(&'a Path, &'a str),
    /// Text that begins at a line and a column of a file in another language.
    Inline(&'a Path, (u32, u32), &'a str),
    /// The user's part of a device source.
    Embedded {
        file: &'a str,
        text: &'a str,
        origins: &'a [LineOrigin],
    },
}

impl Main<'_> {
    fn open(self, sources: &mut Sources) -> Result<Rc<File>, String> {
        match self {
            Self::File(path) => sources.open(path),
            Self::Text(path, text) => sources.add_file(path, text),
            Self::Inline(path, start, text) => sources.add_part(path, start, text),
            Self::Embedded {
                file,
                text,
                origins,
            } => Ok(sources.add_joined(file, text, origins)),
        }
    }

    /// Quoted includes are looked for beside this path first.
    fn path(&self) -> &Path {
        match self {
            Self::File(path) | Self::Text(path, _) | Self::Inline(path, ..) => path,
            Self::Embedded { .. } => Path::new(""),
        }
    }
}

/// What a reading for known devices finds out besides its program. `late::Reading` explains each.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) questions: Vec<String>,
    pub(crate) overrides: Vec<(String, Place)>,
    pub(crate) other_headers: Vec<(String, Place)>,
    pub(crate) is_past_limit: bool,
}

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
        self.read(Main::File(path))
    }

    /// Reads `text` as if it stood in `file` from `line` and `column` on. Both count from 1.
    pub fn read_inline(
        &mut self,
        file: &Path,
        line: u32,
        column: u32,
        text: &str,
    ) -> Result<Program, Errors> {
        self.read(Main::Inline(file, (line, column), text))
    }

    pub(crate) fn read(&mut self, main: Main) -> Result<Program, Errors> {
        let is_first = self.leftovers.is_none();
        let leftovers = self.leftovers.take().unwrap_or_else(Leftovers::none);
        let (outcome, _, leftovers) = read(main, self.options, leftovers);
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

pub(crate) fn read(
    main: Main,
    options: &Options,
    mut leftovers: Leftovers,
) -> (Result<Program, Errors>, Findings, Leftovers) {
    // A generic type is normally a typedef. If the file turns out to paste its name with `##`, the
    // file is read again with a macro in its place, like the one that `-Dreal=float` defines.
    let mut substituted = vec![];
    loop {
        let mut preprocessor = Preprocessor::new(options, &substituted, leftovers);
        let mut findings = Findings::default();
        let outcome = match main.open(&mut preprocessor.sources) {
            Ok(file) => {
                let output = preprocessor.run(file.clone(), main.path());
                let outcome = interpret(&mut preprocessor, &output, main, &file.name, options);
                if options.answers.is_some() {
                    findings = Findings::new(&preprocessor, &output, options, outcome.is_err());
                }
                outcome
            }
            Err(message) => Err(vec![Fault::new(0, message)]),
        };
        if preprocessor.pasted.is_empty() {
            let outcome = outcome.map_err(|faults| errors(faults, &preprocessor.sources));
            return (outcome, findings, preprocessor.sources.into_leftovers());
        }
        leftovers = preprocessor.sources.into_leftovers();
        substituted.extend(preprocessor.pasted);
    }
}

impl Findings {
    fn new(
        preprocessor: &Preprocessor,
        output: &Output,
        options: &Options,
        has_failed: bool,
    ) -> Self {
        let sources = &preprocessor.sources;
        let mut findings = Self {
            is_past_limit: preprocessor.is_past_limit,
            ..Self::default()
        };
        // A rewritten text has lost its conditionals, even those that hold only a pragma.
        if has_failed || output.depends_on_device() || options.rewrites() {
            findings
                .questions
                .extend(preprocessor.questions.iter().cloned());
        }
        for &(name, pos) in &output.overrides {
            let name = sources.symbols.text(name).to_owned();
            findings.overrides.push((name, sources.place(pos)));
        }
        for (name, pos) in &output.other_headers {
            findings
                .other_headers
                .push((name.clone(), sources.place(*pos)));
        }
        findings
    }
}

/// Runs the stages that follow the preprocessor. `file` is the name of `main` in messages.
fn interpret(
    preprocessor: &mut Preprocessor,
    output: &Output,
    main: Main,
    file: &str,
    options: &Options,
) -> Result<Program, Vec<Fault>> {
    let mut faults = std::mem::take(&mut preprocessor.faults);
    if preprocessor.stopped {
        faults.extend(wrappers::written_fault(&preprocessor.sources));
        return Err(faults);
    }

    let mut scope = Scope::new(options, &mut preprocessor.sources.symbols);
    let symbols = &preprocessor.sources.symbols;
    let mut unit = read_unit(&output.tokens, &output.packs, symbols, &mut scope);
    let input = Input {
        unit: &unit,
        output,
        sources: &preprocessor.sources,
        options,
    };
    let (lookups, found) = look_up(input, &mut scope);
    if options.extraction.is_some() && faults.is_empty() {
        return extracted(input, &scope, file, lookups, found.first());
    }
    faults.append(&mut unit.faults);
    let functions = &unit.functions;
    let macro_values = macro_values::evaluate(preprocessor, &mut scope, &output.definitions);
    if faults.is_empty() {
        for (name, c_type) in &options.own_generics {
            faults.extend(own_generics::check(
                name,
                c_type,
                file,
                preprocessor,
                &mut scope,
            ));
        }
    }

    let sources = &preprocessor.sources;
    let needs = Needs::new(functions, &scope);
    let declared = bind(functions, &output.tokens, &scope, sources, &needs);
    faults.extend(declared.faults);
    let is_missing = |lookup: &Lookup| matches!(lookup, Lookup::Missing);
    let binds_nothing = declared.kernels.is_empty() && lookups.iter().all(is_missing);
    if binds_nothing {
        let has_faults = !faults.is_empty() || !unit.suspicions.is_empty();
        if let Some(fault) = wrappers::fault(sources, &output.tokens, has_faults) {
            return Err(vec![fault]);
        }
    }
    if !faults.is_empty() {
        // An `#error` that depends on the device may explain the faults.
        faults.splice(..0, output.suspicions.iter().cloned());
    } else if binds_nothing {
        // What couldn't be read may be the reason why there is no kernel.
        let suspicion = output.suspicions.first().or(unit.suspicions.first());
        faults.extend(suspicion.cloned());
    }

    let mut analysis = Analysis::new(sources, output, functions, &macro_values, options);
    let mut kernels = vec![];
    for (index, mut kernel) in declared.kernels {
        faults.extend(analysis.kernel(index, &mut kernel, &mut scope));
        kernels.push((index, kernel));
    }
    // In an embedded text, we can no longer tell a header that holds nothing but comments.
    if faults.is_empty() && !matches!(main, Main::Embedded { .. }) {
        faults = analysis.stray_contracts();
    }
    if !faults.is_empty() {
        return Err(faults);
    }

    let mut guards = vec![];
    if options.guards {
        guards = guard_all(&kernels, functions, output, sources, &mut scope, options);
    }
    let device = device_source(&needs, functions, &scope, preprocessor, output);
    Ok(Program {
        file: file.into(),
        files: sources.opened.clone(),
        kernels: kernels.into_iter().map(|(_, kernel)| kernel).collect(),
        guards,
        records: declared.records,
        enums: declared.enums,
        constants: macro_values::constants(sources, &macro_values),
        source: device.source,
        lines: device.lines,
        functions: calls::defined(functions, &sources.symbols),
        undefined_calls: calls::undefined(functions, &output.tokens, &scope, &sources.symbols),
        lookups,
    })
}

/// The program that holds only `function`. What is wrong with the file's kernels doesn't matter.
fn extracted(
    input: Input,
    scope: &Scope,
    file: &str,
    lookups: Vec<Lookup>,
    function: Option<&Found>,
) -> Result<Program, Vec<Fault>> {
    let device = match (function, &input.options.extraction) {
        (Some(found), Some(extraction)) => {
            extract::source(input, scope, &found.selection, &found.signature, extraction)
                .map_err(|fault| vec![fault])?
        }
        _ => Writer::default(),
    };
    Ok(Program {
        file: file.into(),
        files: vec![],
        kernels: vec![],
        guards: vec![],
        records: vec![],
        enums: vec![],
        constants: vec![],
        source: device.source,
        lines: device.lines,
        functions: vec![],
        undefined_calls: vec![],
        lookups,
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
