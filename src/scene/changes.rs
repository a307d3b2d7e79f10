//! What a step touches, and what the function looks like on one side of it.

use super::edges::{Exits, exits};
use super::rows::{Part, Row, attachment_row, box_rows};
use crate::analysis::{Dominators, Fault, Loops, Problem, lacks_body, verify_function};
use crate::ir::{
    Block, Global, HashMap, HashSet, IndexMap, IndexSet, Inst, Name, Opcode, Owner, Printer, Slots, Style, Symbol,
};
use crate::trace::{Change, Edit, Mark, Step, Trace};

/// A step that changes more blocks than this opens only the first of them.
const MAX_OPENED: usize = 6;
/// More new blocks than this in one step are about their shape, and stay closed.
const MAX_OPENED_NEW: usize = 2;

#[derive(Debug, Default)]
pub(super) struct Touched {
    pub marks: Vec<Mark>,
    /// By instruction: the values that have partners, as they are written, each with its number.
    pub pairs: HashMap<Inst, Vec<(String, u32)>>,
    pub hue: Option<usize>,
    /// The blocks that the step edits or points at, the most important first.
    pub lit: IndexSet<Block>,
    /// Those of them that open to show lines.
    pub opened: IndexSet<Block>,
    pub insts: HashSet<Inst>,
    /// The old target of each edge that the step moves, by its source and new target.
    pub moved: IndexMap<(Block, Block), Block>,
    /// The old and the new block of each instruction that the step moves.
    pub journeys: IndexMap<Inst, (Block, Block)>,
    /// The kinds of metadata that the step changes on instructions that were there before.
    pub attachments: IndexSet<(Inst, Symbol)>,
}

impl Touched {
    /// `trace` must stand at the step.
    pub fn by(trace: &Trace, step: &Step) -> Self {
        let (module, edits) = (trace.module(), trace.edits_of(step));
        let mut touched = Self { marks: step.note.marks.clone(), ..Self::default() };
        touched.hue = step.note.tag.map(|tag| trace.tags[tag].rank);
        let mut with_lines: IndexSet<Block> = edits.iter().filter_map(|edit| edit.block).collect();
        let (mut taken_from, mut inserted) = (HashMap::default(), HashSet::default());
        for (edit, block) in edits.iter().filter_map(|edit| Some((edit, edit.block?))) {
            touched.insts.extend(edit.change.inst());
            touched.moved.extend(edit.moved_edge(module).map(|(old, new)| ((block, new), old)));
            match edit.change {
                Change::Erase { inst, .. } => _ = taken_from.entry(inst).or_insert(block),
                Change::Insert { inst, .. } => {
                    inserted.insert(inst);
                    touched
                        .journeys
                        .extend(taken_from.get(&inst).filter(|&&old| old != block).map(|&old| (inst, (old, block))));
                }
                Change::SetAttachment { owner: Owner::Inst(inst), old, new, .. } if !inserted.contains(&inst) => {
                    touched.attachments.extend(old.or(new).map(|attachment| (inst, attachment.kind)));
                }
                _ => {}
            }
        }
        let mut pointed_at = Vec::new();
        for &mark in &step.note.marks {
            if let Mark::Paired(inst, value, number) = mark {
                touched.pairs.entry(inst).or_default().push((trace.value_text(value), number));
            }
            match mark {
                Mark::Block(block) | Mark::Role(block, _) => pointed_at.push(block),
                Mark::Inst(inst, _) | Mark::Entry(inst, ..) | Mark::Paired(inst, ..) => {
                    touched.insts.insert(inst);
                    with_lines.extend(module[inst].block);
                }
                Mark::Edge(..) => {}
            }
        }
        let is_new = |edit: &&Edit| matches!(edit.change, Change::AddBlock { .. });
        let copies: IndexMap<Block, Block> = edits
            .iter()
            .filter(is_new)
            .filter_map(|edit| Some((edit.block?, trace.copies.get(&edit.block?)?.original)))
            .collect();
        touched.lit = with_lines.iter().copied().chain(pointed_at).chain(copies.values().copied()).collect();
        let new: HashSet<Block> = edits.iter().filter(is_new).filter_map(|edit| edit.block).collect();
        with_lines.retain(|block| new.len() <= MAX_OPENED_NEW || !new.contains(block));
        // A deleted block shows that it goes, not what it held.
        touched.opened =
            with_lines.into_iter().filter(|&block| module[block].function.is_some()).take(MAX_OPENED).collect();
        touched
    }
}

