//! Keeps a place in memory in a register: one load in front of the loop, PHIs within, and a store in each exit.

use super::places::{Obstacle, Place, Plan};
use super::{Visit, wording};
use crate::analysis::access_of;
use crate::ir::{Access, Block, Detail, IndexMap, Inst, InstData, Opcode, Value, unanimous};
use crate::trace::{Check, Recorder};
use crate::transform::{SsaUpdater, calls, lcssa, merge_locations};

/// What all the accesses say under one of these holds for the new ones too.
const ALIASING_METADATA: [&str; 3] = ["tbaa", "alias.scope", "noalias"];

pub(super) fn promote_all(rec: &mut Recorder, visit: &mut Visit) {
    let has_no_room = |exit| rec[rec.terminator_of(exit)].opcode == Opcode::CatchSwitch;
    if visit.loops.exits(rec, visit.which).into_iter().any(has_no_room) {
        return;
    }
    // A promoted pointer can make another address invariant.
    loop {
        let promoted_before = visit.tally.promoted;
        let mut refusals = Vec::new();
        for place in visit.places(rec) {
            match visit.plan(rec, &place) {
                Ok(plan) => {
                    promote(rec, visit, &place, &plan);
                    visit.tally.promoted += 1;
                }
                Err(obstacle) => refusals.push((place, obstacle)),
            }
        }
        if visit.tally.promoted == promoted_before {
            return refuse(visit, &refusals);
        }
    }
}

fn refuse(visit: &mut Visit, refusals: &[(Place, Obstacle)]) {
    for (place, obstacle) in refusals {
        let check = match obstacle {
            Obstacle::Shared(_) => Check::new("place-is-shared"),
            Obstacle::MayNotRun => Check::new("store-may-not-run"),
            Obstacle::Unlike => Check::new("unlike-accesses"),
        };
        visit.refusals.push((check, wording::not_promoted(visit.header(), place, *obstacle)));
    }
}

fn promote(rec: &mut Recorder, visit: &mut Visit, place: &Place, plan: &Plan) {
    wording::promoting(rec, place.pointer);
    rec.step(wording::place_found(rec, place, plan));
    let first = load_first_value(rec, visit, place, plan);

    // The accesses of one block are in order, so the last store wins.
    let mut at_end: IndexMap<Block, Value> = IndexMap::from_iter([(visit.preheader, first)]);
    for &store in place.accesses.iter().filter(|&&access| rec[access].opcode == Opcode::Store) {
        at_end.insert(rec.block_of(store), rec[store].operand(0));
    }
    let (_, namesake) = access_of(rec, newest(rec, place)).expect("it is a load or a store");
    let mut updater = SsaUpdater::with_values(plan.ty, namesake, at_end);
    let loaded = values_of_loads(rec, place, &mut updater);
    let mut last_values = Vec::new();
    if plan.moves_stores {
        for exit in visit.loops.exits(rec, visit.which) {
            last_values.push((exit, updater.value_in(rec, exit)));
        }
    }
    rec.step_if_edited(|_| wording::phis_added(place.pointer, &updater.new_phis));
    for (&load, &value) in &loaded {
        rec.replace_by(load, resolved(&loaded, value));
    }
    rec.step_if_edited(|_| wording::loads_replaced(place.pointer, Vec::from_iter(loaded.keys().copied())));
    if plan.moves_stores {
        let last_values = last_values.into_iter().map(|(exit, value)| (exit, resolved(&loaded, value))).collect();
        move_stores(rec, visit, place, plan, last_values);
    }
    if let Some(load) = first.as_inst().filter(|&load| !rec.is_used(load)) {
        rec.erase(load);
        rec.step(wording::erased(load, visit.preheader));
    }
    for each in visit.loops.postorder(&[visit.which]) {
        lcssa::close(rec, visit.loops, each);
    }
}

/// The access that LLVM meets first, and names the PHIs after.
fn newest(rec: &Recorder, place: &Place) -> Inst {
    rec.users(place.pointer).find(|user| place.accesses.contains(user)).unwrap_or(place.accesses[0])
}

fn aligned(data: InstData, plan: &Plan) -> InstData {
    data.with_detail(Detail::Access(Access { align_log2: Some(plan.alignment.ilog2() as u8), ..Access::default() }))
}

fn inherit_metadata(rec: &mut Recorder, new: Inst, place: &Place) {
    for kind in ALIASING_METADATA {
        let shared = unanimous(place.accesses.iter().map(|&access| rec.attached(access, kind)));
        rec.attach(new, kind, shared.flatten());
    }
}

fn load_first_value(rec: &mut Recorder, visit: &Visit, place: &Place, plan: &Plan) -> Value {
    if !plan.needs_first_value {
        return rec.poison(plan.ty);
    }
    let data = aligned(calls::load(plan.ty, place.pointer), plan).named(rec.suffixed_name(place.pointer, ".promoted"));
    let load = rec.insert_before(data, rec.terminator_of(visit.preheader));
    if plan.is_certain {
        inherit_metadata(rec, load, place);
    }
    rec.step(wording::first_loaded(place.pointer, load, visit.preheader, plan));
    load.into()
}

fn values_of_loads(rec: &mut Recorder, place: &Place, updater: &mut SsaUpdater) -> IndexMap<Inst, Value> {
    let mut loaded = IndexMap::default();
    let mut current: IndexMap<Block, Value> = IndexMap::default();
    for &access in &place.accesses {
        let block = rec.block_of(access);
        if rec[access].opcode == Opcode::Store {
            current.insert(block, rec[access].operand(0));
        } else {
            loaded.insert(access, *current.entry(block).or_insert_with(|| updater.value_on_entry(rec, block)));
        }
    }
    loaded
}

/// A stored value can itself be one of the loads that go.
fn resolved(loaded: &IndexMap<Inst, Value>, value: Value) -> Value {
    let chain = std::iter::successors(Some(value), |value| loaded.get(&value.as_inst()?).copied());
    chain.take(loaded.len() + 1).last().unwrap_or(value)
}

fn move_stores(rec: &mut Recorder, visit: &mut Visit, place: &Place, plan: &Plan, last_values: Vec<(Block, Value)>) {
    let stores = Vec::from_iter(place.accesses.iter().copied().filter(|&access| rec[access].opcode == Opcode::Store));
    let mut exits = Vec::new();
    for (exit, mut value) in last_values {
        if !visit.loops.stays_closed(rec, rec.terminator_of(exit), value) {
            let entries = rec.predecessors(exit).map(|from| (value, from));
            let phi = InstData::phi(plan.ty, entries).named(rec.suffixed_name(value, ".lcssa"));
            value = rec.insert(phi, exit, 0).into();
        }
        // Behind the stores of the places that were promoted before.
        let earlier = rec[exit].lines[rec.body_start(exit)..].iter().take_while(|line| visit.new_stores.contains(line));
        let position = rec.body_start(exit) + earlier.count();
        let store = rec.insert(aligned(calls::store(value, place.pointer), plan), exit, position);
        merge_locations(rec, store, &stores);
        inherit_metadata(rec, store, place);
        visit.new_stores.push(store);
        exits.push(exit);
    }
    for store in stores {
        rec.erase(store);
    }
    rec.step(wording::stores_moved(place.pointer, exits));
}
