//! Callers may need different values back. The stores of each go to blocks of their own, one per exit.

use super::merging::{Member, Shared};
use super::{calls, exit_phis, show, wording};
use crate::analysis::Dominators;
use crate::ir::{Block, Global, HashSet, Inst, Module, Opcode, Value};
use crate::trace::Recorder;

/// By exit, its output block if it has anything to store.
pub(super) type StoreSet = Vec<Option<Block>>;

/// For each exit, the slots of the outputs that exist whenever it is taken.
pub(super) fn stores_by_exit(module: &Module, function: Global, stubs: &[Block], stores: &[Inst]) -> Vec<Vec<usize>> {
    let dominators = Dominators::of(module, function);
    let reaches = |from: Block, stub: Block| {
        let (mut seen, mut pending) = (HashSet::default(), vec![from]);
        while let Some(block) = pending.pop() {
            pending.extend(module.successors(block).filter(|&next| seen.insert(next)));
        }
        seen.contains(&stub)
    };
    let serves = |block: Block, stub: Block| match dominators.is_reachable(stub) {
        true => dominators.is_reachable(block) && dominators.dominates(block, stub),
        false => reaches(block, stub),
    };
    stubs
        .iter()
        .map(|&stub| (0..stores.len()).filter(|&slot| serves(module.block_of(stores[slot]), stub)).collect())
        .collect()
}

/// Adds a block per exit that stores each of `values` to its slot. It gets its branch when it is put on the way out.
fn build(
    rec: &mut Recorder,
    shared: &Shared,
    rank: usize,
    values: &[Vec<(usize, Value)>],
    mut position: usize,
) -> StoreSet {
    let mut set = vec![None; values.len()];
    for (code, exit) in shared.exits_by_code().into_iter().enumerate().filter(|&(_, exit)| !values[exit].is_empty()) {
        let block = shared.add_block_at(rec, &format!("output_block_{rank}_{code}"), position);
        position += 1;
        values[exit]
            .iter()
            .for_each(|&(slot, value)| _ = rec.append(calls::store(value, shared.slot(rec, slot)), block));

        set[exit] = Some(block);
    }
    set
}

pub(super) fn add_first(rec: &mut Recorder, shared: &mut Shared, first: Member, slots: Vec<Vec<usize>>) {
    let stores = &first.extracted.stores;
    let values = Vec::from_iter(
        slots.iter().map(|slots| Vec::from_iter(slots.iter().map(|&slot| (slot, rec[stores[slot]].operand(0))))),
    );
    for (exit, values) in values.iter().enumerate() {
        let merged = values
            .iter()
            .filter(|stored| first.candidate.number_of(stored.1).is_none())
            .find_map(|stored| stored.1.as_inst());
        shared.phi_blocks.extend(merged.map(|phi| (exit, rec.block_of(phi))));
    }
    let set = build(rec, shared, 0, &values, rec.blocks_of(shared.function).len());
    stores.iter().for_each(|&store| rec.erase(store));
    rec.step_if_edited(|_| wording::output_blocks_added(first.extracted.caller, &set, true));
    shared.store_sets.extend(Some(set).filter(|set| set.iter().any(Option::is_some)));
}

/// Returns the number of the set that serves this caller. None if it needs nothing back.
pub(super) fn add_for(rec: &mut Recorder, shared: &mut Shared, member: Member) -> Option<usize> {
    let (function, stores) = (member.extracted.function, &member.extracted.stores);
    let stubs = Vec::from(&rec.blocks_of(function)[rec.blocks_of(function).len() - shared.stubs.len()..]);
    let mut outputs: Vec<(usize, usize)> = Vec::new();
    for (exit, slots) in stores_by_exit(rec, function, &stubs, stores).into_iter().enumerate() {
        outputs.extend(slots.into_iter().map(|slot| (slot, exit)));
    }
    outputs.sort_unstable();
    let (mut values, mut claimed, end) =
        (vec![Vec::new(); stubs.len()], HashSet::default(), rec.blocks_of(shared.function).len());
    for (slot, exit) in outputs {
        let own = rec[stores[slot]].operand(0);
        let counterpart = match member.candidate.canonical_of(own) {
            Some(canonical) => shared.value_of(rec, canonical),
            None => {
                exit_phis::find_or_add(rec, shared, member, (own.as_inst().expect("a merged PHI"), exit), &mut claimed)
                    .into()
            }
        };
        values[exit].push((slot, counterpart));
    }
    show(rec, [shared.function]);
    let set = build(rec, shared, member.rank, &values, end);
    set.iter().flatten().next()?;
    rec.step(wording::output_blocks_added(member.extracted.caller, &set, false));

    let contents = |set: &StoreSet| Vec::from_iter(set.iter().map(|block| block.map(|block| stored(rec, block))));
    let Some(twin) = shared.store_sets.iter().position(|earlier| contents(earlier) == contents(&set)) else {
        shared.store_sets.push(set);
        return Some(shared.store_sets.len() - 1);
    };
    set.iter().flatten().for_each(|&block| rec.delete_block(block));
    rec.step(wording::duplicates_deleted(&set, &shared.store_sets[twin]));
    Some(twin)
}

/// The operands of a block's stores.
pub(super) fn stored(module: &Module, block: Block) -> Vec<Value> {
    module
        .insts(block)
        .filter(|&inst| module[inst].opcode == Opcode::Store)
        .flat_map(|store| module[store].values())
        .collect()
}
