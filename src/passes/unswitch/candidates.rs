//! The tests that a loop could be copied for.

use super::Visit;
use super::condition::Invariance;
use super::inject::Injection;
use crate::ir::{Inst, Module, Opcode, Type, Value};

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    /// A branch, a switch, a select or a guard.
    pub inst: Inst,
    pub basis: Basis,
}

#[derive(Clone, Debug)]
pub(super) enum Basis {
    Invariant(Invariance),
    /// The condition, computed by `chain`, stays `known` once it is.
    Stable {
        chain: Vec<Inst>,
        known: bool,
    },
    Injected(Injection),
}

impl Candidate {
    /// The outcome of a branch that the copy is for.
    pub(super) fn copied_outcome(&self) -> bool {
        match self.basis {
            Basis::Invariant(Invariance::Leaves(junction, _)) => junction.decisive(),
            Basis::Stable { known, .. } => known,
            _ => true,
        }
    }

    /// What the test in front of the loop will be about.
    pub(super) fn subjects(&self) -> Vec<Value> {
        match &self.basis {
            Basis::Invariant(invariance) => invariance.values().to_vec(),
            Basis::Stable { chain, .. } => vec![chain[0].into()],
            Basis::Injected(injection) => injection.bounds.iter().filter_map(|bound| bound.value()).collect(),
        }
    }
}

pub(super) fn is_guard(module: &Module, inst: Inst) -> bool {
    module.intrinsic_name(inst) == Some("experimental.guard")
}

/// Those whose condition is invariant, or has invariant leaves. Inner loops have had their turn.
pub(super) fn invariant_tests(module: &Module, visit: &Visit) -> Vec<Candidate> {
    let insts = visit.blocks().iter().filter(|&&block| visit.owns(block)).flat_map(|&block| module.insts(block));
    insts
        .filter_map(|inst| Some(Candidate { inst, basis: Basis::Invariant(invariance(module, visit, inst)?) }))
        .collect()
}

fn invariance(module: &Module, visit: &Visit, inst: Inst) -> Option<Invariance> {
    let data = &module[inst];
    let of_condition = || Invariance::of(module, visit, data.operand(0));
    let has_choice = || data.successors().any(|to| to != data.successor(0));
    match data.opcode {
        Opcode::Select if data.ty != Type::BOOL && module.type_of(data.operand(0)) == Type::BOOL => of_condition(),
        Opcode::Br if has_choice() => of_condition(),
        Opcode::Switch if has_choice() => Some(data.operand(0))
            .filter(|&value| value.as_const().is_none() && visit.is_invariant(module, value))
            .map(Invariance::Full),
        Opcode::Call if visit.options.unswitch_guards && is_guard(module, inst) => {
            Invariance::of(module, visit, data.arguments().next()?)
                .filter(|invariance| matches!(invariance, Invariance::Full(_)))
        }
        _ => None,
    }
}
