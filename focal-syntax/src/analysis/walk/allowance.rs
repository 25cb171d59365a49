//! How much of the functions that a kernel calls may be followed. The limit keeps the time linear.

use crate::parse::Function;

/// Calls are followed for this many tokens, and for so many more for each token of the kernel.
const CALL_TOKENS: usize = 1500;
const CALL_TOKENS_PER_TOKEN: usize = 2;

/// The tokens of called functions that may still be followed.
pub(crate) struct Allowance {
    pub(crate) tokens: usize,
}

impl Allowance {
    pub(crate) fn for_kernel(kernel: &Function) -> Self {
        Self {
            tokens: CALL_TOKENS + CALL_TOKENS_PER_TOKEN * kernel.body.len(),
        }
    }

    /// Pays for one call of `function`. Returns false if too few tokens are left.
    pub(super) fn pay_for(&mut self, function: &Function) -> bool {
        let cost = function.body.end - function.open;
        if cost > self.tokens {
            return false;
        }
        self.tokens -= cost;
        true
    }
}
