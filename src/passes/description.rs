//! All that the rest of phiscope knows about a pass. Each pass's folder has one [`Description`].

use super::manager::{CallGraphTurn, FunctionTurn, LoopTurn};
use super::options::{OptionSpec, Settings};
use crate::analysis::Loop;
use crate::trace::{Note, Phrase, Recorder};

#[derive(Debug)]
pub(crate) struct Description {
    pub name: &'static str,
    /// What the pass is for.
    pub sentence: &'static str,
    /// None for a pass of our own.
    pub in_llvm: Option<InLlvm>,
    pub parameters: Parameters,
    pub options: &'static [OptionSpec],
    pub role: Role,
    /// Whether it finds little to do while variables are in memory.
    pub needs_values: bool,
    pub preserves: Preserves,
    pub level: Level,
}

#[derive(Debug)]
pub(crate) struct InLlvm {
    /// As logs spell it.
    pub class: &'static str,
    /// The pipeline that replays the pass on a dump of a log, if its place in LLVM's pipeline is not known.
    pub step_inside: &'static str,
    /// The `-O` levels at which clang runs it, such as `O2`.
    pub levels: &'static [&'static str],
}

pub(super) const EVERY_LEVEL: &[&str] = &["O1", "O2", "O3", "Os", "Oz"];

/// What may stand between `<` and `>`.
#[derive(Debug)]
pub(crate) enum Parameters {
    None,
    Switches(&'static [Switch]),
    /// LLVM prints the number first.
    CountAndSwitches(Count, &'static [Switch]),
    /// Words that the pass reads by itself. `spell` checks them, and writes them as LLVM prints them.
    Words {
        usage: &'static str,
        spell: fn(&str) -> Result<String, String>,
    },
    /// A function's name, and whatever else `check` accepts.
    FunctionName {
        check: fn(&str) -> Result<(), String>,
    },
}

/// What an analysis of one function has in common with the others.
pub(super) const fn analysis(
    name: &'static str,
    sentence: &'static str,
    title: fn() -> Phrase,
    run: fn(&mut Recorder, FunctionTurn),
) -> Description {
    Description {
        name,
        sentence,
        in_llvm: None,
        parameters: Parameters::None,
        options: &[],
        role: Role::Analyses,
        needs_values: false,
        preserves: Preserves::Loops,
        level: Level::Function(FunctionPass { title, idle: None, visits_optnone: true, run }),
    }
}

/// A parameter that is written as `name` or `no-name`.
#[derive(Debug)]
pub(crate) struct Switch {
    pub name: &'static str,
    pub help: &'static str,
    pub is_on: bool,
}

/// A parameter that is written as `name=N`.
#[derive(Debug)]
pub(crate) struct Count {
    pub name: &'static str,
    pub help: &'static str,
    pub default: u32,
}

/// How a pass is told, beside the others of its pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Its steps are folded away if a pass that transforms or specializes follows.
    Prepares,
    Transforms,
    /// It copies code within a function, and leaves the gain for the epilogue to pick up.
    Specializes,
    Tidies,
    /// It changes nothing, and prints what it finds.
    Analyses,
}

/// The analyses that are still right after the pass has changed a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Preserves {
    Nothing,
    Loops,
}

/// What a pass is run on, one at a time, and how.
#[derive(Debug)]
pub(crate) enum Level {
    Module(ModulePass),
    CallGraph(CallGraphPass),
    Function(FunctionPass),
    Loop(LoopPass),
}

#[derive(Debug)]
pub(crate) struct ModulePass {
    /// Is given the text of the parameters. Fails if they name something that the module lacks.
    pub run: fn(&mut Recorder, &str, &Settings) -> Result<(), String>,
}

/// It is run on each set of functions that call one another, after those that they call.
#[derive(Debug)]
pub(crate) struct CallGraphPass {
    pub title: fn() -> Phrase,
    /// The step to take if the pass has taken none at all.
    pub idle: fn() -> Note,
    pub run: fn(&mut Recorder, CallGraphTurn),
}

