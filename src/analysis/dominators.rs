//! The dominator tree of a function's reachable blocks.

use std::collections::BinaryHeap;

use crate::ir::{Block, Global, HashMap, HashSet, IndexMap, IndexSet, Module};

/// In place of a node's index.
const NONE: usize = usize::MAX;
const ROOT: usize = 0;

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

/// What a depth-first search from the entry finds. Blocks are numbered in the order in which it meets them.
struct Search {
    blocks: Vec<Block>,
    numbers: HashMap<Block, usize>,
    postorder: Vec<usize>,
    /// By their sources, in postorder.
    edges: Vec<(usize, usize)>,
}

impl Search {
    fn of(module: &Module, function: Global) -> Self {
        let block_count = module.blocks_of(function).len();
        let entry = module.blocks_of(function)[0];
        let mut blocks = Vec::with_capacity(block_count);
        blocks.push(entry);
        let mut numbers = HashMap::with_capacity_and_hasher(block_count, Default::default());
        numbers.insert(entry, ROOT);
        let mut postorder = Vec::with_capacity(block_count);
        let mut edges = Vec::with_capacity(2 * block_count);
        // The edges seen so far of the blocks on the stack.
        let mut open_edges: Vec<(usize, usize)> = Vec::with_capacity(block_count);

        let terminator_operands = |block: Block| match module.terminator(block) {
            Some(terminator) => module[terminator].operands.iter(),
            None => [].iter(),
        };
        let mut stack = Vec::with_capacity(block_count);
        stack.push((ROOT, terminator_operands(entry)));
        while let Some((number, unseen_operands)) = stack.last_mut() {
            let from = *number;
            let Some(successor) = unseen_operands.find_map(|operand| operand.value.as_block()) else {
                postorder.push(from);
                while let Some(edge) = open_edges.pop_if(|edge| edge.0 == from) {
                    edges.push(edge);
                }
                stack.pop();
                continue;
            };
            let to = *numbers.entry(successor).or_insert(blocks.len());
            open_edges.push((from, to));
            if to == blocks.len() {
                stack.push((to, terminator_operands(successor)));
                blocks.push(successor);
            }
        }
        Self { blocks, numbers, postorder, edges }
    }
}

/// The iterative algorithm of Cooper, Harvey and Kennedy, on nodes numbered in reverse postorder. It takes the edges
/// by their sources, in that order.
pub(super) fn immediate_dominators(count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut parents = vec![NONE; count];
    parents[ROOT] = ROOT;
    let mut needs_another_round = true;
    while needs_another_round {
        needs_another_round = false;
        for &(from, to) in edges {
            if to == ROOT {
                continue;
            }
            let old = parents[to];
            let new = if old == NONE { from } else { common_ancestor(&parents, from, old) };
            parents[to] = new;
            // A node is settled before the edges that leave it are taken, unless an edge leads back to it.
            if new != old && to <= from {
                needs_another_round = true;
            }
        }
    }
    parents
}

/// A parent has a lower number than its children.
fn common_ancestor(parents: &[usize], mut a: usize, mut b: usize) -> usize {
    while a != b {
        if a > b {
            a = parents[a];
        } else {
            b = parents[b];
        }
    }
    a
}

/// Gives each node its depth and its place in preorder, from the sizes of the subtrees.
fn number_in_preorder(nodes: &mut [Node]) {
    for parent in 0..nodes.len() {
        let depth = nodes[parent].depth + 1;
        let mut preorder = nodes[parent].preorder + 1;
        let mut child = nodes[parent].first_child;
        while child != NONE {
            let node = &mut nodes[child];
            node.depth = depth;
            node.preorder = preorder;
            preorder += node.size;
            child = node.next_sibling;
        }
    }
}

