//! Deleting what can no longer run, or no longer matters.

use super::remove_edge_and_fold;
use crate::analysis::has_side_effects;
use crate::ir::{Block, IndexSet, Inst, Value};
use crate::trace::Recorder;

/// Erases `value` if nothing needs it, and so on through its operands. Returns what went.
pub fn erase_if_dead(rec: &mut Recorder, value: Value) -> Vec<Inst> {
    let (mut pending, mut erased) = (vec![value], Vec::new());
    while let Some(value) = pending.pop() {
        let is_dead = |&inst: &Inst| {
            let opcode = rec[inst].opcode;
            let is_structural = opcode.is_terminator() || opcode.is_exception_pad();
            rec[inst].block.is_some()
                && rec.users(value).next().is_none()
                && !is_structural
                && !has_side_effects(rec, inst)
        };
        if let Some(inst) = value.as_inst().filter(is_dead) {
            pending.extend(rec[inst].values());
            rec.erase(inst);
            erased.push(inst);
        }
    }
    erased
}

/// Deletes unreachable blocks. Their edges go in the order given, which decides the order of the entries that remain.
pub fn delete_dead_blocks(rec: &mut Recorder, dead: &IndexSet<Block>) {
    for &block in dead {
        Vec::from_iter(rec.successors(block))
            .into_iter()
            .for_each(|successor| remove_edge_and_fold(rec, block, successor));
    }
    dead.iter().for_each(|&block| rec.delete_block(block));
}
