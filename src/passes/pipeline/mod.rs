//! Pipelines, spelled as for `opt -passes=`. They are kept as LLVM keeps them, as a tree of adaptors:
//!
//! ```text
//! iroutliner,function(mem2reg,loop(a,b))        ├ iroutliner
//!                                               └ for each function
//!                                                 ├ mem2reg
//!                                                 └ for each loop: a, b
//! ```

mod advice;
mod parse;
mod places;

pub(crate) use advice::{flag_advice, legacy_advice};
pub(crate) use parse::{ParameterValues, read_parameters};
pub(crate) use places::{Places, default_pipeline, likely_pipeline};

use super::description::{CallGraphPass, Description, FunctionPass, LoopPass, ModulePass, Parameters, Role};
use super::{Options, Settings, manager, prepare};
use crate::trace::Recorder;

#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    /// In the order of the text.
    pub(super) passes: Vec<Pass>,
    pub(super) nodes: Vec<ModuleNode>,
}

/// A pass with its parameters.
#[derive(Clone, Debug)]
pub(crate) struct Pass {
    pub(super) description: &'static Description,
    /// What stands between `<` and `>`.
    pub(super) parameters: String,
    pub(super) values: ParameterValues,
}

/// An index into [`Pipeline::passes`].
pub(super) type PassIndex = usize;

#[derive(Clone, Debug)]
pub(super) enum ModuleNode {
    Pass(PassIndex, &'static ModulePass),
    Functions(FunctionAdaptor),
    /// Drops the cached analyses of all functions.
    Invalidate,
}

/// Each function goes through all of `nodes` before the next one begins.
#[derive(Clone, Debug)]
pub(super) struct FunctionAdaptor {
    /// Whether it stands in `cgscc(…)`.
    pub callees_first: bool,
    pub nodes: Vec<FunctionNode>,
}

#[derive(Clone, Debug)]
pub(super) enum FunctionNode {
    Pass(PassIndex, &'static FunctionPass),
    Loops(LoopAdaptor),
    /// Stands in `cgscc(…)` itself, and takes functions that call one another together.
    Calls(PassIndex, &'static CallGraphPass),
    /// Drops the function's cached analyses.
    Invalidate,
}

/// Simplifies and closes a function's loops. Then each loop goes through all of `passes` before the next one begins.
#[derive(Clone, Debug)]
pub(super) struct LoopAdaptor {
    pub has_memory_ssa: bool,
    pub passes: Vec<(PassIndex, &'static LoopPass)>,
}

impl FunctionAdaptor {
    /// Each pass on the call graph alone, and the nodes between those together.
    pub(super) fn stretches(&self) -> impl Iterator<Item = &[FunctionNode]> {
        let is_about_calls = |node: &FunctionNode| matches!(node, FunctionNode::Calls(..));
        self.nodes.chunk_by(move |first, second| !is_about_calls(first) && !is_about_calls(second))
    }
}

impl Pass {
    pub(super) fn is_on(&self, switch: &str) -> bool {
        let index = self.description.switches().iter().position(|own| own.name == switch);
        self.values.switches[index.expect("the description lists the switch")]
    }

    /// With every parameter written out, as `opt -print-pipeline-passes` does.
    fn spelled(&self) -> String {
        let name = self.description.name;
        let mut words = Vec::new();
        if let Parameters::Words { spell, .. } = self.description.parameters {
            words.extend(spell(&self.parameters).ok().filter(|text| !text.is_empty()));
        }
        if let (Some(count), Some(number)) = (self.description.count(), self.values.count) {
            words.push(format!("{}={number}", count.name));
        }
        for (switch, &is_on) in self.description.switches().iter().zip(&self.values.switches) {
            words.push(switch.spelled(is_on));
        }
        if words.is_empty() {
            return name.to_owned();
        }
        format!("{name}<{}>", words.join(";"))
    }
}

impl Pipeline {
    /// Fails if a pass names something that the module lacks.
    pub fn run(&self, rec: &mut Recorder, options: &Options) -> Result<(), String> {
        self.run_with(rec, &Settings::from(options.clone()))
    }

    pub(crate) fn run_with(&self, rec: &mut Recorder, settings: &Settings) -> Result<(), String> {
        manager::run(rec, self, settings)?;
        let trace = rec.trace();
        let found_nothing = trace.steps.iter().all(|step| trace.edits_of(step).is_empty() || trace.is_folded(step));
        let has_prepared = self.passes.iter().any(|pass| *pass.description == prepare::DESCRIPTION);
        let may_change = self.passes.iter().any(|pass| !pass.description.is_analysis());
        if found_nothing && may_change && !has_prepared {
            prepare::advise_if_needed(rec);
        }
        Ok(())
    }

    #[cfg(target_arch = "wasm32")]
    pub(crate) fn pass_names(&self) -> Vec<&'static str> {
        self.passes.iter().map(|pass| pass.description.name).collect()
    }

    pub(super) fn wants_epilogue(&self) -> bool {
        let mut roles = self.passes.iter().map(|pass| pass.description.role);
        let ends_tidy = roles.clone().next_back() == Some(Role::Tidies);
        !ends_tidy && roles.any(|role| role == Role::Specializes)
    }

    /// The same passes as LLVM's `opt` takes them, if it has them all.
    pub fn for_opt(&self) -> Option<String> {
        if self.passes.iter().any(|pass| pass.description.in_llvm.is_none()) {
            return None;
        }
        let spelled = match &self.nodes[..] {
            [] => "verify".to_owned(),
            // `opt` adds this adaptor by itself.
            [ModuleNode::Functions(FunctionAdaptor { callees_first: false, nodes })] if nodes.len() == 1 => {
                self.spell_function_node(&nodes[0])
            }
            nodes => joined(nodes, |node| self.spell_module_node(node)),
        };
        Some(spelled)
    }

    fn spell_module_node(&self, node: &ModuleNode) -> String {
        match node {
            ModuleNode::Pass(index, _) => self.passes[*index].spelled(),
            ModuleNode::Invalidate => INVALIDATE_ALL.to_owned(),
            ModuleNode::Functions(adaptor) => {
                let inner = joined(&Vec::from_iter(adaptor.stretches()), |stretch| self.spell_stretch(stretch));
                if adaptor.callees_first { format!("cgscc({inner})") } else { inner }
            }
        }
    }

    fn spell_stretch(&self, stretch: &[FunctionNode]) -> String {
        let inner = joined(stretch, |node| self.spell_function_node(node));
        if let [FunctionNode::Calls(..)] = stretch { inner } else { format!("function({inner})") }
    }

    fn spell_function_node(&self, node: &FunctionNode) -> String {
        match node {
            FunctionNode::Pass(index, _) | FunctionNode::Calls(index, _) => self.passes[*index].spelled(),
            FunctionNode::Invalidate => INVALIDATE_ALL.to_owned(),
            FunctionNode::Loops(adaptor) => {
                let name = if adaptor.has_memory_ssa { "loop-mssa" } else { "loop" };
                if adaptor.passes.is_empty() {
                    return format!("{name}(no-op-loop)");
                }
                format!("{name}({})", joined(&adaptor.passes, |&(index, _)| self.passes[index].spelled()))
            }
        }
    }
}

const INVALIDATE_ALL: &str = "invalidate<all>";

fn joined<T>(items: &[T], spell: impl Fn(&T) -> String) -> String {
    Vec::from_iter(items.iter().map(spell)).join(",")
}
