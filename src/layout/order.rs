//! One left-to-right list of everything that takes up width, for the whole history.
//!
//! Any order is legal; it only decides how many edges cross.

use rustc_hash::{FxBuildHasher, FxHashMap as HashMap};

use super::History;
use super::nesting::{Group, Path, shared};
use super::skeleton::{Skeleton, Zone, reach};

type IndexMap<K, V> = indexmap::IndexMap<K, V, FxBuildHasher>;
type IndexSet<K> = indexmap::IndexSet<K, FxBuildHasher>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Box(usize),
    /// The vertical part of the edges from one node to the members of one family further down.
    Rail {
        from: usize,
        to_family: usize,
    },
    /// Shared by all edges that go round the outside to one node.
    ExitRail {
        to: usize,
    },
    /// Shared by all edges that go up to one node.
    BackRail {
        to: usize,
    },
    /// One side of a lane, a loop or a band. The lanes have the first numbers.
    Wall {
        number: usize,
        is_right: bool,
    },
}

/// From left to right within a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    LeftWall,
    BackRail,
    CopiedRail,
    Body,
    RightWall,
}

/// Compared field by field. The last two are dagre's x and, beside it, the place among copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place(Zone, Part, i32, i64);

/// Added to the last field of a group's place, so that it is no other item's.
const LOOP_RANK: i64 = 1 << 40;
const BAND_RANK: i64 = 1 << 60;

#[derive(Debug)]
pub struct Order {
    pub items: Vec<Item>,
    /// By item.
    pub zone: Vec<Zone>,
    /// By node.
    pub box_item: Vec<usize>,
    pub row: Vec<usize>,
    /// By edge. None for an edge that ends in the next row.
    pub rail_item: Vec<Option<usize>>,
    /// Per lane, the nodes that should form one column: its anchor, and its copies of the spine.
    pub lane_columns: Vec<Vec<usize>>,
    /// By edge.
    pub leaves_loop: Vec<bool>,
}

impl Order {
    pub fn of(history: &History, skeleton: &Skeleton, paths: &[Path]) -> Self {
        let mut placer = Placer { history, skeleton, groups: HashMap::default() };
        placer.groups = placer.group_places(paths);
        let row: Vec<usize> = history.nodes.iter().map(|node| skeleton.row[node.family]).collect();
        let rails: Vec<Option<Item>> = history.edges.iter().map(|edge| placer.rail(edge.from, edge.to)).collect();
        let anchors = history.lanes.as_ref().map_or(&[][..], |lanes| &lanes.anchors);
        let mut homes: IndexMap<Item, &[Group]> =
            (0..row.len()).map(|node| (Item::Box(node), &paths[node][..])).collect();
        // Of the edges that share a rail, the last says where it belongs: a copy's first edges still lead to originals.
        for (edge, &rail) in history.edges.iter().zip(&rails) {
            homes.extend(rail.map(|rail| match rail {
                Item::Rail { .. } => (rail, shared(&paths[edge.from], &paths[edge.to])),
                Item::BackRail { to } => (rail, &paths[to][..]),
                _ => (rail, &[][..]),
            }));
        }
        let groups: IndexSet<&[Group]> =
            paths.iter().flat_map(|path| (1..=path.len()).map(|length| &path[..length])).collect();
        for (number, home) in anchors.iter().map(|_| &[][..]).chain(groups).enumerate() {
            homes.extend([false, true].map(|is_right| (Item::Wall { number, is_right }, home)));
        }

        let key = |(&item, home): (&Item, &&[Group])| {
            home.iter().map(|group| placer.groups[group]).chain([placer.place(item)]).collect()
        };
        let mut placed: Vec<(Vec<Place>, usize)> = homes.iter().map(key).zip(0..).collect();
        placed.sort_unstable();
        let items: Vec<Item> = placed.iter().filter_map(|&(_, number)| Some(*homes.get_index(number)?.0)).collect();
        let index: HashMap<Item, usize> = items.iter().copied().zip(0..).collect();

        let anchored = |(lane, &anchor): (usize, &usize)| {
            Vec::from_iter((skeleton.zone[anchor] == Zone::Lane(lane)).then_some(anchor))
        };
        let mut lane_columns: Vec<Vec<usize>> = anchors.iter().enumerate().map(anchored).collect();
        for node in 0..row.len() {
            if let Some(lane) = placer.adopting_lane(node) {
                lane_columns[lane].push(node);
            }
        }
        Self {
            zone: placed.iter().map(|(key, _)| key[0].0).collect(),
            leaves_loop: history
                .edges
                .iter()
                .map(|edge| {
                    let left = &paths[edge.from][shared(&paths[edge.from], &paths[edge.to]).len()..];
                    left.iter().any(|group| matches!(group, Group::Loop(_)))
                })
                .collect(),
            box_item: (0..row.len()).map(|node| index[&Item::Box(node)]).collect(),
            rail_item: rails.iter().map(|rail| rail.map(|rail| index[&rail])).collect(),
            items,
            row,
            lane_columns,
        }
    }
}

struct Placer<'a> {
    history: &'a History,
    skeleton: &'a Skeleton,
    groups: HashMap<Group, Place>,
}

