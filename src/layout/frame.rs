//! One step's picture: its stage, stretched to fit the boxes that are open.

use super::columns::Columns;
use super::order::Order;
use super::wires::Channel;
use super::{History, Point, Rect, Size, Stage};

const TRACK_SPACING: f32 = 8.0;
/// Above the first track and below the last, which leaves room for an arrowhead.
const CHANNEL_PADDING: (f32, f32) = (10.0, 16.0);
const LABEL_ROOM: f32 = 9.0;

/// Port, two corners below the source, two corners above the target, and entry. Unneeded corners
/// coincide, so any route can turn into any other point by point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Route(pub [Point; 6]);

impl Route {
    pub fn toward(self, other: Self, progress: f32) -> Self {
        Self(std::array::from_fn(|index| self.0[index].toward(other.0[index], progress)))
    }

    pub fn segments(&self) -> impl Iterator<Item = Rect> {
        self.0.windows(2).map(|pair| Rect::between(pair[0], pair[1]))
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.segments()).expect("a route has segments")
    }
}

/// By node and by edge; None for what is not drawn at this step.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub boxes: Vec<Option<Rect>>,
    pub routes: Vec<Option<Route>>,
    /// From left to right, with the room kept for the rest of the stage.
    pub extent: (f32, f32),
}

impl Channel {
    fn track_offset(&self, track: usize) -> f32 {
        CHANNEL_PADDING.0 + if self.labels_above { LABEL_ROOM } else { 0.0 } + TRACK_SPACING * track as f32
    }

    fn height(&self) -> f32 {
        self.track_offset(self.tracks.saturating_sub(1))
            + CHANNEL_PADDING.1
            + if self.labels_below { LABEL_ROOM } else { 0.0 }
    }
}

impl Frame {
    pub(super) fn of(history: &History, order: &Order, stage: &Stage, step: usize, opened: &[(usize, Size)]) -> Self {
        let Stage { columns, wiring } = stage;
        let mut sizes: Vec<Size> = history.nodes.iter().map(|node| node.size).collect();
        let mut width = columns.width.clone();
        for &(node, size) in opened {
            sizes[node] =
                Size { width: size.width.max(sizes[node].width), height: size.height.max(sizes[node].height) };
            width[order.box_item[node]] = sizes[node].width;
        }
        let x = stretched(columns, &width);

        let row_of = |node: usize| columns.row_index[order.row[node]];
        let mut heights = vec![0.0; wiring.channels.len()];
        for node in (0..sizes.len()).filter(|&node| columns.has(order.box_item[node])) {
            heights[row_of(node)] = sizes[node].height.max(heights[row_of(node)]);
        }
        let bands = wiring.channels.iter().zip(&heights);
        let channel_tops: Vec<f32> = bands
            .scan(0.0, |y, (channel, height)| Some(std::mem::replace(y, *y + channel.height() + height)))
            .collect();

        let rect_of = |node: usize| {
            let (row, center, Size { width, height }) = (row_of(node), x[order.box_item[node]], sizes[node]);
            let top = channel_tops[row] + wiring.channels[row].height();
            Rect { left: center - width / 2.0, top, right: center + width / 2.0, bottom: top + height }
        };
        let route_of = |index: usize| {
            let (edge, wire) = (&history.edges[index], wiring.wires[index]);
            let (source, target) = (rect_of(edge.from), rect_of(edge.to));
            let (port, entry) = (source.center().x + wire.port, target.center().x + wire.entry);
            let track_y =
                |channel: usize, track: usize| channel_tops[channel] + wiring.channels[channel].track_offset(track);
            let (below, above) = (row_of(edge.from) + 1, row_of(edge.to));
            let head_y = track_y(above, wire.tracks[1]);
            let rail = order.rail_item[index].filter(|_| above != below);
            let (rail_x, tail_y) = rail.map_or((entry, head_y), |rail| (x[rail], track_y(below, wire.tracks[0])));
            let corners = [
                (port, source.bottom),
                (port, tail_y),
                (rail_x, tail_y),
                (rail_x, head_y),
                (entry, head_y),
                (entry, target.top),
            ];
            Route(corners.map(|(x, y)| Point::new(x, y)))
        };
        let sides = columns.by_x.iter().map(|&item| (x[item] - width[item] / 2.0, x[item] + width[item] / 2.0));
        Self {
            extent: sides.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default(),
            boxes: history
                .nodes
                .iter()
                .enumerate()
                .map(|(index, node)| node.life.contains(step).then(|| rect_of(index)))
                .collect(),
            routes: history
                .edges
                .iter()
                .enumerate()
                .map(|(index, edge)| edge.life.contains(step).then(|| route_of(index)))
                .collect(),
        }
    }

    pub fn map(&mut self, map: impl Fn(Point) -> Point + Copy) {
        self.boxes.iter_mut().flatten().for_each(|rect| *rect = rect.mapped(map));
        self.routes.iter_mut().flatten().for_each(|route| route.0 = route.0.map(map));
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.boxes.iter().flatten().copied().chain(self.routes.iter().flatten().map(Route::bounds)))
            .unwrap_or_default()
    }
}

/// Moves items apart as little as their new widths need. No distance shrinks, so nothing changes sides.
fn stretched(columns: &Columns, width: &[f32]) -> Vec<f32> {
    let (mut x, mut shift) = (columns.x.clone(), 0.0f32);
    for items in columns.by_x.chunk_by(|&a, &b| columns.x[a] == columns.x[b]) {
        for pair in items.iter().flat_map(|&item| columns.neighbours_left_of(item)) {
            let grown =
                (width[pair.left] - columns.width[pair.left]).midpoint(width[pair.right] - columns.width[pair.right]);
            if grown > 0.0 {
                shift = shift.max(
                    (x[pair.left] + pair.gap + width[pair.left].midpoint(width[pair.right]) - x[pair.right]).round(),
                );
            }
        }
        items.iter().for_each(|&item| x[item] += shift);
    }
    x.iter().map(|x| x - (shift / 2.0).round()).collect()
}
