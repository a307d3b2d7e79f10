//! The smallest changes to the IR. Each holds what is needed to undo it.

use crate::ir::{Block, Global, Inst, Md, Module, Operand};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The block that is added, deleted or changed.
    pub block: Block,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    AddBlock { function: Global, position: usize },
    DeleteBlock { function: Global, position: usize },
    Insert { inst: Inst, position: usize },
    Erase { inst: Inst, position: usize },
    SetOperand { inst: Inst, index: usize, old: Operand, new: Operand },
    SetAttachment { inst: Inst, index: usize, old: Md, new: Md },
    AddEntry { phi: Inst, index: usize, entry: [Operand; 2] },
    RemoveEntry { phi: Inst, index: usize, entry: [Operand; 2] },
}

impl Change {
    fn inverse(self) -> Self {
        match self {
            Self::AddBlock { function, position } => Self::DeleteBlock { function, position },
            Self::DeleteBlock { function, position } => Self::AddBlock { function, position },
            Self::Insert { inst, position } => Self::Erase { inst, position },
            Self::Erase { inst, position } => Self::Insert { inst, position },
            Self::SetOperand { inst, index, old, new } => Self::SetOperand { inst, index, old: new, new: old },
            Self::SetAttachment { inst, index, old, new } => Self::SetAttachment { inst, index, old: new, new: old },
            Self::AddEntry { phi, index, entry } => Self::RemoveEntry { phi, index, entry },
            Self::RemoveEntry { phi, index, entry } => Self::AddEntry { phi, index, entry },
        }
    }

    /// The instruction that is changed, if it is not a whole block.
    pub fn inst(self) -> Option<Inst> {
        match self {
            Self::AddBlock { .. } | Self::DeleteBlock { .. } => None,
            Self::Insert { inst, .. } | Self::Erase { inst, .. } => Some(inst),
            Self::SetOperand { inst, .. } | Self::SetAttachment { inst, .. } => Some(inst),
            Self::AddEntry { phi, .. } | Self::RemoveEntry { phi, .. } => Some(phi),
        }
    }
}

impl Edit {
    pub(super) fn apply(&self, module: &mut Module) {
        match self.change {
            Change::AddBlock { function, position } => module.link_block(self.block, function, position),
            Change::DeleteBlock { function, position } => module.unlink_block(function, position),
            Change::Insert { inst, position } => module.link_inst(inst, self.block, position),
            Change::Erase { position, .. } => module.unlink_inst(self.block, position),
            Change::SetOperand { inst, index, new, .. } => module.put_operand(inst, index, new),
            Change::SetAttachment { inst, index, new, .. } => module.put_attachment(inst, index, new),
            Change::AddEntry { phi, index, entry } => module.insert_pair(phi, index, entry),
            Change::RemoveEntry { phi, index, .. } => module.remove_pair(phi, index),
        }
    }

    pub(super) fn revert(&self, module: &mut Module) {
        Self { change: self.change.inverse(), ..*self }.apply(module);
    }

    /// The old and the new target, if this moves an edge.
    pub fn moved_edge(&self, module: &Module) -> Option<(Block, Block)> {
        match self.change {
            Change::SetOperand { inst, old, new, .. } if module[inst].opcode.is_terminator() => {
                old.value.as_block().zip(new.value.as_block())
            }
            _ => None,
        }
    }
}
