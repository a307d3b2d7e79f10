//! Answers a few questions about dominance without a tree, by searching backward from the use.

use std::cell::{Cell, OnceCell};

use super::Dominance;
use crate::analysis::Dominators;
use crate::ir::{Block, Global, HashSet, Module};

/// Holds while no edge changes.
pub(super) struct Searches {
    function: Global,
    /// How many more blocks may be visited before a tree is the cheaper way.
    budget: Cell<usize>,
    tree: OnceCell<Dominators>,
}

impl Searches {
    pub(super) fn new(module: &Module, function: Global) -> Self {
        Self { function, budget: Cell::new(module.blocks_of(function).len()), tree: OnceCell::new() }
    }

    pub(super) fn tree(&self, module: &Module) -> &Dominators {
        self.budget.set(0);
        self.tree.get_or_init(|| Dominators::of(module, self.function))
    }

    /// Whether a way from the entry to `goal` keeps clear of `avoided`. None if the budget runs out.
    fn has_way(&self, module: &Module, goal: Block, avoided: Option<Block>) -> Option<bool> {
        let entry = module.blocks_of(self.function)[0];
        if avoided == Some(entry) {
            return Some(false);
        }
        let mut seen = HashSet::from_iter(avoided);
        let mut pending = vec![goal];
        while let Some(block) = pending.pop() {
            if !seen.insert(block) {
                continue;
            }
            if block == entry {
                return Some(true);
            }
            self.budget.set(self.budget.get().checked_sub(1)?);
            // A terminator that is not last in its block makes no edge.
            let leads_here = |&from: &Block| module.successors(from).any(|to| to == block);
            pending.extend(module.predecessors(block).filter(leads_here));
        }
        Some(false)
    }
}

impl Dominance for Searches {
    fn dominates(&self, module: &Module, above: Block, below: Block) -> bool {
        match self.has_way(module, below, Some(above)) {
            Some(has_way) => !has_way,
            None => self.tree(module).dominates(above, below),
        }
    }

    fn is_reachable(&self, module: &Module, block: Block) -> bool {
        self.has_way(module, block, None).unwrap_or_else(|| self.tree(module).is_reachable(block))
    }
}
