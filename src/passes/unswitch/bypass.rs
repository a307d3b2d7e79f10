//! The way from the preheader to an exit, around the loop.

use super::{Visit, aftermath, wording};
use crate::analysis::{Loop, Loops};
use crate::ir::{Block, Inst, InstData, Module, Name};
use crate::trace::Recorder;
use crate::transform::{end_of_phis, phis_of, relabel_entries, split_at};

/// A PHI in `exit` whose value on the edge `from` the loop does not exist before the loop.
pub(super) fn variant_phi(module: &Module, visit: &Visit, from: Block, exit: Block) -> Option<Inst> {
    module.phis(exit).find(|&phi| module[phi].incoming(from).is_some_and(|value| !visit.is_invariant(module, value)))
}

pub(super) struct Bypass {
    from: Block,
    exit: Block,
    /// Where the bypass ends: the exit itself if the loop no longer needs it, or else its second half.
    pub target: Block,
    replaces_edges: bool,
    /// The exit's PHIs, each with the name for its partner in the second half.
    partners: Vec<(Inst, Name)>,
}

impl Bypass {
    pub(super) fn open(rec: &mut Recorder, visit: &mut Visit, from: Block, exit: Block, replaces_edges: bool) -> Self {
        let mut bypass = Self { from, exit, target: exit, replaces_edges, partners: Vec::new() };
        if !replaces_edges || rec.predecessors(exit).any(|other| other != from) {
            let name = rec.suffixed_name(exit.into(), ".split");
            bypass.target = split_at(rec, exit, end_of_phis(rec, exit), name);
            visit.loops.add_block(visit.loops.innermost(exit), bypass.target);
            bypass.partners =
                phis_of(rec, exit).into_iter().map(|phi| (phi, rec.suffixed_name(phi.into(), ".split"))).collect();
            rec.step(wording::exit_split_for_bypass(exit, bypass.target));
        }
        bypass
    }

    pub(super) fn mend_phis(&self, rec: &mut Recorder, above: Block) {
        if self.target == self.exit {
            relabel_entries(rec, self.exit, self.from, above);
            return rec.step_if_edited(|_| wording::exit_phis_relabelled(self.exit, self.from, above));
        }
        for (position, &(phi, name)) in self.partners.iter().enumerate() {
            let moved: Vec<_> =
                rec[phi].entries().enumerate().rev().filter(|(_, entry)| entry.1 == self.from).collect();
            if self.replaces_edges {
                moved.iter().for_each(|&(index, _)| rec.remove_entry(phi, index));
            }
            let entries = moved.into_iter().map(|(_, (value, _))| (value, above));
            let partner = rec.insert(InstData::phi(rec[phi].ty, entries).named(name), self.target, position);
            rec.replace_all_uses(phi.into(), partner.into());
            rec.add_entry(partner, phi.into(), self.exit);
        }
        rec.step_if_edited(|_| wording::exit_phis_partnered(self.exit, self.target, above));
    }
}

/// A loop that has lost its last way back into the loop around it is no longer part of that.
pub(super) fn settle_in_nest(rec: &mut Recorder, visit: &mut Visit) {
    let exits = visit.loops.exits(rec, visit.which);
    let is_left = |&around: &Loop| !exits.iter().any(|&exit| visit.loops.contains(around, exit));
    let left: Vec<Loop> = visit.loops.outward(visit.loops.parent(visit.which)).take_while(is_left).collect();
    if let Some(&parent) = left.first() {
        visit.loops.refresh(&Loops::of(rec, &rec.dominators()), &[], &[]);
        wording::show_loop_tree(rec, visit.loops, &[visit.which]);
        rec.step(wording::left_parent(visit.header(), visit.loops.header(parent)));
        aftermath::restore_form(rec, visit.loops, &left);
    }
}
