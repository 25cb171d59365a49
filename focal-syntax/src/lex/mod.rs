//! Turns text into tokens. That never fails, because a branch that is not taken may hold anything.

mod extent;
mod scan;
mod splices;

pub(crate) use scan::Lexed;
use splices::Joined;

use crate::symbols::Symbols;
use crate::token::Pos;

/// Lexes `text`, whose first byte is at `base` and whose lines end in `\n`.
pub(crate) fn lex(text: &str, base: Pos, symbols: &mut Symbols) -> Lexed {
    let Some(joined) = Joined::new(text) else {
        return scan::scan(text, base, symbols);
    };
    let mut lexed = scan::scan(&joined.text, base, symbols);
    joined.restore_places(&mut lexed, base);
    lexed
}
