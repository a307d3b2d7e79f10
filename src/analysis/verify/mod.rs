//! Lists what is wrong with a function. In valid IR:
//!
//! - every block ends in a terminator and holds no other; nothing branches to the entry block;
//! - PHIs come first in their block, and have one entry per incoming edge, equal for equal blocks;
//! - every operand is in the function, and its definition dominates its use;
//! - exception pads come right after the PHIs, and are reached by unwind edges alone;
//! - operands have the types their instruction needs (`typing`).
//!
//! Attributes, intrinsic signatures and the contents of metadata are not checked.

mod typing;

use super::Dominators;
use crate::ir::{Block, Detail, Diagnostic, Global, HashMap, HashSet, Inst, Module, Opcode, Property, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A PHI entry without an edge. `operand` is its value.
    SurplusEntry {
        operand: usize,
    },
    /// An edge without a PHI entry.
    MissingEntry {
        from: Block,
    },
    NotDominated {
        operand: usize,
    },
    /// The operand has been erased, or belongs to another function.
    Dangling {
        operand: usize,
    },
    /// Any other rule, as a sentence.
    Rule(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub block: Block,
    /// None for an empty block.
    pub inst: Option<Inst>,
    pub problem: Problem,
}

impl Fault {
    pub fn describe(&self, module: &Module) -> String {
        let operand_text =
            |index: usize| self.inst.map_or_else(String::new, |inst| module.value_text(module[inst].operand(index)));
        match self.problem {
            Problem::SurplusEntry { operand } => {
                format!("this PHI has an entry for '{}' that matches no incoming edge", operand_text(operand + 1))
            }
            Problem::MissingEntry { from } => {
                format!("this PHI lacks an entry for the edge from '{}'", module.value_text(from.into()))
            }
            Problem::NotDominated { operand } => {
                format!("the definition of '{}' does not dominate this use", operand_text(operand))
            }
            Problem::Dangling { operand } => format!("'{}' is not in this function", operand_text(operand)),
            Problem::Rule(rule) => rule.into(),
        }
    }
}

/// Checks a module that was read from `source`, and places its first fault in that text.
pub fn verify_input(module: &Module, source: &str) -> Result<(), Diagnostic> {
    let Some(fault) = module.definitions().find_map(|function| verify_function(module, function).into_iter().next())
    else {
        return Ok(());
    };
    Err(Diagnostic::at(source, fault.inst.map_or(0, |inst| module[inst].offset as usize), fault.describe(module)))
}

pub fn verify_function(module: &Module, function: Global) -> Vec<Fault> {
    if module.blocks_of(function).is_empty() {
        return Vec::new();
    }
    let dominators = Dominators::of(module, function);
    let mut verifier = Verifier { module, function, dominators, passed: HashSet::default(), faults: Vec::new() };
    module.blocks_of(function).iter().for_each(|&block| verifier.block(block));
    verifier.faults
}

struct Verifier<'a> {
    module: &'a Module,
    function: Global,
    dominators: Dominators,
    /// The instructions of the current block that stand above the current one.
    passed: HashSet<Inst>,
    faults: Vec<Fault>,
}

