//! Says after each change whether a function is valid, and looks only at what the change may have broken.
//!
//! One fault is enough for an answer, so all else waits while that fault stays. A change of edges can break uses far
//! away. Those are looked for once no known fault is left.

use super::Verifier;
use super::former_graph::{Doubts, FormerGraph};
use super::searches::Searches;
use crate::ir::{Block, Global, IndexSet, Inst, Module, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Suspect {
    /// The order of its lines.
    Block(Block),
    Line(Inst),
}

pub(crate) struct ValidityWatch {
    function: Global,
    dominance: Option<Searches>,
    /// None if everything is suspect.
    former_graph: Option<FormerGraph>,
    /// The blocks that have come, gone or got other edges since.
    changed_blocks: IndexSet<Block>,
    /// Those that have gained or lost an edge from such a block.
    changed_targets: IndexSet<Block>,
    suspects: IndexSet<Suspect>,
    /// Those that were found right on the way from the former graph to the present one.
    provisionally_cleared: IndexSet<Suspect>,
    /// The one that was found faulty last.
    culprit: Option<Suspect>,
}

impl ValidityWatch {
    pub(crate) fn new(function: Global) -> Self {
        Self {
            function,
            dominance: None,
            former_graph: None,
            changed_blocks: IndexSet::default(),
            changed_targets: IndexSet::default(),
            suspects: IndexSet::default(),
            provisionally_cleared: IndexSet::default(),
            culprit: None,
        }
    }

    /// For a change of the function's header.
    pub(crate) fn suspect_all(&mut self) {
        self.former_graph = None;
        self.dominance = None;
    }

    /// `block` has come into a function, or has left it.
    pub(crate) fn note_block(&mut self, module: &Module, block: Block) {
        self.note_edges(block, module.successors(block));
        self.suspects.insert(Suspect::Block(block));
        self.suspect_users(module, block.into());
        for &inst in &module[block].lines {
            self.suspects.insert(Suspect::Line(inst));
            self.suspect_users(module, inst.into());
        }
    }

    /// `block` may have gained or lost edges to these targets.
    pub(crate) fn note_edges(&mut self, block: Block, targets: impl IntoIterator<Item = Block>) {
        self.dominance = None;
        self.changed_blocks.insert(block);
        self.changed_targets.extend(targets);
    }

    pub(crate) fn note_new_operands(&mut self, module: &Module, inst: Inst) {
        self.suspects.insert(Suspect::Line(inst));
        // Where the result of an `invoke` exists depends on its operands.
        if module[inst].opcode.is_terminator() {
            self.suspect_users(module, inst.into());
        }
    }

    /// `inst` has come into `block`, or has left it.
    pub(crate) fn note_move(&mut self, module: &Module, inst: Inst, block: Block) {
        // A pad decides which edges may lead to its block.
        if module[inst].opcode.is_exception_pad() {
            self.suspect_users(module, block.into());
        }
        self.suspects.extend([Suspect::Block(block), Suspect::Line(inst)]);
        self.suspect_users(module, inst.into());
    }

    fn suspect_users(&mut self, module: &Module, value: Value) {
        self.suspects.extend(module.users_and_records(value).map(Suspect::Line));
    }

    pub(crate) fn is_valid(&mut self, module: &Module) -> bool {
        if module.blocks_of(self.function).is_empty() {
            return true;
        }
        let dominance = self.dominance.take().unwrap_or_else(|| Searches::new(module, self.function));
        let mut is_valid = self.clear_suspects(module, &dominance);
        if is_valid && (self.former_graph.is_none() || !self.changed_blocks.is_empty()) {
            self.follow_graph(module, &dominance);
            is_valid = self.clear_suspects(module, &dominance);
        }
        self.dominance = Some(dominance);
        is_valid
    }

    /// Stops at the first fault, and returns whether there was none.
    fn clear_suspects(&mut self, module: &Module, dominance: &Searches) -> bool {
        while let Some(suspect) = self.culprit.take().or_else(|| self.suspects.pop()) {
            if is_faulty(Verifier::new(module, self.function, dominance), suspect) {
                self.culprit = Some(suspect);
                return false;
            }
            if !self.changed_blocks.is_empty() {
                self.provisionally_cleared.insert(suspect);
            }
        }
        true
    }

    /// Suspects all that the changes to the graph can have broken.
    fn follow_graph(&mut self, module: &Module, dominance: &Searches) {
        let changed_blocks = std::mem::take(&mut self.changed_blocks);
        let changed_targets = std::mem::take(&mut self.changed_targets);
        let cleared = std::mem::take(&mut self.provisionally_cleared);
        let former_graph = self.former_graph.as_mut();
        let doubts = former_graph.and_then(|graph| graph.follow(module, self.function, &changed_blocks, dominance));
        let Some(Doubts { joined, bypassed }) = doubts else {
            return self.suspect_all_faults(module, dominance);
        };
        self.suspects = cleared;
        for &block in &joined {
            self.suspects.extend(module[block].lines.iter().copied().map(Suspect::Line));
        }
        // A PHI reads its values in the blocks that they come from.
        let after_joined = joined.iter().flat_map(|&block| module.successors(block));
        for block in after_joined.chain(changed_targets) {
            self.suspects.extend(module.phis(block).map(Suspect::Line));
            self.suspect_results_on_edges(module, block);
        }
        for block in bypassed {
            for &inst in &module[block].lines {
                self.suspect_users(module, inst.into());
            }
            self.suspect_results_on_edges(module, block);
        }
    }

    /// The result of an `invoke` exists only in the blocks that its edge to `target` dominates.
    fn suspect_results_on_edges(&mut self, module: &Module, target: Block) {
        for user in module.users(target.into()).filter(|&user| module[user].opcode.is_terminator()) {
            self.suspect_users(module, user.into());
        }
    }

    fn suspect_all_faults(&mut self, module: &Module, dominance: &Searches) {
        let tree = dominance.tree(module);
        self.former_graph = Some(FormerGraph::of(module, self.function, tree));
        for fault in Verifier::new(module, self.function, tree).all_faults() {
            self.suspects.insert(Suspect::Block(fault.block));
            self.suspects.extend(fault.inst.map(Suspect::Line));
        }
    }
}

fn is_faulty(mut verifier: Verifier, suspect: Suspect) -> bool {
    let module = verifier.module;
    let function = Some(verifier.function);
    match suspect {
        Suspect::Block(block) if module[block].function == function => verifier.order_of_lines(block),
        Suspect::Line(inst) if module.function_of(inst.into()) == function => verifier.lone_line(inst),
        // It has left the function.
        _ => {}
    }
    !verifier.faults.is_empty()
}
