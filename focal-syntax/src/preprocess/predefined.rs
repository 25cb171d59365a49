//! Defines the macros that come before a file: those of the language and those of the options.

use std::fmt::Write;
use std::rc::Rc;

use super::language::{
    BUILT_IN, FIXED, MATHS, OF_THE_DEVICE, OF_VERSION_2, OF_VERSION_3, UNSPECIFIED,
};
use super::macros::{Macro, Presence};
use super::preprocessor::Preprocessor;
use crate::options::{Options, Std};
use crate::symbols as sym;
use crate::token::DOUBT;

impl Preprocessor<'_> {
    pub(super) fn predefine(&mut self) {
        let options = self.options;
        self.read_made_up(BUILT_IN, &language_definitions(options), false);
        self.mark_as_guess("__OPENCL_VERSION__");
        for list in guesses(options.std) {
            for entry in list.split_ascii_whitespace() {
                let (name, _) = name_and_body(entry);
                self.mark_as_guess(name);
            }
        }
        for spelling in sym::LINE_MACRO..=sym::HAS_EXTENSION {
            let name = self.name(spelling);
            name.definition = Some(Rc::new(Macro::computed(spelling)));
            name.writes = 1;
        }
        for name in &options.opaque_defines {
            let spelling = self.sources.symbols.intern(name);
            self.define_opaquely(spelling);
        }
        for (name, body) in &options.defines {
            self.define_option(name, body);
        }
    }

    fn mark_as_guess(&mut self, name: &str) {
        let spelling = self.sources.symbols.intern(name);
        let name = self.name(spelling);
        name.doubt = DOUBT;
        name.presence = Presence::Guessed;
    }

    fn define_option(&mut self, name: &str, body: &str) {
        let directive = format!("#define {name} {body}");
        if directive.contains(['\n', '\r']) || body.trim_end().ends_with('\\') {
            let message = format!("the define `{}` must be one line", name.escape_debug());
            self.stop(0, message);
        }
        self.read_made_up("<define option>", &directive, false);
    }
}

/// The lists of the macros whose values we only guess.
fn guesses(std: Std) -> [&'static str; 2] {
    let of_version = match std {
        Std::Cl20 => OF_VERSION_2,
        Std::Cl30 => OF_VERSION_3,
        _ => "",
    };
    [OF_THE_DEVICE, of_version]
}

/// Splits `NAME=BODY`. A name without a body expands to itself.
fn name_and_body(entry: &str) -> (&str, &str) {
    entry.split_once('=').unwrap_or((entry, entry))
}

/// A `#define` for each macro of the language.
fn language_definitions(options: &Options) -> String {
    let mut text = String::new();
    let version = options.std.number();
    _ = writeln!(text, "#define __OPENCL_C_VERSION__ {version}");
    _ = writeln!(text, "#define __OPENCL_VERSION__ {version}");
    let [of_the_device, of_version] = guesses(options.std);
    for list in [FIXED, of_the_device, of_version, UNSPECIFIED] {
        for entry in list.split_ascii_whitespace() {
            let (name, body) = name_and_body(entry);
            text.extend(["#define ", name, " ", body, "\n"]);
        }
    }
    for (name, value) in MATHS {
        _ = writeln!(text, "#define M_{name} {value}");
        _ = writeln!(text, "#define M_{name}_F {value}f");
    }
    let hints = "__attribute__((work_group_size_hint(X, 1, 1), vec_type_hint(T)))";
    for name in ["kernel_exec", "__kernel_exec"] {
        _ = writeln!(text, "#define {name}(X, T) __kernel {hints}");
    }
    let mut compiler_options = options.compiler_options.split_whitespace();
    if compiler_options.any(|option| option == "-cl-fast-relaxed-math") {
        text.push_str("#define __FAST_RELAXED_MATH__ 1\n");
    }
    text
}
