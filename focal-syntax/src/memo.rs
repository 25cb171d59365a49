//! Remembers what was worked out from a file's text, for the next reading that includes the file.

use std::cell::{Cell, RefCell};

use crate::token::Pos;

/// Answers about stretches of one file, in the order in which they were first asked for.
///
/// Each reading of a header asks the same questions in the same order, so only the next answer is
/// looked at. A hash table would cost more than it saves in an unoptimised build.
pub(crate) struct Memo<T> {
    answers: RefCell<Vec<Answer<T>>>,
    next: Cell<usize>,
}

struct Answer<T> {
    start: Pos,
    end: Pos,
    value: T,
}

impl<T: Clone> Memo<T> {
    pub(crate) fn new() -> Self {
        Self {
            answers: RefCell::new(Vec::new()),
            next: Cell::new(0),
        }
    }

    /// Starts another reading.
    pub(crate) fn rewind(&self) {
        self.next.set(0);
    }

    /// The result of `work_out`, which must depend only on the file, `start` and `end`.
    pub(crate) fn get(&self, start: Pos, end: Pos, work_out: impl FnOnce() -> T) -> T {
        let index = self.next.get();
        self.next.set(index + 1);
        let mut answers = self.answers.borrow_mut();
        if let Some(answer) = answers.get(index)
            && answer.start == start
            && answer.end == end
        {
            return answer.value.clone();
        }
        let value = work_out();
        answers.truncate(index);
        answers.push(Answer {
            start,
            end,
            value: value.clone(),
        });
        value
    }
}
