//! What an earlier branch has shown about a value.

use super::{Range, excludes_zero, range_of};
use crate::analysis::Dominators;
use crate::ir::{Block, Comparison, Module, Opcode, Predicate, Value};

/// The outcome in `block` of comparing zero with a value that is not zero on any way there.
#[doc(alias = "isKnownNonNullFromDominatingCondition")]
pub(crate) fn outcome_after_tests(
    module: &Module,
    dominators: &Dominators,
    comparison: Comparison,
    block: Block,
) -> Option<bool> {
    let (left, outcome) = outcome_unless_zero(module, comparison)?;
    let widening = [Opcode::ZExt, Opcode::SExt].into_iter().find_map(|cast| module.inst_with(left, cast));
    let mut tested = [left].into_iter().chain(widening.map(|cast| module[cast].operand(0)));
    let is_settled = tested.any(|value| is_tested_nonzero(module, dominators, value, block));
    if is_settled { Some(outcome) } else { None }
}

/// For a test whether a value is zero: the value, and the outcome if it is not.
pub(crate) fn outcome_unless_zero(module: &Module, comparison: Comparison) -> Option<(Value, bool)> {
    let Comparison { predicate, left, right } =
        if module.is_zero(comparison.left) { comparison.swapped() } else { comparison };
    match predicate {
        Predicate::Ugt | Predicate::Ne if module.is_zero(right) => Some((left, true)),
        Predicate::Ule | Predicate::Eq if module.is_zero(right) => Some((left, false)),
        _ => None,
    }
}

/// Whether every way to `block` has passed a comparison that zero would have failed.
fn is_tested_nonzero(module: &Module, dominators: &Dominators, value: Value, block: Block) -> bool {
    for compare in module.users(value) {
        let Some(written) = module.comparison(compare.into()) else { continue };
        let test = if written.left == value { written } else { written.swapped() };
        for branch in module.users(compare.into()).filter(|&user| module[user].is_conditional_branch()) {
            for (outcome, target) in [true, false].into_iter().zip(module[branch].successors()) {
                if excludes_zero(module, test.with_outcome(outcome).predicate, test.right)
                    && dominators.edge_dominates(module, module.block_of(branch), target, block)
                {
                    return true;
                }
            }
        }
    }
    false
}

/// The range of an integer, narrowed by the one branch that leads to `block`.
pub(crate) fn range_on_entry(module: &Module, value: Value, block: Block) -> Option<Range> {
    let own = range_of(module, value)?;
    let allowed = || {
        let fork = module.fork(module.single_predecessor(block)?)?;
        let test = module.comparison(fork.condition)?.with_outcome(fork.outcome_towards(block)?);
        let bound = range_of(module, test.right).filter(|_| test.left == value)?;
        Some(Range::allowed_by(test.predicate, bound).intersection(own))
    };
    Some(allowed().filter(|range| !range.is_empty()).unwrap_or(own))
}
