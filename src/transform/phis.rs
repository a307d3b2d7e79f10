//! Keeping PHIs in step with edges.

use crate::analysis::{Definedness, Taint};
use crate::ir::{Block, ConstData, HashMap, Inst, Module, Opcode, Value};
use crate::trace::Recorder;

/// A block's PHIs, as a list that stays valid while the block is edited.
pub fn phis_of(module: &Module, block: Block) -> Vec<Inst> {
    module.phis(block).collect()
}

/// Removes the PHI's first entry for `from`, if it has one.
pub fn remove_entry_for(rec: &mut Recorder, phi: Inst, from: Block) {
    let index = rec[phi].entries().position(|entry| entry.1 == from);
    if let Some(index) = index {
        rec.remove_entry(phi, index);
    }
}

/// One edge from `from` to `block` has gone, so each PHI there loses one entry. PHIs left with one or none stay.
pub fn remove_edge_entries(rec: &mut Recorder, from: Block, block: Block) {
    phis_of(rec, block).into_iter().for_each(|phi| remove_entry_for(rec, phi, from));
}

/// The same, but a PHI that is left with one value, or with none, goes too.
pub fn remove_edge_and_fold(rec: &mut Recorder, from: Block, block: Block) {
    for phi in phis_of(rec, block) {
        remove_entry_for(rec, phi, from);
        let values: Vec<Value> = rec[phi].entries().map(|entry| entry.0).filter(|&value| value != phi.into()).collect();
        match values.split_first() {
            None => rec.erase(phi),
            Some((&only, rest)) if rest.iter().all(|&value| value == only) => rec.replace_by(phi, only),
            Some(_) => {}
        }
    }
}

/// The edges from `old` to `block` now come from `new`.
pub fn relabel_entries(rec: &mut Recorder, block: Block, old: Block, new: Block) {
    phis_of(rec, block).into_iter().for_each(|phi| _ = rec.replace_operands(phi, old.into(), new.into()));
}

/// The value that a PHI may be replaced by. An `undef` or `poison` entry may stand for any value that is at hand.
pub fn simplified_phi(rec: &mut Recorder, phi: Inst) -> Option<Value> {
    let values = rec[phi].entries().map(|entry| entry.0).filter(|&value| value != phi.into());
    let (vague, definite): (Vec<Value>, Vec<Value>) = values.partition(|&value| rec.is_undef_or_poison(value));
    let undef = vague.iter().copied().find(|&value| rec.const_data(value) == Some(&ConstData::Undef));
    let Some(&only) = definite.first() else { return undef.or_else(|| Some(rec.poison(rec[phi].ty))) };
    if definite.iter().any(|&value| value != only) {
        return None;
    } else if vague.is_empty() {
        return Some(only);
    }
    let (dominators, block) = (rec.dominators(), rec.block_of(phi));
    let is_at_hand = only.as_inst().is_none_or(|inst| match rec[inst].opcode {
        Opcode::Invoke => {
            rec.single_predecessor(rec[inst].successor(0)).is_some()
                && dominators.dominates(rec[inst].successor(0), block)
        }
        _ => rec.block_of(inst) != block && dominators.dominates(rec.block_of(inst), block),
    });
    let is_no_worse =
        || Definedness { module: rec, dominators: &dominators, taint: Taint::Poison }.holds(only, Some(block));
    (is_at_hand && (undef.is_none() || is_no_worse())).then_some(only)
}

/// Removes every entry that matches no edge into `block`, last first, and returns the blocks they named.
pub fn remove_surplus_entries(rec: &mut Recorder, block: Block) -> Vec<Block> {
    let mut edges: HashMap<Block, isize> = HashMap::default();
    rec.predecessors(block).for_each(|from| *edges.entry(from).or_default() += 1);
    let mut named = Vec::new();
    for phi in phis_of(rec, block) {
        let mut unmatched = edges.clone();
        let is_surplus = |&(_, (_, from)): &(usize, (_, Block))| {
            let count = unmatched.entry(from).or_default();
            *count -= 1;
            *count < 0
        };
        let surplus: Vec<_> = rec[phi].entries().enumerate().filter(is_surplus).collect();
        for &(index, (_, from)) in surplus.iter().rev() {
            rec.remove_entry(phi, index);
            if !named.contains(&from) {
                named.push(from);
            }
        }
    }
    named
}