impl Dominators {
    pub fn of(module: &Module, function: Global) -> Self {
        let Search { blocks, numbers: mut index, postorder, mut edges } = Search::of(module, function);

        // From here on, blocks go by their places in reverse postorder.
        let mut places = vec![0; blocks.len()];
        for (place, &number) in postorder.iter().rev().enumerate() {
            places[number] = place;
        }
        for number in index.values_mut() {
            *number = places[*number];
        }
        edges.reverse();
        for (from, to) in &mut edges {
            *from = places[*from];
            *to = places[*to];
        }

        let parents = immediate_dominators(blocks.len(), &edges);
        let mut nodes = Vec::with_capacity(blocks.len());
        for (&number, &parent) in postorder.iter().rev().zip(&parents) {
            let block = blocks[number];
            nodes.push(Node { block, parent, first_child: NONE, next_sibling: NONE, depth: 0, preorder: 0, size: 1 });
        }
        // LLVM lists children in the order a depth-first walk meets them. That decides how new PHIs are numbered.
        for &node in places[1..].iter().rev() {
            let parent = parents[node];
            nodes[node].next_sibling = nodes[parent].first_child;
            nodes[parent].first_child = node;
            nodes[parent].size += nodes[node].size;
        }
        number_in_preorder(&mut nodes);
        Self { nodes, index }
    }

    fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let present = |node: usize| if node == NONE { None } else { Some(node) };
        let first = present(self.nodes[node].first_child);
        std::iter::successors(first, move |&child| present(self.nodes[child].next_sibling))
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
        let node = self.node(block)?;
        if node.depth == 0 {
            return None;
        }
        Some(self.nodes[node.parent].block)
    }

    /// The blocks whose immediate dominator this is.
    pub(crate) fn children_of(&self, block: Block) -> impl Iterator<Item = Block> {
        self.children(self.index[&block]).map(|child| self.nodes[child].block)
    }

    /// Each block before those that it dominates.
    pub(crate) fn preorder(&self) -> Vec<Block> {
        let mut blocks = vec![self.nodes[ROOT].block; self.nodes.len()];
        for node in &self.nodes {
            blocks[node.preorder] = node.block;
        }
        blocks
    }

    /// The dominance frontier of each reachable block, from the leaves of the tree up.
    pub(crate) fn frontiers(&self, module: &Module) -> IndexMap<Block, IndexSet<Block>> {
        let mut frontiers: IndexMap<Block, IndexSet<Block>> = IndexMap::default();
        for block in self.preorder().into_iter().rev() {
            let mut frontier = IndexSet::from_iter(module.successors(block));
            for child in Vec::from_iter(self.children_of(block)).iter().rev() {
                frontier.extend(&frontiers[child]);
            }
            frontier.retain(|&other| self.immediate_dominator(other) != Some(block));
            frontiers.insert(block, frontier);
        }
        frontiers
    }

    /// The blocks that `root` dominates, itself first.
    pub fn subtree(&self, root: Block) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut pending = Vec::from_iter(self.index.get(&root).copied());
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

    /// Whether every way to `block` takes the one edge from `from` to `to`.
    pub(crate) fn edge_dominates(&self, module: &Module, from: Block, to: Block, block: Block) -> bool {
        let ways_in = module.predecessors(to).filter(|&other| !self.dominates(to, other));
        self.dominates(to, block) && ways_in.eq([from])
    }

    /// Where values from the `defining` blocks meet: their iterated dominance frontier, as far as
    /// it is `live`. The order is the one in which LLVM finds them.
    pub fn iterated_frontier(&self, module: &Module, defining: &[Block], live: impl Fn(Block) -> bool) -> Vec<Block> {
        let priority = |node: usize| (self.nodes[node].depth, self.nodes[node].preorder, node);
        let roots = defining.iter().filter_map(|block| self.index.get(block).copied());
        let mut queue: BinaryHeap<_> = roots.clone().map(priority).collect();
        let mut walked: HashSet<usize> = roots.collect();
        let mut frontier = Vec::new();
        let mut met = HashSet::default();
        while let Some((depth, _, root)) = queue.pop() {
            let mut subtree = vec![root];
            while let Some(node) = subtree.pop() {
                for successor in module.successors(self.nodes[node].block) {
                    let target = self.index[&successor];
                    // A block that lies deeper than the root is dominated by it.
                    if self.nodes[target].depth > depth {
                        continue;
                    }
                    let is_new = met.insert(target);
                    if is_new && live(successor) {
                        frontier.push(successor);
                        if !defining.contains(&successor) {
                            queue.push(priority(target));
                        }
                    }
                }
                for child in self.children(node) {
                    if walked.insert(child) {
                        subtree.push(child);
                    }
                }
            }
        }
        frontier
    }
}
