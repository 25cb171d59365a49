//! Asking the devices' compilers about their own macros.
//!
//! A question is a condition for `#if`. We build a small program that has one kernel under each
//! condition, and look at which kernels exist. Build logs would not do: not every driver has one.

use std::collections::HashSet;
use std::ffi::CStr;
use std::sync::{Arc, Mutex};

use focal_syntax::late::Answers;

use super::cache::Entry;
use super::table::{Stay, Table};
use super::text::terminated;
use crate::base::error::Result;
use crate::base::sync::lock;
use crate::device::{Device, DeviceContext};
use crate::driver;

/// The most programs that are tried for one list of questions. More than one is needed only if a
/// compiler refuses a question, as it does when a macro's body is no integer.
const MOST_ATTEMPTS: usize = 12;

/// The answers that a context's devices have given, by the compiler's options.
pub(super) struct Probes(Table<String, Mutex<Answers>>);

impl Probes {
    pub(super) fn new() -> Self {
        Self(Table::new())
    }

    /// All the answers so far for these options, after asking those of `questions` that have none.
    pub(super) fn answers(
        &self,
        context: &DeviceContext,
        options: &str,
        questions: &[String],
    ) -> Result<Answers> {
        let make_empty = || Ok(Arc::default());
        let known = self
            .0
            .get_or_build(options.to_owned(), Stay::Variant, make_empty)?;
        let mut known = lock(&known);
        let mut open: Vec<&str> = questions.iter().map(String::as_str).collect();
        open.retain(|&question| !known.contains_key(question));
        open.sort_unstable();
        if !open.is_empty() {
            let answers = recall_or_ask(context, options, &open)?;
            known.extend(open.into_iter().map(String::from).zip(answers));
        }
        Ok(known.clone())
    }
}

/// Takes the answers from the cache, or else from the devices.
fn recall_or_ask(
    context: &DeviceContext,
    options: &str,
    questions: &[&str],
) -> Result<Vec<Option<bool>>> {
    let source = source_for(questions);
    let folder = context.settings.cache.as_ref();
    let entry = folder.and_then(|folder| Entry::new(folder, options, &source, &context.devices));
    if let Some(stored) = entry.as_ref().and_then(Entry::load_answers) {
        return Ok(stored);
    }

    let mut inquiry = Inquiry {
        context,
        options: &terminated(options)?,
        attempts_left: MOST_ATTEMPTS,
    };
    let answers = inquiry.ask(questions);
    // A failure may be a passing one, so it is not stored.
    if let Some(entry) = entry.filter(|_| answers.iter().any(Option::is_some)) {
        // Without the entry, the next process asks again.
        let _ = entry.store_answers(&answers);
    }
    Ok(answers)
}

struct Inquiry<'a> {
    context: &'a DeviceContext,
    options: &'a CStr,
    attempts_left: usize,
}

impl Inquiry<'_> {
    /// An answer for each of `questions`, which are sorted.
    fn ask(&mut self, questions: &[&str]) -> Vec<Option<bool>> {
        if self.attempts_left == 0 {
            return vec![None; questions.len()];
        }
        self.attempts_left -= 1;
        if let Ok(answers) = self.ask_every_device(questions) {
            return answers;
        }

        // The questions about one macro begin alike, and fail together.
        let has_same_subject = |a: &&str, b: &&str| a.split(')').next() == b.split(')').next();
        let subjects: Vec<&[&str]> = questions.chunk_by(has_same_subject).collect();
        if subjects.len() == 1 {
            return vec![None; questions.len()];
        }
        let (first, second) = subjects.split_at(subjects.len() / 2);
        let mut answers = self.ask(&first.concat());
        answers.extend(self.ask(&second.concat()));
        answers
    }

    /// The answers on which the devices agree.
    fn ask_every_device(&self, questions: &[&str]) -> driver::Result<Vec<Option<bool>>> {
        let source = source_for(questions);
        let mut asked: HashSet<[&str; 5]> = HashSet::new();
        let mut kernels_of_devices: Vec<HashSet<String>> = Vec::new();
        for device in &self.context.devices {
            if asked.insert(device.compiler_identity()) {
                kernels_of_devices.push(self.kernels_on(device, &source)?);
            }
        }
        let agreed_answer = |index: usize| {
            let name = kernel_name(index);
            let has_it = |kernels: &&HashSet<String>| kernels.contains(&name);
            match kernels_of_devices.iter().filter(has_it).count() {
                0 => Some(false),
                count if count == kernels_of_devices.len() => Some(true),
                _ => None,
            }
        };
        Ok((0..questions.len()).map(agreed_answer).collect())
    }

    fn kernels_on(&self, device: &Device, source: &str) -> driver::Result<HashSet<String>> {
        let mut program = driver::Program::from_source(&self.context.raw, source)?;
        let outcome = program.build_for(&[device.id()], self.options);
        driver::exit::renew_hook();
        outcome?;
        let names = program.kernel_names()?;
        Ok(names.split(';').map(String::from).collect())
    }
}

fn kernel_name(index: usize) -> String {
    format!("focal_holds_{index}")
}

fn source_for(questions: &[&str]) -> String {
    // Some drivers refuse a program that has no kernel.
    let mut source = String::from("kernel void focal_asks(int focal_unused) {}\n");
    for (index, question) in questions.iter().enumerate() {
        let name = kernel_name(index);
        source += &format!("#if {question}\nkernel void {name}(int focal_unused) {{}}\n#endif\n");
    }
    source
}

#[cfg(test)]
mod tests {
    use super::Probes;
    use crate::device::{Device, DeviceContext};

    #[test]
    fn a_question_that_the_compiler_refuses_spoils_no_other() {
        let device = Device::preferred().unwrap();
        let context = DeviceContext::create(&[device]).unwrap();
        let cases = [
            ("(FLT_MAX + 0) > 0", None),
            ("(FLT_MAX + 0) >> 1 & 1", None),
            ("(GIVEN + 0) >> 1 & 1", Some(true)),
            ("defined(GIVEN)", Some(true)),
            ("defined(cl_focal_no_such_extension)", Some(false)),
        ];
        let questions = cases.map(|(question, _)| question.to_owned());
        let answers = Probes::new()
            .answers(&context, "-DGIVEN=2", &questions)
            .unwrap();
        for (question, expected) in cases {
            assert_eq!(answers[question], expected, "{question}");
        }
    }
}
