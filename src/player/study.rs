//! The tools for study, which stay out of sight until they are asked for.

use super::motion::Transition;
use super::{Player, Playlist};
use crate::scene::{Debt, Highlight, Inquiry, Origin, Question, Walk};
use crate::trace::Span;

#[derive(Debug, Default)]
pub struct Study {
    pub is_open: bool,
    pub is_running: bool,
    pub is_presenting: bool,
    pub is_predicting: bool,
    /// About the next step.
    pub question: Option<Question>,
    /// Whether the last answer was right, and the right one.
    pub verdict: Option<(bool, Vec<Span>)>,
    pub highlight: Highlight,
    pub has_overlay: bool,
    /// While the tools are open: what is owed, and where the block that was opened last came from.
    pub debts: Vec<Debt>,
    pub origins: Vec<Origin>,
    pub inspected: Option<u32>,
}

impl Player {
    pub fn study(&self) -> &Study {
        &self.study
    }

    pub fn set_study(&mut self, change: impl FnOnce(&mut Study)) {
        change(&mut self.study);
        self.study.question.take_if(|_| !self.study.is_predicting);
        self.study.highlight = Highlight::default();
        self.show(None);
    }

    pub(super) fn refresh_study(&mut self) {
        let (step, function, study) = (self.step, self.playlist.function_at(self.step), &mut self.study);
        study.inspected = self
            .attended
            .or(study.inspected)
            .filter(|&id| self.still.scene.graph.blocks.iter().any(|block| block.id == id));
        study.debts = if study.is_open { self.director.debts(step, function) } else { Vec::new() };
        study.origins = study
            .inspected
            .filter(|_| study.is_open)
            .map(|block| self.director.origins(step, block))
            .unwrap_or_default();
    }

    /// Takes the next step or, when predicting, first asks about it. Going on without an answer skips the question.
    pub fn forward(&mut self) {
        let asks =
            self.study.is_predicting && self.study.question.is_none() && self.playlist.after(self.step) != self.step;
        self.study.question = asks.then(|| self.director.question(self.playlist.after(self.step))).flatten();
        match self.study.question {
            Some(_) => {
                (self.playing, self.study.verdict) = (false, None);
                self.show(Some(Transition::Reframe));
            }
            None => self.navigate(Playlist::after),
        }
    }

    /// None for an answer that is none of the choices.
    pub fn answer(&mut self, choice: Option<usize>) {
        if let Some(Question { mut choices, answer, .. }) = self.study.question.take() {
            self.navigate(Playlist::after);
            self.study.verdict = Some((choice == Some(answer), choices.swap_remove(answer).0));
        }
    }

    /// A click answers the question if there is one, and otherwise opens or closes the block.
    pub fn click_block(&mut self, id: u32) {
        match &self.study.question {
            Some(question) => {
                self.answer(Some(question.answer).filter(|&answer| question.choices[answer].1 == Some(id)))
            }
            None => self.toggle_block(id),
        }
    }

    /// An overlay that was asked for outlasts the pointer, unless that is on a value.
    pub fn point_at(&mut self, inquiry: Option<Inquiry>) {
        if !self.study.has_overlay || matches!(inquiry, Some(Inquiry::Word { .. })) {
            self.inquire(inquiry);
        }
    }

    pub fn inquire(&mut self, inquiry: Option<Inquiry>) {
        self.study.has_overlay = matches!(inquiry, Some(Inquiry::Dominators(_) | Inquiry::Loop(_) | Inquiry::Find(_)));
        let function = self.playlist.function_at(self.step);
        self.study.highlight =
            inquiry.map(|inquiry| self.director.highlight(self.step, function, &inquiry)).unwrap_or_default();
    }

    /// Opens a block in full, and brings it into view.
    pub fn inspect(&mut self, id: u32) {
        self.toggled.retain(|toggle| toggle.0 != id && Some(toggle.0) != self.attended);
        self.toggled.push((id, true));
        self.attended = Some(id);
        self.show(Some(Transition::Reframe));
    }

    pub fn walks(&mut self, arguments: &str) -> Option<[Walk; 2]> {
        self.director.walks(self.playlist.function_at(self.step), arguments)
    }
}
