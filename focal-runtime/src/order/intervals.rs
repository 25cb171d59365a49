//! A set of ranges of bytes that finds those which overlap a given range, in logarithmic time.
//!
//! It is a treap: a search tree by range that is also a heap by a scrambled number, which keeps it
//! shallow. Each node sums up its subtree, so that a search can skip the subtree whole.

use std::cmp::Ordering;
use std::ops::Range;

use crate::base::sizes::overlap;

#[derive(Debug)]
pub(super) struct Entry<T> {
    pub(super) bytes: Range<usize>,
    /// A newer entry has a higher number.
    pub(super) number: u64,
    pub(super) value: T,
}

#[derive(Debug)]
pub(super) struct Intervals<T> {
    root: Tree<T>,
}

type Tree<T> = Option<Box<Node<T>>>;

#[derive(Debug)]
struct Node<T> {
    entry: Entry<T>,
    priority: u64,
    left: Tree<T>,
    right: Tree<T>,
    /// The number of entries in the subtree.
    count: usize,
    /// The highest end of a range in the subtree.
    highest_end: usize,
    /// The highest number in the subtree.
    newest: u64,
}

impl<T> Intervals<T> {
    pub(super) fn new() -> Self {
        Self { root: None }
    }

    pub(super) fn len(&self) -> usize {
        self.root.as_ref().map_or(0, |root| root.count)
    }

    /// Adds an entry beside any others of the same range.
    pub(super) fn insert(&mut self, entry: Entry<T>) {
        let (before, after) = split(self.root.take(), &entry.bytes);
        self.root = join(join(before, Some(Node::new(entry))), after);
    }

    /// Adds an entry in place of one of the same range. If there is one, this allocates nothing.
    pub(super) fn replace(&mut self, entry: Entry<T>) {
        if let Some(unplaced) = overwrite(&mut self.root, entry) {
            self.insert(unplaced);
        }
    }

    /// The newest entry that overlaps `bytes`.
    pub(super) fn newest(&self, bytes: &Range<usize>) -> Option<&Entry<T>> {
        let mut best: Option<&Entry<T>> = None;
        find_newest(&self.root, bytes, &mut best);
        best
    }

    /// Visits each entry that overlaps `bytes`.
    pub(super) fn for_each(&self, bytes: &Range<usize>, visit: &mut impl FnMut(&Entry<T>)) {
        visit_each(&self.root, bytes, visit);
    }

    /// Removes the entries that overlap `bytes` and that `can_go` accepts.
    pub(super) fn remove(&mut self, bytes: &Range<usize>, can_go: &impl Fn(&Entry<T>) -> bool) {
        remove_each(&mut self.root, bytes, can_go);
    }
}

impl<T> Node<T> {
    fn new(entry: Entry<T>) -> Box<Self> {
        Box::new(Self {
            priority: scramble(entry.number, entry.bytes.start),
            left: None,
            right: None,
            count: 1,
            highest_end: entry.bytes.end,
            newest: entry.number,
            entry,
        })
    }

    /// Sums up the subtree again, after a change in it.
    fn update(&mut self) {
        count_step();
        self.count = 1;
        self.highest_end = self.entry.bytes.end;
        self.newest = self.entry.number;
        for child in [&self.left, &self.right].into_iter().flatten() {
            self.count += child.count;
            self.highest_end = self.highest_end.max(child.highest_end);
            self.newest = self.newest.max(child.newest);
        }
    }

    /// Whether this subtree lies wholly before `bytes`.
    fn ends_before(&self, bytes: &Range<usize>) -> bool {
        count_step();
        self.highest_end <= bytes.start
    }

    /// Whether this entry, and so the right subtree too, lies wholly after `bytes`.
    fn starts_after(&self, bytes: &Range<usize>) -> bool {
        self.entry.bytes.start >= bytes.end
    }
}

/// A number that looks random, and is the same on every run.
fn scramble(number: u64, start: usize) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut bits = number ^ (start as u64).rotate_left(32);
    for _ in 0..3 {
        bits = bits.wrapping_mul(GOLDEN_RATIO);
        bits ^= bits >> 29;
    }
    bits
}

