//! Which loops and bands each node stands in. What is in one of them stays together in every picture.

use super::History;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// By the family of its header.
    Loop(usize),
    Band(usize),
}

/// The groups around a node, outermost first.
pub type Path = Vec<Group>;

pub fn shared<'a>(a: &'a [Group], b: &[Group]) -> &'a [Group] {
    &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()]
}

/// By node. A band repeats the groups of its originals, and any other new node joins those of its neighbours.
pub fn paths(history: &History) -> Vec<Path> {
    let count = history.nodes.len();
    let (mut above, mut below) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for edge in &history.edges {
        for (node, other, neighbours) in [(edge.to, edge.from, &mut above), (edge.from, edge.to, &mut below)] {
            neighbours[node].extend((history.nodes[node].life.first == edge.life.first).then_some(other));
        }
    }
    let (mut paths, mut bands) = (Vec::<Path>::new(), rustc_hash::FxHashMap::default());
    for (index, node) in history.nodes.iter().enumerate() {
        let path = match (node.band, node.original) {
            _ if history.lanes.is_some() => Path::new(),
            (Some(band), Some(original)) => {
                let outside: &Path = bands.entry(band).or_insert_with(|| paths[original].clone());
                [outside, &[Group::Band(band)][..], &paths[original][shared(outside, &paths[original]).len()..]]
                    .concat()
            }
            (None, Some(original)) => paths[original].clone(),
            _ if node.life.first == 0 => node.loops.iter().copied().map(Group::Loop).collect(),
            _ => {
                let [sources, targets] = [&above, &below].map(|neighbours| older_neighbours(neighbours, index));
                let targets = if targets.is_empty() { &sources } else { &targets };
                let between = sources.iter().flat_map(|&from| targets.iter().map(move |&to| (from, to)));
                between
                    .map(|(from, to)| shared(&paths[from], &paths[to]))
                    .max_by_key(|path| path.len())
                    .unwrap_or_default()
                    .to_vec()
            }
        };
        paths.push(path);
    }
    paths
}

/// The nearest nodes that are older than `node`, by way of newer ones.
fn older_neighbours(neighbours: &[Vec<usize>], node: usize) -> Vec<usize> {
    let (mut seen, mut done) = (vec![node], 0);
    while let Some(&next) = seen.get(done) {
        if next >= node {
            let unseen = Vec::from_iter(neighbours[next].iter().copied().filter(|other| !seen.contains(other)));
            seen.extend(unseen);
        }
        done += 1;
    }
    seen.retain(|&other| other < node);
    seen
}
