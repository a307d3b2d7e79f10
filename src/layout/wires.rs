//! How the edges of one stage run. An edge leaves a port at the bottom of its box, follows a track in
//! the channel below, then its rail if it has one, then a track above its target, and enters at the top.

use std::collections::BTreeMap;

use super::columns::Columns;
use super::order::Order;
use super::{History, LabelAt, Life};

const PORT_SPACING: f32 = 14.0;
const PORT_MARGIN: f32 = 8.0;
/// An edge that comes up from below enters this far from the centre, toward its rail.
const BACK_ENTRY: f32 = 14.0;
const SIDESTEP: f32 = 9.0;
/// What it costs if two vertical legs would lie on one line, against 1 for a crossing.
const COINCIDENCE: i32 = 100;

#[derive(Clone, Copy, Debug, Default)]
pub struct Wire {
    /// Offsets from the centres of the source and the target.
    pub port: f32,
    pub entry: f32,
    /// The tracks below the source and above the target.
    pub tracks: [usize; 2],
}

/// The space above a row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Channel {
    pub tracks: usize,
    pub labels_above: bool,
    pub labels_below: bool,
}

#[derive(Debug)]
pub struct Wiring {
    /// By edge.
    pub wires: Vec<Wire>,
    pub channels: Vec<Channel>,
}

/// The runs in one channel that lead to one place, and so share a track.
#[derive(Default)]
struct Net {
    /// Where vertical legs join from above and leave downward, in whole pixels.
    upward: Vec<i32>,
    downward: Vec<i32>,
    life: Option<Life>,
    /// Each run, as its edge and which of the edge's tracks it is.
    runs: Vec<(usize, usize)>,
}

impl Wiring {
    pub fn of(history: &History, order: &Order, columns: &Columns, span: Life) -> Self {
        let edges: Vec<usize> =
            (0..history.edges.len()).filter(|&edge| history.edges[edge].life.overlaps(span)).collect();
        let rows = columns.row_index.last().copied().unwrap_or(0);
        let mut wiring =
            Self { wires: vec![Wire::default(); history.edges.len()], channels: vec![Channel::default(); rows + 1] };
        wiring.choose_ports(history, order, columns, &edges);
        wiring.choose_entries(history, order, columns, &edges);
        for (channel, nets) in wiring.nets(history, order, columns, &edges).into_iter().enumerate() {
            wiring.assign_tracks(channel, nets.into_values().collect());
        }
        wiring
    }

    /// Edges to one family share a port, so that an edge keeps its tail when it moves to a copy.
    /// An edge into a band is one more choice, and has its own.
    fn choose_ports(&mut self, history: &History, order: &Order, columns: &Columns, edges: &[usize]) {
        let mut leaving: Vec<BTreeMap<usize, Vec<usize>>> = vec![BTreeMap::new(); history.nodes.len()];
        for &index in edges {
            let edge = &history.edges[index];
            let (source, target) = (&history.nodes[edge.from], &history.nodes[edge.to]);
            let enters_band =
                target.band.is_some() && target.band != source.band && target.life.first > source.life.first;
            leaving[edge.from].entry(if enters_band { edge.to } else { target.family }).or_default().push(index);
        }
        for (node, by_family) in leaving.into_iter().enumerate() {
            let (item, groups) = (order.box_item[node], Vec::from_iter(by_family.into_values()));
            let heading = |group: &Vec<usize>| {
                let newest = group[group.len() - 1];
                let next = order.rail_item[newest].unwrap_or(order.box_item[history.edges[newest].to]);
                (columns.x[next] - columns.x[item]) as i64
            };
            let mut ports: Vec<(i64, usize)> = groups.iter().map(heading).zip(0..).collect();
            ports.sort_unstable();
            let last = ports.len().saturating_sub(1) as f32;
            let middle = ports.iter().position(|port| port.0 == 0).map_or(last / 2.0, |straight| straight as f32);
            let spacing = PORT_SPACING.min((columns.width[item] / 2.0 - PORT_MARGIN) / middle.max(last - middle));
            for (place, (_, group)) in ports.into_iter().enumerate() {
                groups[group].iter().for_each(|&edge| self.wires[edge].port = (place as f32 - middle) * spacing);
            }
        }
    }

    fn choose_entries(&mut self, history: &History, order: &Order, columns: &Columns, edges: &[usize]) {
        let mut entering = vec![0; history.nodes.len()];
        edges.iter().for_each(|&edge| entering[history.edges[edge].to] += 1);
        for &index in edges {
            let (edge, wire) = (&history.edges[index], &mut self.wires[index]);
            let target = order.box_item[edge.to];
            let coming =
                order.rail_item[index].map_or(columns.x[order.box_item[edge.from]] + wire.port, |rail| columns.x[rail]);
            let (offset, reach) = (coming - columns.x[target], columns.width[target] / 2.0 - PORT_MARGIN);
            if order.row[edge.to] <= order.row[edge.from] {
                wire.entry = BACK_ENTRY.min(reach).copysign(offset);
            } else if entering[edge.to] == 1 && offset.abs() <= reach.min(2.0 * PORT_SPACING) {
                // A straight drop reads better than a small jog to the centre.
                wire.entry = offset;
            }
        }
    }

