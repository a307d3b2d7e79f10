//! Which functions are invalid, from step to step.

use crate::analysis::{ValidityWatch, lacks_body};
use crate::ir::{Global, HashMap, HashSet, IndexSet, Module, Operand};
use crate::trace::{Change, Edit, Step, Trace};

#[derive(Default)]
pub(super) struct Validity {
    invalid: HashSet<Global>,
    watches: HashMap<Global, ValidityWatch>,
}

impl Validity {
    pub(super) fn holds(&self) -> bool {
        self.invalid.is_empty()
    }

    /// The trace stands just after `step`.
    pub(super) fn follow(&mut self, trace: &Trace, step: &Step) {
        let module = trace.module();
        let edits = trace.edits_of(step);
        if !edits.is_empty() {
            self.forget_others_edited(module, step, edits);
            for &function in step.functions() {
                let watch = self.watches.entry(function).or_insert_with(|| ValidityWatch::new(function));
                for edit in edits {
                    note_edit(watch, module, edit);
                }
                if lacks_body(module, function) || !watch.is_valid(module) {
                    self.invalid.insert(function);
                } else {
                    self.invalid.remove(&function);
                }
            }
        }
        // A function that has been deleted cannot be invalid.
        self.invalid.retain(|&function| !module.blocks_of(function).is_empty() || lacks_body(module, function));
    }

    /// A step may edit a function that it does not show, as when it renames a callee.
    fn forget_others_edited(&mut self, module: &Module, step: &Step, edits: &[Edit]) {
        let mut edited = IndexSet::default();
        for edit in edits {
            match edit.change {
                Change::SwapHeaders { function, other } => edited.extend([function, other]),
                Change::DeleteBlock { function, .. } => edited.extend([function]),
                _ => edited.extend(edit.block.and_then(|block| module[block].function)),
            }
        }
        for function in edited.iter().filter(|function| !step.functions().contains(function)) {
            self.watches.remove(function);
        }
    }
}

fn note_edit(watch: &mut ValidityWatch, module: &Module, edit: &Edit) {
    if matches!(edit.change, Change::SwapHeaders { .. }) {
        watch.suspect_all();
    }
    let Some(block) = edit.block else { return };
    let Some(inst) = edit.change.inst() else { return watch.note_block(module, block) };
    if edit.may_change_edges(module) {
        let operands: &[Operand] = match &edit.change {
            Change::SetOperand { old, new, .. } => &[*old, *new],
            Change::AddPair { pair, .. } | Change::RemovePair { pair, .. } => pair,
            _ => &module[inst].operands,
        };
        watch.note_edges(block, operands.iter().filter_map(|operand| operand.value.as_block()));
    }
    match edit.change {
        Change::Insert { .. } | Change::Erase { .. } => watch.note_move(module, inst, block),
        _ => watch.note_new_operands(module, inst),
    }
}
