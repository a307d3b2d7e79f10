//! What a step touches, and what the function looks like on one side of it.

use super::edges::{Exits, exits};
use super::rows::{Part, Row, box_rows};
use crate::analysis::{Dominators, Fault, Problem, verify_function};
use crate::ir::{Block, Global, HashMap, HashSet, IndexSet, Inst, Module, Name, Printer, Slots, Style};
use crate::trace::{Change, Edit, Mark, Step, Trace};

/// A step that changes more blocks than this opens only the first of them.
const MAX_OPENED: usize = 6;

#[derive(Debug, Default)]
pub(super) struct Touched {
    pub marks: Vec<Mark>,
    /// The blocks that the step edits or points at, the most important first.
    pub lit: IndexSet<Block>,
    /// Those of them that open to show lines.
    pub opened: IndexSet<Block>,
    pub insts: HashSet<Inst>,
    /// The old target of each edge that the step moves, by its source and new target.
    pub moved: HashMap<(Block, Block), Block>,
}

impl Touched {
    /// `trace` must stand at the step.
    pub fn by(trace: &Trace, step: &Step) -> Self {
        let (module, edits) = (trace.module(), trace.edits_of(step));
        let mut touched = Self { marks: step.note.marks.clone(), ..Self::default() };
        let mut with_lines: IndexSet<Block> = edits.iter().map(|edit| edit.block).collect();
        for edit in edits {
            touched.insts.extend(edit.change.inst());
            touched.moved.extend(edit.moved_edge(module).map(|(old, new)| ((edit.block, new), old)));
        }
        let mut pointed_at = Vec::new();
        for &mark in &step.note.marks {
            match mark {
                Mark::Block(block) => pointed_at.push(block),
                Mark::Inst(inst, _) | Mark::Entry(inst, ..) => {
                    touched.insts.insert(inst);
                    with_lines.extend(module[inst].block);
                }
                Mark::Edge(..) => {}
            }
        }
        let is_new = |edit: &&Edit| matches!(edit.change, Change::AddBlock { .. });
        let originals = edits.iter().filter(is_new).filter_map(|edit| Some(trace.copies.get(&edit.block)?.original));
        touched.lit = with_lines.iter().copied().chain(pointed_at).chain(originals).collect();
        // A deleted block shows that it goes, not what it held.
        touched.opened =
            with_lines.into_iter().filter(|&block| module[block].function.is_some()).take(MAX_OPENED).collect();
        touched
    }
}

/// The function just before a step, or just after it.
pub(super) struct Snapshot {
    /// Each block's name as LLVM prints it.
    pub names: HashMap<Block, String>,
    pub exits: HashMap<Block, Exits>,
    /// Only for the blocks that are open.
    pub rows: HashMap<Block, Vec<Row>>,
    pub faults: Vec<Fault>,
    dominators: Dominators,
}

impl Snapshot {
    pub fn of(module: &Module, function: Global, open: &IndexSet<Block>) -> Self {
        let (blocks, slots) = (module.blocks_of(function), Slots::of_locals(module, function));
        let printed_name = |block: Block| match slots.number(block.into()) {
            Some(number) => module.label(Name::Numbered(number)),
            None => module.label(module[block].name),
        };
        let faults = verify_function(module, function);
        let mut printer = Printer::new(module, &slots, Style::Brief);
        let mut rows_of = |block: Block| {
            let mut rows: Vec<Row> =
                module.insts(block).flat_map(|inst| box_rows(module, &mut printer, block, inst)).collect();
            for fault in faults.iter().filter(|fault| fault.block == block) {
                if let Some(row) = rows.iter_mut().rfind(|row| shows(row, fault)) {
                    row.fault = Some(fault_word(fault.problem));
                }
            }
            rows
        };
        Self {
            names: blocks.iter().map(|&block| (block, printed_name(block).into())).collect(),
            exits: blocks.iter().map(|&block| (block, exits(module, block))).collect(),
            rows: open
                .iter()
                .filter(|&&block| module[block].function.is_some())
                .map(|&block| (block, rows_of(block)))
                .collect(),
            dominators: Dominators::of(module, function),
            faults,
        }
    }

    pub fn has(&self, block: Block) -> bool {
        self.names.contains_key(&block)
    }

    pub fn reaches(&self, block: Block) -> bool {
        self.dominators.is_reachable(block)
    }

    /// How many instructions are faulty, PHIs apart from the rest.
    pub fn fault_summary(&self) -> Vec<String> {
        let is_entry =
            |fault: &Fault| matches!(fault.problem, Problem::SurplusEntry { .. } | Problem::MissingEntry { .. });
        let phis =
            self.faults.iter().filter(|fault| is_entry(fault)).map(|fault| fault.inst).collect::<HashSet<_>>().len();
        let uses = self.faults.iter().filter(|fault| matches!(fault.problem, Problem::NotDominated { .. })).count();
        let others = self.faults.iter().filter(|fault| !is_entry(fault)).count() - uses;
        let kinds = [(phis, "PHI", " to mend"), (uses, "use", " not dominated"), (others, "other fault", "")];
        let phrase = |(count, noun, rest)| format!("{count} {noun}{}{rest}", if count == 1 { "" } else { "s" });
        kinds.into_iter().filter(|kind| kind.0 > 0).map(phrase).collect()
    }
}

fn shows(row: &Row, fault: &Fault) -> bool {
    let operand = match fault.problem {
        Problem::SurplusEntry { operand } | Problem::NotDominated { operand } | Problem::Dangling { operand } => {
            Some(operand)
        }
        Problem::MissingEntry { .. } | Problem::Rule(_) => None,
    };
    row.inst == fault.inst
        && row.entry.map_or(row.part == Part::Line(0), |(index, _)| operand.map(|operand| operand / 2) == Some(index))
}

/// Only the short words are written out; the underline shows the rest.
fn fault_word(problem: Problem) -> &'static str {
    if matches!(problem, Problem::SurplusEntry { .. }) { "surplus" } else { "" }
}
