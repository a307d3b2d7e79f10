//! Selects and guards become branches, so that they can be unswitched like any other.

use super::{Visit, wording};
use crate::ir::{Block, Inst, InstData, Name, Opcode, Type};
use crate::trace::Recorder;
use crate::transform::{located, split_at};

/// How much more often a guard is taken to hold than to fail.
const GUARD_WEIGHTS: [u64; 2] = [(1 << 20) - 1, 1];

/// Cuts the block before `inst`. Returns an empty block between the halves, and the second half.
fn cut(rec: &mut Recorder, inst: Inst, [side, rest]: [Name; 2]) -> (Block, Block) {
    let tail = split_at(rec, rec.block_of(inst), rec.position_of(inst), rest);
    (rec.add_block_before(side, tail), tail)
}

pub(super) fn select_to_branch(rec: &mut Recorder, visit: &mut Visit, select: Inst) -> Inst {
    let (head, [condition, if_true, if_false]) =
        (rec.block_of(select), [0, 1, 2].map(|index| rec[select].operand(index)));
    let names = ["then", "rest"].map(|stem| rec.unnamed(stem, ""));
    let (side, tail) = cut(rec, select, names);
    rec.append(located(rec, InstData::branch(tail), select), side);
    let branch = rec.replace_terminator(
        head,
        located(rec, InstData::conditional_branch(condition, side, tail), rec.terminator_of(head)),
    );
    rec.copy_attachment(branch, "prof", select);
    let name = rec.free_name("unswitched.select");
    let phi = InstData::phi(rec[select].ty, [(if_true, side), (if_false, head)]).named(name);
    let phi = rec.insert(located(rec, phi, select), tail, 0);
    rec.replace_by(select, phi.into());
    [side, tail].into_iter().for_each(|block| visit.loops.add_block(Some(visit.which), block));
    rec.begin_stage();
    rec.step(wording::select_lowered(select, phi));
    branch
}

pub(super) fn guard_to_branch(rec: &mut Recorder, visit: &mut Visit, guard: Inst) -> Inst {
    let (head, condition) = (rec.block_of(guard), rec[guard].operand(0));
    let [guarded, deopt] = ["guarded", "deopt"].map(|name| rec.free_name(name));
    let (failure, tail) = cut(rec, guard, [deopt, guarded]);
    rec.move_to_end(guard, failure);
    let never = rec.boolean(false);
    rec.set_operand(guard, 0, never);
    rec.append(located(rec, InstData::new(Opcode::Unreachable, Type::VOID, []), guard), failure);
    let branch = rec.replace_terminator(
        head,
        located(rec, InstData::conditional_branch(condition, tail, failure), rec.terminator_of(head)),
    );
    if !visit.options.drops_new_weights {
        rec.set_branch_weights(branch, &GUARD_WEIGHTS);
    }
    visit.loops.add_block(Some(visit.which), tail);
    rec.begin_stage();
    rec.step(wording::guard_lowered(condition, failure));

    branch
}
