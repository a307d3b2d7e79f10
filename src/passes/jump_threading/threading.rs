//! Chooses the edges to thread, and checks that they may be.

use super::copying::{Detour, gather, simplify};
use super::cost::copy_cost;
use super::known::{Evidence, Inquiry, Known, constant_of};
use super::verdicts::{Obstacle, Refusal};
use super::{Threader, settling, wording};
use crate::analysis::{Fact, Ground, Knowledge};
use crate::ir::{Block, HashSet, IndexMap, Inst, Module, Opcode, Value, only, unanimous};
use crate::trace::{Recorder, Tag};
use crate::transform::{simplified_operation, tidying};

/// Edges into a block on which its test has one outcome.
#[derive(Clone, Debug)]
pub(super) struct Thread {
    pub block: Block,
    pub target: Block,
    /// One item for each predecessor.
    pub edges: Vec<Known>,
}

/// What the block's branch or switch tests.
pub(super) fn test_in(module: &Module, block: Block) -> Option<Value> {
    module[module.terminator_of(block)].condition()
}

/// Where the block's test leads for a constant. None for `undef`, which may lead anywhere.
pub(super) fn target_for(module: &Module, block: Block, constant: Value) -> Option<Block> {
    module.int_value(constant)?;
    match module.fork(block) {
        Some(fork) => Some(fork.target(module.bool_value(constant)?)),
        None => Some(module[module.terminator_of(block)].case_target(constant)),
    }
}

/// For a test of `undef`: the target with the fewest edges into it, which is the likeliest to merge.
pub(super) fn quietest_target(module: &Module, block: Block) -> Block {
    module.successors(block).min_by_key(|&target| module.predecessors(target).count()).expect("a test has targets")
}

/// Only a branch or a switch can be led elsewhere.
fn can_be_redirected(module: &Module, source: Block) -> bool {
    !matches!(module[module.terminator_of(source)].opcode, Opcode::IndirectBr | Opcode::CallBr)
}

impl Threader {
    /// One item for each predecessor that knows the value.
    pub(super) fn known_edges(&mut self, rec: &mut Recorder, block: Block, value: Value) -> Vec<Known> {
        let is_header = self.loop_headers.contains(&block);
        let mut known =
            Inquiry { rec, facts: &mut self.facts, block, is_header, seen: HashSet::default() }.values(value);
        let mut seen = HashSet::default();
        known.retain(|known| seen.insert(known.from));
        known
    }

    fn cost_of(&self, module: &Module, block: Block) -> Result<u32, Obstacle> {
        if self.loop_headers.contains(&block) {
            return Err(Obstacle::ThroughHeader(block));
        }
        if module.body(block).any(|inst| module[inst].opcode.is_exception_pad()) {
            return Err(Obstacle::Pad);
        }
        match copy_cost(module, block).map_err(Obstacle::Veto)? {
            cost if cost > self.threshold => Err(Obstacle::TooCostly { cost, threshold: self.threshold }),
            cost => Ok(cost),
        }
    }

    /// The cost of the copy, if there may be one.
    pub(super) fn weigh(&self, module: &Module, thread: &Thread) -> Result<u32, Obstacle> {
        let is_into_header = thread.target == thread.block || self.loop_headers.contains(&thread.target);
        if is_into_header && !self.loop_headers.contains(&thread.block) {
            return Err(Obstacle::IntoHeader);
        }
        self.cost_of(module, thread.block)
    }

    /// The target that most of the edges know, and those edges.
    pub(super) fn best_thread(&self, module: &Module, block: Block, known: &[Known]) -> Option<Thread> {
        let mut groups: IndexMap<Option<Block>, Vec<Known>> = IndexMap::default();
        for &edge in known.iter().filter(|edge| can_be_redirected(module, edge.from)) {
            groups.entry(target_for(module, block, edge.constant)).or_default().push(edge);
        }
        let leads_into_loop = |target: &Option<Block>| target.is_some_and(|target| self.loop_headers.contains(&target));
        if !groups.keys().all(leads_into_loop) {
            groups.retain(|target, _| !leads_into_loop(target));
        }
        // Of equals, the first successor wins.
        let listed = module.successors(block).filter(|&target| groups.contains_key(&Some(target)));
        let popular = listed.rev().max_by_key(|&target| groups[&Some(target)].len());
        let edges = groups.swap_remove(&popular)?;
        Some(Thread { block, target: popular.unwrap_or_else(|| quietest_target(module, block)), edges })
    }

