//! Composes a step's graph from the layout and the function's state on both sides of the step.

use super::changes::{Snapshot, Touched};
use super::framing::Framing;
use super::history::Chart;
use super::*;
use crate::ir::{Block, Handle, HashMap, IndexSet};
use crate::layout::{Frame, LabelAt, Point, Rect, Route};
use crate::trace::{Mark, Trace};

/// Kept in view around a block, for the ends of its edges and their labels.
const FOCUS_MARGIN: f32 = 8.0;
const LABEL_MARGIN: f32 = 22.0;

pub(super) struct Composer<'a> {
    pub trace: &'a Trace,
    pub chart: &'a Chart,
    pub number: usize,
    pub touched: &'a Touched,
    pub sides: [&'a Snapshot; 2],
}

impl Composer<'_> {
    fn node(&self, block: Block) -> usize {
        self.chart.blocks.get_index_of(&block).expect("every block of the function has a node")
    }

    fn block(&self, node: usize) -> Block {
        *self.chart.blocks.get_index(node).expect("every node is a block").0
    }

    pub fn graph(&self, open: &IndexSet<Block>, in_full: &IndexSet<Block>, shot: &Shot) -> Graph {
        let [usual, narrow] = boxes::WRAP_COLUMNS;
        let (graph, is_cramped) = self.graph_wrapped_at(usual, open, in_full, shot);
        if is_cramped { self.graph_wrapped_at(narrow, open, in_full, shot).0 } else { graph }
    }

    /// Also says whether the focus is too wide for the pane even when folded.
    fn graph_wrapped_at(
        &self,
        columns: usize,
        open: &IndexSet<Block>,
        in_full: &IndexSet<Block>,
        shot: &Shot,
    ) -> (Graph, bool) {
        let mut lines: HashMap<Block, Vec<Line>> = HashMap::default();
        let mut sizes = Vec::new();
        for &block in open.iter().filter(|&&block| self.sides.iter().any(|side| side.has(block))) {
            let [before, after] = self.sides.map(|side| side.rows.get(&block).cloned().unwrap_or_default());
            let shown = boxes::lines(
                rows::merge(before, after),
                self.touched,
                in_full.contains(&block),
                !self.sides[0].has(block),
                columns,
            );
            let heading = &self.chart.blocks[&block];
            sizes.push((
                self.node(block),
                metrics::open_size(&heading.title, &heading.suffix, heading.badge.as_ref(), &shown),
            ));
            lines.insert(block, shown);
        }
        let unfolded = self.chart.layout.frame(self.number, &sizes);
        let Framing { frame, focus, is_cramped } = self.framing(&unfolded, shot);
        let blocks = (0..frame.boxes.len()).filter_map(|node| {
            let (rect, natural) = (frame.boxes[node]?, unfolded.boxes[node]?);
            let squeeze = (rect.width() / natural.width()).min(rect.height() / natural.height());
            let lines = lines.remove(&self.block(node)).unwrap_or_default();
            Some(BlockView { rect, squeeze, lines, ..self.block_view(self.block(node), &frame) })
        });
        (Graph { blocks: blocks.collect(), edges: self.edges(&frame), bounds: frame.bounds(), focus }, is_cramped)
    }

    fn framing(&self, unfolded: &Frame, shot: &Shot) -> Framing {
        let blocks = shot.attended.map(Block).into_iter().chain(self.touched.lit.iter().copied());
        let boxes = blocks.filter_map(|block| unfolded.boxes[self.chart.blocks.get_index_of(&block)?]);
        let boxes = boxes.map(|rect| Rect { top: rect.top - LABEL_MARGIN, bottom: rect.bottom + FOCUS_MARGIN, ..rect });
        let corners = self.corners_between_lit_blocks(unfolded).map(|corner| Rect::between(corner, corner));
        Framing::of(unfolded, boxes.chain(corners).map(|rect| rect.grown(FOCUS_MARGIN)).collect(), shot.fold_to)
    }

    /// An edge from one lit block to another may make a detour, which should stay in view.
    fn corners_between_lit_blocks(&self, frame: &Frame) -> impl Iterator<Item = Point> {
        let is_lit = |node: usize| self.touched.lit.contains(&self.block(node));
        let edges = self.chart.layout.history().edges.iter().zip(&frame.routes);
        edges
            .filter(move |(edge, _)| is_lit(edge.from) && is_lit(edge.to))
            .flat_map(|(_, route)| route)
            .flat_map(|route| [route.0[2], route.0[3]])
    }

    fn block_view(&self, block: Block, frame: &Frame) -> BlockView {
        let (heading, [before, after]) = (&self.chart.blocks[&block], self.sides);
        let original = self.trace.copies.get(&block).filter(|_| !before.has(block));
        BlockView {
            id: block.index() as u32,
            name: self.sides.map(|side| {
                side.names
                    .get(&block)
                    .or(before.names.get(&block))
                    .or(after.names.get(&block))
                    .cloned()
                    .unwrap_or_default()
            }),
            title: heading.title.clone(),
            suffix: heading.suffix.clone(),
            badge: heading.badge.clone(),
            presence: Presence::of(before.has(block), after.has(block)),
            origin: original.and_then(|copy| frame.boxes[self.node(copy.original)]),
            reachable: self.sides.map(|side| side.reaches(block)),
            lit: self.touched.lit.contains(&block),
            ..BlockView::default()
        }
    }

    fn edges(&self, frame: &Frame) -> Vec<EdgeView> {
        let all = self.chart.layout.history().edges.iter().zip(&frame.routes);
        let drawn: Vec<_> = all
            .filter_map(|(edge, route)| Some((self.block(edge.from), self.block(edge.to), edge.label, (*route)?)))
            .collect();
        let routes: HashMap<(Block, Block), _> =
            drawn.iter().map(|&(from, to, _, route)| ((from, to), route)).collect();
        let mut leftmost_port: HashMap<Block, f32> = HashMap::default();
        for (from, _, _, route) in &drawn {
            leftmost_port.entry(*from).and_modify(|x| *x = x.min(route.0[0].x)).or_insert(route.0[0].x);
        }
        let view = |(from, to, label_at, route): (Block, Block, Option<LabelAt>, Route)| {
            let exits = self.sides.map(|side| side.exits.get(&from).and_then(|exits| exits.get(&to)));
            let label = |text: &str| {
                edges::place_label(
                    text,
                    label_at.unwrap_or(LabelAt::Tail),
                    &route,
                    route.0[0].x <= leftmost_port[&from],
                )
            };
            let lane_hue = self.chart.lane_hues.get(&to).filter(|lane| lane.1 <= self.number).map(|lane| lane.0);
            EdgeView {
                ends: (from.index() as u32, to.index() as u32),
                count: exits.map(|exit| exit.map_or(0, |exit| exit.0)),
                route,
                presence: Presence::of(exits[0].is_some(), exits[1].is_some()),
                moved_from: self.touched.moved.get(&(from, to)).and_then(|&old| routes.get(&(from, old)).copied()),
                label: exits.map(|exit| exit.filter(|exit| !exit.1.is_empty()).map(|exit| label(&exit.1))),
                hue: self.chart.blocks[&to].badge.as_ref().map(|badge| badge.hue).or(lane_hue),
                reachable: self.sides.map(|side| side.reaches(from)),
                lit: self.touched.marks.contains(&Mark::Edge(from, to)),
                with_source: self.sides.iter().any(|side| !side.has(from)),
            }
        };
        drawn.iter().copied().map(view).collect()
    }
}
