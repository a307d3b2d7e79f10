//! Lists what is wrong with a function. In valid IR:
//!
//! - every block ends in a terminator and holds no other; nothing branches to the entry block;
//! - PHIs come first in their block, and have one entry per incoming edge, equal for equal blocks;
//! - every operand is in the function, and its definition dominates its use;
//! - exception pads come right after the PHIs, and are reached by unwind edges alone;
//! - operands have the types their instruction needs (`typing`).
//!
//! Attributes, intrinsic signatures and the contents of metadata are not checked.

mod former_graph;
mod searches;
mod typing;
mod watch;

pub(crate) use watch::ValidityWatch;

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
    for function in module.definitions() {
        if let Some(fault) = verify_function(module, function).first() {
            let offset = fault.inst.map_or(0, |inst| module[inst].offset as usize);
            return Err(Diagnostic::at(source, offset, fault.describe(module)));
        }
    }
    Ok(())
}

pub fn verify_function(module: &Module, function: Global) -> Vec<Fault> {
    if module.blocks_of(function).is_empty() {
        return Vec::new();
    }
    let dominators = Dominators::of(module, function);
    Verifier::new(module, function, &dominators).all_faults()
}

/// As [`Dominators`] answers these.
trait Dominance {
    fn dominates(&self, module: &Module, above: Block, below: Block) -> bool;
    fn is_reachable(&self, module: &Module, block: Block) -> bool;
}

impl Dominance for Dominators {
    fn dominates(&self, _: &Module, above: Block, below: Block) -> bool {
        self.dominates(above, below)
    }

    fn is_reachable(&self, _: &Module, block: Block) -> bool {
        self.is_reachable(block)
    }
}

/// The edges from one predecessor, while a PHI's entries are matched with them.
#[derive(Default)]
struct Edges {
    without_entry: usize,
    first_value: Option<Value>,
}

struct Verifier<'a> {
    module: &'a Module,
    function: Global,
    dominance: &'a dyn Dominance,
    /// Those of the current block, once a PHI has needed them.
    predecessors: Option<Vec<Block>>,
    /// The instructions of the current block that stand above the current one.
    passed: HashSet<Inst>,
    faults: Vec<Fault>,
}

impl<'a> Verifier<'a> {
    fn new(module: &'a Module, function: Global, dominance: &'a dyn Dominance) -> Self {
        Self { module, function, dominance, predecessors: None, passed: HashSet::default(), faults: Vec::new() }
    }

    fn all_faults(mut self) -> Vec<Fault> {
        for &block in self.module.blocks_of(self.function) {
            self.block(block);
        }
        self.faults
    }

    fn report(&mut self, inst: Inst, problem: Problem) {
        self.faults.push(Fault { block: self.module.block_of(inst), inst: Some(inst), problem });
    }

    fn require(&mut self, holds: bool, inst: Inst, rule: &'static str) {
        if !holds {
            self.report(inst, Problem::Rule(rule));
        }
    }

    fn block(&mut self, block: Block) {
        self.passed.clear();
        self.predecessors = None;
        self.each_line_in_order(block, |verifier, inst| {
            verifier.line(inst, block);
            verifier.passed.insert(inst);
        });
    }

    fn order_of_lines(&mut self, block: Block) {
        self.each_line_in_order(block, |_, _| {});
    }

    /// Checks that each line may stand where it does, and then hands it to `check`.
    fn each_line_in_order(&mut self, block: Block, check: impl Fn(&mut Self, Inst)) {
        let module = self.module;
        let last = module[block].lines.last().copied();
        if module.terminator(block).is_none() {
            self.faults.push(Fault { block, inst: last, problem: Problem::Rule("the block has no terminator") });
        }
        let mut only_phis = true;
        for &inst in &module[block].lines {
            let opcode = module[inst].opcode;
            if opcode == Opcode::Phi {
                self.require(only_phis, inst, "PHIs must come first in their block");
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
            }
            only_phis &= opcode == Opcode::Phi;
            check(self, inst);
        }
    }

    fn line(&mut self, inst: Inst, block: Block) {
        let opcode = self.module[inst].opcode;
        if opcode == Opcode::Phi {
            self.phi_entries(inst, block);
        } else if opcode.is_terminator() {
            self.edges(inst);
        }
        self.operands(inst, block);
        if let Err(rule) = typing::check(self.module, self.function, inst) {
            self.report(inst, Problem::Rule(rule));
        }
    }

    /// Checks a line without those above it.
    fn lone_line(&mut self, inst: Inst) {
        let module = self.module;
        let block = module.block_of(inst);
        for definition in module[inst].values().filter_map(Value::as_inst) {
            if module[definition].block == Some(block) && module.position_of(definition) < module.position_of(inst) {
                self.passed.insert(definition);
            }
        }
        self.line(inst, block);
    }

    fn phi_entries(&mut self, phi: Inst, block: Block) {
        let module = self.module;
        let predecessors = self.predecessors.take().unwrap_or_else(|| module.predecessors(block).collect());
        let mut edges_from: HashMap<Block, Edges> = HashMap::default();
        for &from in &predecessors {
            edges_from.entry(from).or_default().without_entry += 1;
        }
        for (index, (value, from)) in module[phi].entries().enumerate() {
            match edges_from.get_mut(&from) {
                Some(edges) if edges.without_entry > 0 => {
                    edges.without_entry -= 1;
                    let first_value = *edges.first_value.get_or_insert(value);
                    self.require(first_value == value, phi, "a PHI's entries for one block must be equal");
                }
                _ => self.report(phi, Problem::SurplusEntry { operand: 2 * index }),
            }
        }
        for &from in &predecessors {
            // A predecessor with several edges is reported once.
            let Some(edges) = edges_from.remove(&from) else { continue };
            if edges.without_entry > 0 {
                self.report(phi, Problem::MissingEntry { from });
            }
        }
        self.predecessors = Some(predecessors);
    }

    fn edges(&mut self, terminator: Inst) {
        let module = self.module;
        let data = &module[terminator];
        let entry = module.blocks_of(self.function)[0];
        for (index, target) in data.successors().enumerate() {
            self.require(target != entry, terminator, "nothing may branch to the entry block");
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
        let module = self.module;
        let data = &module[user];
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
                && let Value::Inst(definition) = value
                && !self.reaches(definition, user, operand, block)
            {
                self.report(user, Problem::NotDominated { operand });
            }
        }
    }

    /// Whether every way to this use passes the definition.
    fn reaches(&self, definition: Inst, user: Inst, operand: usize, block: Block) -> bool {
        let module = self.module;
        let dominates = |above, below| self.dominance.dominates(module, above, below);
        let Some(location) = module.use_location(user, operand) else { return true };
        let home = module.block_of(definition);
        let is_phi = module[user].opcode == Opcode::Phi;
        let comes_first = if module[definition].opcode == Opcode::Invoke {
            // An invoke's result exists only along its normal edge.
            let normal = module[definition].successors().next().expect("an invoke has successors");
            let only_way_in = module.predecessors(normal).all(|from| from == home || dominates(normal, from));
            let is_on_normal_edge = is_phi && location == home && block == normal;
            is_on_normal_edge || (only_way_in && dominates(normal, location))
        } else if home == location {
            is_phi || self.passed.contains(&definition)
        } else {
            return dominates(home, location);
        };
        comes_first || !self.dominance.is_reachable(module, location)
    }
}

/// Whether a function has no blocks although no other module could supply them.
pub fn lacks_body(module: &Module, function: Global) -> bool {
    module.blocks_of(function).is_empty()
        && module.linkage(function).is_local()
        && module.global_order.contains(&function)
}
