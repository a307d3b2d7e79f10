//! What surrounds blocks: loops, bands of copies, and the names of functions.

use super::shape::{Px, classes};
use super::{Blocks, Moment, Shape, hue_class};
use crate::ir::HashSet;
use crate::layout::{Point, Rect};
use crate::scene::metrics::text_width;
use crate::scene::{Graph, Plate, Presence, Region};

const RADIUS: f32 = 10.0;
const MARGIN: f32 = 5.0;
/// Added for each of the first two levels of loops inside.
const LEVEL_MARGIN: f32 = 4.0;

/// Around the members and the edges between them.
fn extent(region: &Region, side: usize, graph: &Graph, blocks: &Blocks) -> Option<Rect> {
    let members: HashSet<u32> = region.members[side].iter().copied().collect();
    let inner = graph
        .edges
        .iter()
        .filter(|edge| edge.count[side] > 0 && members.contains(&edge.ends.0) && members.contains(&edge.ends.1));
    let rect = Rect::around(members.iter().map(|id| blocks[id].rect).chain(inner.map(|edge| edge.route.bounds())))?;
    Some(rect.grown(MARGIN + LEVEL_MARGIN * region.levels.min(2) as f32))
}

pub(super) fn draw(region: &Region, graph: &Graph, blocks: &Blocks, moment: Moment) -> Option<Shape> {
    let progress = moment.within(0.3, 1.0);
    let (rect, opacity) = match [0, 1].map(|side| extent(region, side, graph, blocks)) {
        [Some(before), Some(after)] => (before.toward(after, progress), 1.0),
        [before, None] => (before?, 1.0 - progress),
        [None, after] => (after?, progress),
    };
    // A block that stands in the area without belonging to the loop gets a clearing.
    let members: HashSet<u32> = moment.pick(&region.members, 0.5).iter().copied().collect();
    let strangers =
        graph.blocks.iter().filter(|block| region.is_loop && !members.is_empty() && block.rect.overlaps(rect));
    let clearings = strangers.filter(|block| !members.contains(&block.id) && *moment.pick(&block.reachable, 0.5));
    let parts = [Shape::rect("", rect, RADIUS)]
        .into_iter()
        .chain(clearings.map(|block| Shape::rect("clearing", block.rect.grown(MARGIN + 1.0), RADIUS)));
    let class = classes([("region", true), ("loop", region.is_loop), (hue_class(region.hue), true)]);
    (opacity > 0.0).then(|| Shape::group(&class, parts).faded_to(opacity))
}

/// A plate stays in `view` as long as any of its function's width does.
pub(super) fn draw_plate(Plate { name, rect, presence }: &Plate, moment: Moment, view: Rect) -> Shape {
    let (top, half) = (rect.top.max(view.top), text_width(name) / 2.0 + MARGIN);
    let middle =
        rect.left.max(view.left).midpoint(rect.right.min(view.right)).min(rect.right - half).max(rect.left + half);
    let rect = Rect { top, bottom: top + rect.height(), ..*rect };
    let rule = Shape::path("", format!("M{} {}H{}", Px(rect.left), Px(rect.bottom), Px(rect.right)));
    Shape::group(
        "plate",
        [Shape::rect("", rect, 0.0), rule, Shape::text("", Point::new(middle, rect.bottom - 8.0), name)],
    )
    .faded_to(match presence {
        Presence::Kept => 1.0,
        Presence::Added => moment.within(0.0, 0.6),
        Presence::Removed => 1.0 - 0.6 * moment.within(0.4, 1.0),
    })
}
