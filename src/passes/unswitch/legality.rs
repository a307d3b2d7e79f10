//! Loops that must not be copied, whatever it costs.

use super::Visit;
use crate::ir::{Block, HashMap, Inst, Module, Opcode, Type};
use crate::trace::Recorder;

/// Targets on which the threads of a group may take different sides of a branch.
const DIVERGENT_ARCHITECTURES: [&str; 3] = ["amdgcn", "r600", "nvptx"];

#[derive(Clone, Copy, Debug)]
pub(super) enum Objection {
    NotEnabled,
    Divergent,
    Size(&'static str),
    /// A call with this attribute.
    Call(Inst, &'static str),
    IndirectBranch(Inst),
    Token(Inst),
    Irreducible(Block, Block),
    FuncletExit(Inst),
}

pub(super) fn objection(rec: &Recorder, visit: &Visit) -> Option<Objection> {
    let is_divergent = rec
        .triple
        .is_some_and(|triple| DIVERGENT_ARCHITECTURES.iter().any(|name| rec.symbols.text(triple).starts_with(name)));
    match (visit.options.unswitch_nontrivial, visit.mode.nontrivial) {
        (false, false) => return Some(Objection::NotEnabled),
        (false, true) if is_divergent => return Some(Objection::Divergent),
        _ => {}
    }
    let size =
        ["minsize", "optsize"].into_iter().find(|name| rec.has_attribute(rec.function_attrs(rec.function()), name));
    let mut pads = visit.loops.exits(rec, visit.which).into_iter().filter_map(|exit| rec.first_non_phi(exit));
    size.map(Objection::Size)
        .or_else(|| {
            visit.blocks().iter().flat_map(|&block| rec.insts(block)).find_map(|inst| forbids_copying(rec, inst))
        })
        .or_else(|| irreducible_edge(rec, visit))
        .or_else(|| {
            pads.find(|&pad| matches!(rec[pad].opcode, Opcode::CleanupPad | Opcode::CatchSwitch))
                .map(Objection::FuncletExit)
        })
}

fn forbids_copying(module: &Module, inst: Inst) -> Option<Objection> {
    let data = &module[inst];
    if data.opcode == Opcode::IndirectBr {
        Some(Objection::IndirectBranch(inst))
    } else if data.ty == Type::TOKEN && module.users(inst.into()).any(|user| module[user].block != data.block) {
        Some(Objection::Token(inst))
    } else {
        let attribute = ["convergent", "noduplicate"]
            .into_iter()
            .find(|name| data.call().is_some() && module.call_has_attribute(inst, name));
        attribute.map(|attribute| Objection::Call(inst, attribute))
    }
}

/// An edge that closes a cycle with more than one entrance.
fn irreducible_edge(rec: &Recorder, visit: &Visit) -> Option<Objection> {
    let dominators = rec.dominators();
    let ranks: HashMap<Block, usize> = dominators.reverse_postorder().zip(0..).collect();
    let mut edges = visit.blocks().iter().flat_map(|&from| rec.successors(from).map(move |to| (from, to)));
    let is_irregular = |&(from, to): &(Block, Block)| {
        visit.contains(to) && ranks[&to] <= ranks[&from] && !dominators.dominates(to, from)
    };
    edges.find(is_irregular).map(|(from, to)| Objection::Irreducible(from, to))
}
