//! Reads the text that `encode` writes.
//!
//! Every index and size is checked here, so that evaluating a formula can't panic.

use std::fmt;
use std::ops::RangeBounds;
use std::str::FromStr;

use super::encode::{PRIVATE_MEMORY, operation_word, origin_word};
use super::formula::{
    ArrayUse, Claim, DIMENSIONS, Formula, MOST_COUNTERS, MOST_STEPS, MemoryUse, Origin, Step,
    StepIndex,
};
use super::launch::PrivateMemory;
use crate::integer::operation::Operation;
use crate::integer::span::Span;

/// Why a text is not the encoding of a kernel's bounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecodeError {
    /// From 1.
    line: usize,
    reason: String,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} of the bounds: {}", self.line, self.reason)
    }
}

impl std::error::Error for DecodeError {}

/// A value, or the reason why it can't be read.
type Decoded<T> = Result<T, String>;

/// The number in `line`, if that is all that follows `start`.
pub(super) fn number_after<T: FromStr>(start: &str, line: &str) -> Option<T> {
    line.strip_prefix(start)?.parse().ok()
}

/// The two numbers, if `line` is the one about private memory.
pub(super) fn private_memory(line: &str) -> Option<PrivateMemory> {
    let (least, most) = line.strip_prefix(PRIVATE_MEMORY)?.split_once(' ')?;
    Some(PrivateMemory {
        least: least.parse().ok()?,
        most: most.parse().ok()?,
    })
}

/// Reads `text`, which is line number `line`, for a kernel with `parameter_count` parameters.
pub(super) fn formula(
    text: &str,
    line: usize,
    parameter_count: usize,
) -> Result<Formula, DecodeError> {
    let error = |reason| DecodeError { line, reason };
    let mut items = text.split(';');
    let origin = origin(items.next().unwrap_or_default()).map_err(error)?;
    let mut formula = Formula::new(origin);
    for text in items {
        let item = Item {
            rest: text,
            earlier_steps: formula.steps.len(),
            parameter_count,
        };
        item.add_to(&mut formula)
            .map_err(|reason| error(format!("{reason} in `{text}`")))?;
    }
    if formula.steps.len() > MOST_STEPS {
        return Err(error(format!("there are more than {MOST_STEPS} steps")));
    }
    let mut claims = formula.claims.iter();
    if claims.all(|(_, claim)| matches!(claim, Claim::Show(_))) {
        return Err(error("there is nothing to check".into()));
    }
    Ok(formula)
}

fn origin(word: &str) -> Decoded<Origin> {
    Origin::ALL
        .into_iter()
        .find(|&origin| origin_word(origin) == word)
        .ok_or_else(|| format!("`{word}` is not a kind of formula"))
}

/// One step or claim, which is read word by word.
struct Item<'a> {
    rest: &'a str,
    earlier_steps: usize,
    parameter_count: usize,
}

impl<'a> Item<'a> {
    fn add_to(mut self, formula: &mut Formula) -> Decoded<()> {
        match self.word()? {
            word
            @ ("memory" | "array" | "aligned" | "coordinate" | "pixels" | "holds" | "show") => {
                let step = self.earlier_step()?;
                formula.claims.push((step, self.claim(word)?));
            }
            word => formula.add_step(self.step(word)?),
        }
        if !self.rest.is_empty() {
            return Err("there are too many operands".into());
        }
        Ok(())
    }

    fn claim(&mut self, word: &str) -> Decoded<Claim> {
        Ok(match word {
            "memory" => Claim::Memory(MemoryUse {
                param: self.parameter()?,
                unit: self.size()?,
                bytes: self.size()?,
                element: self.size()?,
            }),
            "array" => Claim::Array(ArrayUse {
                unit: self.size()?,
                bytes: self.size()?,
                element: self.size()?,
                length: self.number("length", 0..=i128::from(i64::MAX))?,
                name: self.text()?,
            }),
            "aligned" => Claim::Aligned {
                alignment: self.size()?,
                name: self.text()?,
            },
            "coordinate" => Claim::Coordinate {
                param: self.parameter()?,
                dimension: self.dimension()?,
            },
            "pixels" => Claim::Pixels {
                param: self.parameter()?,
                suffix: self.pixel_suffix()?,
            },
            "holds" => Claim::Holds(self.text()?),
            _ => Claim::Show(self.text()?),
        })
    }

