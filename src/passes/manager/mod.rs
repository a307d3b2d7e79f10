//! The pass manager: takes a module through a pipeline's tree of adaptors, and caches analyses between the passes.

mod loops;

#[cfg(target_arch = "wasm32")]
pub(crate) use loops::PREPARE_LOOPS;
pub(crate) use loops::{LoopTurn, loops_in_turn, prepare_loops};

use super::description::{CallGraphPass, FunctionPass, ModulePass, Preserves, Role};
use super::pipeline::{FunctionAdaptor, FunctionNode, ModuleNode, Pass, PassIndex, Pipeline};
use super::{Settings, is_optnone};
use crate::analysis::{Loops, call_cycles};
use crate::ir::{Block, Global, HashMap};
use crate::trace::{Note, Phrase, Recorder, phrase};

/// What a function pass is given. The function is the recorder's current one.
pub(crate) struct FunctionTurn<'a> {
    pub pass: &'a Pass,
    pub settings: &'a Settings,
    pub analyses: &'a mut Analyses,
}

/// What a pass on the call graph is given.
pub(crate) struct CallGraphTurn<'a> {
    pub pass: &'a Pass,
    pub settings: &'a Settings,
    /// All the sets of functions that call one another, in the order of their turns.
    pub cycles: &'a [Vec<Global>],
    /// The index of the one whose turn it is.
    pub position: usize,
}

/// The analyses that outlive a pass. Keeping them is not only faster: LLVM hands its loops on from pass to pass, and
/// the order of their blocks shows in the output.
#[derive(Default)]
pub(crate) struct Analyses {
    loops: HashMap<Global, Loops>,
}

impl Analyses {
    /// Those of the current function, which its pictures will then show.
    pub(super) fn loops(&mut self, rec: &mut Recorder) -> &mut Loops {
        rec.show_loop_borders();
        self.loops_unseen(rec)
    }

    /// For a pass whose pictures must not give them away.
    pub(super) fn loops_unseen(&mut self, rec: &Recorder) -> &mut Loops {
        self.loops.entry(rec.function()).or_insert_with(|| Loops::of(rec, &rec.dominators()))
    }

    fn invalidate(&mut self, function: Global) {
        self.loops.remove(&function);
    }
}

/// The part of the module that a pipeline is run on. By default, all of it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Focus {
    pub function: Option<Global>,
    /// A loop pass takes one turn, on the innermost loop around this block.
    pub loop_block: Option<Block>,
}

struct Manager<'a> {
    focus: Focus,
    pipeline: &'a Pipeline,
    settings: &'a Settings,
    analyses: Analyses,
    /// The last pass that is there for its own sake. Those that prepare for it are folded away.
    last_main_pass: Option<PassIndex>,
}

pub(super) fn run(rec: &mut Recorder, pipeline: &Pipeline, settings: &Settings) -> Result<(), String> {
    run_focused(rec, pipeline, settings, Focus::default())
}

pub(crate) fn run_focused(
    rec: &mut Recorder,
    pipeline: &Pipeline,
    settings: &Settings,
    focus: Focus,
) -> Result<(), String> {
    let mut roles = pipeline.passes.iter().map(|pass| pass.description.role);
    let last_main_pass = roles.rposition(|role| matches!(role, Role::Transforms | Role::Specializes | Role::Analyses));
    let mut manager = Manager { focus, pipeline, settings, analyses: Analyses::default(), last_main_pass };
    for node in &pipeline.nodes {
        match node {
            ModuleNode::Pass(index, pass) => manager.run_module_pass(rec, *index, pass)?,
            ModuleNode::Functions(adaptor) => manager.run_on_functions(rec, adaptor),
            ModuleNode::Invalidate => manager.analyses = Analyses::default(),
        }
    }
    Ok(())
}

