//! The x coordinates of one stage: items are merged into straight columns, which then settle near their neighbours.

use super::order::{Item, Order};

use super::{Edge, History, Life};

const BOX_GAP: f32 = 16.0;
const RAIL_GAP: f32 = 12.0;
const WALL_GAP: f32 = 6.0;
const RELAXATIONS: usize = 60;

/// Two items that share a row, with the room they need between them.
#[derive(Clone, Copy, Debug)]
pub struct Neighbours {
    pub left: usize,
    pub right: usize,
    pub gap: f32,
}

#[derive(Debug)]
pub struct Columns {
    /// The centre of each item, and its width.
    pub x: Vec<f32>,
    pub width: Vec<f32>,
    /// The items of this stage, from left to right.
    pub by_x: Vec<usize>,
    neighbours: Vec<Neighbours>,
    /// The first and last row of each item.
    rows: Vec<Option<(usize, usize)>>,
    /// For each of the history's rows, how many rows above it are in use.
    pub row_index: Vec<usize>,
}

impl Columns {
    pub fn of(history: &History, order: &Order, span: Life) -> Self {
        let width_of = |item: &Item| if let Item::Box(node) = *item { history.nodes[node].size.width } else { 0.0 };
        let width: Vec<f32> = order.items.iter().map(width_of).collect();
        let edges: Vec<(usize, &Edge)> =
            history.edges.iter().enumerate().filter(|(_, edge)| edge.life.overlaps(span)).collect();
        let mut used_rows = vec![false; order.row.iter().max().map_or(0, |last| last + 1)];
        let mut rows: Vec<Option<(usize, usize)>> = vec![None; width.len()];
        let mut cover = |item: usize, first: usize, last: usize| rows[item] = Some(hull(rows[item], (first, last)));
        for node in (0..history.nodes.len()).filter(|&node| history.nodes[node].life.overlaps(span)) {
            used_rows[order.row[node]] = true;
            cover(order.box_item[node], order.row[node], order.row[node]);
        }
        for &(index, edge) in &edges {
            match (order.rail_item[index], order.row[edge.from], order.row[edge.to]) {
                (Some(rail), from, to) if to <= from => cover(rail, to, from),
                (Some(rail), from, to) => cover(rail, from + 1, to - 1),
                (None, ..) => {}
            }
        }
        raise_walls(order, &mut rows);

        let neighbours = neighbours(order, &rows, used_rows.len());
        let mut merger = Merger::new(width.len(), &neighbours);
        straighten(history, order, &edges, span, &mut merger);
        let x = settle(&merger, &neighbours, &width, &attractions(order, &edges, span));
        let mut by_x: Vec<(i64, usize)> =
            (0..x.len()).filter(|&item| rows[item].is_some()).map(|item| (x[item] as i64, item)).collect();
        by_x.sort_unstable();
        let row_index = (0..=used_rows.len()).scan(0, |above, row| {
            Some(std::mem::replace(above, *above + usize::from(used_rows.get(row) == Some(&true))))
        });
        Self {
            x,
            width,
            by_x: by_x.into_iter().map(|(_, item)| item).collect(),
            neighbours,
            row_index: row_index.collect(),
            rows,
        }
    }

    /// Whether an item is in the picture at some step of this stage.
    pub fn has(&self, item: usize) -> bool {
        self.rows[item].is_some()
    }

    pub fn neighbours_left_of(&self, item: usize) -> &[Neighbours] {
        let [start, end] = [item, item + 1].map(|bound| self.neighbours.partition_point(|pair| pair.right < bound));
        &self.neighbours[start..end]
    }
}

fn hull(known: Option<(usize, usize)>, (first, last): (usize, usize)) -> (usize, usize) {
    known.map_or((first, last), |known| (known.0.min(first), known.1.max(last)))
}

/// A pair of walls is as tall as all that stands between them.
fn raise_walls(order: &Order, rows: &mut [Option<(usize, usize)>]) {
    let mut open = Vec::new();
    for (index, item) in order.items.iter().enumerate() {
        match item {
            Item::Wall { is_right: false, .. } => open.push(index),
            Item::Wall { .. } => rows[index] = rows[open.pop().expect("walls come in pairs")],
            _ => {}
        }
        if let Some((&left, covered)) = open.last().zip(rows[index]) {
            rows[left] = Some(hull(rows[left], covered));
        }
    }
}

