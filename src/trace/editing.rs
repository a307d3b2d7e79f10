//! The changes a pass can make. Each is applied at once, and recorded.

use super::names::NameTable;
use super::*;
use crate::ir::{Attachment, ConstData, Global, Inst, InstData, Md, Name, Symbols, Type, Value};

impl Recorder {
    fn record(&mut self, block: Block, change: Change) {
        let edit = Edit { block, change };
        edit.apply(&mut self.trace.module);
        self.trace.edits.push(edit);
    }

    /// The function that the pass is working on.
    pub fn function(&self) -> Global {
        self.function.expect("edits are made inside a function")
    }

    fn name_table(&mut self) -> (&mut NameTable, &mut Symbols) {
        let (function, module) = (self.function(), &mut self.trace.module);
        (self.names.entry(function).or_insert_with(|| NameTable::of(module, function)), &mut module.symbols)
    }

    /// A free name: that of `source`, or nothing if it has none, followed by `suffix`.
    pub fn suffixed_name(&mut self, source: Value, suffix: &str) -> Name {
        let stem = if let Name::Named(name) = self.name_of(source) { self.symbols.bytes(name) } else { &[] };
        let wanted = [stem, suffix.as_bytes()].concat();
        let (table, symbols) = self.name_table();
        table.claim(symbols, &wanted)
    }

    /// The name for something that stands in for `source`. It is unnamed if `source` is.
    pub fn derived_name(&mut self, source: Value, suffix: &str) -> Name {
        match self.name_of(source) {
            Name::None => Name::None,
            Name::Named(_) => self.suffixed_name(source, suffix),
            unnamed => {
                let stem = self.label(unnamed).into_owned();
                let (table, symbols) = self.name_table();
                table.claim_label(symbols, &stem, suffix)
            }
        }
    }

    pub fn poison(&mut self, ty: Type) -> Value {
        self.trace.module.constant(ty, ConstData::Poison).into()
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.trace.module.constant(ty, ConstData::Undef).into()
    }

    fn block_position(&self, block: Block) -> usize {
        self.blocks_of(self.function()).iter().position(|&other| other == block).expect("the block is in the function")
    }

    fn add_block_at(&mut self, name: Name, position: usize) -> Block {
        let block = self.trace.module.new_block(name);
        self.record(block, Change::AddBlock { function: self.function(), position });
        block
    }

    pub fn add_block_before(&mut self, name: Name, next: Block) -> Block {
        self.add_block_at(name, self.block_position(next))
    }

    /// An empty block, right after the block that it will be a copy of.
    pub fn add_copy_after(&mut self, name: Name, provenance: Provenance) -> Block {
        let block = self.add_block_at(name, self.block_position(provenance.original) + 1);
        self.trace.copies.insert(block, provenance);
        block
    }

    /// Deletes a block and all in it. What still used its values gets `poison`.
    pub fn delete_block(&mut self, block: Block) {
        while let Some(&inst) = self[block].lines.last() {
            self.erase(inst);
        }
        let name = self[block].name;
        self.name_table().0.release(name);
        self.record(block, Change::DeleteBlock { function: self.function(), position: self.block_position(block) });
    }

    pub fn insert(&mut self, data: InstData, block: Block, position: usize) -> Inst {
        let inst = self.trace.module.new_inst(data);
        self.record(block, Change::Insert { inst, position });
        inst
    }

    pub fn append(&mut self, data: InstData, block: Block) -> Inst {
        self.insert(data, block, self[block].lines.len())
    }

    fn take_out(&mut self, inst: Inst) {
        let block = self.block_of(inst);
        let position =
            self[block].lines.iter().rposition(|&other| other == inst).expect("the instruction is in its block");
        self.record(block, Change::Erase { inst, position });
    }

    /// Erases an instruction. What still used it gets `poison`.
    pub fn erase(&mut self, inst: Inst) {
        let name = self[inst].name;
        self.name_table().0.release(name);
        self.take_out(inst);
        if self.uses(inst.into()).next().is_some() {
            let poison = self.poison(self[inst].ty);
            self.replace_all_uses(inst.into(), poison);
        }
    }

    pub fn move_to_end(&mut self, inst: Inst, block: Block) {
        self.take_out(inst);
        self.record(block, Change::Insert { inst, position: self[block].lines.len() });
    }

    pub fn replace_terminator(&mut self, block: Block, data: InstData) -> Inst {
        self.erase(self.terminator(block).expect("the block has a terminator"));
        self.append(data, block)
    }

    pub fn set_operand(&mut self, inst: Inst, index: usize, value: Value) {
        let (old, new) = (self[inst].operands[index], self.trace.module.new_operand(value));
        self.record(self.block_of(inst), Change::SetOperand { inst, index, old, new });
    }

    /// Replaces `old` in one instruction, and says how often it stood there.
    pub fn replace_operands(&mut self, inst: Inst, old: Value, new: Value) -> usize {
        let indices: Vec<usize> =
            (0..self[inst].operands.len()).filter(|&index| self[inst].operand(index) == old).collect();
        indices.iter().for_each(|&index| self.set_operand(inst, index, new));
        indices.len()
    }

    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        for (user, index) in self.uses(old).collect::<Vec<_>>() {
            self.set_operand(user, index, new);
        }
    }

    /// A number that no atom group in the module has yet.
    pub fn new_atom_group(&mut self) -> u64 {
        let highest = self.highest_atom_group.get_or_insert_with(|| self.trace.module.highest_atom_group());
        *highest = highest.saturating_add(1);
        *highest
    }

    /// A source location like `location`, in another atom group.
    pub fn location_in_group(&mut self, location: Md, group: u64) -> Md {
        self.trace.module.md_with_literal(location, "atomGroup", &group.to_string())
    }

    pub fn replace_attachment(&mut self, inst: Inst, old: Attachment, new: Md) {
        let index = self[inst].attachments.iter().position(|&other| other == old).expect("the attachment is there");
        self.record(self.block_of(inst), Change::SetAttachment { inst, index, old: old.node, new });
    }

    pub fn add_entry(&mut self, phi: Inst, value: Value, from: Block) {
        let entry = [value, from.into()].map(|value| self.trace.module.new_operand(value));
        let index = self[phi].entries().len();
        self.record(self.block_of(phi), Change::AddEntry { phi, index, entry });
    }

    /// As in LLVM, the last entry moves into the gap.
    pub fn remove_entry(&mut self, phi: Inst, index: usize) {
        let entry = [self[phi].operands[2 * index], self[phi].operands[2 * index + 1]];
        self.record(self.block_of(phi), Change::RemoveEntry { phi, index, entry });
    }
}
