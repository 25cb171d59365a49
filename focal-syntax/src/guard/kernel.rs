//! Rewrites each kernel of a file, with the functions that it calls.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::file::File;
use super::rewriter::Rewriter;
use super::text::Text;
use crate::built_in_functions::synchronizes;
use crate::limits;
use crate::model::Kernel;
use crate::model::guards::{Guards, Object, Rewriting, Skeleton, definitions};
use crate::options::Options;
use crate::parse::tree::Body;
use crate::parse::{Bindings, Function, Scope, read_body};
use crate::preprocess::Output;
use crate::source::Sources;
use crate::token::{DEVICE, GAP, Token};

const SUPPORT: &str = include_str!("support.cl");

/// The guards of each of `kernels`, which come with their indices among `functions`.
pub(crate) fn guard_all(
    kernels: &[(usize, Kernel)],
    functions: &[Function],
    output: &Output,
    sources: &Sources,
    scope: &mut Scope,
    options: &Options,
) -> Vec<Guards> {
    let is_settled = options.answers.is_some();
    if is_settled && let Some(reason) = doubt(output, sources, options) {
        return vec![Guards::none(reason); kernels.len()];
    }
    let tokens = if is_settled {
        Cow::Borrowed(&output.tokens)
    } else {
        // The devices will settle each doubt before the text is rewritten for them.
        Cow::Owned(output.tokens.iter().copied().map(without_doubt).collect())
    };
    let symbols = &sources.symbols;
    let mut bindings = Bindings::new(symbols);
    let bodies: Vec<Body> = functions
        .iter()
        .map(|function| read_body(function, &tokens, symbols, scope, &mut bindings))
        .collect();
    let text = Text {
        tokens: &tokens,
        symbols,
        directives: &output.directives,
    };
    let file = File::new(text, sources, scope, functions, &bodies);
    let skeleton = Arc::new(file.skeleton());
    let mut tokens_left = limits::GUARDED_TOKENS;
    kernels
        .iter()
        .map(|(index, kernel)| guard(&file, &skeleton, *index, kernel, &mut tokens_left))
        .collect()
}

fn without_doubt(mut token: Token) -> Token {
    token.flags &= !(DEVICE | GAP);
    token
}

/// Why the devices may compile other tokens than we have, if they may.
fn doubt(output: &Output, sources: &Sources, options: &Options) -> Option<String> {
    if let Some(name) = options.opaque_defines.first() {
        return Some(format!("only the driver knows the macro `{name}`"));
    }
    let doubtful = output
        .tokens
        .iter()
        .find(|token| token.flags & (DEVICE | GAP) != 0)?;
    let place = sources.place(doubtful.pos);
    Some(format!(
        "{}:{}: the devices' macros differ here, or can't be learnt",
        place.file, place.line
    ))
}

fn guard(
    file: &File,
    skeleton: &Arc<Skeleton>,
    index: usize,
    kernel: &Kernel,
    tokens_left: &mut usize,
) -> Guards {
    let helpers = file.helpers_of(index);
    let lengths = helpers
        .iter()
        .chain([&index])
        .map(|&at| file.functions[at].body.len());
    let Some(left) = tokens_left.checked_sub(lengths.sum()) else {
        let limit = limits::GUARDED_TOKENS;
        return Guards::none(format!(
            "the file's kernels and their calls have more than the limit of {limit} tokens"
        ));
    };
    *tokens_left = left;

    let nothing = HashSet::new();
    if let Some(reason) = Rewriter::new(file, index, &nothing).why_not_copied(index) {
        return Guards::none(reason);
    }
    let rewrite = |proved| rewrite(file, skeleton, index, &helpers, proved);
    let (full, mut gaps) = rewrite(&nothing);
    let (unproved, _) = rewrite(&kernel.proved_sites);
    let mut seen = HashSet::new();
    gaps.retain(|gap| seen.insert(gap.clone()));
    Guards {
        gaps,
        is_rewritten: true,
        unproved: unproved.map(Arc::new),
        full: full.map(Arc::new),
    }
}

