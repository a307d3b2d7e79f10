//! Giving a region blocks of its own, and joining what is left once it has gone.

use super::boundary::Boundary;
use super::{function_of, show, wording};
use crate::ir::{Block, Inst, InstData, Opcode, Value};
use crate::trace::Recorder;
use crate::transform::{phis_of, relabel_entries, split_at};

/// A region that fills its blocks.
pub(super) struct Cut {
    /// With the branch that was added at its end, if it had none.
    pub insts: Vec<Inst>,
    /// Whether that branch was added.
    pub falls_through: bool,
}

pub(super) fn cut(rec: &mut Recorder, insts: &[Inst]) -> Cut {
    show(rec, [function_of(rec, insts[0])]);
    let (first, last) = (insts[0], insts[insts.len() - 1]);
    let (block, falls_through) = (rec.block_of(first), !rec[last].opcode.is_terminator());
    let name = rec.suffixed_name(block.into(), "_to_outline");
    let mut insts = insts.to_vec();
    let rest = falls_through.then(|| {
        let (end, name) = (rec.block_of(last), rec.suffixed_name(block.into(), "_after_outline"));
        let next = rec.insts(end).skip_while(|&inst| inst != last).nth(1).expect("a block ends in a terminator");
        let rest = split_at(rec, end, rec.position_of(next), name);
        insts.push(rec.terminator_of(end));
        rest
    });
    let boundary = Boundary::of(rec, &insts);
    let entrance = rec.predecessors(block).find(|&from| !boundary.ends(rec, from));
    let entry = split_at(rec, block, rec.position_of(first), name);
    if rec[first].opcode == Opcode::Phi {
        // The PHIs have moved, so the edges from inside follow them, and the one from outside now comes by way of `block`.
        relabel_entries(rec, entry, block, entry);
        relabel_entries(rec, entry, entrance.expect("the region has one entrance"), block);
        let branches = Vec::from_iter(insts.iter().copied().filter(|&inst| rec[inst].opcode == Opcode::Br));
        branches.into_iter().for_each(|branch| _ = rec.replace_operands(branch, block.into(), entry.into()));
    }
    rec.begin_stage();
    rec.step(wording::cut(rec.function(), block, entry, rest));
    Cut { insts, falls_through }
}

/// Gives each exit whose PHIs have several entries from the region a block inside it, which merges those entries.
/// Returns the instructions of those blocks.
pub(super) fn merge_exit_phis(rec: &mut Recorder, boundary: &Boundary) -> Vec<Inst> {
    let mut added = Vec::new();
    for &exit in &boundary.exits {
        let phis = Vec::from_iter(phis_of(rec, exit).into_iter().filter(|phi| boundary.merged_phis.contains(phi)));
        if phis.is_empty() {
            continue;
        }
        let name = rec.suffixed_name(exit.into(), ".split");
        let inner = rec.add_block_before(name, exit);
        for &phi in &phis {
            let moved = Vec::from_iter(boundary.entries_from_inside(rec, phi));
            let name = rec.suffixed_name(phi.into(), ".ce");
            let twin: Value =
                rec.append(InstData::phi(rec[phi].ty, moved.iter().map(|entry| entry.1)).named(name), inner).into();
            moved.iter().rev().for_each(|entry| rec.remove_entry(phi, entry.0));
            rec.add_entry(phi, twin, inner);
        }
        let branches = Vec::from_iter(rec.users(exit.into()).filter(|&user| boundary.contains(user)));
        branches.into_iter().for_each(|branch| _ = rec.replace_operands(branch, exit.into(), inner.into()));
        rec.append(InstData::branch(exit), inner);
        added.extend(rec.insts(inner));
        rec.step(wording::exit_phis_merged(exit, inner, &phis));
    }
    added
}

/// `rest` was cut off behind the region, and only the call in `block` leads to it now.
pub(super) fn rejoin(rec: &mut Recorder, block: Block, rest: Block) {
    show(rec, [rec.function()]);
    rec.erase(rec.terminator_of(block));
    rec[rest].lines.clone().into_iter().for_each(|inst| rec.move_to_end(inst, block));
    rec.replace_all_uses(rest.into(), block.into());
    rec.delete_block(rest);
    rec.step(wording::rejoined(block, rest));
}
