//! What a program says, without its comments, blanks and paths.

use std::collections::HashSet;

use focal_syntax::late;

use super::flags::Flags;
use super::names::is_outside_name;
use super::options::{BuildOptions, Source, macro_name};
use super::programs::Programs;
use super::{reload, reread, text};
use crate::base::descriptor::ProgramDescriptor;
use crate::base::error::Result;
use crate::device::DeviceContext;

pub(crate) struct Wording {
    /// The tokens of every branch of the text, and of the bodies of its defines.
    tokens: Vec<String>,
    /// The names of the defines, the generic types, and the compiler's options.
    settings: Vec<String>,
    /// Whether an option may give the device text that is not among the tokens.
    is_partial: bool,
}

impl Programs {
    pub(crate) fn bound_wording(
        &self,
        context: &DeviceContext,
        mut program: ProgramDescriptor,
        options: &BuildOptions,
    ) -> Result<Wording> {
        options.check()?;
        self.add_front(context, &mut program.reading, options)?;
        if let Some(source) = &options.source {
            let reader = self.reader(context, &program, options);
            program = reload::read(reader, &program, source)?.program;
        }
        Ok(Wording::of(&program, options))
    }

    pub(crate) fn unbound_wording(
        &self,
        context: &DeviceContext,
        source: &Source,
        options: &BuildOptions,
    ) -> Result<Wording> {
        let settled = self.read_unbound(context, source, options)?;
        Ok(Wording::of(&settled.program, options))
    }
}

impl Wording {
    fn of(program: &ProgramDescriptor, options: &BuildOptions) -> Self {
        let reading = &program.reading;
        let flags = Flags::read(&options.flags);
        let mut settings: Vec<String> = vec![reading.std.to_string()];
        for flags in [&*reading.options, &flags.without_includes] {
            settings.extend(flags.split_whitespace().map(String::from));
        }
        for (name, c_type) in &reading.generics {
            settings.push(format!("{name}={c_type}"));
        }

        let mut front = String::new();
        for (head, body) in text::defines(reading, options) {
            settings.push(head.to_owned());
            front += &format!("({body}\n)");
        }
        front += &program.host_declarations;
        front += &reading.front;
        front += &reading.functions.text;
        let mut tokens = late::tokens(&front, &[]);
        tokens.extend(late::tokens(
            &program.source.concat(),
            &reread::origins(program),
        ));
        Self {
            tokens,
            settings,
            is_partial: flags.unfollowed.is_some() || !flags.opaque_defines.is_empty(),
        }
    }

    /// The 64-bit FNV-1a hash of all its words. Users store it, so its value must never change.
    pub(crate) fn fingerprint(&self) -> u64 {
        let words = self.settings.iter().chain(&self.tokens);
        let bytes = words.flat_map(|word| word.bytes().chain([0]));
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        })
    }

    pub(crate) fn unused_defines(&self, options: &BuildOptions) -> Vec<String> {
        if self.is_partial {
            return Vec::new();
        }
        let mut words: HashSet<&str> = HashSet::new();
        for token in &self.tokens {
            words.insert(token);
            // The text of a `_Pragma` is in quotes.
            words.extend(token.split(is_outside_name));
        }
        let heads = options.defines.iter().map(|(head, _)| macro_name(head));
        heads
            .filter(|name| !words.contains(name) && !may_be_pasted(name, &words))
            .map(String::from)
            .collect()
    }
}

/// Whether `##` could put `name` together from several of `words`.
fn may_be_pasted(name: &str, words: &HashSet<&str>) -> bool {
    if !words.contains("##") {
        return false;
    }
    // The lengths of the starts of `name` that are made of words.
    let mut reached: Vec<usize> = vec![0];
    for (index, character) in name.char_indices() {
        let end = index + character.len_utf8();
        // Another build may have any other number.
        let is_piece = |piece: &str| words.contains(piece) || piece.parse::<u64>().is_ok();
        if reached.iter().any(|&start| is_piece(&name[start..end])) {
            reached.push(end);
        }
    }
    reached.contains(&name.len())
}