impl Verifier<'_> {
    fn report(&mut self, inst: Inst, problem: Problem) {
        self.faults.push(Fault { block: self.module.block_of(inst), inst: Some(inst), problem });
    }

    fn require(&mut self, holds: bool, inst: Inst, rule: &'static str) {
        if !holds {
            self.report(inst, Problem::Rule(rule));
        }
    }

    fn block(&mut self, block: Block) {
        let module = self.module;
        let last = module[block].lines.last().copied();
        if module.terminator(block).is_none() {
            self.faults.push(Fault { block, inst: last, problem: Problem::Rule("the block has no terminator") });
        }
        self.passed.clear();
        let mut only_phis = true;
        for &inst in &module[block].lines {
            let opcode = module[inst].opcode;
            if opcode == Opcode::Phi {
                self.require(only_phis, inst, "PHIs must come first in their block");
                self.phi_entries(inst, block);
            } else if opcode.is_exception_pad() {
                self.require(only_phis, inst, "an exception pad must be the first instruction after the PHIs");
                let has_personality = module[self.function]
                    .properties
                    .iter()
                    .any(|property| matches!(property, Property::Constant("personality", _)));
                self.require(has_personality, inst, "an exception pad needs a 'personality' on its function");
            }
            if opcode.is_terminator() {
                self.require(Some(inst) == last, inst, "a terminator must be last in its block");
                self.edges(inst);
            }
            only_phis &= opcode == Opcode::Phi;
            self.operands(inst, block);
            if let Err(rule) = typing::check(module, self.function, inst) {
                self.report(inst, Problem::Rule(rule));
            }
            self.passed.insert(inst);
        }
    }

    fn phi_entries(&mut self, phi: Inst, block: Block) {
        let module = self.module;
        // Per predecessor: the edges still without an entry, and the value of its first entry.
        let mut edges: HashMap<Block, (usize, Option<Value>)> = HashMap::default();
        module.predecessors(block).for_each(|from| edges.entry(from).or_default().0 += 1);
        for (index, (value, from)) in module[phi].entries().enumerate() {
            match edges.get_mut(&from) {
                Some((unmatched @ 1.., first)) => {
                    *unmatched -= 1;
                    self.require(
                        *first.get_or_insert(value) == value,
                        phi,
                        "a PHI's entries for one block must be equal",
                    );
                }
                _ => self.report(phi, Problem::SurplusEntry { operand: 2 * index }),
            }
        }
        for from in module.predecessors(block) {
            if edges.remove(&from).is_some_and(|(unmatched, _)| unmatched > 0) {
                self.report(phi, Problem::MissingEntry { from });
            }
        }
    }

    fn edges(&mut self, terminator: Inst) {
        let (module, data) = (self.module, &self.module[terminator]);
        for (index, target) in data.successors().enumerate() {
            self.require(
                target != module.blocks_of(self.function)[0],
                terminator,
                "nothing may branch to the entry block",
            );
            let unwinds = match data.opcode {
                Opcode::Invoke => index == 1,
                opcode => matches!(opcode, Opcode::CatchSwitch | Opcode::CleanupRet),
            };
            let first = module.insts(target).map(|inst| module[inst].opcode).find(|&opcode| opcode != Opcode::Phi);
            let is_pad = first.is_some_and(Opcode::is_exception_pad);
            self.require(is_pad || !unwinds, terminator, "an unwind edge must lead to an exception pad");
            self.require(unwinds || !is_pad, terminator, "only an unwind edge may lead to an exception pad");
        }
    }

    fn operands(&mut self, user: Inst, block: Block) {
        let (module, data) = (self.module, &self.module[user]);
        let params = data.call().map_or(&[][..], |call| module.types.function_parts(call.signature.ty).1);
        for (operand, value) in data.values().enumerate() {
            let home = match value {
                Value::Inst(inst) => module[inst].block.and_then(|block| module[block].function),
                Value::Block(block) => module[block].function,
                Value::Arg(arg) => Some(module[arg].function),
                Value::Const(_) | Value::Metadata(_) => continue,
            };
            let is_metadata =
                matches!(data.detail, Detail::Record { .. }) || params.get(operand) == Some(&Type::METADATA);
            if home != Some(self.function) {
                self.report(user, Problem::Dangling { operand });
            } else if !is_metadata
                && value.as_inst().is_some_and(|definition| !self.reaches(definition, user, operand, block))
            {
                self.report(user, Problem::NotDominated { operand });
            }
        }
    }

    /// Whether every way to this use passes the definition.
    fn reaches(&self, definition: Inst, user: Inst, operand: usize, block: Block) -> bool {
        let (module, dominators) = (self.module, &self.dominators);
        let (home, is_phi) = (module.block_of(definition), module[user].opcode == Opcode::Phi);
        let Some(location) = module.use_location(user, operand).filter(|&location| dominators.is_reachable(location))
        else {
            return true;
        };
        if module[definition].opcode == Opcode::Invoke {
            // An invoke's result exists only along its normal edge.
            let normal = module[definition].successors().next().expect("an invoke has successors");
            let only_way_in =
                module.predecessors(normal).all(|from| from == home || dominators.dominates(normal, from));
            return (is_phi && (location, block) == (home, normal))
                || (only_way_in && dominators.dominates(normal, location));
        }
        if home == location {
            is_phi || self.passed.contains(&definition)
        } else {
            dominators.dominates(home, location)
        }
    }
}

/// Whether a function has no blocks although no other module could supply them.
pub fn lacks_body(module: &Module, function: Global) -> bool {
    module.blocks_of(function).is_empty()
        && module.has_qualifier(function, &["internal", "private"])
        && module.global_order.contains(&function)
}
