//! Whether entering a loop is certain to lead to one of its instructions.

use super::{Dominators, Loop, Loops, may_stop};
use crate::ir::{Block, Flags, HashSet, Inst, Module, Opcode, Predicate, Value};

/// Whether `inst` runs in the first iteration of a simplified loop, whatever way that takes.
pub fn must_execute(module: &Module, dominators: &Dominators, loops: &Loops, within: Loop, inst: Inst) -> bool {
    let (block, header) = (module.block_of(inst), loops.header(within));
    if module.insts(block).take_while(|&other| other != inst).any(|other| may_stop(module, other)) {
        return false;
    }
    let (mut before, mut pending) = (HashSet::default(), vec![block]);
    while let Some(next) = pending.pop() {
        if next != header {
            pending
                .extend(module.predecessors(next).filter(|&from| loops.contains(within, from) && before.insert(from)));
        }
    }
    let leads_on = |to: Block| to == block || before.contains(&to) || is_skipped_at_first(module, loops, within, to);
    // Past a latch, the next iteration could begin first.
    !module.predecessors(header).any(|latch| before.contains(&latch))
        && before.iter().all(|&from| {
            !module.insts(from).any(|other| may_stop(module, other))
                && (dominators.dominates(block, from) || module.successors(from).all(leads_on))
        })
}

fn is_skipped_at_first(module: &Module, loops: &Loops, within: Loop, block: Block) -> bool {
    let branch = module.single_predecessor(block).map(|from| &module[module.terminator_of(from)]);
    let Some(branch) = branch.filter(|branch| branch.is_conditional_branch()) else { return false };
    let at_first = || {
        let compare = &module[module.inst_with(branch.operand(0), Opcode::ICmp)?];
        let start = |index: usize| {
            let phi = module.inst_with(compare.operand(index), Opcode::Phi)?;
            module[phi]
                .incoming(loops.preheader(module, within)?)
                .filter(|_| module.block_of(phi) == loops.header(within))
        };
        let predicate = compare.predicate()?;
        match start(0) {
            Some(start) => decide(module, predicate, start, compare.operand(1)),
            None => decide(module, predicate.swapped(), start(1)?, compare.operand(0)),
        }
    };
    module.bool_value(branch.operand(0)).or_else(at_first).is_some_and(|taken| branch.successor(taken.into()) == block)
}

/// The least and the greatest value of an integer of up to 64 bits, read as signed or as unsigned.
fn bounds(module: &Module, value: Value, signed: bool) -> Option<(i128, i128)> {
    let bits = module.types.int_bits(module.type_of(value)).filter(|&bits| bits <= 64)?;
    let constant = |value| if signed { module.int_value(value) } else { Some(module.unsigned_value(value)? as i128) };
    let whole = if signed { (-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) };
    let narrowed = |inst: Inst| {
        let data = &module[inst];
        let limit = constant(data.values().nth(1)?).filter(|&limit| limit >= 0)?;
        match data.opcode {
            Opcode::And => Some((0, limit)),
            Opcode::URem if limit > 0 => Some((0, limit - 1)),
            Opcode::Or if !signed => Some((limit, whole.1)),
            Opcode::Add if !signed && data.flags.contains(Flags::NUW) => Some((limit, whole.1)),
            _ => None,
        }
    };
    let widened = || {
        let source = module[module.inst_with(value, Opcode::ZExt)?].operand(0);
        Some((0, (1 << module.types.int_bits(module.type_of(source))?) - 1))
    };
    Some(
        constant(value)
            .map(|value| (value, value))
            .or_else(widened)
            .or_else(|| narrowed(value.as_inst()?))
            .unwrap_or(whole),
    )
}

/// The result of an integer comparison, if the operands leave no doubt.
fn decide(module: &Module, predicate: Predicate, left: Value, right: Value) -> Option<bool> {
    use Predicate::*;
    if left == right {
        return Some(matches!(predicate, Eq | Sge | Sle | Uge | Ule));
    }
    let signed = matches!(predicate, Sgt | Sge | Slt | Sle);
    let (a, b) = (bounds(module, left, signed)?, bounds(module, right, signed)?);
    let is_certain = |predicate| match predicate {
        Slt | Ult => a.1 < b.0,
        Sle | Ule => a.1 <= b.0,
        Sgt | Ugt => a.0 > b.1,
        Sge | Uge => a.0 >= b.1,
        Ne => a.1 < b.0 || a.0 > b.1,
        _ => a.0 == a.1 && a == b,
    };
    is_certain(predicate).then_some(true).or(is_certain(predicate.inverse(Opcode::ICmp)).then_some(false))
}
