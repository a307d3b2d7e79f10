//! Jump threading: where the outcome of a block's test is known on some of the edges into it, those edges get a copy
//! of the block that goes straight to the right target.
//!
//! ```text
//!    a       b                          a           b
//!    ▼       ▼                          ▼           ▼
//! join: %x = phi [0, a], [%y, b]   ⇒   join.thread  join: br (%y == 0), yes, no
//!       br (%x == 0), yes, no           └─▶ yes
//! ```
//!
//! The other rules only bring code into a shape where that is possible.

mod copying;
mod cost;
mod description;
mod known;
mod loads;
mod settling;
mod threading;
mod unfolding;
mod verdicts;
mod wording;

pub(super) use description::DESCRIPTION;

use super::{Settings, optnone};
use crate::analysis::{Facts, cycle_headers};
use crate::ir::{Block, HashSet, IndexMap};
use crate::trace::{Note, Recorder};
use crate::transform::tidying;
use description::{ACROSS_HEADERS, THRESHOLD};
use verdicts::Refusal;

const NAME: &str = "jump-threading";
/// The threshold in a function that is marked `minsize`.
const SMALL_THRESHOLD: u32 = 3;
const DEFAULT_THRESHOLD: u32 = 6;
const MOST_LINES_MOVED_AGAIN: usize = 100;

/// Each returns whether it has taken a step.
type Rule = fn(&mut Recorder, &mut Threader, Block) -> bool;

/// In the order in which they are tried, which shows in the result.
const RULES: &[Rule] = &[
    absorb_predecessor,
    unfolding::select_on_phi,
    settling::constant_test,
    settling::known_comparison,
    unfolding::select_before_phi,
    loads::reuse_loaded,
    threading::thread_known_edges,
    threading::copy_test_up,
    settling::implied_test,
];

struct Threader {
    threshold: u32,
    /// A copy of one, or an edge that skips one, could give its loop a second way in.
    loop_headers: HashSet<Block>,
    /// Of the blocks that the function had at first.
    never_copied: HashSet<Block>,
    facts: Facts,
    /// By block, from the present sweep.
    refusals: IndexMap<Block, Refusal>,
    threaded_count: usize,
    settled_count: usize,
}

fn thread_function(rec: &mut Recorder, settings: &Settings) {
    if optnone::skips_branches(rec, NAME) {
        return;
    }
    let function = rec.function();
    let mut threshold = settings.get(THRESHOLD);
    if threshold == DEFAULT_THRESHOLD && rec.has_attribute(rec.function_attrs(function), "minsize") {
        threshold = SMALL_THRESHOLD;
    }
    let mut threader = Threader {
        threshold,
        loop_headers: if settings.get(ACROSS_HEADERS) { HashSet::default() } else { cycle_headers(rec, function) },
        never_copied: rec.blocks_of(function).iter().copied().collect(),
        facts: Facts::default(),
        refusals: IndexMap::default(),
        threaded_count: 0,
        settled_count: 0,
    };
    let dominators = rec.dominators();
    let unreachable =
        rec.blocks_of(function).iter().copied().filter(|&block| !dominators.is_reachable(block)).collect();
    let steps_before = rec.step_count();
    while threader.sweep(rec, &unreachable) {}
    if rec.step_count() > steps_before {
        wording::gained(rec, threader.threaded_count, threader.settled_count);
    }
    verdicts::give(rec, &mut threader, rec.step_count() > steps_before);
}

impl Threader {
    /// Takes the step of a change that needs only one. Returns whether there is a note.
    fn tidy(&mut self, rec: &mut Recorder, note: Option<Note>) -> bool {
        let Some(note) = note else { return false };
        wording::tidy(rec, note);
        self.facts.look_again();
        true
    }

    /// Takes the step of a test that has gone. Returns true.
    fn settle(&mut self, rec: &mut Recorder, note: Note) -> bool {
        wording::settle(rec, note);
        self.settled_count += 1;
        self.facts.look_again();
        true
    }

    /// Takes the step of a change that may lead to an edge to thread. Returns true.
    fn prepare(&mut self, rec: &mut Recorder, note: Note) -> bool {
        wording::prepare(rec, note);
        self.facts.look_again();
        true
    }

    /// Blocks that the input could not reach are left as they are. A new block has its turn if it stands further on.
    /// Returns whether another sweep is called for.
    fn sweep(&mut self, rec: &mut Recorder, unreachable: &HashSet<Block>) -> bool {
        self.refusals.clear();
        let steps_before = rec.step_count();
        let mut position = 0;
        while let Some(&block) = rec.blocks_of(rec.function()).get(position) {
            let edits_before = rec.edit_count();
            let mut next = rec.blocks_of(rec.function()).get(position + 1).copied();
            if !unreachable.contains(&block) {
                while !rec.is_exhausted() && is_entered(rec, block) && RULES.iter().any(|rule| rule(rec, self, block)) {
                }
                if rec.edit_count() > edits_before {
                    position = rec.block_position(block);
                    next = rec.blocks_of(rec.function()).get(position + 1).copied();
                }
                self.remove_if_needless(rec, block);
            }
            position = match next {
                Some(next) if rec.edit_count() > edits_before => rec.block_position(next),
                Some(_) => position + 1,
                None => break,
            };
        }
        rec.step_count() > steps_before && !rec.is_exhausted()
    }

    fn remove_if_needless(&mut self, rec: &mut Recorder, block: Block) {
        let mut note = None;
        if !is_entered(rec, block) {
            note = tidying::delete_orphan(rec, block);
        } else if let Some(next) = rec.jump_target(block)
            && !self.loop_headers.contains(&block)
            && !self.loop_headers.contains(&next)
        {
            note = tidying::bypass_empty_block(rec, block);
        }
        self.tidy(rec, note);
    }
}

fn is_entered(rec: &Recorder, block: Block) -> bool {
    rec.is_entry(block) || rec.predecessors(block).next().is_some()
}

/// The edges into the predecessor then lead to the block, where more may be known about them.
fn absorb_predecessor(rec: &mut Recorder, threader: &mut Threader, block: Block) -> bool {
    // In a long chain the same lines would move again and again. So they wait for its last block, and move once.
    let is_long = |leader: Block| rec[leader].lines.len() > MOST_LINES_MOVED_AGAIN;
    let has_heir = || rec.successors(block).any(|next| tidying::absorbable_predecessor(rec, next) == Some(block));
    if tidying::absorbable_predecessor(rec, block).is_some_and(is_long) && has_heir() {
        return false;
    }
    let Some((absorbed, note)) = tidying::absorb_predecessor(rec, block) else { return false };
    if threader.loop_headers.remove(&absorbed) {
        threader.loop_headers.insert(block);
    }
    threader.facts.forget(block);
    threader.tidy(rec, Some(note))
}
