//! Explains a file whose kernels are wrapped for a C or C++ program, in a way that we can't undo.

use crate::source::{Fault, Sources};
use crate::symbols::{self as sym, Symbols};
use crate::token::{Kind, Pos, Token, closing};

const ADVICE: &str = "bind a file of plain OpenCL C, or one that holds only C++ raw strings, \
                      `R\"(…)\"`. A build script can write such a file to `$OUT_DIR`";

/// Names the wrapper in a program that gave no kernel, if it has one. `tokens` are the program's
/// preprocessed tokens, and `has_faults` says whether reading them failed.
pub(crate) fn fault(sources: &Sources, tokens: &[Token], has_faults: bool) -> Option<Fault> {
    let string = string_with_kernel(tokens, &sources.symbols);
    if string.is_none() && !has_faults {
        return None;
    }
    // The lines of a raw string are read as if they were OpenCL C.
    if let Some(fault) = in_any_file(sources, raw_string) {
        return Some(fault);
    }
    if is_opencl(tokens) {
        return None;
    }
    in_any_file(sources, macro_call).or_else(|| Some(wrapped_in("C string literals", string?)))
}

/// Names a wrapper that shows before preprocessing. A C++ file's includes often stop that stage.
pub(crate) fn written_fault(sources: &Sources) -> Option<Fault> {
    in_any_file(sources, raw_string).or_else(|| in_any_file(sources, macro_call))
}

fn in_any_file(sources: &Sources, find: fn(&[Token], &Symbols) -> Option<Fault>) -> Option<Fault> {
    let mut files = sources.files.iter();
    files.find_map(|file| find(&file.lexed.tokens, &sources.symbols))
}

fn wrapped_in(wrapper: &str, start: Token) -> Fault {
    let message = format!("the kernels are wrapped in {wrapper}: {ADVICE}");
    Fault::new(start.pos, message)
}

/// Whether a keyword that C and C++ lack stands outside all parentheses.
fn is_opencl(tokens: &[Token]) -> bool {
    let mut depth = 0_usize;
    for token in tokens {
        match token.sym {
            sym::LPAREN => depth += 1,
            sym::RPAREN => depth = depth.saturating_sub(1),
            sym::KERNEL | sym::KERNEL_ | sym::CONSTANT | sym::CONSTANT_ if depth == 0 => {
                return true;
            }
            _ => {}
        }
    }
    false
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

/// The first raw string among a file's `tokens`.
fn raw_string(tokens: &[Token], symbols: &Symbols) -> Option<Fault> {
    let opens_raw_string = |pair: &&[Token]| {
        let prefix = symbols.text(pair[0].sym);
        let is_adjacent = pair[1].pos == pair[0].pos + prefix.len() as Pos;
        matches!(prefix, "R" | "u8R") && is_adjacent && symbols.text(pair[1].sym).starts_with('"')
    };
    let pair = tokens.windows(2).find(opens_raw_string)?;
    Some(wrapped_in("a C++ raw string among other C++ code", pair[0]))
}

/// The first call of a macro that holds a kernel, among a file's `tokens`.
fn macro_call(tokens: &[Token], symbols: &Symbols) -> Option<Fault> {
    let mut at = 0;
    while let [token, next, ..] = tokens[at..] {
        if token.kind == Kind::Directive {
            let mut line = tokens[at..].iter();
            at += line.position(|token| token.kind == Kind::Newline)?;
        } else if token.is_identifier() && next.sym == sym::LPAREN {
            let close = closing(tokens, at + 1)?;
            if tokens[close].sym == sym::RPAREN && defines_kernel(&tokens[at..close]) {
                let name = symbols.text(token.sym);
                return Some(wrapped_in(&format!("the macro `{name}(…)`"), token));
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
