//! Folds a frame until what the step is about can be read.

use super::camera::{LEGIBLE, room, scale_to_fit};
use crate::layout::{Frame, Rect, Size};

/// The scale that folding aims at.
const FOLDED: f32 = 0.86;
/// Below this scale, showing fewer blocks is better than showing them smaller.
const SMALLEST: f32 = 0.62;

pub(super) struct Framing {
    pub frame: Frame,
    pub focus: Option<Rect>,
    /// Whether folding was not enough to fit the focus into the pane's width.
    pub is_cramped: bool,
}

impl Framing {
    /// `kept` lists the areas that matter, the most important first. Without a pane nothing is folded.
    pub fn of(unfolded: &Frame, mut kept: Vec<Rect>, pane: Option<Size>) -> Self {
        let mut framing =
            Self { frame: unfolded.clone(), focus: Rect::around(kept.iter().copied()), is_cramped: false };
        let Some(pane) = pane.filter(|&pane| framing.focus.is_some_and(|area| scale_to_fit(area, pane) < LEGIBLE))
        else {
            return framing;
        };
        loop {
            let area = Rect::around(framing.frame.fold(&kept, room(pane, FOLDED))).expect("an area is kept");
            framing.is_cramped |= area.width() > room(pane, LEGIBLE.midpoint(FOLDED)).width;
            if kept.len() == 1 || scale_to_fit(area, pane) >= SMALLEST {
                return Self { focus: Some(area), ..framing };
            }
            kept.truncate(kept.len() * 3 / 4);
            framing.frame.clone_from(unfolded);
        }
    }
}