impl Manager<'_> {
    fn run_module_pass(&mut self, rec: &mut Recorder, index: PassIndex, pass: &ModulePass) -> Result<(), String> {
        let edits_before = rec.edit_count();
        (pass.run)(rec, &self.pipeline.passes[index].parameters, self.settings)?;
        if self.has_broken_analyses(rec, index, edits_before) {
            self.analyses = Analyses::default();
        }
        Ok(())
    }

    fn run_on_functions(&mut self, rec: &mut Recorder, adaptor: &FunctionAdaptor) {
        let cycles = match self.focus.function {
            Some(function) if adaptor.callees_first => {
                Vec::from_iter(call_cycles(rec).into_iter().filter(|cycle| cycle.contains(&function)))
            }
            Some(function) => vec![vec![function]],
            None if adaptor.callees_first => call_cycles(rec),
            None => rec.definitions().map(|function| vec![function]).collect(),
        };
        let mut has_taken_steps = vec![false; adaptor.nodes.len()];
        for position in 0..cycles.len() {
            let mut start = 0;
            for stretch in adaptor.stretches() {
                self.run_stretch(rec, stretch, &cycles, position, &mut has_taken_steps[start..]);
                start += stretch.len();
            }
        }
        for (node, has_taken_steps) in adaptor.nodes.iter().zip(has_taken_steps) {
            if !has_taken_steps && !rec.is_exhausted() {
                self.say_why_idle(rec, node);
            }
        }
    }

    fn run_stretch(
        &mut self,
        rec: &mut Recorder,
        stretch: &[FunctionNode],
        cycles: &[Vec<Global>],
        position: usize,
        has_taken_steps: &mut [bool],
    ) {
        if let [FunctionNode::Calls(index, pass)] = *stretch {
            let steps_before = rec.step_count();
            let turn = CallGraphTurn { pass: &self.pipeline.passes[index], settings: self.settings, cycles, position };
            rec.in_module((pass.title)(), |rec| (pass.run)(rec, turn));
            for &function in &cycles[position] {
                self.analyses.invalidate(function);
            }
            has_taken_steps[0] |= rec.step_count() > steps_before;
            return;
        }
        for &function in &cycles[position] {
            let is_in_focus = self.focus.function.is_none_or(|focused| focused == function);
            // Inlining may have deleted it.
            if !is_in_focus || rec.blocks_of(function).is_empty() {
                continue;
            }
            for (index, node) in stretch.iter().enumerate() {
                if rec.is_exhausted() {
                    return;
                }
                let steps_before = rec.step_count();
                self.run_on_function(rec, node, function);
                has_taken_steps[index] |= rec.step_count() > steps_before;
            }
        }
    }

    fn run_on_function(&mut self, rec: &mut Recorder, node: &FunctionNode, function: Global) {
        let is_off_limits = is_optnone(rec, function);
        match node {
            FunctionNode::Invalidate => self.analyses.invalidate(function),
            FunctionNode::Calls(..) => unreachable!("it is a stretch of its own"),
            FunctionNode::Pass(_, pass) if is_off_limits && !pass.visits_optnone => {}
            FunctionNode::Pass(index, pass) => self.run_function_pass(rec, *index, pass, function),
            FunctionNode::Loops(adaptor) if is_off_limits => self.skip_loops(rec, adaptor, function),
            FunctionNode::Loops(adaptor) => self.run_on_loops(rec, adaptor, function),
        }
    }

    fn run_function_pass(&mut self, rec: &mut Recorder, index: PassIndex, pass: &FunctionPass, function: Global) {
        let edits_before = rec.edit_count();
        let is_folded = self.only_prepares(index);
        let turn =
            FunctionTurn { pass: &self.pipeline.passes[index], settings: self.settings, analyses: &mut self.analyses };
        folded_if(rec, is_folded, |rec| rec.in_function(function, (pass.title)(), |rec| (pass.run)(rec, turn)));
        if self.has_broken_analyses(rec, index, edits_before) {
            self.analyses.invalidate(function);
        }
    }

    fn say_why_idle(&self, rec: &mut Recorder, node: &FunctionNode) {
        match node {
            FunctionNode::Pass(index, FunctionPass { title, idle: Some(idle), .. }) => {
                folded_if(rec, self.only_prepares(*index), |rec| take_idle_step(rec, title(), idle()));
            }
            FunctionNode::Loops(adaptor) => {
                for (_, pass) in &adaptor.passes {
                    take_idle_step(rec, (pass.title)(), (pass.idle)());
                }
            }
            FunctionNode::Calls(_, CallGraphPass { title, idle, .. }) => take_idle_step(rec, title(), idle()),
            FunctionNode::Pass(..) | FunctionNode::Invalidate => {}
        }
    }

    fn only_prepares(&self, index: PassIndex) -> bool {
        let is_before_main = self.last_main_pass.is_some_and(|main| index < main);
        is_before_main && self.pipeline.passes[index].description.role == Role::Prepares
    }

    fn has_broken_analyses(&self, rec: &Recorder, index: PassIndex, edits_before: usize) -> bool {
        rec.edit_count() > edits_before && self.pipeline.passes[index].description.preserves == Preserves::Nothing
    }
}

fn folded_if(rec: &mut Recorder, is_folded: bool, work: impl FnOnce(&mut Recorder)) {
    if is_folded { rec.preparing(work) } else { work(rec) }
}

fn take_idle_step(rec: &mut Recorder, title: Phrase, note: Note) {
    rec.section(title, |rec| rec.section(phrase!("Analyse"), |rec| rec.step(note)));
}
