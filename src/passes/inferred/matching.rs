//! Guesses which blocks and instructions of a function live on in a later state of it.

use std::cmp::Reverse;

use crate::ir::{Block, Global, HashMap, HashSet, IndexMap, Inst, Module, Name, Opcode, Value};

/// A shape that more blocks have says nothing about which is which.
const MAX_HOLDERS: usize = 12;

/// From the later state's values to the function's own.
#[derive(Default)]
pub(super) struct Matching {
    pub own: HashMap<Value, Value>,
    pub kept: HashSet<Value>,
}

fn written_name(module: &Module, value: Value) -> Option<Name> {
    Some(module.name_of(value)).filter(|name| matches!(name, Name::Named(_)))
}

/// Whether setting operands can turn one into the other.
fn is_convertible(module: &Module, a: Inst, b: Inst) -> bool {
    let key = |inst: Inst| {
        let data = &module[inst];
        let operands = if matches!(data.opcode, Opcode::Phi | Opcode::Switch) { 0 } else { data.operands.len() };
        (data.opcode, data.ty, data.flags, &data.detail, operands, written_name(module, inst.into()))
    };
    key(a) == key(b)
}

/// What an instruction does, without the local values that it does it to.
fn shape(module: &Module, inst: Inst) -> u64 {
    let data = &module[inst];
    let constants = data
        .values()
        .filter_map(Value::as_const)
        .fold(0u32, |sum, constant| sum.wrapping_mul(31).wrapping_add(constant.0));
    (data.opcode as u64) << 32 | u64::from(constants.wrapping_mul(31).wrapping_add(data.ty.0))
}

impl Matching {
    pub(super) fn of(module: &Module, function: Global, later: Global) -> Self {
        let mut matching = Self::default();
        let named: HashMap<Name, Value> =
            module.locals(function).filter_map(|own| Some((written_name(module, own)?, own))).collect();
        for new in module.locals(later) {
            written_name(module, new).and_then(|name| named.get(&name)).map(|&own| matching.pair(module, new, own));
        }
        let (old_blocks, new_blocks) = (module.blocks_of(function), module.blocks_of(later));
        matching.pair(module, new_blocks[0].into(), old_blocks[0].into());
        matching.pair_by_content(module, old_blocks, new_blocks);
        for &new in new_blocks {
            let Some(own) = matching.block(new) else { continue };
            module
                .successors(new)
                .zip(module.successors(own))
                .for_each(|(new, own)| _ = matching.pair(module, new.into(), own.into()));
            matching.pair_lines(module, own, new);
        }
        matching.pair_moved_lines(module, function, later);
        matching
    }

    pub(super) fn block(&self, new: Block) -> Option<Block> {
        self.own.get(&new.into())?.as_block()
    }

    fn pair(&mut self, module: &Module, new: Value, own: Value) -> bool {
        let fits = match (new, own) {
            (Value::Inst(new), Value::Inst(own)) => is_convertible(module, new, own),
            (Value::Block(_), Value::Block(_)) => written_name(module, new) == written_name(module, own),
            _ => false,
        };
        fits && !self.own.contains_key(&new) && self.kept.insert(own) && self.own.insert(new, own).is_none()
    }

    /// Blocks that share rare instructions are paired first.
    fn pair_by_content(&mut self, module: &Module, old: &[Block], new: &[Block]) {
        let mut holders: HashMap<u64, Vec<usize>> = HashMap::default();
        for (place, &block) in old.iter().enumerate() {
            module.insts(block).for_each(|inst| holders.entry(shape(module, inst)).or_default().push(place));
        }
        let mut scores: IndexMap<(usize, usize), usize> = IndexMap::default();
        for (place, &block) in new.iter().enumerate() {
            for found in module
                .insts(block)
                .filter_map(|inst| holders.get(&shape(module, inst)))
                .filter(|found| found.len() <= MAX_HOLDERS)
            {
                found.iter().for_each(|&other| *scores.entry((place, other)).or_default() += MAX_HOLDERS / found.len());
            }
        }
        let mut ranked = Vec::from_iter(
            scores.into_iter().map(|((place, other), score)| (Reverse(score), place.abs_diff(other), place, other)),
        );
        ranked.sort_unstable();
        ranked.into_iter().for_each(|(.., place, other)| _ = self.pair(module, new[place].into(), old[other].into()));
    }

    /// In their order: first lines with the same constants, then any that can be converted.
    fn pair_lines(&mut self, module: &Module, own: Block, new: Block) {
        for needs_shape in [true, false] {
            let mut rest = &module[own].lines[..];
            for &inst in &module[new].lines {
                let paired = self.own.get(&inst.into()).copied();
                let mut fits = |&old: &Inst| match paired {
                    Some(paired) => paired == old.into(),
                    None => {
                        (!needs_shape || shape(module, old) == shape(module, inst))
                            && self.pair(module, inst.into(), old.into())
                    }
                };
                rest = &rest[rest.iter().take(4 * MAX_HOLDERS).position(&mut fits).map_or(0, |found| found + 1)..];
            }
        }
    }

    /// A line that goes in one block, while its like comes in another, has moved.
    fn pair_moved_lines(&mut self, module: &Module, function: Global, later: Global) {
        let mut going: HashMap<u64, Vec<Inst>> = HashMap::default();
        for inst in module.locals(function).filter(|own| !self.kept.contains(own)).filter_map(Value::as_inst) {
            going.entry(shape(module, inst)).or_default().push(inst);
        }
        for inst in module
            .locals(later)
            .filter_map(Value::as_inst)
            .filter(|&inst| module[inst].opcode != Opcode::Phi && !module[inst].opcode.is_terminator())
        {
            let like = going.get(&shape(module, inst)).filter(|like| like.len() <= MAX_HOLDERS);
            like.into_iter().flatten().any(|&old| self.pair(module, inst.into(), old.into()));
        }
    }
}