impl Placer<'_> {
    fn family(&self, node: usize) -> usize {
        self.history.nodes[node].family
    }

    fn rail(&self, from: usize, to: usize) -> Option<Item> {
        let (from_family, to_family) = (self.family(from), self.family(to));
        match self.skeleton.row[to_family].saturating_sub(self.skeleton.row[from_family]) {
            0 => Some(Item::BackRail { to }),
            1 => None,
            _ if self.skeleton.goes_outside(from_family, to_family) => Some(Item::ExitRail { to }),
            _ => Some(Item::Rail { from, to_family }),
        }
    }

    /// The lane that a copy of the spine moves to. Other copies stay beside their original.
    fn adopting_lane(&self, node: usize) -> Option<usize> {
        self.history.nodes[node].lane.filter(|_| self.skeleton.zone[self.family(node)] == Zone::Spine)
    }

    fn place(&self, item: Item) -> Place {
        let skeleton = self.skeleton;
        match item {
            Item::Wall { number, is_right } => {
                let zone = if self.history.lanes.is_some() { Zone::Lane(number) } else { Zone::Spine };
                Place(zone, if is_right { Part::RightWall } else { Part::LeftWall }, 0, 0)
            }
            Item::Box(node) => match self.adopting_lane(node).zip(self.history.lanes.as_ref()) {
                Some((lane, lanes)) => Place(
                    Zone::Lane(lane),
                    Part::Body,
                    skeleton.x[lanes.anchors[lane]] as i32 - 1,
                    skeleton.x[self.family(node)] as i64,
                ),
                None => self.beside(node, Part::Body, skeleton.x[self.family(node)]),
            },
            Item::Rail { from, to_family } => {
                self.beside(from, Part::CopiedRail, skeleton.passing_x(self.family(from), to_family))
            }
            Item::ExitRail { to } => Place(Zone::After, Part::Body, skeleton.x[self.family(to)] as i32, 1),
            Item::BackRail { to } => self.beside(to, Part::BackRail, self.outside_loop(self.family(to))),
        }
    }

    /// A loop stands at the mean of its members. A band stands right of its originals, and left of earlier bands.
    fn group_places(&self, paths: &[Path]) -> HashMap<Group, Place> {
        let (nodes, skeleton) = (&self.history.nodes, self.skeleton);
        let mut sums: HashMap<usize, (f32, f32)> = HashMap::default();
        for (node, path) in nodes.iter().zip(paths) {
            for group in path {
                if let Group::Loop(header) = *group {
                    let (sum, count) = sums.entry(header).or_default();
                    (*sum, *count) = (*sum + skeleton.x[node.family], *count + 1.0);
                }
            }
        }
        let at_mean = |(header, (sum, count)): (usize, (f32, f32))| {
            (Group::Loop(header), Place(Zone::Spine, Part::Body, (sum / count) as i32, LOOP_RANK + header as i64))
        };
        let mut places: HashMap<Group, Place> = sums.into_iter().map(at_mean).collect();
        for (node, path) in nodes.iter().zip(paths) {
            let Some((band, original)) = node.band.zip(node.original) else { continue };
            let around = paths[original].get(shared(path, &paths[original]).len()).map(|group| places[group].2);
            let passing =
                skeleton.forward[node.family].iter().map(|&next| skeleton.passing_x(node.family, next) as i32);
            let x = passing.chain(around).fold(skeleton.x[node.family] as i32, i32::max);
            let stage = self.history.stage_starts.partition_point(|&start| start <= node.life.first) as i64;
            let place = places.entry(Group::Band(band)).or_insert(Place(
                Zone::Spine,
                Part::Body,
                x,
                BAND_RANK - (stage << 24) + band as i64,
            ));
            place.2 = place.2.max(x);
        }
        places
    }

    /// At `x` in the zone of `node`. If a lane has adopted the node, in that lane's `part`.
    fn beside(&self, node: usize, part: Part, x: f32) -> Place {
        match self.adopting_lane(node) {
            Some(lane) => Place(Zone::Lane(lane), part, x as i32, 0),
            None => Place(self.skeleton.zone[self.family(node)], Part::Body, x as i32, self.side_of_original(node)),
        }
    }

    /// A copy stands on the side of its original from which it is entered.
    fn side_of_original(&self, node: usize) -> i64 {
        let (family, x) = (self.family(node), &self.skeleton.x);
        let entering = || self.history.edges.iter().find(|edge| edge.to == node);
        match node != family && self.history.nodes[node].band.is_none() {
            true => entering().map_or(i64::MAX, |edge| (x[self.family(edge.from)] - x[family]) as i64 | 1),
            false => 0,
        }
    }

    /// Just outside the loop that `header` heads, on the side away from its exits.
    fn outside_loop(&self, header: usize) -> f32 {
        let Skeleton { row, x, forward, backward, .. } = self.skeleton;
        let ends = self.history.edges.iter().map(|edge| (self.family(edge.from), self.family(edge.to)));
        let latches = ends.filter(|&(from, to)| to == header && row[from] >= row[header]).map(|(from, _)| from);
        let (below, above) = (reach(forward, [header]), reach(backward, latches));
        let inside = |node: usize| node == header || (below[node] && above[node]);
        // Whatever is not in a grouped loop passes on one side of all of it.
        let middle = self.groups.get(&Group::Loop(header)).map(|place| place.2 as f32 + 0.99);
        let (mut left, mut right, mut exit_side, mut members) = (x[header], x[header], 0.0, 0.0);
        for node in (0..x.len()).filter(|&node| inside(node)) {
            (left, right, members) = (left.min(x[node]), right.max(x[node]), members + 1.0);
            for &next in &forward[node] {
                let passing = self.skeleton.passing_x(node, next);
                match inside(next) {
                    true => (left, right) = (left.min(passing), right.max(passing)),
                    false => exit_side += (passing - middle.unwrap_or(x[node])).signum(),
                }
            }
        }
        // Of two loops with the same extent, the larger gets the outer rail.
        let clearance = 2.0 + f32::min(members, 8.0);
        if exit_side < 0.0 && !self.skeleton.circles_hub[header] { right + clearance } else { left - clearance }
    }
}
