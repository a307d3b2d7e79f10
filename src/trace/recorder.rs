//! Collects steps and sections while a pass runs. The edits themselves are in `editing`.

use std::ops::Deref;

use super::names::NameTable;
use super::*;
use crate::ir::{Global, Inst};

/// Reads like the module it edits.
#[derive(Debug)]
pub struct Recorder {
    pub(super) trace: Trace,
    pub(super) names: HashMap<Global, NameTable>,
    pub(super) function: Option<Global>,
    /// Found when it is first needed.
    pub(super) highest_atom_group: Option<u64>,
    section: Option<Section>,
    table: Option<usize>,
    begins_stage: bool,
}

impl Deref for Recorder {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.trace.module
    }
}

impl Recorder {
    pub fn new(module: Module) -> Self {
        let (edits, steps, sections, tags, tables, copies, lanes, remarks) = Default::default();
        let trace = Trace { module, edits, position: 0, steps, sections, tags, tables, copies, lanes, remarks };
        Self {
            trace,
            names: HashMap::default(),
            function: None,
            highest_atom_group: None,
            section: None,
            table: None,
            begins_stage: false,
        }
    }

    pub fn finish(self) -> Trace {
        assert!(!self.has_pending_edits(), "every edit belongs to a step");
        self.trace
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    fn recorded_edits(&self) -> usize {
        self.trace.steps.last().map_or(0, |step| step.edits.end)
    }

    /// Whether the IR has changed since the last step.
    pub fn has_pending_edits(&self) -> bool {
        self.recorded_edits() < self.trace.edits.len()
    }

    /// Ends a step, which holds the edits made since the last one.
    pub fn step(&mut self, mut note: Note) {
        note.tag = note.tag.or(self.section.and_then(|section| self.trace.sections[section].tag));
        let edits = self.recorded_edits()..self.trace.edits.len();
        let begins_stage = std::mem::take(&mut self.begins_stage);
        self.trace.steps.push(Step {
            note,
            function: self.function,
            section: self.section,
            table: self.table,
            begins_stage,
            edits,
        });
        self.trace.position += 1;
    }

    /// Takes back the last step, which must have made no edit: it announced work that did not come.
    pub fn retract_step(&mut self) {
        assert!(self.trace.steps.pop().is_some_and(|step| step.edits.is_empty()), "edits cannot be taken back");
        self.trace.position -= 1;
    }

    /// Runs a pass on one function, as a section.
    pub fn in_function(&mut self, function: Global, title: Phrase, pass: impl FnOnce(&mut Self)) {
        self.function = Some(function);
        self.section(title, pass);
        (self.function, self.table, self.begins_stage) = (None, None, false);
    }

    pub fn section<T>(&mut self, title: Phrase, body: impl FnOnce(&mut Self) -> T) -> T {
        self.tagged_section(title, None, body)
    }

    pub fn tagged_section<T>(&mut self, title: Phrase, tag: Option<Tag>, body: impl FnOnce(&mut Self) -> T) -> T {
        let parent = self.section;
        self.section = Some(self.trace.sections.push(SectionData { title, parent, tag }));
        let result = body(self);
        self.section = parent;
        result
    }

    pub fn new_tag(&mut self, tag: TagData) -> Tag {
        self.trace.tags.push(tag)
    }

    /// Lets blocks take new places at the next step.
    pub fn begin_stage(&mut self) {
        self.begins_stage = true;
    }

    /// Begins a stage in which the picture has lanes.
    pub fn begin_lanes(&mut self, hub: Block, anchors: Vec<(Block, Option<Tag>)>) {
        self.trace.lanes.push(Lanes { hub, anchors, from_step: self.trace.steps.len() + 1 });
        self.begin_stage();
    }

    /// Shows a table beside the steps that follow.
    pub fn show_table(&mut self, table: Table) {
        self.table = Some(self.trace.tables.len());
        self.trace.tables.push(table);
    }

    pub fn write_cell(&mut self, row: usize, column: usize, content: impl Into<Term>) {
        let cell = Cell { row, column, content: content.into(), step: self.trace.steps.len() + 1 };
        self.trace.tables[self.table.expect("a table is shown")].cells.push(cell);
    }

    pub fn remark(&mut self, kind: RemarkKind, pass: &'static str, at: Inst, message: impl Into<String>) {
        let remark = Remark::at(self, at, kind, pass, message.into());
        self.trace.remarks.push(remark);
    }
}
