//! How much of its budgets a parse used, so that a splice can tell whether the whole still fits.

use super::{Budget, Budgets};

/// Input shorter than this may expand as much as this would.
pub(crate) const LEAST_EXPANSION_BASE: usize = 1 << 16;

/// The use of the budgets that count over a whole parse.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spent {
    pub(crate) nodes: u64,
    pub(crate) errors: u64,
    pub(crate) steps: u64,
    /// The bytes of markup in the copies that the parser made of formatting elements.
    pub(crate) copied: u64,
}

impl Spent {
    pub(crate) fn plus(self, more: Spent) -> Spent {
        Spent {
            nodes: self.nodes + more.nodes,
            errors: self.errors + more.errors,
            steps: self.steps + more.steps,
            copied: self.copied + more.copied,
        }
    }

    /// Whether a parse that spends no more than this fits `budgets`, whatever its input.
    pub(crate) fn is_surely_within(self, budgets: &Budgets) -> bool {
        let expansion = 1 + self.copied.div_ceil(LEAST_EXPANSION_BASE as u64);
        [
            (Budget::Nodes, self.nodes),
            (Budget::ParseErrors, self.errors),
            (Budget::Steps, self.steps),
            (Budget::Expansion, expansion),
        ]
        .into_iter()
        .all(|(budget, spent)| budgets.limit(budget).is_none_or(|limit| spent <= limit))
    }
}
