//! Keeping PHIs in step with edges.

use crate::ir::{Block, HashMap, Inst, Module};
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
