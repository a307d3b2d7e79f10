//! Which of several defining blocks decides a value in another block, or where their values meet.
//!
//! The dominator tree would say, but it costs the whole function after each change of edges. This looks only at the
//! blocks between the definitions and those that are asked about.

use super::dominators::immediate_dominators;
use crate::ir::{Block, HashMap, HashSet, IndexSet, Module};

/// A node above all sources, in the graph of a region.
const ROOT: usize = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    /// A definition, or a block in which several sources meet.
    Block(Block),
    /// The function's entry, with no definition on the way.
    Undefined,
}

/// Holds while no edge changes.
pub(crate) struct ReachingSources {
    /// At the end of each block that has been looked at. None if nothing reaches it.
    sources: HashMap<Block, Option<Source>>,
}

impl ReachingSources {
    pub(crate) fn new(defining: &[Block]) -> Self {
        Self { sources: defining.iter().map(|&block| (block, Some(Source::Block(block)))).collect() }
    }

    /// The block whose value is that at the end of `block`: one that defines it, or one that needs a PHI.
    pub(crate) fn deciding_block(&mut self, module: &Module, block: Block) -> Option<Block> {
        if !self.sources.contains_key(&block) {
            self.settle_region_above(module, block);
        }
        match self.sources[&block] {
            Some(Source::Block(deciding)) => Some(deciding),
            _ => None,
        }
    }

    /// Sources meet where no single one of them dominates, in a graph with an edge from a root to each.
    fn settle_region_above(&mut self, module: &Module, start: Block) {
        let Region { members, ways_in } = self.region_above(module, start);
        let sources = IndexSet::from_iter(ways_in.iter().map(|&(source, _)| source));
        let order = reverse_postorder(module, &members, ways_in.iter().map(|&(_, block)| block));
        let first_member = 1 + sources.len();
        let node_of = |block: Block| Some(first_member + order.get_index_of(&block)?);

        let mut edges = Vec::from_iter((1..first_member).map(|source| (ROOT, source)));
        for (source, block) in ways_in {
            edges.extend(sources.get_index_of(&source).map(|index| index + 1).zip(node_of(block)));
        }
        for (from, &block) in (first_member..).zip(&order) {
            edges.extend(module.successors(block).filter_map(node_of).map(|to| (from, to)));
        }
        let parents = immediate_dominators(first_member + order.len(), &edges);

        let mut source_of_node = vec![Source::Undefined];
        source_of_node.extend(sources);
        self.sources.extend(members.into_iter().map(|block| (block, None)));
        for (&block, &parent) in order.iter().zip(&parents[first_member..]) {
            let source = if parent == ROOT { Source::Block(block) } else { source_of_node[parent] };
            source_of_node.push(source);
            self.sources.insert(block, Some(source));
        }
    }

    fn region_above(&self, module: &Module, start: Block) -> Region {
        let entry = module[start].function.map(|function| module.blocks_of(function)[0]);
        let mut region = Region { members: HashSet::from_iter([start]), ways_in: Vec::new() };
        let mut pending = vec![start];
        while let Some(block) = pending.pop() {
            if Some(block) == entry {
                region.ways_in.push((Source::Undefined, block));
            }
            for from in module.predecessors(block) {
                if let Some(known) = self.sources.get(&from) {
                    region.ways_in.extend(known.map(|source| (source, block)));
                } else if region.members.insert(from) {
                    pending.push(from);
                }
            }
        }
        region
    }
}

/// The blocks that lead to one block, back to those whose source is known.
struct Region {
    members: HashSet<Block>,
    ways_in: Vec<(Source, Block)>,
}

/// Of the members that can be reached from `starts`.
fn reverse_postorder(
    module: &Module,
    members: &HashSet<Block>,
    starts: impl Iterator<Item = Block>,
) -> IndexSet<Block> {
    let mut unvisited = members.clone();
    let mut postorder = Vec::new();
    for start in starts {
        if !unvisited.remove(&start) {
            continue;
        }
        let mut stack = vec![(start, module.successors(start))];
        while let Some((block, successors)) = stack.last_mut() {
            match successors.find(|next| unvisited.remove(next)) {
                Some(next) => stack.push((next, module.successors(next))),
                None => {
                    postorder.push(*block);
                    stack.pop();
                }
            }
        }
    }
    postorder.into_iter().rev().collect()
}
