//! Folds the logic that a constant operand decides.

use super::wording;
use crate::ir::{Inst, Module, Opcode, Type, Value};
use crate::trace::Recorder;

fn folded(module: &Module, inst: Inst) -> Option<Value> {
    let data = &module[inst];
    let known = |index: usize| module.bool_value(data.operand(index));
    match data.opcode {
        Opcode::And | Opcode::Or if data.ty == Type::BOOL => {
            let (index, value) = [0, 1].into_iter().find_map(|index| Some((index, known(index)?)))?;
            Some(data.operand(if value == (data.opcode == Opcode::Or) { index } else { 1 - index }))
        }
        Opcode::Select => match [0, 1, 2].map(known) {
            [Some(condition), ..] => Some(data.operand(if condition { 1 } else { 2 })),
            [_, Some(true), Some(false)] => Some(data.operand(0)),
            _ => Some(data.operand(1)).filter(|&value| value == data.operand(2)),
        },
        _ => None,
    }
}

/// Needs a function without dead blocks, where an instruction could be its own operand.
pub(super) fn fold(rec: &mut Recorder) {
    for inst in Vec::from_iter(rec.blocks_of(rec.function()).iter().flat_map(|&block| rec.insts(block))) {
        if let Some(value) = folded(rec, inst) {
            rec.replace_by(inst, value);
            rec.step(wording::condition_folded(inst, value));
        }
    }
}