/// Sorted by the right item.
fn neighbours(order: &Order, rows: &[Option<(usize, usize)>], row_count: usize) -> Vec<Neighbours> {
    let (mut rightmost, mut pairs) = (vec![None; row_count], Vec::<Neighbours>::new());
    for (right, (first, last)) in rows.iter().enumerate().filter_map(|(item, covered)| Some((item, (*covered)?))) {
        for left in rightmost[first..=last].iter_mut().filter_map(|slot| slot.replace(right)) {
            let gap = match (order.items[left], order.items[right]) {
                (Item::Box(_), Item::Box(_)) => BOX_GAP,
                (Item::Wall { .. }, _) | (_, Item::Wall { .. }) => WALL_GAP,
                _ => RAIL_GAP,
            };
            if pairs.last().is_none_or(|pair| (pair.left, pair.right) != (left, right)) {
                pairs.push(Neighbours { left, right, gap });
            }
        }
    }
    pairs
}

/// Joins items into columns, as long as no column would have to stand left of itself.
struct Merger {
    column: Vec<usize>,
    members: Vec<Vec<usize>>,
    to_the_right: Vec<Vec<usize>>,
}

impl Merger {
    fn new(count: usize, neighbours: &[Neighbours]) -> Self {
        let mut to_the_right = vec![Vec::new(); count];
        neighbours.iter().for_each(|pair| to_the_right[pair.left].push(pair.right));
        Self { column: (0..count).collect(), members: (0..count).map(|item| vec![item]).collect(), to_the_right }
    }

    fn columns_right_of(&self, column: usize) -> impl Iterator<Item = usize> {
        self.members[column].iter().flat_map(|&item| &self.to_the_right[item]).map(|&item| self.column[item])
    }

    fn is_left_of(&self, left: usize, right: usize) -> bool {
        let (mut seen, mut pending) = (vec![false; self.column.len()], vec![left]);
        while let Some(column) = pending.pop().filter(|_| !seen[right]) {
            pending.extend(self.columns_right_of(column).filter(|&next| !std::mem::replace(&mut seen[next], true)));
        }
        seen[right]
    }

    fn try_merge(&mut self, a: usize, b: usize) {
        let (a, b) = (self.column[a], self.column[b]);
        if a != b && !self.is_left_of(a, b) && !self.is_left_of(b, a) {
            let moved = std::mem::take(&mut self.members[b]);
            moved.iter().for_each(|&item| self.column[item] = a);
            self.members[a].extend(moved);
        }
    }

    /// Every column after all those that must be left of it.
    fn left_to_right(&self) -> Vec<usize> {
        let columns = || (0..self.column.len()).filter(|&item| self.column[item] == item);
        let mut waiting = vec![0; self.column.len()];
        columns().flat_map(|column| self.columns_right_of(column)).for_each(|right| waiting[right] += 1);
        let (mut sorted, mut done) = (Vec::from_iter(columns().filter(|&column| waiting[column] == 0)), 0);
        while let Some(&column) = sorted.get(done) {
            for right in self.columns_right_of(column) {
                waiting[right] -= 1;
                sorted.extend((waiting[right] == 0).then_some(right));
            }
            done += 1;
        }
        sorted
    }
}

/// Whether an edge is still there at the stage's end. Those edges are the ones to keep straight.
fn lasts(edge: &Edge, span: Life) -> bool {
    edge.life.last > span.last || edge.life.last == usize::MAX
}

fn straighten(history: &History, order: &Order, edges: &[(usize, &Edge)], span: Life, merger: &mut Merger) {
    for nodes in &order.lane_columns {
        let mut items =
            nodes.iter().filter(|&&node| history.nodes[node].life.overlaps(span)).map(|&node| order.box_item[node]);
        if let Some(first) = items.next() {
            items.for_each(|item| merger.try_merge(first, item));
        }
    }
    let is_exit = |index: usize| {
        order.leaves_loop[index]
            || order.rail_item[index].is_some_and(|rail| matches!(order.items[rail], Item::ExitRail { .. }))
    };
    let is_forward = |&&(index, edge): &&(usize, &Edge)| {
        lasts(edge, span) && order.row[edge.to] > order.row[edge.from] && !is_exit(index)
    };
    let forward: Vec<(usize, &Edge)> = edges.iter().filter(is_forward).copied().collect();
    let (mut leaving, mut entering) = (vec![0; order.row.len()], vec![0; order.row.len()]);
    for (_, edge) in &forward {
        leaving[edge.from] += 1;
        entering[edge.to] += 1;
    }
    for (_, edge) in forward.iter().filter(|(_, edge)| leaving[edge.from] == 1 && entering[edge.to] == 1) {
        merger.try_merge(order.box_item[edge.from], order.box_item[edge.to]);
    }
    let with_rails = || forward.iter().filter_map(|&(index, edge)| Some((order.rail_item[index]?, edge)));
    with_rails()
        .filter(|(_, edge)| leaving[edge.from] == 1)
        .for_each(|(rail, edge)| merger.try_merge(order.box_item[edge.from], rail));
    with_rails()
        .filter(|(_, edge)| entering[edge.to] == 1)
        .for_each(|(rail, edge)| merger.try_merge(order.box_item[edge.to], rail));
}

