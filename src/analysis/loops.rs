//! Natural loops and how they nest.

use super::Dominators;
use crate::ir::{Arena, Block, HashMap, Module, handle};

handle!(Loop);

#[derive(Debug)]
struct LoopData {
    header: Block,
    parent: Option<Loop>,
}

#[derive(Debug, Default)]
pub struct Loops {
    loops: Arena<Loop, LoopData>,
    innermost: HashMap<Block, Loop>,
}

impl Loops {
    pub fn of(module: &Module, dominators: &Dominators) -> Self {
        let mut loops = Self::default();
        // An inner header comes later in reverse postorder, so inner loops are found first.
        for header in dominators.reverse_postorder().rev() {
            let is_latch = |&block: &Block| dominators.is_reachable(block) && dominators.dominates(header, block);
            let latches: Vec<Block> = module.predecessors(header).filter(is_latch).collect();
            if !latches.is_empty() {
                loops.add(module, dominators, header, latches);
            }
        }
        loops
    }

    /// Walks backward from the latches, and takes in whole the inner loops it meets.
    fn add(&mut self, module: &Module, dominators: &Dominators, header: Block, mut pending: Vec<Block>) {
        let new = self.loops.push(LoopData { header, parent: None });
        self.innermost.insert(header, new);
        while let Some(block) = pending.pop() {
            let entered_at = match self.outermost(block) {
                Some(known) if known == new => continue,
                Some(inner) => {
                    self.loops[inner].parent = Some(new);
                    self.header(inner)
                }
                None => {
                    self.innermost.insert(block, new);
                    block
                }
            };
            pending.extend(module.predecessors(entered_at).filter(|&from| dominators.is_reachable(from)));
        }
    }

    pub fn header(&self, of: Loop) -> Block {
        self.loops[of].header
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost.get(&block).copied()
    }

    pub fn outermost(&self, block: Block) -> Option<Loop> {
        self.around(block).last()
    }

    pub fn contains(&self, outer: Loop, block: Block) -> bool {
        self.around(block).any(|around| around == outer)
    }

    fn around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost(block), |&inner| self.loops[inner].parent)
    }
}
