//! Explains a file whose kernels are wrapped for a C or C++ program, in a way that we can't undo.

use crate::source::{Fault, File, Sources};
use crate::symbols::{self as sym, Symbols};
use crate::token::{Kind, Token, closing};

const ADVICE: &str = "bind a file of plain OpenCL C, or one that holds only C++ raw strings, \
                      `R\"(…)\"`. A build script can write such a file to `$OUT_DIR`";

/// Names the wrapper in a program that gave no kernel, if it has one. `tokens` are the program's
/// preprocessed tokens, and `has_faults` says whether reading them failed.
pub(crate) fn fault(sources: &Sources, tokens: &[Token], has_faults: bool) -> Option<Fault> {
    let symbols = &sources.symbols;
    let string = string_with_kernel(tokens, symbols);
    if string.is_none() && !has_faults {
        return None;
    }
    let mut files = sources.files.iter();
    let (pos, wrapper) = match files.find_map(|file| named_wrapper(file, symbols)) {
        Some((name, wrapper)) => (name.pos, wrapper),
        None => (string?.pos, "C string literals".to_owned()),
    };
    let message = format!("the kernels are wrapped in {wrapper}: {ADVICE}");
    Some(Fault::new(pos, message))
}

/// The first string outside all functions that holds the start of a kernel.
fn string_with_kernel(tokens: &[Token], symbols: &Symbols) -> Option<Token> {
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        let begins_body = token.sym == sym::LBRACE && at > 0 && tokens[at - 1].sym == sym::RPAREN;
        if begins_body {
            at = closing(tokens, at)?;
        } else if token.kind == Kind::Str && mentions_kernel(symbols.text(token.sym)) {
            return Some(token);
        }
        at += 1;
    }
    None
}

fn mentions_kernel(text: &str) -> bool {
    text.contains("kernel void") || text.contains("__kernel")
}

/// The first raw string of `file`, or the first call of a macro that holds a kernel.
fn named_wrapper(file: &File, symbols: &Symbols) -> Option<(Token, String)> {
    let tokens = &*file.lexed.tokens;
    let mut at = 0;
    while let [token, next, ..] = tokens[at..] {
        let name = symbols.text(token.sym);
        if token.kind == Kind::Directive {
            let mut line = tokens[at..].iter();
            at += line.position(|token| token.kind == Kind::Newline)?;
        } else if matches!(name, "R" | "u8R") && symbols.text(next.sym).starts_with('"') {
            return Some((token, "a C++ raw string among other C++ code".to_owned()));
        } else if token.is_identifier() && next.sym == sym::LPAREN {
            let close = closing(tokens, at + 1)?;
            if tokens[close].sym == sym::RPAREN && defines_kernel(&tokens[at..close]) {
                return Some((token, format!("the macro `{name}(…)`")));
            }
            at = close;
        }
        at += 1;
    }
    None
}

fn defines_kernel(tokens: &[Token]) -> bool {
    let is_kernel = |token: &Token| matches!(token.sym, sym::KERNEL | sym::KERNEL_);
    let mut from_keyword = tokens.iter().skip_while(|token| !is_kernel(token));
    from_keyword.any(|token| token.sym == sym::LBRACE)
}
