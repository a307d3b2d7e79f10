//! The graph of families, layered by dagre. Everything here is indexed by a family's first node.

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use super::History;
use super::dagre::Layers;
use super::nesting::{Group, Path};

/// Heavy edges come out short: cases stay right under their hub, a block under its only
/// predecessor, and exits may lie far away.
const HUB_WEIGHT: f64 = 400.0;
const SOLE_ENTRY_WEIGHT: f64 = 110.0;
const PLAIN_WEIGHT: f64 = 100.0;
const EXIT_WEIGHT: f64 = 1.0;

/// dagre makes a node for each row that an edge passes. Past this many, the longest edges are kept from it.
const MAX_ROWS_PASSED: usize = 4000;

/// Where a family stands relative to the lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Zone {
    /// Above the hub's loop, or in it but in no lane. Without lanes, everything.
    Spine,
    /// Reached only through this lane's anchor.
    Lane(usize),
    After,
}

#[derive(Debug)]
pub struct Skeleton {
    pub row: Vec<usize>,
    pub x: Vec<f32>,

    passing_x: HashMap<(usize, usize), f32>,
    pub zone: Vec<Zone>,
    /// Whether the family lies on a cycle with the hub.
    pub circles_hub: Vec<bool>,
    /// The edges that were too long for dagre.
    far: HashSet<(usize, usize)>,
    pub forward: Vec<Vec<usize>>,
    pub backward: Vec<Vec<usize>>,
}

/// Which nodes can be reached from `starts`.
pub fn reach(neighbours: &[Vec<usize>], starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; neighbours.len()], Vec::from_iter(starts));
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            pending.extend(&neighbours[node]);
        }
    }
    reached
}

fn reversed(neighbours: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut reversed = vec![Vec::new(); neighbours.len()];
    for (from, targets) in neighbours.iter().enumerate() {
        targets.iter().for_each(|&to| reversed[to].push(from));
    }
    reversed
}