    /// Per channel, by the item that each net leads to and whether it enters from a back rail.
    fn nets(
        &mut self,
        history: &History,
        order: &Order,
        columns: &Columns,
        edges: &[usize],
    ) -> Vec<BTreeMap<(usize, bool), Net>> {
        let mut nets: Vec<BTreeMap<_, Net>> = self.channels.iter().map(|_| BTreeMap::new()).collect();
        for &index in edges {
            let (edge, wire) = (&history.edges[index], self.wires[index]);
            let (below, above) = (columns.row_index[order.row[edge.from]] + 1, columns.row_index[order.row[edge.to]]);
            let (target, goes_back) = (order.box_item[edge.to], above < below);
            let (port, entry) = (columns.x[order.box_item[edge.from]] + wire.port, columns.x[target] + wire.entry);
            let mut add_run = |channel: usize, key, track: usize, legs: [(f32, bool); 2]| {
                let net = nets[channel].entry(key).or_default();
                legs.into_iter().for_each(|(x, is_up)| {
                    if is_up { &mut net.upward } else { &mut net.downward }.push(x.round() as i32)
                });
                net.life = Some(net.life.map_or(edge.life, |life| life.hull(edge.life)));
                net.runs.push((index, track));
            };
            match order.rail_item[index].filter(|_| above != below) {
                Some(rail) => {
                    add_run(below, (rail, false), 0, [(port, true), (columns.x[rail], goes_back)]);
                    add_run(above, (target, goes_back), 1, [(columns.x[rail], !goes_back), (entry, false)]);
                }
                None => add_run(above, (target, false), 1, [(port, true), (entry, false)]),
            }
            self.channels[below].labels_above |= edge.label == Some(LabelAt::Tail);
            self.channels[if goes_back { above } else { below }].labels_below |= edge.label == Some(LabelAt::Head);
        }
        nets
    }

    /// Repeatedly takes the net that loses least by lying above the rest, and puts it under those it conflicts with.
    fn assign_tracks(&mut self, channel: usize, mut nets: Vec<Net>) {
        for net in &mut nets {
            net.upward.sort_unstable();
            net.downward.sort_unstable();
        }
        nets.retain(|net| net.extent().0 < net.extent().1);
        let conflicts: Vec<Vec<usize>> = nets
            .iter()
            .enumerate()
            .map(|(a, net)| (0..nets.len()).filter(|&b| a != b && net.conflicts_with(&nets[b])).collect())
            .collect();
        let loss = |a: usize, b: usize| (nets[a].cost_above(&nets[b]) - nets[b].cost_above(&nets[a])).max(0);
        let mut losses: Vec<i32> =
            conflicts.iter().enumerate().map(|(a, rivals)| rivals.iter().map(|&b| loss(a, b)).sum()).collect();
        let mut tracks: Vec<Option<usize>> = vec![None; nets.len()];
        while let Some(next) = (0..nets.len()).filter(|&net| tracks[net].is_none()).min_by_key(|&net| losses[net]) {
            let track = conflicts[next].iter().filter_map(|&rival| tracks[rival]).max().map_or(0, |lowest| lowest + 1);
            tracks[next] = Some(track);
            conflicts[next].iter().for_each(|&rival| losses[rival] -= loss(rival, next));
            nets[next].runs.iter().for_each(|&(edge, which)| self.wires[edge].tracks[which] = track);
            self.channels[channel].tracks = self.channels[channel].tracks.max(track + 1);
        }
        // When edges swap columns, no order keeps all legs apart. The upper net then enters off centre.
        for (index, net) in nets.iter().enumerate() {
            if conflicts[index].iter().any(|&rival| tracks[rival] > tracks[index] && net.lands_on(&nets[rival])) {
                let comes_from = net.upward.first().zip(net.downward.last()).map_or(0, |(up, down)| up - down);
                for &(edge, _) in net.runs.iter().filter(|run| run.1 == 1) {
                    self.wires[edge].entry += SIDESTEP.copysign(comes_from as f32);
                }
            }
        }
    }
}

impl Net {
    fn extent(&self) -> (i32, i32) {
        let ends = [self.upward.first(), self.upward.last(), self.downward.first(), self.downward.last()];
        ends.into_iter().flatten().fold((i32::MAX, i32::MIN), |(left, right), &x| (left.min(x), right.max(x)))
    }

    fn conflicts_with(&self, other: &Self) -> bool {
        let (a, b) = (self.extent(), other.extent());
        a.0 <= b.1 + 8 && b.0 <= a.1 + 8 && self.life.zip(other.life).is_some_and(|(a, b)| a.overlaps(b))
    }

    /// Whether a leg that leaves this net downward is in line with one that joins `other` from above.
    fn lands_on(&self, other: &Self) -> bool {
        self.downward.iter().any(|&x| legs_within(&other.upward, (x - 3, x + 3)) > 0)
    }

    fn cost_above(&self, other: &Self) -> i32 {
        let crossings = legs_within(&self.downward, other.extent()) + legs_within(&other.upward, self.extent());
        crossings + if self.lands_on(other) { COINCIDENCE } else { 0 }
    }
}

fn legs_within(sorted: &[i32], (left, right): (i32, i32)) -> i32 {
    (sorted.partition_point(|&x| x <= right) - sorted.partition_point(|&x| x < left)) as i32
}
