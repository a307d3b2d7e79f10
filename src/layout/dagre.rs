//! The phases of dagre that an acyclic graph needs. Its whole pipeline would double their time and code.

use dugong::graphlib::GraphOptions;
use dugong::{EdgeLabel, GraphLabel, NodeLabel, normalize, order, position, rank, util};
use rustc_hash::FxHashMap as HashMap;

type Graph = dugong::graphlib::Graph<NodeLabel, EdgeLabel, GraphLabel>;

/// Up to this many nodes, there is a rank between each two rows. It untangles edges a little, at twice the work.
const MAX_SPACED: usize = 60;
/// Network simplex takes quadratic time. Past this many nodes, each stands as high as it can instead.
const MAX_OPTIMISED: usize = 200;
const ROOT: &str = "root";

pub struct Layers {
    /// For each node, in the order given: its x and its row.
    pub places: Vec<(f32, usize)>,
    /// Where an edge is halfway down.
    pub passing_x: HashMap<(usize, usize), f32>,
}

/// dagre visits numeric names in numeric order, so a prefix keeps ours in the order given.
fn name(node: usize) -> String {
    format!("n{node}")
}

fn ranked(nodes: &[(usize, f32)], edges: &[(usize, usize, f64)]) -> Graph {
    let mut graph = Graph::new(GraphOptions { multigraph: true, compound: false, directed: true });
    graph.set_graph(GraphLabel { nodesep: 16.0, edgesep: 10.0, ..GraphLabel::default() });
    for &(node, width) in nodes {
        graph.set_node(name(node), NodeLabel { width: width.into(), ..NodeLabel::default() });
    }
    let minlen = if nodes.len() <= MAX_SPACED { 2 } else { 1 };
    for &(from, to, weight) in edges {
        graph.set_edge_with_label(name(from), name(to), EdgeLabel { weight, minlen, ..EdgeLabel::default() });
    }
    if nodes.len() <= MAX_OPTIMISED {
        rank_by_weight(&mut graph, nodes, edges, minlen)
    } else {
        rank_by_depth(&mut graph, nodes, edges)
    }
    graph
}

fn rank_by_depth(graph: &mut Graph, nodes: &[(usize, f32)], edges: &[(usize, usize, f64)]) {
    let count = nodes.iter().map(|node| node.0 + 1).max().unwrap_or(0);
    let (mut below, mut waits, mut depth) = (vec![Vec::new(); count], vec![0; count], vec![0; count]);
    for &(from, to, _) in edges {
        below[from].push(to);
        waits[to] += 1;
    }
    let mut ready = Vec::from_iter(nodes.iter().map(|node| node.0).filter(|&node| waits[node] == 0));
    while let Some(node) = ready.pop() {
        graph.node_mut(&name(node)).expect("it was added").rank = Some(depth[node]);
        for &next in &below[node] {
            depth[next] = depth[next].max(depth[node] + 1);
            waits[next] -= 1;
            ready.extend((waits[next] == 0).then_some(next));
        }
    }
}

fn rank_by_weight(graph: &mut Graph, nodes: &[(usize, f32)], edges: &[(usize, usize, f64)], minlen: usize) {
    // Network simplex needs a connected graph.
    let targets: rustc_hash::FxHashSet<usize> = edges.iter().map(|edge| edge.1).collect();
    graph.set_node(ROOT.to_string(), NodeLabel::default());
    for &(node, _) in nodes.iter().filter(|node| !targets.contains(&node.0)) {
        graph.set_edge_with_label(
            ROOT.to_string(),
            name(node),
            EdgeLabel { weight: 0.0, minlen, ..EdgeLabel::default() },
        );
    }
    rank::network_simplex::network_simplex(graph).expect("ranking fails only on a work limit, and none is set");
    graph.remove_node(ROOT);
    util::normalize_ranks(graph);
}

impl Layers {
    /// Nodes come with their widths, and edges with their weights.
    pub fn of(nodes: &[(usize, f32)], edges: &[(usize, usize, f64)]) -> Self {
        let mut graph = ranked(nodes, edges);
        normalize::run(&mut graph);
        order::order(&mut graph, order::OrderOptions::default());
        let x = position::bk::position_x_with_layering(&graph, &util::build_layer_matrix(&graph));

        let rank_of = |name: &str| graph.node(name).and_then(|label| label.rank).unwrap_or(0) as usize;
        let mut ranks = Vec::from_iter(nodes.iter().map(|node| rank_of(&name(node.0))));
        ranks.sort_unstable();
        ranks.dedup();
        let place = |name: String| (x[&name] as f32, ranks.partition_point(|&rank| rank < rank_of(&name)));
        let mut passing_x = HashMap::default();
        graph.for_each_node(|own, label| {
            if let Some(edge) =
                label.edge_obj.as_ref().filter(|edge| rank_of(own) == (rank_of(&edge.v) + rank_of(&edge.w)).div_ceil(2))
            {
                let [from, to] = [&edge.v, &edge.w].map(|name| name[1..].parse().expect("a name holds its node"));
                passing_x.insert((from, to), x[own] as f32);
            }
        });
        Self { places: nodes.iter().map(|node| place(name(node.0))).collect(), passing_x }
    }
}
