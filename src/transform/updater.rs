//! Finds which of a value's definitions reaches a use, and adds PHIs as uses turn out to need them.
//!
//! `ssa` does the same for all uses at once. LLVM has both ways, and they name and order PHIs differently.

use super::phis_of;
use crate::ir::{Block, HashMap, HashSet, IndexSet, Inst, InstData, Module, Opcode, Value};
use crate::trace::Recorder;

pub struct SsaUpdater {
    /// Gives new PHIs their type and name.
    original: Inst,
    /// The value in a block. A definition stands at the top of its block.
    known: HashMap<Block, Value>,
    /// The blocks in which definitions meet.
    joins: HashSet<Block>,
    pub new_phis: Vec<Inst>,
}

/// In the order of the block's PHIs, if it has any.
fn predecessors(module: &Module, block: Block) -> Vec<Block> {
    match module.phis(block).next() {
        Some(phi) => module[phi].entries().map(|entry| entry.1).collect(),
        None => module.predecessors(block).collect(),
    }
}

impl SsaUpdater {
    pub fn new(rec: &Recorder, original: Inst, definitions: &[Inst]) -> Self {
        let blocks: Vec<Block> = definitions.iter().map(|&inst| rec.block_of(inst)).collect();
        let joins = rec.dominators().iterated_frontier(rec, &blocks, |_| true).into_iter().collect();
        let known = blocks.into_iter().zip(definitions.iter().map(|&inst| inst.into())).collect();
        Self { original, known, joins, new_phis: Vec::new() }
    }

    /// The value in `block`, if a use has needed it.
    pub fn known_value(&self, block: Block) -> Option<Value> {
        self.known.get(&block).copied()
    }

    pub fn value_in(&mut self, rec: &mut Recorder, block: Block) -> Value {
        let (region, first_new) = (self.region_above(rec, block), self.new_phis.len());
        for &join in &region {
            if self.joins.contains(&join) && !self.known.contains_key(&join) && !self.adopt_phi(rec, join) {
                let name = rec.derived_name(self.original.into(), "");
                let phi = rec.insert(InstData::phi(rec[self.original].ty, []).named(name), join, 0);
                self.known.insert(join, phi.into());
                self.new_phis.push(phi);
            }
        }
        region.iter().for_each(|&block| _ = self.reaching(rec, block));
        for phi in Vec::from(&self.new_phis[first_new..]).into_iter().rev() {
            let join = rec.block_of(phi);
            let older = rec.phis(join).nth(1).map(|older| Vec::from_iter(rec[older].entries().map(|entry| entry.1)));
            for from in older.unwrap_or_else(|| rec.predecessors(join).collect()) {
                let value = self.reaching(rec, from);
                rec.add_entry(phi, value, from);
            }
        }
        self.reaching(rec, block)
    }

    /// The value for an instruction in `block`. LLVM does not recognise its own PHI in a block that has two edges from
    /// one predecessor, and adds another for each further use.
    pub fn value_within(&mut self, rec: &mut Recorder, block: Block) -> Value {
        let own = self
            .known_value(block)
            .and_then(Value::as_inst)
            .filter(|phi| self.new_phis.contains(phi) && rec.block_of(*phi) == block);
        match own.filter(|&phi| IndexSet::from_iter(rec.predecessors(block)).len() < rec[phi].entries().len()) {
            None => self.value_in(rec, block),
            Some(phi) => {
                let name = rec.derived_name(self.original.into(), "");
                let twin = rec.insert(InstData::phi(rec[phi].ty, rec[phi].entries()).named(name), block, 0);
                self.new_phis.push(twin);
                twin.into()
            }
        }
    }

    /// The blocks between the known ones and `start`, in postorder.
    fn region_above(&self, module: &Module, start: Block) -> Vec<Block> {
        let (mut members, mut roots, mut pending) = (HashSet::default(), IndexSet::default(), vec![start]);
        while let Some(block) = pending.pop().filter(|block| !self.known.contains_key(block)) {
            members.insert(block);
            for from in predecessors(module, block) {
                if self.known.contains_key(&from) {
                    roots.insert(from);
                } else if members.insert(from) {
                    pending.push(from);
                }
            }
        }
        let (mut order, mut stack) = (Vec::new(), Vec::from_iter(roots.into_iter().rev().map(|root| (root, false))));
        while let Some((block, is_finished)) = stack.pop() {
            if is_finished {
                order.push(block);
            } else {
                stack.push((block, true));
                stack.extend(module.successors(block).filter(|next| members.remove(next)).map(|next| (next, false)));
            }
        }
        order
    }

    /// The nearest block at or above `start` in the dominator tree that decides the value.
    fn deciding_block(&self, rec: &Recorder, start: Block) -> Option<Block> {
        let dominators = rec.dominators();
        let mut upward = std::iter::successors(Some(start), |&block| dominators.immediate_dominator(block));
        upward.find(|block| self.known.contains_key(block) || self.joins.contains(block))
    }

    fn reaching(&mut self, rec: &mut Recorder, block: Block) -> Value {
        let found = self.deciding_block(rec, block).and_then(|deciding| self.known_value(deciding));
        let value = found.unwrap_or_else(|| rec.poison(rec[self.original].ty));
        *self.known.entry(block).or_insert(value)
    }

    /// Takes a PHI that `join` already has, if it merges the right values.
    fn adopt_phi(&mut self, rec: &Recorder, join: Block) -> bool {
        let matched = phis_of(rec, join).into_iter().find_map(|phi| self.matching_phis(rec, phi));
        matched.map(|phis| self.known.extend(phis)).is_some()
    }

    /// `first` and the PHIs that feed it, if together they are what would be built.
    fn matching_phis(&self, rec: &Recorder, first: Inst) -> Option<HashMap<Block, Value>> {
        let (mut assumed, mut pending) = (HashMap::from_iter([(rec.block_of(first), first.into())]), vec![first]);
        while let Some(phi) = pending.pop() {
            for (value, from) in rec[phi].entries() {
                let deciding = self.deciding_block(rec, from)?;
                match self.known_value(deciding).or(assumed.get(&deciding).copied()) {
                    Some(expected) if expected == value => {}
                    Some(_) => return None,
                    None => {
                        pending.push(
                            rec.inst_with(value, Opcode::Phi).filter(|&feeder| rec.block_of(feeder) == deciding)?,
                        );
                        assumed.insert(deciding, value);
                    }
                }
            }
        }
        Some(assumed)
    }
}
