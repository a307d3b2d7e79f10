//! The passes, and the pipelines and options that choose between them. `docs/architecture.md` shows how to add one.

mod adce;
mod cleanup;
mod clone_function;
mod description;
mod dfa;
mod dominance;
mod early_cse;
mod entry;
mod inferred;
mod inline;
mod invalid;
mod jump_threading;
mod lcssa;
mod licm;
mod link;
mod liveness;
mod loop_nest;
mod loop_simplify;
mod loop_verdicts;
mod manager;
mod mem2reg;
mod options;
mod optnone;
mod outliner;
mod pipeline;
mod prepare;
mod printing;
mod rotate;
mod run_line;
mod sccp;
mod simplify_cfg;
mod tail_calls;
mod unroll;
mod unswitch;

pub use cleanup::run_as_epilogue;
pub use inferred::play_log;
pub(crate) use inferred::play_outline;
pub use invalid::refuse_invalid;
pub use options::{OPTIONS, OptionSpec, Options};
pub use pipeline::Pipeline;
pub use run_line::RunLine;

pub(crate) use description::Description;
pub(crate) use entry::Entry;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use link::{MODULE_NAME, split_files};
pub(crate) use link::{append_file, link, needs_linking};
pub(crate) use manager::{Focus, run_focused};
pub(crate) use options::{INSIDE, Settings, is_default, with_option};
pub(crate) use pipeline::{Places, default_pipeline, flag_advice, legacy_advice, likely_pipeline, read_parameters};

use crate::ir::{Global, Module};

/// Every pass, from the one whose changes are most worth seeing on. The app tries those above `clone-function` on
/// new input.
pub(crate) static DESCRIPTIONS: &[&Description] = &[
    &dfa::DESCRIPTION,
    &unswitch::DESCRIPTION,
    &outliner::DESCRIPTION,
    &mem2reg::DESCRIPTION,
    &jump_threading::DESCRIPTION,
    &inline::DESCRIPTION,
    &inline::ALWAYS_DESCRIPTION,
    &simplify_cfg::DESCRIPTION,
    &unroll::DESCRIPTION,
    &unroll::FULL_DESCRIPTION,
    &licm::DESCRIPTION,
    &rotate::DESCRIPTION,
    &tail_calls::DESCRIPTION,
    &sccp::DESCRIPTION,
    &early_cse::DESCRIPTION,
    &adce::DESCRIPTION,
    &loop_simplify::DESCRIPTION,
    &lcssa::DESCRIPTION,
    &cleanup::DESCRIPTION,
    &prepare::DESCRIPTION,
    &clone_function::DESCRIPTION,
    &link::DESCRIPTION,
    &dominance::TREE,
    &dominance::POST_TREE,
    &dominance::FRONTIER,
    &loop_nest::DESCRIPTION,
    &liveness::DESCRIPTION,
];

/// The name of each pass, as a pipeline spells it.
pub fn pass_names() -> Vec<String> {
    DESCRIPTIONS.iter().map(|pass| pass.usage()).collect()
}

#[deprecated(note = "this list does not grow; use `pass_names`")]
pub const PASS_NAMES: [&str; 10] = [
    "dfa-jump-threading",
    "simple-loop-unswitch",
    "iroutliner",
    "clone-function<NAME>",
    "mem2reg",
    "loop-simplify",
    "lcssa",
    "prepare",
    "cleanup",
    "verify",
];

fn is_optnone(module: &Module, function: Global) -> bool {
    module.has_attribute(module.function_attrs(function), "optnone")
}
