//! What a copy costs: the code that both versions keep, scaled up where copies are likely to multiply.

use super::Visit;
use super::candidates::{Basis, Candidate, is_guard};
use super::condition::Invariance;
use crate::analysis::{CostModel, Dominators, Target, ephemeral_among};
use crate::ir::{Block, HashMap, IndexSet, Inst, Module, Opcode};
use crate::trace::Recorder;

#[derive(Clone, Copy, Debug)]
pub(super) struct Price {
    /// Of the whole loop.
    pub whole: u64,
    /// Of the blocks that only one version keeps.
    pub unshared: u64,
    pub copies: u64,
    pub multiplier: u64,
    pub target: Target,
}

impl Price {
    pub(super) fn total(self) -> u64 {
        (self.whole - self.unshared) * self.copies * self.multiplier
    }
}

/// The blocks that run only when `block` goes to `successor`.
pub(super) fn exclusive_blocks(module: &Module, dominators: &Dominators, block: Block, successor: Block) -> Vec<Block> {
    let is_exclusive =
        module.predecessors(successor).all(|from| from == block || dominators.dominates(successor, from));
    if is_exclusive { dominators.subtree(successor) } else { Vec::new() }
}

pub(super) fn prices(rec: &Recorder, visit: &Visit, candidates: &[Candidate]) -> Vec<Price> {
    let (model, dominators) = (CostModel::new(rec, rec.function()), rec.dominators());
    let free = ephemeral_among(rec, visit.blocks().iter().flat_map(|&block| rec.insts(block)));
    let cost_of =
        |block| rec.insts(block).filter(|inst| !free.contains(inst)).map(|inst| model.size_and_latency(inst)).sum();
    let costs: HashMap<Block, u64> = visit.blocks().iter().map(|&block| (block, cost_of(block))).collect();
    let (whole, latch) = (costs.values().sum(), visit.latch(rec));
    let growth = Growth { module: rec, visit, dominators: &dominators, latch };
    let multiplier = growth.multiplier(candidates);
    let price = |candidate: &Candidate| {
        let (inst, block) = (candidate.inst, rec.block_of(candidate.inst));
        let mut successors: IndexSet<Block> = rec.successors(block).collect();
        let copies = if rec[inst].opcode.is_terminator() { successors.len() as u64 - 1 } else { 1 };
        match &candidate.basis {
            _ if rec[inst].opcode == Opcode::Select => successors.clear(),
            Basis::Invariant(Invariance::Full(_)) | Basis::Injected(_) => {}
            Basis::Stable { chain, .. } if chain.len() == 1 => {}
            // The original keeps its test, and so the copy's side too.
            _ => _ = successors.shift_remove_index((!candidate.copied_outcome()).into()),
        }
        let unshared = successors.into_iter().flat_map(|to| exclusive_blocks(rec, &dominators, block, to));
        let is_scaled = visit.options.unswitch_cost_multiplier && !growth.leaves_one_loop(inst);
        let multiplier = if is_scaled { multiplier } else { 1 };
        Price {
            whole,
            unshared: unshared.filter_map(|block| costs.get(&block)).sum(),
            copies,
            multiplier,
            target: model.target,
        }
    };
    candidates.iter().map(price).collect()
}

/// Estimates how many loops there will be if unswitching goes on.
struct Growth<'a> {
    module: &'a Module,
    visit: &'a Visit<'a>,
    dominators: &'a Dominators,
    latch: Block,
}

impl Growth<'_> {
    /// The outcomes of a test that are still loops once it is unswitched, one per edge.
    fn looping_outcomes(&self, inst: Inst) -> usize {
        let always_runs = self.dominators.dominates(self.module.block_of(inst), self.latch);
        match self.module[inst].opcode {
            Opcode::Select => 2,
            _ if is_guard(self.module, inst) => 2 - usize::from(always_runs),
            _ => self.module[inst].successors().filter(|&to| !always_runs || self.visit.contains(to)).count(),
        }
    }

    fn leaves_one_loop(&self, inst: Inst) -> bool {
        self.looping_outcomes(inst) <= 1
    }

    fn multiplier(&self, candidates: &[Candidate]) -> u64 {
        let (loops, options) = (&*self.visit.loops, self.visit.options);
        let (parent, threshold) = (loops.parent(self.visit.which), u64::from(options.unswitch_threshold));
        let divided = |count: usize, divisor: u32| (count as u64 / u64::from(divisor.max(1))).max(1);
        let siblings =
            divided(loops.children(parent).len(), if parent.is_some() { 1 } else { options.unswitch_siblings_divisor });
        let doublings: u32 =
            candidates.iter().map(|candidate| self.looping_outcomes(candidate.inst).max(1).ilog2()).sum();
        let factor = 2u64.saturating_pow(doublings.saturating_sub(options.unswitch_unscaled_candidates));
        let is_in_huge_loop = parent.is_some_and(|parent| {
            divided(loops.blocks(parent).len(), options.unswitch_parent_blocks_divisor) > threshold
        });
        if is_in_huge_loop { threshold } else { siblings.saturating_mul(factor).min(threshold) }
    }
}