/// Pairs of items that want to be close, and how much.
fn attractions(order: &Order, edges: &[(usize, &Edge)], span: Life) -> Vec<(usize, usize, f32)> {
    let mut pairs = Vec::new();
    for &(index, edge) in edges {
        let (from, to) = (order.box_item[edge.from], order.box_item[edge.to]);
        let weight = match order.rail_item[index].map(|rail| order.items[rail]) {
            _ if !lasts(edge, span) => 0.02,
            Some(Item::BackRail { .. }) => 0.1,
            Some(Item::ExitRail { .. }) => 0.05,
            _ if order.leaves_loop[index] => 0.3,
            _ if order.zone[from] != order.zone[to] => 0.05,
            _ => 1.0,
        };
        match order.rail_item[index] {
            Some(rail) => pairs.extend([(from, rail, weight), (rail, to, weight)]),
            None => pairs.push((from, to, weight)),
        }
    }
    for (wall, item) in order.items.iter().enumerate() {
        if let Item::Wall { number, .. } = *item {
            pairs.extend(
                order
                    .lane_columns
                    .get(number)
                    .and_then(|nodes| nodes.first())
                    .map(|&node| (wall, order.box_item[node], 0.01)),
            );
        }
    }
    pairs
}

/// The x of each item. The picture is as narrow as it can be; within that, columns drift toward their neighbours.
fn settle(merger: &Merger, neighbours: &[Neighbours], width: &[f32], attractions: &[(usize, usize, f32)]) -> Vec<f32> {
    let (column, sorted) = (&merger.column, merger.left_to_right());
    let mut to_the_right = vec![Vec::new(); column.len()];
    for pair in neighbours {
        to_the_right[column[pair.left]]
            .push((column[pair.right], pair.gap + width[pair.left].midpoint(width[pair.right])));
    }
    let pushed_right = |mut x: Vec<f32>| {
        for &left in &sorted {
            to_the_right[left].iter().for_each(|&(right, distance)| x[right] = x[right].max(x[left] + distance));
        }
        x
    };
    let pushed_left = |mut x: Vec<f32>| {
        for &left in sorted.iter().rev() {
            to_the_right[left].iter().for_each(|&(right, distance)| x[left] = x[left].min(x[right] - distance));
        }
        x
    };
    let between = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a.midpoint(*b)).collect::<Vec<f32>>();

    let half_widths: Vec<f32> = merger
        .members
        .iter()
        .map(|items| items.iter().fold(0.0, |widest, &item| width[item].max(widest)) / 2.0)
        .collect();
    let leftmost = pushed_right(half_widths.clone());
    let total = leftmost.iter().zip(&half_widths).fold(0.0, |total, (x, half)| f32::max(total, x + half));
    let rightmost = pushed_left(half_widths.iter().map(|half| total - half).collect());
    let mut x = between(&leftmost, &rightmost);
    for _ in 0..RELAXATIONS {
        let (mut pull, mut weights) = (vec![0.0; x.len()], vec![f32::EPSILON; x.len()]);
        for (a, b, weight) in
            attractions.iter().map(|&(a, b, weight)| (column[a], column[b], weight)).filter(|(a, b, _)| a != b)
        {
            for (this, other) in [(a, b), (b, a)] {
                pull[this] += weight * (x[other] - x[this]);
                weights[this] += weight;
            }
        }
        let drifted: Vec<f32> =
            (0..x.len()).map(|c| (x[c] + pull[c] / weights[c] / 2.0).max(leftmost[c]).min(rightmost[c])).collect();
        x = between(&pushed_right(drifted.clone()), &pushed_left(drifted));
    }
    column.iter().map(|&column| x[column].round()).collect()
}
