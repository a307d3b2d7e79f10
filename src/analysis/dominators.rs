//! The dominator tree of a function's reachable blocks.

use std::collections::BinaryHeap;

use crate::ir::{Block, Global, HashMap, HashSet, Module};

#[derive(Debug)]
struct Node {
    block: Block,
    parent: usize,
    children: Vec<usize>,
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

/// The blocks reachable from `entry`, in preorder and in postorder.
fn depth_first(module: &Module, entry: Block) -> (Vec<Block>, Vec<Block>) {
    let (mut preorder, mut postorder) = (vec![entry], Vec::new());
    let mut seen: HashSet<Block> = [entry].into_iter().collect();
    let mut stack = vec![(entry, module.successors(entry))];
    while let Some((block, successors)) = stack.last_mut() {
        if let Some(next) = successors.find(|&next| seen.insert(next)) {
            preorder.push(next);
            stack.push((next, module.successors(next)));
        } else {
            postorder.push(*block);
            stack.pop();
        }
    }
    (preorder, postorder)
}

/// The iterative algorithm of Cooper, Harvey and Kennedy, on nodes numbered in reverse postorder.
fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut parents = vec![UNKNOWN; predecessors.len()];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for node in 1..parents.len() {
            let known = predecessors[node].iter().copied().filter(|&predecessor| parents[predecessor] != UNKNOWN);
            let common = known.reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = (parents[a.max(b)], a.min(b));
                }
                a
            });
            let common = common.expect("a predecessor comes earlier in reverse postorder");
            changed |= std::mem::replace(&mut parents[node], common) != common;
        }
    }
    parents
}

impl Dominators {
    pub fn of(module: &Module, function: Global) -> Self {
        let (preorder, mut order) = depth_first(module, module.blocks_of(function)[0]);
        order.reverse();
        let index: HashMap<Block, usize> = order.iter().copied().zip(0..).collect();
        let reachable_predecessors =
            |&block: &Block| module.predecessors(block).filter_map(|from| index.get(&from).copied()).collect();
        let parents = immediate_dominators(&order.iter().map(reachable_predecessors).collect::<Vec<_>>());
        let leaf = |(block, parent)| Node { block, parent, children: Vec::new(), depth: 0, preorder: 0, size: 1 };
        let mut nodes: Vec<Node> = order.into_iter().zip(parents.iter().copied()).map(leaf).collect();
        // LLVM lists children in the order a depth-first walk meets them. That decides how new PHIs are numbered.
        for block in &preorder[1..] {
            nodes[parents[index[block]]].children.push(index[block]);
        }
        for node in (1..nodes.len()).rev() {
            nodes[parents[node]].size += nodes[node].size;
        }
        for node in 0..nodes.len() {
            let (depth, mut next) = (nodes[node].depth + 1, nodes[node].preorder + 1);
            for position in 0..nodes[node].children.len() {
                let child = nodes[node].children[position];
                (nodes[child].depth, nodes[child].preorder) = (depth, next);
                next += nodes[child].size;
            }
        }
        Self { nodes, index }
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
            pending.extend(&self.nodes[node].children);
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
                subtree.extend(self.nodes[node].children.iter().filter(|&&child| walked.insert(child)));
            }
        }
        frontier
    }
}