    /// That can happen in a cycle that has been cut off. It costs the whole function to find out, so each of the input's
    /// blocks is copied once without asking.
    fn may_go_on_for_ever(&self, rec: &Recorder, block: Block) -> bool {
        !self.never_copied.contains(&block) && !rec.dominators().is_reachable(block)
    }

    fn begin(&mut self, rec: &mut Recorder, block: Block, target: Option<Block>) -> Tag {
        self.never_copied.remove(&block);
        self.facts.look_again();
        wording::new_tag(rec, block, target, self.threaded_count)
    }

    fn thread(&mut self, rec: &mut Recorder, thread: &Thread, cost: u32) {
        let &Thread { block, target, .. } = thread;
        let tag = self.begin(rec, block, Some(target));
        self.threaded_count += 1;
        let sources = edge_sources(rec, block, &thread.edges);
        rec.tagged_section(wording::thread_title(block, target), Some(tag), |rec| {
            wording::finding(rec, block);
            for edge in &thread.edges {
                let note = wording::known_on_edge(rec, thread, edge);
                rec.step(note);
            }
            rec.step(wording::weighed(rec, block, cost, self.threshold));
            wording::threading(rec, block, target);
            let source = gather(rec, block, &sources, ".thr_comm");
            let copy = Detour { source, block, target: Some(target), tag }.build(rec);
            simplify(rec, copy, true);
        });
    }
}

/// Each predecessor once for each of its edges.
fn edge_sources(module: &Module, block: Block, edges: &[Known]) -> Vec<Block> {
    let repeated = |edge: &Known| {
        let from = edge.from;
        module.successors(from).filter(move |&successor| successor == block).map(move |_| from)
    };
    edges.iter().flat_map(repeated).collect()
}

pub(super) fn thread_known_edges(rec: &mut Recorder, threader: &mut Threader, block: Block) -> bool {
    let Some(condition) = test_in(rec, block).filter(|_| !threader.loop_headers.contains(&block)) else { return false };
    let known = threader.known_edges(rec, block, condition);
    if known.is_empty() {
        return thread_through_two(rec, threader, block, condition);
    }
    let is_known_everywhere = known.len() == rec.predecessors(block).count();
    if is_known_everywhere
        && let Some(Some(target)) = unanimous(known.iter().map(|edge| target_for(rec, block, edge.constant)))
    {
        return settling::on_every_edge(rec, threader, &Thread { block, target, edges: known });
    }
    let Some(thread) = threader.best_thread(rec, block, &known) else { return false };
    match threader.weigh(rec, &thread) {
        Ok(_) if threader.may_go_on_for_ever(rec, block) => false,
        Ok(cost) => {
            threader.thread(rec, &thread, cost);
            true
        }
        Err(obstacle) => {
            threader.refusals.insert(block, Refusal { thread, obstacle });
            false
        }
    }
}

/// The outcome is known on an edge into the block's only predecessor. That is copied first, which gives the block an
/// edge of its own to thread.
fn thread_through_two(rec: &mut Recorder, threader: &mut Threader, block: Block, condition: Value) -> bool {
    let Some((fork, previous)) = rec.fork(block).zip(rec.single_predecessor(block)) else { return false };
    let is_apt = rec.fork(previous).is_some_and(|earlier| !earlier.targets.contains(&previous));
    if !is_apt || rec.single_predecessor(previous).is_some() || threader.loop_headers.contains(&previous) {
        return false;
    }
    let mut known = Vec::new();
    for from in Vec::from_iter(rec.predecessors(previous).filter(|&from| can_be_redirected(rec, from))) {
        known.extend(two_blocks_on(rec, threader, [from, previous, block], condition));
    }
    let with_outcome = |outcome| only(known.iter().filter(|edge| rec.bool_value(edge.constant) == Some(outcome)));
    let Some(&edge) = with_outcome(false).or(with_outcome(true)) else { return false };
    let target = fork.target(rec.bool_value(edge.constant) == Some(true));
    let thread = Thread { block, target, edges: vec![edge] };
    let (Ok(cost), Ok(first_cost)) = (threader.weigh(rec, &thread), threader.cost_of(rec, previous)) else {
        return false;
    };
    if cost + first_cost > threader.threshold || threader.may_go_on_for_ever(rec, block) {
        return false;
    }
    let tag = threader.begin(rec, block, Some(target));
    threader.threaded_count += 1;
    rec.tagged_section(wording::thread_title(block, target), Some(tag), |rec| {
        wording::finding(rec, block);
        let note = wording::known_two_blocks_up(rec, &thread, previous, cost + first_cost);
        rec.step(note);
        wording::threading(rec, block, target);
        let source = Detour { source: edge.from, block: previous, target: None, tag }.build(rec);
        simplify(rec, source, true);
        simplify(rec, previous, true);
        let copy = Detour { source, block, target: Some(target), tag }.build(rec);
        simplify(rec, copy, true);
    });
    true
}