/// The functions of a picture just before a step, or just after it.
#[derive(Default)]
pub(super) struct Snapshot {
    /// Each block's name as LLVM prints it.
    pub names: IndexMap<Block, String>,
    pub exits: HashMap<Block, Exits>,
    /// Only for the blocks that are open.
    pub rows: HashMap<Block, Vec<Row>>,
    pub faults: Vec<Fault>,
    /// The blocks of each outlined loop, header first, and how many levels of loops it holds.
    pub loops: Vec<(Vec<Block>, usize)>,
    reachable: HashSet<Block>,
    missing_bodies: usize,
}

impl Snapshot {
    pub fn add(
        &mut self,
        trace: &Trace,
        function: Global,
        outlines_loops: bool,
        open: &IndexSet<Block>,
        touched: &Touched,
    ) {
        let module = trace.module();
        let blocks = module.blocks_of(function);
        if blocks.is_empty() {
            self.missing_bodies += usize::from(lacks_body(module, function));
            return;
        }
        let (slots, dominators) = (Slots::of_locals(module, function), Dominators::of(module, function));
        let printed_name = |block: Block| match slots.number(block.into()) {
            Some(number) => module.label(Name::Numbered(number)),
            None => module.label(module[block].name),
        };
        let faults = verify_function(module, function);
        let mut printer = Printer::new(module, trace.slots(), Style::Brief);
        printer.home = Some(function);
        let rows_of = |&block: &Block| {
            let mut rows = Vec::new();
            for &inst in module[block]
                .lines
                .iter()
                .filter(|&&inst| module[inst].opcode != Opcode::DebugRecord || touched.insts.contains(&inst))
            {
                rows.extend(box_rows(module, &mut printer, block, inst));
                let changed = module[inst]
                    .attachments
                    .iter()
                    .filter(|attachment| touched.attachments.contains(&(inst, attachment.kind)));
                rows.extend(changed.map(|&attachment| attachment_row(module, &mut printer, inst, attachment)));
            }
            for fault in faults.iter().filter(|fault| fault.block == block) {
                if let Some(row) = rows.iter_mut().rfind(|row| shows(row, fault)) {
                    row.fault = Some(fault_word(fault.problem));
                }
            }
            (block, rows)
        };
        self.rows.extend(open.iter().filter(|&&block| module[block].function == Some(function)).map(rows_of));
        self.names.extend(blocks.iter().map(|&block| (block, printed_name(block).into())));
        self.exits.extend(blocks.iter().map(|&block| (block, exits(module, block))));
        self.reachable.extend(dominators.reverse_postorder());
        self.faults.extend(faults);
        if outlines_loops {
            let loops = Loops::of(module, &dominators);
            for each in loops.preorder(loops.children(None)) {
                let depth =
                    |&block: &Block| loops.outward(loops.innermost(block)).take_while(|&inner| inner != each).count();
                self.loops.push((loops.blocks(each).to_vec(), loops.blocks(each).iter().map(depth).max().unwrap_or(0)));
            }
        }
    }

    pub fn has(&self, block: Block) -> bool {
        self.names.contains_key(&block)
    }

    pub fn reaches(&self, block: Block) -> bool {
        self.reachable.contains(&block)
    }

    /// How many instructions are faulty, PHIs apart from the rest.
    pub fn fault_summary(&self) -> Vec<String> {
        let is_entry =
            |fault: &Fault| matches!(fault.problem, Problem::SurplusEntry { .. } | Problem::MissingEntry { .. });
        let phis =
            self.faults.iter().filter(|fault| is_entry(fault)).map(|fault| fault.inst).collect::<HashSet<_>>().len();
        let uses = self.faults.iter().filter(|fault| matches!(fault.problem, Problem::NotDominated { .. })).count();
        let others = self.faults.iter().filter(|fault| !is_entry(fault)).count() - uses;
        let kinds = [
            (phis, "PHI", " to mend"),
            (uses, "use", " not dominated"),
            (self.missing_bodies, "function", " without a body"),
            (others, "other fault", ""),
        ];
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