fn compare(a: &Range<usize>, b: &Range<usize>) -> Ordering {
    a.start.cmp(&b.start).then(a.end.cmp(&b.end))
}

/// Gives the entries that sort before `bytes`, and the others.
fn split<T>(tree: Tree<T>, bytes: &Range<usize>) -> (Tree<T>, Tree<T>) {
    let Some(mut node) = tree else {
        return (None, None);
    };
    if compare(&node.entry.bytes, bytes).is_lt() {
        let (before, after) = split(node.right.take(), bytes);
        node.right = before;
        node.update();
        (Some(node), after)
    } else {
        let (before, after) = split(node.left.take(), bytes);
        node.left = after;
        node.update();
        (before, Some(node))
    }
}

/// Joins two trees. No entry of `after` may sort before one of `before`.
fn join<T>(before: Tree<T>, after: Tree<T>) -> Tree<T> {
    let mut root = match (before, after) {
        (None, only) | (only, None) => return only,
        (Some(mut before), Some(after)) if before.priority > after.priority => {
            before.right = join(before.right.take(), Some(after));
            before
        }
        (before, Some(mut after)) => {
            after.left = join(before, after.left.take());
            after
        }
    };
    root.update();
    Some(root)
}

/// Overwrites an entry of the same range. If there is none, this gives `entry` back.
fn overwrite<T>(tree: &mut Tree<T>, entry: Entry<T>) -> Option<Entry<T>> {
    let Some(node) = tree else {
        return Some(entry);
    };
    let unplaced = match compare(&entry.bytes, &node.entry.bytes) {
        Ordering::Less => overwrite(&mut node.left, entry),
        Ordering::Greater => overwrite(&mut node.right, entry),
        Ordering::Equal => {
            node.entry = entry;
            None
        }
    };
    node.update();
    unplaced
}

fn find_newest<'a, T>(tree: &'a Tree<T>, bytes: &Range<usize>, best: &mut Option<&'a Entry<T>>) {
    let Some(node) = tree else { return };
    let beats_best = |number: u64| best.is_none_or(|best| number > best.number);
    if node.ends_before(bytes) || !beats_best(node.newest) {
        return;
    }
    if node.starts_after(bytes) {
        return find_newest(&node.left, bytes, best);
    }
    if overlap(&node.entry.bytes, bytes) && beats_best(node.entry.number) {
        *best = Some(&node.entry);
    }
    // What the newer side gives often rules out all of the older side.
    let mut sides = [&node.left, &node.right];
    sides.sort_by_key(|side| side.as_ref().map(|child| child.newest));
    for side in sides.into_iter().rev() {
        find_newest(side, bytes, best);
    }
}

fn visit_each<T>(tree: &Tree<T>, bytes: &Range<usize>, visit: &mut impl FnMut(&Entry<T>)) {
    let Some(node) = tree.as_ref().filter(|node| !node.ends_before(bytes)) else {
        return;
    };
    visit_each(&node.left, bytes, visit);
    if overlap(&node.entry.bytes, bytes) {
        visit(&node.entry);
    }
    if !node.starts_after(bytes) {
        visit_each(&node.right, bytes, visit);
    }
}

fn remove_each<T>(tree: &mut Tree<T>, bytes: &Range<usize>, can_go: &impl Fn(&Entry<T>) -> bool) {
    let Some(node) = tree.as_mut().filter(|node| !node.ends_before(bytes)) else {
        return;
    };
    remove_each(&mut node.left, bytes, can_go);
    if !node.starts_after(bytes) {
        remove_each(&mut node.right, bytes, can_go);
    }
    if overlap(&node.entry.bytes, bytes) && can_go(&node.entry) {
        *tree = join(node.left.take(), node.right.take());
    } else {
        node.update();
    }
}

#[cfg(test)]
thread_local!(pub(super) static STEPS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });

/// Lets tests count the work, which they may not time.
#[inline]
fn count_step() {
    #[cfg(test)]
    STEPS.set(STEPS.get() + 1);
}