#[derive(Debug)]
pub(crate) struct FunctionPass {
    pub title: fn() -> Phrase,
    /// The step to take if the pass has taken none in any function.
    pub idle: Option<fn() -> Note>,
    /// Other passes are not run on a function that is marked `optnone`.
    pub visits_optnone: bool,
    pub run: fn(&mut Recorder, FunctionTurn),
}

#[derive(Debug)]
pub(crate) struct LoopPass {
    pub title: fn() -> Phrase,
    /// The step to take if no function has a loop.
    pub idle: fn() -> Note,
    /// Whether `opt` refuses to run it in `loop(…)`.
    pub needs_memory_ssa: bool,
    /// Keeps the loops up to date, simplified and closed. Returns those whose turn must come next, in order.
    pub run: fn(&mut Recorder, LoopTurn) -> Vec<Loop>,
}

impl Switch {
    pub(crate) fn spelled(&self, is_on: bool) -> String {
        if is_on { self.name.to_owned() } else { format!("no-{}", self.name) }
    }
}

impl PartialEq for Description {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Description {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        super::DESCRIPTIONS.iter().copied().find(|pass| pass.name == name)
    }

    /// The pass that an element of a pipeline names, and its parameters. `print<loops>` is a name as a whole.
    pub(crate) fn of_element(element: &str) -> Option<(&'static Self, &str)> {
        if let Some(pass) = Self::named(element) {
            return Some((pass, ""));
        }
        let (name, parameters) = element.strip_suffix('>')?.split_once('<')?;
        Some((Self::named(name)?, parameters))
    }

    /// The pass that LLVM's logs call by this name.
    pub(crate) fn of_class(class: &str) -> Option<&'static Self> {
        let has_class = |pass: &&Self| pass.in_llvm.as_ref().is_some_and(|in_llvm| in_llvm.class == class);
        super::DESCRIPTIONS.iter().copied().find(has_class)
    }

    /// The addresses of the functions that only running it needs.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn entries(&self) -> Vec<usize> {
        match &self.level {
            Level::Module(pass) => vec![pass.run as usize],
            Level::CallGraph(pass) => vec![pass.run as usize],
            Level::Function(pass) => vec![pass.run as usize],
            Level::Loop(pass) => vec![pass.run as usize, super::manager::PREPARE_LOOPS.function() as usize],
        }
    }

    /// Whether it is run for its own sake, and not for that of another pass.
    pub(crate) fn is_optimization(&self) -> bool {
        matches!(self.role, Role::Transforms | Role::Specializes)
    }

    pub(crate) fn is_analysis(&self) -> bool {
        self.role == Role::Analyses
    }

    pub(crate) fn switches(&self) -> &'static [Switch] {
        match self.parameters {
            Parameters::Switches(switches) | Parameters::CountAndSwitches(_, switches) => switches,
            _ => &[],
        }
    }

    pub(crate) fn count(&self) -> Option<&Count> {
        match &self.parameters {
            Parameters::CountAndSwitches(count, _) => Some(count),
            _ => None,
        }
    }

    /// How the parameters are written, if the pass reads them by itself.
    pub(crate) fn words(&self) -> Option<&'static str> {
        if let Parameters::Words { usage, .. } = self.parameters { Some(usage) } else { None }
    }

    pub(crate) fn is_loop_pass(&self) -> bool {
        matches!(self.level, Level::Loop(_))
    }

    /// Whether what it does to a function depends on the bodies of others.
    pub(crate) fn reads_other_functions(&self) -> bool {
        matches!(self.level, Level::Module(_) | Level::CallGraph(_))
    }

    pub(crate) fn takes_function_name(&self) -> bool {
        matches!(self.parameters, Parameters::FunctionName { .. })
    }

    /// The name, with a placeholder for a parameter that cannot be left out.
    pub(crate) fn usage(&self) -> String {
        if self.takes_function_name() { format!("{}<NAME>", self.name) } else { self.name.to_owned() }
    }
}
