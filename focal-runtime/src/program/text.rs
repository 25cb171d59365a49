//! The text and options that a device compiles.

use std::collections::HashSet;
use std::ffi::CString;

use focal_syntax::CHECK_PREFIX;

use super::options::{BuildOptions, macro_name};
use crate::base::descriptor::{ProgramDescriptor, Reading, Stretch};
use crate::base::error::{Result, refuse};
use crate::device::{Device, Quirk};

pub(super) struct DeviceText {
    pub(super) file: String,
    pub(super) source: String,
    pub(super) options: String,
    /// As in the program's descriptor.
    pub(super) defined_elsewhere: &'static [(&'static str, &'static str)],
    /// Where each stretch of `source` came from, in ascending order.
    stretches: Vec<Stretch>,
}

/// The attribute's defines that are not replaced, and then the run-time ones.
pub(super) fn defines<'a>(
    reading: &'a Reading,
    options: &'a BuildOptions,
) -> Vec<(&'a str, &'a str)> {
    let mut all: Vec<(&str, &str)> = Vec::new();
    for (name, body) in &reading.defines {
        let is_replaced = options.define_names().any(|new| new == macro_name(name));
        if !is_replaced {
            all.push((name, body));
        }
    }
    for (name, body) in &options.defines {
        all.push((name, body));
    }
    all
}

/// All the options for the compiler, with the run-time ones in `flags`.
pub(super) fn compiler_options(reading: &Reading, flags: &str, devices: &[Device]) -> String {
    let std = if flags.contains("-cl-std") {
        String::new()
    } else {
        format!("-cl-std={}", reading.std)
    };
    format!(
        "{std} {}{flags}{}",
        reading.options,
        driver_options(devices)
    )
}

/// The compiler's options as the driver takes them.
pub(super) fn terminated(options: &str) -> Result<CString> {
    match CString::new(options) {
        Ok(terminated) => Ok(terminated),
        Err(_) => refuse!(InvalidInput, "the compiler options hold a NUL"),
    }
}

/// The options that make up for the quirks of `devices`.
fn driver_options(devices: &[Device]) -> &'static str {
    let needs_macro = |device: &Device| device.has_quirk(Quirk::ImagesNeedMacro);
    if devices.iter().any(needs_macro) && devices.iter().all(Device::supports_images) {
        " -D__opencl_c_images=1"
    } else {
        ""
    }
}

/// `get_global_size` with all its 64 bits. Work-groups are uniform wherever this is used.
const WIDE_GLOBAL_SIZE: &str = "\
size_t focal_global_size(uint focal_dimension) {
    return get_num_groups(focal_dimension) * get_local_size(focal_dimension);
}
#define get_global_size focal_global_size
";

/// Replacements for the built-in functions that `texts` use and `devices` get wrong.
fn mended_built_ins(texts: &[&str], devices: &[Device]) -> &'static str {
    let has_narrow_size = |device: &Device| device.has_quirk(Quirk::GlobalSizeHas31Bits);
    let asks_for_size = |text: &&str| text.contains("get_global_size");
    if devices.iter().any(has_narrow_size) && texts.iter().any(asks_for_size) {
        WIDE_GLOBAL_SIZE
    } else {
        ""
    }
}

impl DeviceText {
    /// Puts the defines, the host's types and the given functions in front of the program's source.
    pub(super) fn new(
        program: &ProgramDescriptor,
        options: &BuildOptions,
        devices: &[Device],
    ) -> Self {
        let mut front = String::new();
        for (name, body) in defines(&program.reading, options) {
            front += &format!("#define {name} {body}\n");
        }
        front += &program.host_declarations;
        front += &program.reading.front;
        front.push('\n');
        let functions = &program.reading.functions;
        let body = program.source.concat();
        front.insert_str(
            0,
            mended_built_ins(&[&front, &functions.text, &body], devices),
        );

        let mut stretches = vec![Stretch {
            start: 1,
            file: "<defines and host types>".into(),
            line: 1,
        }];
        let lines_before_functions = front.lines().count();
        for (start, file, line) in &functions.origins {
            stretches.push(Stretch {
                start: *start as usize + lines_before_functions,
                file: file.clone().into(),
                line: *line as usize,
            });
        }
        front += &functions.text;
        let front_lines = front.lines().count();
        for stretch in &program.stretches {
            stretches.push(Stretch {
                start: stretch.start + front_lines,
                ..stretch.clone()
            });
        }
        Self {
            file: program.file.to_string(),
            source: front + &body,
            options: compiler_options(&program.reading, &options.flags, devices),
            defined_elsewhere: program.defined_elsewhere,
            stretches,
        }
    }

    /// The file and line that a line of `source` came from.
    pub(super) fn origin(&self, line: usize) -> Option<(&str, usize)> {
        let stretch = self
            .stretches
            .iter()
            .rfind(|stretch| stretch.start <= line)?;
        Some((&stretch.file, stretch.line + (line - stretch.start)))
    }

    /// Line `line` of one of the user's files.
    pub(super) fn excerpt(&self, file: &str, line: usize) -> Option<&str> {
        let mut end = usize::MAX;
        for stretch in self.stretches.iter().rev() {
            if stretch.file == file && stretch.line <= line {
                let in_source = stretch.start + (line - stretch.line);
                if in_source < end {
                    return self.source.lines().nth(in_source - 1);
                }
            }
            end = stretch.start;
        }
        None
    }

    /// Each line of `source` with the name of its file. A `#line` of ours has the empty name.
    fn lines_with_files(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut later = self.stretches.iter().peekable();
        let mut file: &str = "";
        self.source.split('\n').zip(1..).map(move |(line, number)| {
            while let Some(stretch) = later.next_if(|stretch| stretch.start <= number) {
                file = &stretch.file;
            }
            let names_next = later.peek().is_some_and(|next| next.start == number + 1);
            let is_ours = names_next && line.starts_with("#line ");
            (if is_ours { "" } else { file }, line)
        })
    }

    /// The lines of the user's files that are an `#if` or one of its kin.
    pub(super) fn conditions(&self) -> Vec<&str> {
        let mut conditions: Vec<&str> = Vec::new();
        for (file, line) in self.lines_with_files() {
            let directive = line.trim().strip_prefix('#').unwrap_or("").trim();
            let is_condition = directive.starts_with("if") || directive.starts_with("elif");
            if is_condition && !file.starts_with('<') {
                conditions.push(line);
            }
        }
        conditions
    }

    /// The source with empty lines in place of the checks that have these names.
    pub(super) fn without_checks(&self, names: &HashSet<String>) -> String {
        if names.is_empty() {
            return self.source.clone();
        }
        let mut lines: Vec<&str> = Vec::new();
        for (file, line) in self.lines_with_files() {
            lines.push(if names.contains(file) { "" } else { line });
        }
        lines.join("\n")
    }

    /// The names of the checks that `kernel` depends on.
    pub(super) fn checks_of_kernel(&self, kernel: &str) -> HashSet<String> {
        let lines: Vec<(&str, &str)> = self
            .lines_with_files()
            .filter(|(file, _)| file.starts_with(CHECK_PREFIX))
            .collect();
        focal_syntax::checks_of_kernel(kernel, &lines)
    }

    pub(super) fn has_file(&self, name: &str) -> bool {
        self.stretches.iter().any(|stretch| stretch.file == name)
    }
}
