//! Lists the routes to the switch along which the next state is a known constant.

use super::{Machine, NAME, wording};
use crate::analysis::{Loop, Loops};
use crate::ir::{Block, Const, HashSet, IndexSet, Inst, Module, Opcode};
use crate::passes::Options;
use crate::trace::{Recorder, RemarkKind};

/// Our own bounds on the search. LLVM has none, and can run for hours on a dense net of PHIs.
const MAX_DEPTH: usize = 600;
const MAX_WORK: usize = 2_000_000;

#[derive(Clone, Debug)]
pub(super) struct Path {
    /// From the determinator, whose PHI receives the constant, to the switch block.
    pub blocks: Vec<Block>,
    /// The block from which the constant arrives.
    pub source: Block,
    pub phi: Inst,
    pub state: Const,
}

impl Path {
    fn followed_by(&self, route: &[Block]) -> Self {
        Self { blocks: [&self.blocks, route].concat(), ..*self }
    }

    /// All blocks of the path, its source included.
    pub fn route(&self) -> Vec<Block> {
        [&[self.source], &self.blocks[..]].concat()
    }
}

/// A bound that cut the search short, with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Limit {
    Count(usize),
    Length(usize),
    Visits(usize),
    Effort,
}

pub(super) fn list(rec: &mut Recorder, loops: &Loops, machine: Machine, options: &Options) -> Vec<Path> {
    let outer = loops.outermost(machine.block).expect("a candidate is in a loop");
    let (busy, limits_met) = Default::default();
    let mut search =
        Search { module: rec, loops, machine, options, outer, busy, limits_met, visits: 0, too_long: 0, work: 0 };
    let paths = search.all_paths();
    let Search { limits_met, too_long, .. } = search;
    for _ in 0..too_long {
        let message =
            format!("Exploration stopped after visiting MaxPathLength={} blocks.", options.dfa_max_path_length);
        rec.remark(RemarkKind::Analysis, NAME, machine.switch, message);
    }
    limits_met.into_iter().for_each(|limit| rec.step(wording::limit_met(machine, limit)));
    paths
}

struct Search<'a> {
    module: &'a Module,
    loops: &'a Loops,
    machine: Machine,
    options: &'a Options,
    outer: Loop,
    /// The blocks of the PHIs being expanded and of the route being walked.
    busy: HashSet<Block>,
    limits_met: IndexSet<Limit>,
    visits: usize,
    too_long: usize,
    work: usize,
}

impl Search<'_> {
    fn all_paths(&mut self) -> Vec<Path> {
        let Machine { block, root, .. } = self.machine;
        let (allowance, root_block) = (self.options.dfa_max_num_paths as usize, self.module.block_of(root));
        let paths = self.paths_to(root, allowance, 0);
        if root_block == block || paths.is_empty() {
            return paths;
        }
        let routes = self.routes(root_block, block, allowance / paths.len(), 1, 0);
        let mut joined = Vec::new();
        for path in &paths {
            let passes_again = |next: &Block| path.blocks.contains(next) || (*next == path.source && *next != block);
            let simple = routes.iter().filter(|route| !route.iter().any(passes_again));
            joined.extend(simple.map(|route| path.followed_by(route)));
        }
        joined
    }

    fn is_full(&mut self, found: usize, allowance: usize) -> bool {
        let full = found >= allowance;
        if full {
            self.limits_met.insert(Limit::Count(self.options.dfa_max_num_paths as usize));
        }
        full
    }

    fn is_exhausted(&mut self, depth: usize) -> bool {
        self.work += 1;
        let exhausted = depth > MAX_DEPTH || self.work > MAX_WORK;
        if exhausted {
            self.limits_met.insert(Limit::Effort);
        }
        exhausted
    }

    /// Searches backward for the paths that end in the block of `phi`.
    fn paths_to(&mut self, phi: Inst, allowance: usize, depth: usize) -> Vec<Path> {
        let (module, switch_block) = (self.module, self.machine.block);
        let block = module.block_of(phi);
        let (mut found, mut sources) = (Vec::new(), HashSet::default());
        self.busy.insert(block);
        for (value, source) in module[phi].entries() {
            if !sources.insert(source) || !self.loops.contains(self.outer, source) {
                continue;
            }
            if self.is_full(found.len(), allowance) || self.is_exhausted(depth) {
                break;
            }
            if let Some(state) = value.as_const().filter(|_| module.is_int_constant(value)) {
                let decided_too_late = block == switch_block && module.block_of(self.machine.root) != block;
                if !decided_too_late && (source == switch_block || !self.busy.contains(&source)) {
                    found.push(Path { blocks: vec![block], source, phi, state });
                }
            } else if let Some(inner) = module.inst_with(value, Opcode::Phi)
                && source != switch_block
                && !self.busy.contains(&source)
            {
                let paths = self.paths_through(inner, source, allowance - found.len(), depth + 1);
                found.extend(paths.iter().map(|path| path.followed_by(&[block])));
            }
        }
        self.busy.remove(&block);
        found
    }

    /// The paths of `phi`, each continued to the end of `goal`.
    fn paths_through(&mut self, phi: Inst, goal: Block, allowance: usize, depth: usize) -> Vec<Path> {
        let home = self.module.block_of(phi);
        if home == goal {
            return self.paths_to(phi, allowance, depth);
        }
        let routes = if self.busy.contains(&home) { Vec::new() } else { self.routes(home, goal, allowance, 1, depth) };
        if routes.is_empty() {
            return Vec::new();
        }
        let paths = self.paths_to(phi, allowance / routes.len(), depth);
        paths.iter().flat_map(|path| routes.iter().map(|route| path.followed_by(route))).collect()
    }

    /// Searches forward for routes from `start` to `goal`. They leave `start` out.
    fn routes(&mut self, start: Block, goal: Block, allowance: usize, length: usize, depth: usize) -> Vec<Vec<Block>> {
        let (max_length, max_visits) =
            (self.options.dfa_max_path_length as usize, self.options.dfa_max_num_visited_paths as usize);
        if length > max_length {
            self.too_long += 1;
            self.limits_met.insert(Limit::Length(max_length));
            return Vec::new();
        }
        // As in LLVM, a block that is given up below stays busy.
        self.busy.insert(start);
        self.visits += 1;
        if self.visits > max_visits {
            self.limits_met.insert(Limit::Visits(max_visits));
            return Vec::new();
        }
        let Some(around) = self.loops.innermost(start).filter(|_| self.loops.contains(self.outer, start)) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for next in self.module.successors(start).collect::<IndexSet<_>>() {
            let stays_in_iteration = self.loops.innermost(next) == Some(around) && next != self.loops.header(around);
            if next != goal && (self.busy.contains(&next) || !stays_in_iteration) {
                continue;
            }
            if self.is_full(found.len(), allowance) || self.is_exhausted(depth) {
                break;
            }
            if next == goal {
                found.push(vec![goal]);
            } else {
                let rests = self.routes(next, goal, allowance - found.len(), length + 1, depth + 1);
                found.extend(rests.iter().map(|rest| [&[next], &rest[..]].concat()));
            }
        }
        self.busy.remove(&start);
        found
    }
}
