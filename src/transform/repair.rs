//! SSA repair after a block has been copied for one of its predecessors.

use super::SsaUpdater;
use crate::ir::{Block, IndexSet, Inst, Opcode, Value};
use crate::trace::Recorder;

#[derive(Default)]
pub(crate) struct Repair {
    pub new_phis: Vec<Inst>,
    /// The instructions that now read another value.
    pub changed: IndexSet<Inst>,
}

/// Gives each use of `original` outside its block the definition that reaches it: that, or `twin` from `copy`.
pub(crate) fn repair_uses(rec: &mut Recorder, original: Inst, copy: Block, twin: Value) -> Repair {
    let home = rec.block_of(original);
    let is_outside = |&(user, index): &(Inst, usize)| rec.use_location(user, index) != Some(home);
    let (records, uses): (Vec<_>, Vec<_>) =
        rec.uses(original.into()).filter(is_outside).partition(|&(user, _)| rec[user].opcode == Opcode::DebugRecord);
    if uses.is_empty() && records.is_empty() {
        return Repair::default();
    }
    let definitions = [(home, original.into()), (copy, twin)];
    let mut updater = SsaUpdater::with_values(rec[original].ty, original.into(), definitions);
    let mut changed = IndexSet::default();
    for (user, index) in uses.into_iter().rev() {
        let location = rec.use_location(user, index).expect("a user is in a block");
        // A use that cannot be reached may stay as it is.
        if updater.is_defined_in(rec, location) {
            let value = updater.value_in(rec, location);
            if value != original.into() {
                rec.set_operand(user, index, value);
                changed.insert(user);
            }
        }
    }
    // A debugger's needs add no PHI.
    for (record, index) in records {
        let location = rec.block_of(record);
        if !rec.dominators().dominates(home, location) {
            let value = updater.known_value(location).unwrap_or_else(|| rec.poison(rec[original].ty));
            rec.set_operand(record, index, value);
            changed.insert(record);
        }
    }
    Repair { new_phis: updater.new_phis, changed }
}
