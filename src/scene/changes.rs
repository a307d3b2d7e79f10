//! What a step touches.

use crate::ir::{Block, HashMap, HashSet, IndexMap, IndexSet, Inst, Owner, Symbol};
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
