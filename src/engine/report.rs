//! The trace as users' programs read it: `phiscope steps --json`, and `trace()` in the package.

use serde::Serialize;

use super::validity::Validity;
use crate::ir::Opcode;
use crate::trace::{Change, Edit, Phrase, Step, Trace, plain};

/// Fields may be added within a version. Changing or removing one takes a new version.
const VERSION: u32 = 1;

#[derive(Debug, Serialize)]
pub struct Report {
    pub version: u32,
    /// What was assumed or skipped in reading the input.
    pub notes: Vec<String>,
    pub steps: Vec<StepReport>,
}

#[derive(Debug, Serialize)]
pub struct StepReport {
    pub title: String,
    pub what: String,
    pub why: String,
    pub llvm: &'static str,
    /// Empty for a step about the whole module.
    pub function: String,
    /// The pass, the phase, and so on inward.
    pub sections: Vec<String>,
    pub valid: bool,
    /// Whether the edits were inferred from a log.
    pub inferred: bool,
    pub edits: Vec<EditReport>,
}

#[derive(Debug, Serialize)]
pub struct EditReport {
    pub kind: &'static str,
    /// Empty for an edit outside function bodies.
    pub block: String,
}

impl Report {
    pub fn of(trace: &mut Trace) -> Self {
        trace.fix_numbers();
        let mut validity = Validity::default();
        let mut steps = Vec::with_capacity(trace.steps.len());
        for number in 1..=trace.steps.len() {
            trace.seek(number);
            let step = &trace.steps[number - 1];
            validity.follow(trace, step);
            let is_valid = validity.holds() && !trace.input.is_invalid && !trace.is_half_linked(number);
            let mut report = describe_step(trace, step, is_valid);
            if trace.edits_parts(number) {
                report.edits.push(EditReport { kind: "change-module", block: String::new() });
            }
            steps.push(report);
        }
        Self { version: VERSION, steps, notes: trace.input.notes.clone() }
    }
}

fn describe_step(trace: &Trace, step: &Step, is_valid: bool) -> StepReport {
    let module = trace.module();
    let note = &step.note;
    let text = |phrase: &Phrase| plain(&trace.spans(phrase));
    StepReport {
        title: text(&note.title),
        what: text(&note.what),
        why: text(&note.why),
        llvm: note.llvm,
        function: step.function.map_or_else(String::new, |function| module.label(module[function].name).into()),
        sections: trace.sections_of(step).into_iter().map(|section| text(&trace.sections[section].title)).collect(),
        valid: is_valid,
        inferred: trace.input.is_played_log(),
        edits: trace.edits_of(step).iter().map(|edit| describe_edit(trace, edit)).collect(),
    }
}

fn describe_edit(trace: &Trace, edit: &Edit) -> EditReport {
    let module = trace.module();
    let block = edit.block.map_or_else(String::new, |block| module.label(module[block].name).into());
    EditReport { kind: kind(trace, edit), block }
}

fn kind(trace: &Trace, edit: &Edit) -> &'static str {
    match edit.change {
        Change::AddFunction { function, .. } if trace.module().as_function(function).is_none() => "add-global",
        Change::DeleteFunction { function, .. } if trace.module().as_function(function).is_none() => "delete-global",
        Change::AddFunction { .. } => "add-function",
        Change::DeleteFunction { .. } => "delete-function",
        Change::SetAttributes { .. } | Change::SwapHeaders { .. } => "replace-attributes",
        Change::AddBlock { .. } if edit.block.is_some_and(|block| trace.copies.contains_key(&block)) => "clone-block",
        Change::AddBlock { .. } => "add-block",
        Change::DeleteBlock { .. } => "delete-block",
        Change::Insert { .. } => "insert-instruction",
        Change::Erase { .. } => "erase-instruction",
        Change::SetOperand { .. } if edit.moved_edge(trace.module()).is_some() => "retarget-edge",
        Change::SetOperand { .. } => "replace-operand",
        Change::SetAttachment { .. } | Change::SetReference { .. } => "replace-metadata",
        Change::AddPair { inst, .. } if trace.module()[inst].opcode == Opcode::Switch => "add-case",
        Change::RemovePair { inst, .. } if trace.module()[inst].opcode == Opcode::Switch => "remove-case",
        Change::AddPair { .. } => "add-phi-entry",
        Change::RemovePair { .. } => "remove-phi-entry",
    }
}