/// The constant that `value` is in the last block of `way`, if it was entered along that way.
pub(super) fn two_blocks_on(
    rec: &mut Recorder,
    threader: &mut Threader,
    way: [Block; 3],
    value: Value,
) -> Option<Known> {
    let [from, previous, block] = way;
    let mut operand_constant = |rec: &mut Recorder, operand: Value| {
        let (constant, fact) = match rec.phi_in(operand, previous) {
            _ if operand.as_const().is_some() => return Some((operand, None)),
            Some(phi) => {
                let entry = rec.entry_for(phi, from);
                (entry.as_const()?.into(), Fact::new(Knowledge::Is(entry), Ground::Constant))
            }
            None if rec.inst_in(operand, previous).or(rec.inst_in(operand, block)).is_some() => return None,
            None => {
                let fact = threader.facts.on_edge(rec, operand, from, previous);
                match fact.knowledge {
                    Knowledge::Is(constant) => (constant, fact),
                    knowledge => (constant_of(rec, knowledge, rec.type_of(operand))?, fact),
                }
            }
        };
        Some((constant, Some(Evidence { subject: operand, fact })))
    };
    let Some(compare) = rec.inst_in(value, block).filter(|&inst| rec[inst].predicate().is_some()) else {
        let (constant, evidence) = operand_constant(rec, value)?;
        return Some(Known { from, constant, evidence: evidence? });
    };
    let [left, right] = [0, 1].map(|index| rec[compare].operand(index));
    let (left_constant, left_evidence) = operand_constant(rec, left)?;
    let (right_constant, right_evidence) = operand_constant(rec, right)?;
    let data = rec[compare].with_values(|operand| if operand == left { left_constant } else { right_constant });
    Some(Known { from, constant: simplified_operation(rec, &data)?.value, evidence: left_evidence.or(right_evidence)? })
}

/// A branch on a PHI is copied into a predecessor, where it tests that predecessor's own condition.
pub(super) fn copy_test_up(rec: &mut Recorder, threader: &mut Threader, block: Block) -> bool {
    let Some(phi) = rec.fork(block).and_then(|fork| own_phi(rec, block, fork.condition)) else { return false };
    let Some((_, source)) = rec[phi].entries().find(|entry| rec.jump_target(entry.1).is_some()) else { return false };
    let Ok(cost) = threader.cost_of(rec, block) else { return false };
    if threader.may_go_on_for_ever(rec, block) {
        return false;
    }
    let tag = threader.begin(rec, block, None);
    rec.tagged_section(wording::copying_up_title(block), Some(tag), |rec| {
        wording::copying_up(rec, source, block);
        rec.step(wording::tests_a_phi(source, block, phi, rec.entry_for(phi, source), cost));
        let copy = Detour { source, block, target: None, tag }.build(rec);
        simplify(rec, copy, false);
        if let Some(note) = tidying::merge_into_predecessor(rec, copy) {
            rec.step(note);
        }
    });
    true
}

/// The PHI of the block that a condition is, perhaps frozen.
fn own_phi(module: &Module, block: Block, condition: Value) -> Option<Inst> {
    module.phi_in(settling::thawed(module, condition), block)
}