/// A topological order of all edges but those that a depth-first search finds going back.
fn reverse_postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let (mut seen, mut order) = (vec![false; successors.len()], Vec::new());
    for root in 0..successors.len() {
        let mut stack =
            Vec::from_iter((!std::mem::replace(&mut seen[root], true)).then(|| (root, successors[root].iter())));
        while let Some((node, rest)) = stack.last_mut() {
            if let Some(&next) = rest.find(|&&next| !std::mem::replace(&mut seen[next], true)) {
                stack.push((next, successors[next].iter()));
            } else {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

fn without_cycles(edges: &[(usize, usize, f64)], count: usize) -> Vec<(usize, usize, f64)> {
    let (mut successors, mut rank) = (vec![Vec::new(); count], vec![0; count]);
    edges.iter().for_each(|&(from, to, _)| successors[from].push(to));
    reverse_postorder(&successors).into_iter().enumerate().for_each(|(place, node)| rank[node] = place);
    edges.iter().copied().filter(|&(from, to, _)| rank[from] < rank[to]).collect()
}

fn far_edges(forward: &[Vec<usize>], order: &[usize]) -> HashSet<(usize, usize)> {
    let mut depth = vec![0; forward.len()];
    let edges = || order.iter().flat_map(|&from| forward[from].iter().map(move |&to| (from, to)));
    edges().for_each(|(from, to)| depth[to] = usize::max(depth[to], depth[from] + 1));
    let mut by_length: Vec<_> = edges().map(|(from, to)| (depth[to] - depth[from] - 1, from, to)).collect();
    by_length.sort_unstable();
    let mut passed = 0;
    let is_affordable = |edge: &(usize, usize, usize)| {
        passed += edge.0;
        passed <= MAX_ROWS_PASSED
    };
    by_length.into_iter().skip_while(is_affordable).map(|(_, from, to)| (from, to)).collect()
}

impl Skeleton {
    pub fn of(history: &History, paths: &[Path]) -> Self {
        let count = history.nodes.len();
        let mut successors = vec![Vec::new(); count];
        for edge in &history.edges {
            let (from, to) = (history.nodes[edge.from].family, history.nodes[edge.to].family);
            // A later edge between two old families only cuts a corner, and must not reshape the picture before it.
            let is_formative = [from, to].iter().any(|&family| history.nodes[family].life.first == edge.life.first);
            if (is_formative || history.starts_empty) && !successors[from].contains(&to) {
                successors[from].push(to);
            }
        }
        let order = reverse_postorder(&successors);
        let mut rank = vec![0; count];
        order.iter().enumerate().for_each(|(place, &node)| rank[node] = place);
        let going_down = |(from, targets): (usize, &Vec<usize>)| {
            targets.iter().copied().filter(|&to| rank[to] > rank[from]).collect()
        };
        let forward: Vec<Vec<usize>> = successors.iter().enumerate().map(going_down).collect();
        let mut skeleton = Self {
            row: vec![0; count],
            x: vec![0.0; count],
            passing_x: HashMap::default(),
            zone: vec![Zone::Spine; count],
            circles_hub: vec![false; count],
            far: far_edges(&forward, &order),
            backward: reversed(&forward),
            forward,
        };
        skeleton.find_zones(history, &successors, &order);
        let needed = skeleton.weighted_edges(history, &rank);
        let wished = [needed.clone(), skeleton.edges_to_lower_exits(history, paths)].concat();
        // In a tangled graph, two loops may each want to be above the other.
        let is_granted = without_cycles(&wished, count).len() == wished.len();
        skeleton.run_dagre(history, &if is_granted { wished } else { without_cycles(&needed, count) });
        skeleton
    }

    fn find_zones(&mut self, history: &History, successors: &[Vec<usize>], order: &[usize]) {
        let Some(lanes) = &history.lanes else { return };
        let hub = history.nodes[lanes.hub].family;
        let (after_hub, before_hub) = (reach(successors, [hub]), reach(&reversed(successors), [hub]));
        for &node in order {
            self.circles_hub[node] = after_hub[node] && before_hub[node];
            let anchored =
                lanes.anchors.iter().position(|&anchor| anchor == node).filter(|_| self.backward[node] == [hub]);
            let mut above = self.backward[node].iter().map(|&from| self.zone[from]);
            let inherited =
                above.next().filter(|&first| matches!(first, Zone::Lane(_)) && above.all(|zone| zone == first));
            let outside_lanes = if after_hub[node] && !before_hub[node] { Zone::After } else { Zone::Spine };
            self.zone[node] = anchored.map(Zone::Lane).or(inherited).unwrap_or(outside_lanes);
        }
    }

    /// Where an edge passes the rows between its ends.
    pub fn passing_x(&self, from: usize, to: usize) -> f32 {
        self.passing_x.get(&(from, to)).copied().unwrap_or(self.x[from])
    }

    /// Whether an edge leaves the hub's loop for a block that has no place in a lane.
    fn is_exit(&self, from: usize, to: usize) -> bool {
        self.circles_hub[from] && self.zone[to] == Zone::After
    }

    /// Whether an edge goes round the outside of the picture, with all others to its target.
    pub fn goes_outside(&self, from: usize, to: usize) -> bool {
        self.is_exit(from, to) || self.far.contains(&(from, to))
    }

    fn weighted_edges(&self, history: &History, rank: &[usize]) -> Vec<(usize, usize, f64)> {
        let hub = history.lanes.as_ref().map(|lanes| history.nodes[lanes.hub].family);
        let all = self.forward.iter().enumerate().flat_map(|(from, targets)| targets.iter().map(move |&to| (from, to)));
        let weight = |(from, to)| match self.is_exit(from, to) {
            true => (from, to, EXIT_WEIGHT),
            false if Some(from) == hub => (from, to, HUB_WEIGHT),
            false => (from, to, if self.backward[to].len() == 1 { SOLE_ENTRY_WEIGHT } else { PLAIN_WEIGHT }),
        };
        let mut edges: Vec<_> = all.filter(|edge| !self.far.contains(edge)).map(weight).collect();
        // Edges that are not drawn hold the exits below the loop. Nothing leads back from an exit, so they close no cycle.
        let mut exits: Vec<usize> =
            edges.iter().filter(|edge| self.is_exit(edge.0, edge.1)).map(|edge| edge.1).collect();
        exits.sort_unstable_by_key(|&exit| rank[exit]);
        exits.dedup();
        let is_last =
            |&node: &usize| self.circles_hub[node] && !self.forward[node].iter().any(|&next| self.circles_hub[next]);
        for latch in (0..rank.len()).filter(is_last) {
            edges.extend(
                exits.iter().filter(|exit| !self.forward[latch].contains(exit)).map(|&exit| (latch, exit, EXIT_WEIGHT)),
            );
        }
        edges
    }

    /// Edges that are not drawn. They hold each loop's exits below it, which leaves room for its outline.
    fn edges_to_lower_exits(&self, history: &History, paths: &[Path]) -> Vec<(usize, usize, f64)> {
        let families = || (0..paths.len()).filter(|&node| history.nodes[node].family == node);
        let mut lowest: HashMap<Group, Vec<usize>> = HashMap::default();
        for node in families() {
            let ends = |group: &&Group| !self.forward[node].iter().any(|&next| paths[next].contains(group));
            paths[node].iter().filter(ends).for_each(|&group| lowest.entry(group).or_default().push(node));
        }
        let mut edges = std::collections::BTreeSet::new();
        for (from, &to) in families().flat_map(|from| self.forward[from].iter().map(move |to| (from, to))) {
            let left = paths[from].iter().find(|group| matches!(group, Group::Loop(_)) && !paths[to].contains(group));
            let latches = left.and_then(|group| lowest.get(group)).into_iter().flatten();
            edges.extend(latches.filter(|&&latch| !self.forward[latch].contains(&to)).map(|&latch| (latch, to)));
        }
        edges.into_iter().map(|(latch, exit)| (latch, exit, EXIT_WEIGHT)).collect()
    }

    fn run_dagre(&mut self, history: &History, edges: &[(usize, usize, f64)]) {
        let families = history.nodes.iter().enumerate().filter(|&(index, node)| node.family == index);
        let nodes = Vec::from_iter(families.map(|(index, node)| (index, node.size.width)));
        let Layers { places, passing_x } = Layers::of(&nodes, edges);
        for (&(node, _), place) in nodes.iter().zip(places) {
            (self.x[node], self.row[node]) = place;
        }
        self.passing_x = passing_x;
    }
}