/// Guards each access of kernel `index` that is not `proved`, unless the plain kernel will do. Also
/// gives the reasons why some can't be guarded.
fn rewrite(
    file: &File,
    skeleton: &Arc<Skeleton>,
    index: usize,
    helpers: &BTreeSet<usize>,
    proved: &HashSet<Range<usize>>,
) -> (Option<Rewriting>, Vec<String>) {
    let mut rewriter = Rewriter::new(file, index, proved);
    rewriter.helpers_synchronize = helpers.iter().any(|&helper| {
        let mut tokens = file.text.tokens[file.functions[helper].body.clone()].iter();
        tokens.any(|token| token.is_name() && synchronizes(file.name(token.sym)))
    });

    let edits = rewriter.body_edits();
    let mut calls = BTreeMap::from([(index, std::mem::take(&mut rewriter.callees))]);
    let mut copies: BTreeMap<usize, String> = BTreeMap::new();
    let mut waiting: Vec<usize> = calls[&index].iter().copied().collect();
    while let Some(helper) = waiting.pop() {
        if calls.contains_key(&helper) {
            continue;
        }
        copies.insert(helper, rewriter.helper(helper));
        waiting.extend(&rewriter.callees);
        calls.insert(helper, std::mem::take(&mut rewriter.callees));
    }
    copies.insert(index, rewriter.entry(edits));

    for (caller, copy) in &mut copies {
        for &later in calls[caller].range(caller..) {
            copy.insert_str(0, &(rewriter.helper_heading(later) + ";\n"));
        }
    }
    note_recursion(&mut rewriter, calls);
    note_unguarded_calls(&mut rewriter);

    if rewriter.sites.is_empty() && !rewriter.copies_struct {
        return (None, rewriter.gaps);
    }
    let objects = rewriter
        .searches
        .then_some(Object::FIRST + rewriter.objects.len());
    let rewriting = Rewriting {
        support: definitions(objects, rewriter.has_unqualified) + SUPPORT,
        skeleton: skeleton.clone(),
        helpers: helpers.clone(),
        copies,
        sites: rewriter.sites,
        objects: rewriter.objects,
        searched_objects: objects,
        synchronizes: rewriter.synchronizations > 0,
        has_loops: rewriter.has_loops,
    };
    (Some(rewriting), rewriter.gaps)
}

/// A recursion has no bound on its private memory. `calls` has each function's callees.
fn note_recursion(rewriter: &mut Rewriter, mut calls: BTreeMap<usize, BTreeSet<usize>>) {
    let functions = rewriter.file.functions;
    // One overload often calls another.
    for (&caller, callees) in &mut calls {
        let function = &functions[caller];
        callees
            .retain(|&callee| !function.is_overloaded || functions[callee].name != function.name);
    }
    // Most functions call only earlier ones, so one pass usually removes them all.
    loop {
        let count = calls.len();
        for caller in Vec::from_iter(calls.keys().copied()) {
            if calls[&caller]
                .iter()
                .all(|callee| !calls.contains_key(callee))
            {
                calls.remove(&caller);
            }
        }
        if calls.len() == count {
            break;
        }
    }
    if let Some(&first) = calls.keys().next() {
        rewriter.gap(functions[first].name_at, "a recursion");
    }
}

/// A function that is named like a built-in one is called as it is. That leaves a gap if it needs a guard.
fn note_unguarded_calls(rewriter: &mut Rewriter) {
    let file = rewriter.file;
    for named in std::mem::take(&mut rewriter.unguarded_callees) {
        let mut trial = Rewriter::new(file, rewriter.kernel, rewriter.proved);
        for helper in file.helpers_of(named).into_iter().chain([named]) {
            match trial.why_not_copied(helper) {
                Some(reason) => trial.gaps.push(reason),
                None => _ = trial.helper(helper),
            }
        }
        if !trial.sites.is_empty() || !trial.gaps.is_empty() {
            let function = &file.functions[named];
            let name = file.name(function.name);
            rewriter.gap(
                function.name_at,
                &format!("`{name}` has the name of a built-in function"),
            );
        }
    }
}
