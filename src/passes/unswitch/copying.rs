//! One copy of the loop, for one outcome of the test: clone, join at the exits, remap, specialise.

use super::cost::exclusive_blocks;
use super::{Visit, wording};
use crate::ir::{Block, HashMap, IndexMap, IndexSet, Inst, InstData, Value};
use crate::trace::{Provenance, Recorder, Tag};
use crate::transform::{
    ValueMap, clone_block, end_of_phis, erase_if_dead, located, phis_of, remove_edge_entries, split_off_head,
};

const SUFFIX: &str = ".us";

/// The loop as it was before the first copy. Exits go by the blocks they were then.
pub(super) struct Original {
    pub test: Inst,
    pub preheader: Block,
    pub blocks: Vec<Block>,
    /// Each exit, with the block that now holds its PHIs.
    pub exits: IndexMap<Block, Block>,
    /// The blocks that run only after one successor of the test, each with that successor.
    owners: HashMap<Block, Block>,
}

pub(super) struct LoopCopy {
    pub preheader: Block,
    /// From the loop's blocks, and then its exits, to their copies.
    pub blocks: IndexMap<Block, Block>,
}

impl Original {
    pub(super) fn of(rec: &Recorder, visit: &Visit, test: Inst) -> Self {
        let (dominators, block) = (rec.dominators(), rec.block_of(test));
        let owned_by =
            |side| exclusive_blocks(rec, &dominators, block, side).into_iter().map(move |owned| (owned, side));
        Self {
            test,
            preheader: visit.preheader(rec),
            blocks: visit.blocks().to_vec(),
            exits: visit.loops.exits(rec, visit.which).into_iter().map(|exit| (exit, exit)).collect(),
            owners: IndexSet::from_iter(rec.successors(block)).into_iter().flat_map(owned_by).collect(),
        }
    }

    /// The block that edges to `block` lead to now.
    pub(super) fn current(&self, block: Block) -> Block {
        self.exits.get(&block).copied().unwrap_or(block)
    }

    fn is_needed(&self, block: Block, side: Block) -> bool {
        self.owners.get(&block).is_none_or(|&owner| owner == side)
    }
}

struct Copier<'a> {
    original: &'a mut Original,
    tag: Tag,
    map: ValueMap,
}

/// Makes the copy in which the test always goes to `side`.
pub(super) fn copy_loop(
    rec: &mut Recorder,
    visit: &mut Visit,
    original: &mut Original,
    side: Block,
    tag: Tag,
) -> LoopCopy {
    let (needed, skipped): (Vec<Block>, Vec<Block>) =
        original.blocks.iter().partition(|&&block| original.is_needed(block, side));
    let exits: Vec<Block> = original.exits.keys().copied().filter(|&exit| original.is_needed(exit, side)).collect();
    let mut copier = Copier { original, tag, map: ValueMap::within_function() };

    rec.show_table(wording::value_map());
    let preheader = copier.clone_block(rec, copier.original.preheader);
    let mut blocks: IndexMap<Block, Block> =
        needed.iter().map(|&block| (block, copier.clone_block(rec, block))).collect();
    rec.step(wording::loop_cloned(visit.header(), tag, &skipped));
    blocks.extend(exits.into_iter().map(|exit| (exit, copier.join_at_exit(rec, visit, exit))));

    for copy in [preheader].into_iter().chain(blocks.values().copied()) {
        let mut replaced = IndexSet::default();
        for inst in rec[copy].lines.clone() {
            copier.map.remap_reporting(rec, inst, |decision| {
                replaced.extend((decision.new != decision.old).then_some(decision.old))
            });
        }
        rec.step_if_edited(|_| wording::block_remapped(copy, &replaced));
    }
    for &block in &skipped {
        let copied_successors = Vec::from_iter(rec.successors(block).filter_map(|to| copier.copy_of(to)));
        copied_successors.into_iter().for_each(|copy| remove_edge_entries(rec, block, copy));
    }
    rec.step_if_edited(|_| wording::skipped_entries_removed(&skipped));
    copier.specialise(rec, blocks[&side]);
    LoopCopy { preheader, blocks }
}

impl Copier<'_> {
    fn copy_of(&self, block: Block) -> Option<Block> {
        self.map.get(block)?.as_block()
    }

    fn clone_block(&mut self, rec: &mut Recorder, original: Block) -> Block {
        let position = rec.block_position(self.original.preheader);
        let copy = clone_block(rec, Provenance { original, tag: Some(self.tag) }, position, SUFFIX, &mut self.map);
        self.map.insert(original, copy);
        wording::list_copies(rec, original, copy);
        copy
    }

    /// The exit's PHIs move to a block of their own, which is copied. Both versions go on to the rest.
    fn join_at_exit(&mut self, rec: &mut Recorder, visit: &mut Visit, exit: Block) -> Block {
        let join = self.original.current(exit);
        // LLVM gives this name to the other half first, which may advance its counter.
        let passing = rec.suffixed_name(join.into(), ".split");
        rec.release_name(passing);
        let name = rec.suffixed_name(join.into(), ".split");
        let head = split_off_head(rec, join, end_of_phis(rec, join), name);
        visit.loops.add_block_in_front(head, join);
        self.original.exits.insert(exit, head);
        rec.step(wording::exit_split(join, head));
        let copy = self.clone_block(rec, head);

        let first = rec.first_non_phi(join).expect("a block has a terminator");
        let values = Vec::from_iter(rec.insts(head).filter(|&inst| !rec[inst].opcode.is_terminator()));
        for (position, &value) in values.iter().enumerate() {
            let name = rec.free_name(".us-phi");
            let merged = rec.insert(located(rec, InstData::phi(rec[value].ty, []).named(name), first), join, position);
            let copied = self.map.map(value.into());
            rec.replace_all_uses(value.into(), merged.into());
            // Debug records in the copy now read `merged` too, and are remapped later.
            self.map.insert(merged, copied);
            rec.add_entry(merged, value.into(), head);
            rec.add_entry(merged, copied, copy);
        }
        rec.step(wording::exit_cloned(head, join, &values));
        copy
    }

    fn specialise(&self, rec: &mut Recorder, target: Block) {
        let source = rec.block_of(self.original.test);
        let block = self.copy_of(source).expect("the test's block is always copied");
        let abandoned =
            Vec::from_iter(rec.successors(source).filter_map(|to| self.copy_of(to)).filter(|&to| to != target));
        abandoned.into_iter().for_each(|to| remove_edge_entries(rec, block, to));
        let test = rec.terminator_of(block);
        let condition: Value = rec[test].operand(0);
        rec.replace_terminator(block, located(rec, InstData::branch(target), test));
        let erased = erase_if_dead(rec, condition);
        for phi in phis_of(rec, target) {
            let entries: Vec<usize> =
                rec[phi].entries().enumerate().filter(|(_, entry)| entry.1 == block).map(|(index, _)| index).collect();
            entries.into_iter().rev().skip(1).for_each(|index| rec.remove_entry(phi, index));
        }
        rec.step(wording::specialised(block, target, self.tag, &erased));
    }
}
