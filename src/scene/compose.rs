//! Composes a step's graph from the layout and the function's state on both sides of the step.

use super::changes::Touched;
use super::framing::Framing;
use super::history::Chart;
use super::snapshot::Snapshot;
use super::tableau::{Link, Tableau};
use super::*;
use crate::ir::{Block, Handle, HashMap, IndexSet, Inst};
use crate::layout::{Frame, LabelAt, Point, Rect, Route};
use crate::trace::{Change, Mark, Trace};

/// Kept in view around a block, for the ends of its edges and their labels.
const FOCUS_MARGIN: f32 = 8.0;
const LABEL_MARGIN: f32 = 22.0;
/// Leaves room for the name of a function at the top of the view.
const PLATE_MARGIN: f32 = 36.0;
/// Around the graph, for the outlines of its loops.
const REGION_MARGIN: f32 = 8.0;
const MAX_FLIGHTS: usize = 3;
const MAX_FLIGHT_TEXT: usize = 28;

pub(super) struct Composer<'a> {
    pub trace: &'a Trace,
    pub tableau: &'a Tableau<'a>,
    pub number: usize,
    pub touched: &'a Touched,
    pub sides: [&'a Snapshot; 2],
}

impl Composer<'_> {
    pub fn graph(&self, open: &IndexSet<Block>, in_full: &IndexSet<Block>, shot: &Shot) -> Graph {
        let [usual, narrow] = boxes::WRAP_COLUMNS;
        let (graph, is_cramped) = self.graph_wrapped_at(usual, open, in_full, shot);
        let scale =
            |graph: &Graph| graph.focus.zip(shot.fold_to).map(|(focus, pane)| camera::scale_to_fit(focus, pane));
        let narrower = is_cramped.then(|| self.graph_wrapped_at(narrow, open, in_full, shot).0);
        narrower.filter(|narrower| scale(narrower) > scale(&graph)).unwrap_or(graph)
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
        let mut sizes = HashMap::default();
        for &block in open.iter().filter(|&&block| self.sides.iter().any(|side| side.has(block))) {
            let [before, after] = self.sides.map(|side| side.rows.get(&block).cloned().unwrap_or_default());
            let shown = boxes::lines(
                rows::merge(before, after),
                self.touched,
                in_full.contains(&block),
                !self.sides[0].has(block),
                columns,
            );
            let heading = self.tableau.blocks[&block];
            sizes.insert(block, metrics::open_size(&heading.title, &heading.suffix, heading.badge.as_ref(), &shown));
            lines.insert(block, shown);
        }
        let unfolded = self.tableau.frame(&sizes);
        let Framing { frame, focus, is_cramped } = self.framing(&unfolded, shot);
        let blocks = self.tableau.blocks.keys().enumerate().filter_map(|(node, &block)| {
            let (rect, natural) = (frame.boxes[node]?, unfolded.boxes[node]?);
            let squeeze = (rect.width() / natural.width()).min(rect.height() / natural.height());
            let lines = lines.remove(&block).unwrap_or_default();
            Some(BlockView { rect, squeeze, lines, ..self.block_view(block, &frame) })
        });
        let regions = regions::regions(self.trace, self.sides);
        let bounds = frame.bounds().grown(if regions.is_empty() { 0.0 } else { REGION_MARGIN });
        let (plates, flights) = (self.plates(&frame), self.flights());
        (
            Graph { blocks: blocks.collect(), edges: self.edges(&frame), regions, plates, flights, bounds, focus },
            is_cramped,
        )
    }

    fn plates(&self, frame: &Frame) -> Vec<Plate> {
        let edits = self.trace.step(self.number).map_or(&[][..], |step| self.trace.edits_of(step));
        let rects = frame.boxes[self.tableau.blocks.len()..].iter().flatten();
        let plate = |(chart, &rect): (&&Chart, &Rect)| Plate {
            name: chart.name.clone(),
            rect,
            presence: edits
                .iter()
                .find_map(|edit| match edit.change {
                    Change::AddFunction { function, .. } if function == chart.function => Some(Presence::Added),
                    Change::DeleteFunction { function, .. } if function == chart.function => Some(Presence::Removed),
                    _ => None,
                })
                .unwrap_or_default(),
        };
        self.tableau.charts.iter().zip(rects).map(plate).collect()
    }

    /// What moves into a new block arrives with that block.
    fn flights(&self) -> Vec<Flight> {
        let stays = |block: Block| self.sides.iter().all(|side| side.has(block));
        let journeys = self.touched.journeys.iter().filter(|&(_, &(from, to))| stays(from) && stays(to));
        let flight = |(&inst, &(from, to)): (&Inst, &(Block, Block))| {
            let row = self.sides[0].rows.get(&from)?.iter().find(|row| row.inst == Some(inst))?;
            let head = row.text.trim().split(", label").next()?;
            let text = head
                .chars()
                .take(MAX_FLIGHT_TEXT)
                .chain((head.chars().count() > MAX_FLIGHT_TEXT).then_some('…'))
                .collect();
            Some(Flight { text, ends: (from.index() as u32, to.index() as u32) })
        };
        journeys.filter_map(flight).take(MAX_FLIGHTS).collect()
    }

    fn framing(&self, unfolded: &Frame, shot: &Shot) -> Framing {
        let blocks = shot.attended.map(Block).into_iter().chain(self.touched.lit.iter().copied());
        let blocks = blocks.chain(self.touched.moved.keys().map(|&(_, target)| target));
        let headroom = if unfolded.boxes.len() > self.tableau.blocks.len() { PLATE_MARGIN } else { LABEL_MARGIN };
        let boxes = blocks.filter_map(|block| self.tableau.rect_of(unfolded, block));
        let boxes = boxes.map(|rect| Rect { top: rect.top - headroom, bottom: rect.bottom + FOCUS_MARGIN, ..rect });
        let corners = self.corners_between_lit_blocks(unfolded).map(|corner| Rect::between(corner, corner));
        Framing::of(unfolded, boxes.chain(corners).map(|rect| rect.grown(FOCUS_MARGIN)).collect(), shot.fold_to)
    }

    /// An edge from one lit block to another may make a detour, which should stay in view.
    fn corners_between_lit_blocks(&self, frame: &Frame) -> impl Iterator<Item = Point> {
        let is_lit = |block: Block| self.touched.lit.contains(&block);
        let edges = self.tableau.links.iter().zip(&frame.routes);
        edges
            .filter(move |(edge, _)| is_lit(edge.from) && is_lit(edge.to))
            .flat_map(|(_, route)| route)
            .flat_map(|route| [route.0[2], route.0[3]])
    }

    fn block_view(&self, block: Block, frame: &Frame) -> BlockView {
        let (heading, [before, after]) = (self.tableau.blocks[&block], self.sides);
        let cut_from = || self.touched.journeys.values().find(|journey| journey.1 == block).map(|journey| journey.0);
        let source =
            (!before.has(block)).then(|| self.trace.copies.get(&block).map(|copy| copy.original).or_else(cut_from));
        let role =
            |mark: &Mark| if let Mark::Role(marked, role) = *mark { (marked == block).then_some(role) } else { None };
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
            origin: source.flatten().and_then(|source| self.tableau.rect_of(frame, source)),
            role: self.touched.marks.iter().find_map(role).unwrap_or_default(),
            reachable: self.sides.map(|side| side.reaches(block)),
            lit: self.touched.lit.contains(&block),
            ..BlockView::default()
        }
    }

    fn edges(&self, frame: &Frame) -> Vec<EdgeView> {
        let all = self.tableau.links.iter().zip(&frame.routes);
        let drawn: Vec<_> =
            all.filter_map(|(&Link { from, to, label }, route)| Some((from, to, label, (*route)?))).collect();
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
            let lane_hue = self
                .tableau
                .charts
                .iter()
                .find_map(|chart| chart.lane_hues.get(&to))
                .filter(|lane| lane.1 <= self.number)
                .map(|lane| lane.0);
            EdgeView {
                ends: (from.index() as u32, to.index() as u32),
                count: exits.map(|exit| exit.map_or(0, |exit| exit.0)),
                route,
                presence: Presence::of(exits[0].is_some(), exits[1].is_some()),
                moved_from: self.touched.moved.get(&(from, to)).and_then(|&old| routes.get(&(from, old)).copied()),
                label: exits.map(|exit| exit.filter(|exit| !exit.1.is_empty()).map(|exit| label(&exit.1))),
                hue: self.tableau.blocks[&to].badge.as_ref().map(|badge| badge.hue).or(lane_hue),
                reachable: self.sides.map(|side| side.reaches(from)),
                lit: self.touched.marks.contains(&Mark::Edge(from, to)),
                with_source: self.sides.iter().any(|side| !side.has(from)),
            }
        };
        drawn.iter().copied().map(view).collect()
    }
}
