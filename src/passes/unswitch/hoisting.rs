//! Putting the test in front of the loop.

use super::condition::Junction;
use super::{NAME, Visit, wording};
use crate::analysis::{Definedness, Taint};
use crate::ir::{Block, Inst, InstData, Opcode, Type, Value};
use crate::trace::Recorder;
use crate::transform::{ValueMap, clone_line, split_at};

/// Returns the block for the test, and the loop's new preheader.
pub(super) fn split_preheader(rec: &mut Recorder, visit: &mut Visit) -> (Block, Block) {
    let above = visit.preheader(rec);
    let name = rec.suffixed_name(above.into(), ".split");
    let preheader = split_at(rec, above, rec.position_of(rec.terminator_of(above)), name);
    visit.loops.add_block(visit.loops.innermost(above), preheader);
    rec.begin_stage();
    rec.step(wording::preheader_split(above, preheader));
    (above, preheader)
}

/// Whether a branch on `value` at the end of a block could be undefined behaviour.
pub(super) fn may_be_poison(rec: &Recorder, value: Value, at: Option<Block>) -> bool {
    !Definedness { module: rec, dominators: &rec.dominators(), taint: Taint::UndefOrPoison }.holds(value, at)
}

pub(super) fn freeze(rec: &mut Recorder, value: Value, block: Block) -> Value {
    let name = rec.suffixed_name(value, ".fr");
    let frozen = rec.insert_before(
        InstData::new(Opcode::Freeze, rec.type_of(value), [value]).named(name),
        rec.terminator_of(block),
    );
    rec.step(wording::frozen(value, frozen));
    frozen.into()
}

/// Moves a branch or a switch to the end of `above`, and gives each of its edges a new target.
pub(super) fn move_terminator(rec: &mut Recorder, terminator: Inst, above: Block, condition: Value, targets: &[Block]) {
    rec.erase(rec.terminator_of(above));
    rec.move_to_end(terminator, above);
    let edges = Vec::from_iter(
        (0..rec[terminator].operands.len()).filter(|&index| rec[terminator].operand(index).as_block().is_some()),
    );
    edges.into_iter().zip(targets).for_each(|(index, &target)| rec.set_operand(terminator, index, target.into()));
    if rec[terminator].operand(0) != condition {
        rec.set_operand(terminator, 0, condition);
    }
}

/// Tests the invariant leaves of `original`'s condition in `above`. What is known in `context` may spare a freeze.
pub(super) fn test_leaves(
    rec: &mut Recorder,
    visit: &Visit,
    original: Inst,
    (junction, leaves): (Junction, &[Value]),
    above: Block,
    [if_true, if_false]: [Block; 2],
    context: Option<Block>,
) {
    let make_safe = |&leaf: &Value| match visit.options.unswitch_freezes && may_be_poison(rec, leaf, context) {
        true => freeze(rec, leaf, above),
        false => leaf,
    };
    let operands: Vec<Value> = leaves.iter().map(make_safe).collect();
    let join = |left, right| {
        let name = rec.unnamed(junction.opcode().keyword(), "");
        rec.insert_before(
            InstData::new(junction.opcode(), Type::BOOL, [left, right]).named(name),
            rec.terminator_of(above),
        )
        .into()
    };
    let condition = operands.into_iter().reduce(join).expect("there is a leaf");
    let branch = rec.replace_terminator(above, InstData::conditional_branch(condition, if_true, if_false));
    // The leaves decide at most as often as the whole did, so only weights that call it unlikely still hold.
    let is_unlikely = |weights: Vec<u64>| {
        let total: u64 = weights.iter().sum();
        weights.len() == 2 && total > 0 && 2 * weights[usize::from(!junction.decisive())] <= total
    };
    let inherits = visit.options.unswitch_estimates_profile && rec.branch_weights(original).is_some_and(is_unlikely);
    set_profile(rec, visit, branch, inherits.then_some(original));
    rec.step(wording::leaves_tested(junction, leaves, above, rec.block_of(original)));
}

/// Computes `original`'s condition in `above` too. `chain` lists users before their operands.
pub(super) fn test_chain(
    rec: &mut Recorder,
    visit: &Visit,
    original: Inst,
    chain: &[Inst],
    above: Block,
    [if_true, if_false]: [Block; 2],
) {
    rec.erase(rec.terminator_of(above));
    let mut map = ValueMap::within_function();
    for &inst in chain.iter().rev() {
        let stem = rec.label(rec[inst].name).into_owned();
        let name = rec.unnamed(&stem, ".once");
        let copy = clone_line(rec, inst, name, above, &mut map);
        map.remap(rec, copy);
    }
    let branch = rec.append(InstData::conditional_branch(map.map(chain[0].into()), if_true, if_false), above);
    set_profile(rec, visit, branch, Some(original));
    rec.step(wording::chain_tested(chain[0], above));
}

/// Gives a new branch the weights of `source`. Without any, a profiled function says that they are unknown.
pub(super) fn set_profile(rec: &mut Recorder, visit: &Visit, branch: Inst, source: Option<Inst>) {
    let mut profile =
        source.and_then(|source| rec.attached(source, "prof")).filter(|_| !visit.options.drops_new_weights);
    let entry_count = rec
        .attachment(&rec[rec.function()].attachments, "prof")
        .and_then(|profile| rec.md_references(profile.node).nth(1));
    if profile.is_none() && entry_count.and_then(|count| rec.md_integer(count)).is_some_and(|count| count > 0) {
        let pass = rec.string_metadata(NAME);
        profile = Some(rec.headed_tuple("unknown", [pass]));
    }
    rec.attach(branch, "prof", profile);
}
