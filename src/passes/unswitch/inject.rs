//! Injected conditions: after `x < A` has held, `x < B` needs no test if `A <= B`, and that is invariant.

use super::candidates::{Basis, Candidate};
use super::condition::Invariance;
use super::{Visit, hoisting, wording};
use crate::ir::{Block, Detail, IndexMap, Inst, InstData, Module, Opcode, Predicate, Type, Value};
use crate::trace::Recorder;
use crate::transform::{located, phis_of, relabel_entries};

pub(super) const DISABLED: &str = "llvm.loop.unswitch.injection.disable";

#[derive(Clone, Copy, Debug)]
pub(super) enum Bound {
    Value(Value),
    /// `x >= 0` is `x < 2^(n-1)`, unsigned.
    SignBit(Type),
}

impl Bound {
    pub(super) fn value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Injection {
    /// Of the earlier test and of the later one.
    pub bounds: [Bound; 2],
    /// Where the later test stays in the loop.
    onward: Block,
}

/// A likely test that stays in the loop while `subject < bound`, unsigned.
struct RangeCheck {
    branch: Inst,
    subject: Value,
    bound: Bound,
    onward: Block,
}

fn range_check(module: &Module, visit: &Visit, block: Block) -> Option<RangeCheck> {
    let branch = Some(module.terminator_of(block)).filter(|&branch| module[branch].is_conditional_branch())?;
    let compare = &module[module.inst_with(module[branch].operand(0), Opcode::ICmp)?];
    let (mut predicate, mut subject, mut bound) = (compare.predicate()?, compare.operand(0), compare.operand(1));
    let staying = usize::from(!visit.contains(module[branch].successor(0)));
    if staying == 1 {
        predicate = predicate.inverse(Opcode::ICmp);
    }
    if visit.is_invariant(module, subject) {
        (predicate, subject, bound) = (predicate.swapped(), bound, subject);
    }
    let [onward, exit] = [staying, 1 - staying].map(|index| module[branch].successor(index));
    let weights = module.branch_weights(branch).filter(|weights| weights.len() == 2)?;
    let (total, hotness) = (u128::from(weights[0] + weights[1]), u128::from(visit.options.unswitch_injection_hotness));
    let is_likely = total > 0 && u128::from(weights[1 - staying]) * hotness <= total;
    if !is_likely
        || visit.contains(exit)
        || onward == visit.header()
        || visit.is_invariant(module, subject)
        || !visit.is_invariant(module, bound)
    {
        return None;
    }
    module.types.int_bits(module.type_of(subject)).filter(|&bits| bits < 128)?;
    let bound = match predicate {
        Predicate::Ult => Bound::Value(bound),
        Predicate::Sge if module.int_value(bound) == Some(0) => Bound::SignBit(module.type_of(bound)),
        _ => return None,
    };
    while let Some(widening) = module.inst_with(subject, Opcode::ZExt) {
        subject = module[widening].operand(0);
    }
    Some(RangeCheck { branch, subject, bound, onward })
}

pub(super) fn candidates(rec: &Recorder, visit: &Visit) -> Vec<Candidate> {
    if !visit.options.unswitch_injects || visit.is_marked(rec, DISABLED) {
        return Vec::new();
    }
    let dominators = rec.dominators();
    let upward = std::iter::successors(Some(visit.latch(rec)), |&block| dominators.immediate_dominator(block));
    let mut by_subject: IndexMap<Value, Vec<RangeCheck>> = IndexMap::default();
    for block in upward.take_while(|&block| visit.contains(block)).filter(|&block| visit.owns(block)) {
        if let Some(check) = range_check(rec, visit, block) {
            by_subject.entry(check.subject).or_default().push(check);
        }
    }
    let pair = |checks: &[RangeCheck]| Candidate {
        inst: checks[0].branch,
        basis: Basis::Injected(Injection { bounds: [checks[1].bound, checks[0].bound], onward: checks[0].onward }),
    };
    by_subject.values().flat_map(|checks| checks.windows(2)).map(pair).collect()
}

/// Puts a branch on the injected condition in front of `test`, and returns it as an ordinary candidate.
pub(super) fn perform(
    rec: &mut Recorder,
    visit: &mut Visit,
    test: Inst,
    Injection { bounds, onward }: Injection,
) -> Candidate {
    let (block, end) = (rec.block_of(test), rec.terminator_of(visit.preheader(rec)));
    let bounds = bounds.map(|bound| match bound {
        Bound::Value(value) => value,
        Bound::SignBit(ty) => rec.int(ty, -1 << (rec.types.int_bits(ty).unwrap_or(1) - 1)).into(),
    });
    let widest = bounds
        .map(|bound| rec.type_of(bound))
        .into_iter()
        .max_by_key(|&ty| rec.types.int_bits(ty))
        .expect("there are two");
    let bounds = bounds.map(|bound| widened(rec, bound, widest, end));
    let name = rec.free_name("injected.cond");
    let compare = InstData::new(Opcode::ICmp, Type::BOOL, bounds).with_detail(Detail::Compare(Predicate::Ule));
    let condition = rec.insert_before(compare.named(name), end);

    let name = rec.suffixed_name(block.into(), ".check");
    let check = rec.add_block_before(name, onward);
    let (tested, [if_true, if_false]) = (rec[test].operand(0), [0, 1].map(|index| rec[test].successor(index)));
    let branch = rec
        .replace_terminator(block, located(rec, InstData::conditional_branch(condition.into(), onward, check), test));
    hoisting::set_profile(rec, visit, branch, None);
    let moved = rec.append(located(rec, InstData::conditional_branch(tested, if_true, if_false), test), check);
    hoisting::set_profile(rec, visit, moved, Some(test));
    for phi in phis_of(rec, onward) {
        rec.add_entry(phi, rec[phi].incoming(block).expect("the edge has an entry"), check);
    }
    relabel_entries(rec, if if_true == onward { if_false } else { if_true }, block, check);
    visit.loops.add_block(Some(visit.which), check);
    rec.begin_stage();
    rec.step(wording::injected(condition, bounds, check));
    Candidate { inst: branch, basis: Basis::Invariant(Invariance::Full(condition.into())) }
}

fn widened(rec: &mut Recorder, value: Value, ty: Type, next: Inst) -> Value {
    if rec.type_of(value) == ty {
        value
    } else if let Some(constant) = rec.unsigned_value(value) {
        rec.int(ty, constant as i128).into()
    } else {
        let name = rec.suffixed_name(value, ".wide");
        rec.insert_before(located(rec, InstData::new(Opcode::ZExt, ty, [value]).named(name), next), next).into()
    }
}
