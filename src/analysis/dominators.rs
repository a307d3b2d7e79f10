//! The dominator tree of a function's reachable blocks.

use std::collections::BinaryHeap;

use crate::ir::{Block, Global, HashMap, HashSet, Module};

const NONE: usize = usize::MAX;

#[derive(Debug)]
struct Node {
    block: Block,
    parent: usize,
    first_child: usize,
    next_sibling: usize,
    depth: usize,
    /// The node's place in the tree's preorder, and the number of nodes in its subtree.
    preorder: usize,
    size: usize,
}

#[derive(Debug)]
pub struct Dominators {
    /// In reverse postorder of the control-flow graph, so a parent precedes its children.
    nodes: Vec<Node>,
    index: HashMap<Block, usize>,
}

/// The iterative algorithm of Cooper, Harvey and Kennedy, on nodes numbered in reverse postorder. It takes the edges
/// by their sources, in that order.
fn immediate_dominators(count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut parents = vec![NONE; count];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(from, to) in edges.iter().filter(|edge| edge.1 != 0) {
            let (mut a, mut b) = (from, if parents[to] == NONE { from } else { parents[to] });
            while a != b {
                (a, b) = (parents[a.max(b)], a.min(b));
            }
            // A node is settled before the edges that leave it are taken, unless an edge leads back to it.
            changed |= std::mem::replace(&mut parents[to], a) != a && to <= from;
        }
    }
    parents
}

impl Dominators {
    pub fn of(module: &Module, function: Global) -> Self {
        let blocks = module.blocks_of(function);
        // Until the search is over, blocks go by the order in which it meets them.
        let mut index = HashMap::with_capacity_and_hasher(blocks.len(), Default::default());
        let (mut met, mut postorder, mut edges) =
            (vec![blocks[0]], Vec::with_capacity(blocks.len()), Vec::with_capacity(2 * blocks.len()));
        let operands = |block: Block| module.terminator(block).map_or(&[][..], |last| &module[last].operands).iter();
        let mut stack = vec![(0, operands(blocks[0]))];
        index.insert(blocks[0], 0);
        while let Some((node, rest)) = stack.last_mut() {
            let Some(next) = rest.find_map(|operand| operand.value.as_block()) else {
                postorder.push(*node);
                edges.extend(module.successors(met[*node]).map(|to| (*node, index[&to])));
                stack.pop();
                continue;
            };
            if *index.entry(next).or_insert(met.len()) == met.len() {
                stack.push((met.len(), operands(next)));
                met.push(next);
            }
        }
        let mut rank = vec![0; met.len()];
        postorder.iter().rev().enumerate().for_each(|(place, &node)| rank[node] = place);
        index.values_mut().for_each(|node| *node = rank[*node]);
        edges.reverse();
        edges.iter_mut().for_each(|edge| *edge = (rank[edge.0], rank[edge.1]));

        let parents = immediate_dominators(met.len(), &edges);
        let leaf = |(&node, &parent): (&usize, &usize)| Node {
            block: met[node],
            parent,
            first_child: NONE,
            next_sibling: NONE,
            depth: 0,
            preorder: 0,
            size: 1,
        };
        let mut nodes: Vec<Node> = postorder.iter().rev().zip(&parents).map(leaf).collect();
        // LLVM lists children in the order a depth-first walk meets them. That decides how new PHIs are numbered.
        for &node in rank[1..].iter().rev() {
            nodes[node].next_sibling = std::mem::replace(&mut nodes[parents[node]].first_child, node);
            nodes[parents[node]].size += nodes[node].size;
        }
        for node in 0..nodes.len() {
            let (depth, mut next, mut child) =
                (nodes[node].depth + 1, nodes[node].preorder + 1, nodes[node].first_child);
            while let Some(own) = nodes.get_mut(child) {
                (own.depth, own.preorder) = (depth, next);
                (next, child) = (next + own.size, own.next_sibling);
            }
        }
        Self { nodes, index }
    }

    fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let present = |node: usize| (node != NONE).then_some(node);
        std::iter::successors(present(self.nodes[node].first_child), move |&child| {
            present(self.nodes[child].next_sibling)
        })
    }

    fn node(&self, block: Block) -> Option<&Node> {
        self.index.get(&block).map(|&index| &self.nodes[index])
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.index.contains_key(&block)
    }

    pub fn reverse_postorder(&self) -> impl DoubleEndedIterator<Item = Block> {
        self.nodes.iter().map(|node| node.block)
    }

    /// None for the entry and for unreachable blocks.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        self.node(block).filter(|node| node.depth > 0).map(|node| self.nodes[node.parent].block)
    }

    /// The blocks that `root` dominates, itself first.
    pub fn subtree(&self, root: Block) -> Vec<Block> {
        let (mut blocks, mut pending) = (Vec::new(), Vec::from_iter(self.index.get(&root).copied()));
        while let Some(node) = pending.pop() {
            blocks.push(self.nodes[node].block);
            pending.extend(self.children(node));
        }
        blocks
    }

    /// Every block dominates itself, and all unreachable ones.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let Some(below) = self.node(below) else { return true };
        self.node(above).is_some_and(|above| (above.preorder..above.preorder + above.size).contains(&below.preorder))
    }

    /// Where values from the `defining` blocks meet: their iterated dominance frontier, as far as
    /// it is `live`. The order is the one in which LLVM finds them.
    pub fn iterated_frontier(&self, module: &Module, defining: &[Block], live: impl Fn(Block) -> bool) -> Vec<Block> {
        let priority = |node: usize| (self.nodes[node].depth, self.nodes[node].preorder, node);
        let roots = defining.iter().filter_map(|block| self.index.get(block).copied());
        let mut queue: BinaryHeap<_> = roots.clone().map(priority).collect();
        let mut walked: HashSet<usize> = roots.collect();
        let (mut frontier, mut met) = (Vec::new(), HashSet::default());
        while let Some((depth, _, root)) = queue.pop() {
            let mut subtree = vec![root];
            while let Some(node) = subtree.pop() {
                for successor in module.successors(self.nodes[node].block) {
                    let target = self.index[&successor];
                    if self.nodes[target].depth <= depth && met.insert(target) && live(successor) {
                        frontier.push(successor);
                        queue.extend((!defining.contains(&successor)).then(|| priority(target)));
                    }
                }
                subtree.extend(self.children(node).filter(|&child| walked.insert(child)));
            }
        }
        frontier
    }
}