    fn step(&mut self, word: &str) -> Decoded<Step> {
        Ok(match word {
            "number" => Step::Number(self.number("value", ..)?),
            "argument" => self.argument()?,
            "len" => Step::Len(self.parameter()?),
            "given" => Step::IsGiven(self.parameter()?),
            "unknown" => Step::Unknown(self.range()?),
            "side" => Step::ImageSize {
                param: self.parameter()?,
                dimension: self.dimension()?,
            },
            "id" => Step::Variable(self.dimension()?),
            "counter" => Step::Variable(DIMENSIONS + self.number("counter", ..MOST_COUNTERS)?),
            "size" => Step::GlobalSize(self.dimension()?),
            "offset" => Step::GlobalOffset(self.dimension()?),
            "local" => Step::LocalSize(self.dimension()?),
            "dimensions" => {
                self.number("operand", 0..=0)?;
                Step::Dimensions
            }
            "not" => Step::Not(self.earlier_step()?),
            "select" => Step::Select(
                self.earlier_step()?,
                self.earlier_step()?,
                self.earlier_step()?,
            ),
            "wrap" => Step::Wrap(self.earlier_step()?, self.range()?),
            "fit" => Step::Fit(self.earlier_step()?, self.range()?),
            "assume" => Step::Assume(self.earlier_step()?),
            "doubt" => Step::Doubt(self.earlier_step()?),
            _ => {
                let operation = Operation::ALL
                    .into_iter()
                    .find(|&operation| operation_word(operation) == word)
                    .ok_or_else(|| format!("the word `{word}` is unknown"))?;
                Step::Binary(operation, self.earlier_step()?, self.earlier_step()?)
            }
        })
    }

    fn argument(&mut self) -> Decoded<Step> {
        let param = self.parameter()?;
        let offset = self.number("offset", ..=i64::MAX as u64)?;
        let bytes: u64 = self.number("size", ..=8)?;
        if !bytes.is_power_of_two() {
            return Err(format!("no integer has {bytes} bytes"));
        }
        Ok(Step::Argument {
            param,
            offset,
            bytes,
            is_signed: self.number("sign", 0..=1)? == 1,
        })
    }

    fn earlier_step(&mut self) -> Decoded<StepIndex> {
        self.number("step", ..self.earlier_steps)
    }

    fn parameter(&mut self) -> Decoded<usize> {
        self.number("parameter", ..self.parameter_count)
    }

    fn dimension(&mut self) -> Decoded<usize> {
        self.number("dimension", ..DIMENSIONS)
    }

    /// A number of bytes. It is small enough for its product with a length to fit `i128`.
    fn size(&mut self) -> Decoded<i128> {
        self.number("size", 1..=i128::from(i64::MAX))
    }

    /// A range that is not empty, and whose ends are values of 64-bit types.
    fn range(&mut self) -> Decoded<Span> {
        let greatest = i128::from(u64::MAX);
        let low = self.number("limit", i128::from(i64::MIN)..=greatest)?;
        let high = self.number("limit", low..=greatest)?;
        Ok(Span::new(low, high))
    }

    fn pixel_suffix(&mut self) -> Decoded<&'static str> {
        let word = self.word()?;
        ["f", "i", "ui"]
            .into_iter()
            .find(|&suffix| suffix == word)
            .ok_or_else(|| format!("the suffix `{word}` is unknown"))
    }

    /// A number in `allowed`. An error calls it `what`.
    fn number<T: FromStr + PartialOrd>(
        &mut self,
        what: &str,
        allowed: impl RangeBounds<T>,
    ) -> Decoded<T> {
        let word = self.word()?;
        match word.parse() {
            Ok(number) if allowed.contains(&number) => Ok(number),
            _ => Err(format!("`{word}` is not a valid {what}")),
        }
    }

    fn word(&mut self) -> Decoded<&'a str> {
        let (word, rest) = self.rest.split_once(' ').unwrap_or((self.rest, ""));
        self.rest = rest;
        required(word)
    }

    /// The rest of the item, with its spaces.
    fn text(&mut self) -> Decoded<String> {
        required(std::mem::take(&mut self.rest)).map(str::to_owned)
    }
}

fn required(text: &str) -> Decoded<&str> {
    if text.is_empty() {
        return Err("a word is missing".into());
    }
    Ok(text)
}
