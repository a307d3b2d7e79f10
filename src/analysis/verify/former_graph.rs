//! The graph as it was when all lines were last known to be right, and what a change to it can have broken.
//!
//! An edge that goes takes no dominator away. A new way from `a` to `b` can, but only one that lies on every old way
//! between the two. So any one old way holds all the blocks whose values may no longer reach their uses.
//!
//! ```text
//!   a ──▶ x ──▶ y ──▶ b      only the values of x and y are in doubt
//!   └╌╌╌╌╌▶ new ╌╌╌╌╌╌┘
//! ```

use std::collections::VecDeque;

use super::Dominance;
use crate::analysis::Dominators;
use crate::ir::{Block, Global, HashMap, IndexSet, Module};

pub(super) struct FormerGraph {
    entry: Block,
    /// Has every block that could be reached, and no edge to a block that it lacks.
    successors: HashMap<Block, Vec<Block>>,
}

#[derive(Default)]
pub(super) struct Doubts {
    /// Blocks that could not be reached before, so that any use passed.
    pub joined: IndexSet<Block>,
    /// Blocks that may dominate less now.
    pub bypassed: IndexSet<Block>,
}

impl FormerGraph {
    pub(super) fn of(module: &Module, function: Global, dominators: &Dominators) -> Self {
        let with_successors = |block| (block, module.successors(block).collect());
        let successors = dominators.reverse_postorder().map(with_successors).collect();
        Self { entry: module.blocks_of(function)[0], successors }
    }

    /// Catches up with the blocks whose edges have `changed`. None if anything may have been broken.
    pub(super) fn follow(
        &mut self,
        module: &Module,
        function: Global,
        changed: &IndexSet<Block>,
        dominance: &impl Dominance,
    ) -> Option<Doubts> {
        if module.blocks_of(function)[0] != self.entry {
            return None;
        }
        let mut doubts = Doubts::default();
        let mut budget = module.blocks_of(function).len();
        let is_present = |block: Block| module[block].function == Some(function);
        for &from in changed.iter().filter(|&&from| is_present(from) && self.successors.contains_key(&from)) {
            let (joined, arrivals) = self.new_ways_from(module, from);
            budget = budget.checked_sub(joined.len())?;
            doubts.joined.extend(joined);
            for to in arrivals {
                match self.blocks_between(from, to) {
                    Some(between) => doubts.bypassed.extend(between),
                    // A way that only leads back passes no block by.
                    None if dominance.dominates(module, to, from) => {}
                    None => return None,
                }
            }
        }
        for &block in changed {
            if self.successors.remove(&block).is_some() && is_present(block) {
                self.successors.insert(block, module.successors(block).collect());
            }
        }
        for &block in &doubts.joined {
            self.successors.insert(block, module.successors(block).collect());
        }
        Some(doubts)
    }

    /// The unknown blocks that `from` now leads to, and the known ones that it newly leads to, at once or through those.
    fn new_ways_from(&self, module: &Module, from: Block) -> (IndexSet<Block>, IndexSet<Block>) {
        let mut joined = IndexSet::default();
        let mut arrivals = IndexSet::default();
        let mut pending = Vec::from_iter(module.successors(from));
        while let Some(block) = pending.pop() {
            if self.successors.contains_key(&block) {
                arrivals.insert(block);
            } else if joined.insert(block) {
                pending.extend(module.successors(block));
            }
        }
        for known in &self.successors[&from] {
            arrivals.swap_remove(known);
        }
        (joined, arrivals)
    }

    /// Those on a shortest way, without its ends.
    fn blocks_between(&self, from: Block, to: Block) -> Option<Vec<Block>> {
        let mut came_from = HashMap::from_iter([(from, from)]);
        let mut queue = VecDeque::from([from]);
        while !came_from.contains_key(&to) {
            let block = queue.pop_front()?;
            for &next in self.successors.get(&block).into_iter().flatten() {
                came_from.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    block
                });
            }
        }
        let backward = std::iter::successors(Some(came_from[&to]), |block| Some(came_from[block]));
        Some(backward.take_while(|&block| block != from).collect())
    }
}
