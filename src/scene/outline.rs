//! The table of contents of a trace: its functions, sections and steps.

use super::Badge;
use super::history::badge;
use crate::ir::{Global, Handle, IndexSet};
use crate::trace::{Span, Trace};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub functions: Vec<FunctionEntry>,
    pub sections: Vec<SectionEntry>,
    /// `steps[0]` is step 1.
    pub steps: Vec<StepEntry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FunctionEntry {
    /// Without `@`.
    pub name: String,
    pub has_steps: bool,
    pub is_changed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SectionEntry {
    pub title: Vec<Span>,
    pub badge: Option<Badge>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StepEntry {
    pub title: Vec<Span>,
    pub function: Option<usize>,
    /// Outermost first: the pass, the phase, and so on.
    pub sections: Vec<usize>,
    pub hue: Option<usize>,
    pub has_edits: bool,
}

impl Outline {
    pub(super) fn of(trace: &Trace, functions: &IndexSet<Global>) -> Self {
        let module = trace.module();
        let entry = |&function: &Global| FunctionEntry {
            name: module.label(module[function].name).into(),
            has_steps: false,
            is_changed: false,
        };
        let mut outline = Self { functions: functions.iter().map(entry).collect(), ..Self::default() };
        for (_, section) in trace.sections.iter() {
            outline.sections.push(SectionEntry {
                title: trace.spans(&section.title),
                badge: section.tag.map(|tag| badge(trace, tag)),
            });
        }
        for step in &trace.steps {
            let function = step.function.and_then(|function| functions.get_index_of(&function));
            let has_edits = !trace.edits_of(step).is_empty();
            if let Some(entry) = function.map(|index| &mut outline.functions[index]) {
                entry.has_steps = true;
                entry.is_changed |= has_edits;
            }
            outline.steps.push(StepEntry {
                title: trace.spans(&step.note.title),
                function,
                has_edits,
                sections: trace.sections_of(step).into_iter().map(Handle::index).collect(),
                hue: step.note.tag.map(|tag| trace.tags[tag].rank),
            });
        }
        outline
    }

    /// The function most worth showing first.
    pub fn main_function(&self) -> usize {
        let first = |wanted: fn(&FunctionEntry) -> bool| self.functions.iter().position(wanted);
        first(|function| function.is_changed).or(first(|function| function.has_steps)).unwrap_or(0)
    }
}
