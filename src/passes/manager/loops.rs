//! The loop adaptor. Inner loops come first, and a pass can put new or changed loops at the head of the queue.

use super::Manager;
use crate::analysis::{Loop, Loops};
use crate::ir::{Global, HashSet, unanimous};
use crate::passes::description::LoopPass;
use crate::passes::pipeline::{LoopAdaptor, Pass, Pipeline};
use crate::passes::{Entry, Settings, optnone};
use crate::trace::{Phrase, Recorder, phrase};
use crate::transform::{lcssa, loop_simplify};

pub(crate) static PREPARE_LOOPS: Entry<fn(&mut Recorder, &mut Loops)> = Entry(prepare_loops);

/// What a loop pass is given.
pub(crate) struct LoopTurn<'a> {
    pub pass: &'a Pass,
    pub settings: &'a Settings,
    pub loops: &'a mut Loops,
    pub which: Loop,
    pub has_memory_ssa: bool,
}

impl Manager<'_> {
    /// Each pass says that it leaves the loops of an `optnone` function alone.
    pub(super) fn skip_loops(&self, rec: &mut Recorder, adaptor: &LoopAdaptor, function: Global) {
        for &(index, pass) in &adaptor.passes {
            rec.in_function(function, (pass.title)(), |rec| {
                optnone::skips_loops(rec, self.pipeline.passes[index].description.name);
            });
        }
    }

    pub(super) fn run_on_loops(&mut self, rec: &mut Recorder, adaptor: &LoopAdaptor, function: Global) {
        rec.in_function(function, title(self.pipeline, adaptor), |rec| {
            let loops = self.analyses.loops(rec);
            PREPARE_LOOPS.function()(rec, loops);
            let mut worklist = Worklist::of(loops);
            let only_loop = self.focus.loop_block.and_then(|block| loops.innermost(block));
            if let Some(which) = only_loop {
                worklist.pending = vec![which];
            }
            while let Some(which) = worklist.pending.pop() {
                for &(index, pass) in &adaptor.passes {
                    if !loops.exists(which) || rec.is_exhausted() {
                        break;
                    }
                    let title = worklist.begin_visit(loops, which, pass, is_mixed(self.pipeline, adaptor));
                    let turn = LoopTurn {
                        pass: &self.pipeline.passes[index],
                        settings: self.settings,
                        loops,
                        which,
                        has_memory_ssa: adaptor.has_memory_ssa,
                    };
                    let next = rec.section(title, |rec| (pass.run)(rec, turn));
                    worklist.put_first(&next);
                    // A loop that is queued again starts over, with the first pass.
                    if next.contains(&which) {
                        break;
                    }
                }
                if only_loop.is_some() {
                    break;
                }
            }
        });
    }
}

/// Gives the function's loops the forms that loop passes count on.
pub(crate) fn prepare_loops(rec: &mut Recorder, loops: &mut Loops) {
    rec.preparing(|rec| {
        rec.section(phrase!("Simplify and close loops"), |rec| {
            loop_simplify::simplify_all(rec, loops);
            lcssa::close_all(rec, loops);
        });
    });
}

/// Inner loops first, and otherwise in the order of the program.
pub(crate) fn loops_in_turn(loops: &Loops) -> Vec<Loop> {
    let in_program_order = Vec::from_iter(loops.children(None).iter().rev().copied());
    loops.postorder(&in_program_order)
}

/// Whether different passes take turns in the adaptor.
fn is_mixed(pipeline: &Pipeline, adaptor: &LoopAdaptor) -> bool {
    unanimous(adaptor.passes.iter().map(|&(index, _)| pipeline.passes[index].description.name)).is_none()
}

fn title(pipeline: &Pipeline, adaptor: &LoopAdaptor) -> Phrase {
    if is_mixed(pipeline, adaptor) { phrase!("Loop passes") } else { (adaptor.passes[0].1.title)() }
}

struct Worklist {
    /// The next one is last.
    pending: Vec<Loop>,
    visited: HashSet<Loop>,
}

impl Worklist {
    fn of(loops: &Loops) -> Self {
        let mut pending = loops_in_turn(loops);
        pending.reverse();
        Self { pending, visited: HashSet::default() }
    }

    /// Returns the visit's title.
    fn begin_visit(&mut self, loops: &Loops, which: Loop, pass: &LoopPass, names_pass: bool) -> Phrase {
        let header = loops.header(which);
        if names_pass {
            return phrase!("Loop {header}: {pass}", pass = (pass.title)(), header);
        }
        let is_first_visit = self.visited.insert(which);
        if is_first_visit { phrase!("Loop {header}", header) } else { phrase!("Loop {header} again", header) }
    }

    fn put_first(&mut self, next: &[Loop]) {
        self.pending.retain(|waiting| !next.contains(waiting));
        self.pending.extend(next.iter().rev());
    }
}
