//! phiscope's own tidying pass, which shows what another pass has gained. It keeps behaviour, but
//! does not claim to equal any LLVM pass.
//!
//! ```text
//! a: br i1 true, b, c            a: use 1
//! b: %x = phi [1, a]; use %x  ⇒
//! c: …
//! ```

mod blocks;
mod phis;
mod wording;

use super::{Options, Pipeline};
use crate::ir::{Global, IndexSet};
use crate::trace::{Phrase, Recorder, phrase};

pub(super) fn run(rec: &mut Recorder, _: &Options) {
    let optimizable = |&function: &Global| !rec.has_attribute(rec.function_attrs(function), "optnone");
    let functions: Vec<Global> = rec.definitions().filter(optimizable).collect();
    functions.into_iter().for_each(|function| clean_function(rec, function, phrase!("Cleanup")));
}

/// Cleans the functions that `pipeline` has changed, unless it ended with a cleanup of its own.
pub fn run_as_epilogue(rec: &mut Recorder, pipeline: &Pipeline) {
    if pipeline.names().next_back() == Some("cleanup") {
        return;
    }
    let trace = rec.trace();
    let editing_steps = trace.steps.iter().filter(|step| !trace.edits_of(step).is_empty());
    let changed: IndexSet<Global> = editing_steps.filter_map(|step| step.function).collect();
    changed
        .into_iter()
        .for_each(|function| clean_function(rec, function, phrase!("Epilogue: not part of LLVM's pass")));
}

fn clean_function(rec: &mut Recorder, function: Global, title: Phrase) {
    let (first_step, blocks_before) = (rec.trace().steps.len(), rec.blocks_of(function).len());
    let sweeps = [blocks::delete_unreachable, phis::replace_trivial, blocks::fold_branches, phis::erase_unused];
    rec.in_function(function, title, |rec| {
        rec.section(phrase!("Cleanup"), |rec| {
            rec.begin_stage();
            rec.step(wording::started(function));
            // Merging comes last, since it hides the blocks that the other steps speak of.
            while sweeps.iter().any(|sweep| makes_steps(rec, *sweep)) || makes_steps(rec, blocks::merge_chains) {}
            if rec.trace().steps.len() == first_step + 1 {
                rec.retract_step();
            } else {
                rec.begin_stage();
                rec.step(wording::finished(blocks_before, rec.blocks_of(function).len()));
            }
        });
    });
}

fn makes_steps(rec: &mut Recorder, sweep: fn(&mut Recorder)) -> bool {
    let before = rec.trace().steps.len();
    sweep(rec);
    rec.trace().steps.len() > before
}
