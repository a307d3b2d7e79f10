//! Squeezes the space between the boxes that matter, like folding a map, so that they fit the view together.
//!
//! Both axes are mapped by increasing functions, so nothing changes sides and no edge comes to cross a box.

use super::{Frame, Point, Rect, Size};

/// What lies in a fold keeps at least this share of its extent.
const TIGHTEST: f32 = 0.1;

/// The stretches of one axis that are squeezed, and by how much.
struct Folds {
    gaps: Vec<(f32, f32)>,
    factor: f32,
}

impl Folds {
    fn between(mut kept: Vec<(f32, f32)>, available: f32) -> Self {
        kept.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (start, mut end) = kept.first().copied().unwrap_or_default();
        let mut gaps = Vec::new();
        for (from, to) in kept {
            gaps.extend((from > end).then_some((end, from)));
            end = end.max(to);
        }
        let slack: f32 = gaps.iter().map(|(from, to)| to - from).sum();
        Self { gaps, factor: (1.0 - (end - start - available) / slack.max(1.0)).clamp(TIGHTEST, 1.0) }
    }

    fn map(&self, position: f32) -> f32 {
        let folded: f32 = self.gaps.iter().map(|&(from, to)| position.clamp(from, to) - from).sum();
        position - folded * (1.0 - self.factor)
    }
}

impl Frame {
    /// Folds until the `kept` areas fit into `view`, as far as folding can do that. Returns them in their new places.
    pub fn fold(&mut self, kept: &[Rect], view: Size) -> Vec<Rect> {
        let across = Folds::between(kept.iter().map(|rect| (rect.left, rect.right)).collect(), view.width);
        let down = Folds::between(kept.iter().map(|rect| (rect.top, rect.bottom)).collect(), view.height);
        let map = |point: Point| Point::new(across.map(point.x), down.map(point.y));
        self.map(map);
        kept.iter().map(|rect| rect.mapped(map)).collect()
    }
}
