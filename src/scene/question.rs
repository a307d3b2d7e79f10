//! Questions about a step that is yet to be taken. They come from its edits, so they suit any pass and any input.

use super::Director;
use crate::ir::{Block, Handle, IndexSet, Module, Opcode, Value};
use crate::trace::{Change, Edit, Phrase, Span, Trace, phrase};

const MAX_CHOICES: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub prompt: Vec<Span>,
    /// Each with the block that stands for it in the graph, if one does.
    pub choices: Vec<(Vec<Span>, Option<u32>)>,
    pub answer: usize,
}

/// The prompt, the answer, and wrong answers from the likeliest on.
fn ask(trace: &Trace, edit: &Edit) -> Option<(Phrase, Value, Vec<Value>)> {
    let (module, block) = (trace.module(), edit.block?);
    let exists = |block: Block| module[block].function.is_some();
    let around = |block: Block| {
        module
            .successors(block)
            .chain(module.predecessors(block))
            .chain(module.blocks_of(module[block].function.expect("it exists")).iter().copied())
    };
    match edit.change {
        Change::AddBlock { .. } => {
            let original = Some(trace.copies.get(&block)?.original).filter(|&original| exists(original))?;
            Some((phrase!("Which block is copied next?"), original.into(), around(original).map(Value::from).collect()))
        }
        Change::SetOperand { .. } => {
            let (old, new) = edit
                .moved_edge(module)
                .filter(|&(old, new)| old != new && [block, old, new].into_iter().all(exists))?;
            let prompt = phrase!("The edge from {block} to {old} moves. Where will it go?", block, old);
            Some((prompt, new.into(), around(new).filter(|&other| other != old).map(Value::from).collect()))
        }
        Change::AddPair { inst, pair: [value, from], .. }
            if module[inst].opcode == Opcode::Phi && module[inst].block.is_some() =>
        {
            let (value, from) = (value.value, from.value.as_block().filter(|&from| exists(from))?);
            let locals = around(from)
                .flat_map(|near| module.insts(near).rev())
                .filter(|&other| module[other].ty == module[inst].ty)
                .map(Value::from);
            let others = module[inst].entries().map(|entry| entry.0).chain(locals).collect();
            value
                .as_inst()
                .is_none_or(|inst| module[inst].block.is_some())
                .then(|| (phrase!("What will the PHI {inst} receive from {from}?", inst, from), value, others))
        }
        _ => None,
    }
}

fn home(module: &Module, value: Value) -> Option<u32> {
    value.as_block().or_else(|| module[value.as_inst()?].block).map(|block| block.index() as u32)
}

impl Director {
    /// About the first edit of `step` that makes a question.
    pub fn question(&mut self, step: usize) -> Option<Question> {
        self.trace.seek(step.checked_sub(1)?);
        let trace = &self.trace;
        let edits = trace.edits_of(trace.step(step)?);
        // Where several blocks are copied at once, no one of them is next.
        let is_bulk = edits.iter().filter(|edit| matches!(edit.change, Change::AddBlock { .. })).count() > 1;
        let (prompt, answer, others) = edits.iter().filter(|_| !is_bulk).find_map(|edit| ask(trace, edit))?;
        let mut choices =
            Vec::from_iter(IndexSet::from_iter([answer].into_iter().chain(others)).into_iter().take(MAX_CHOICES));
        choices.get(1)?;
        choices.sort_unstable();
        Some(Question {
            prompt: trace.spans(&prompt),
            answer: choices.iter().position(|&choice| choice == answer)?,
            choices: choices
                .into_iter()
                .map(|choice| (trace.term_spans(&choice.into()), home(trace.module(), choice)))
                .collect(),
        })
    }
}
