//! Pipelines, spelled as for `opt -passes=`.

use std::str::FromStr;

use super::{
    KnownLoops, Options, cleanup, clone_function, dfa, lcssa, loop_simplify, mem2reg, outliner, prepare, unswitch,
};
use crate::trace::Recorder;

pub const PASS_NAMES: [&str; 10] = [
    dfa::NAME,
    unswitch::NAME,
    outliner::NAME,
    "clone-function<NAME>",
    "mem2reg",
    "loop-simplify",
    "lcssa",
    "prepare",
    "cleanup",
    "verify",
];

/// Adaptors say at which level LLVM runs what is inside them. `loop-mssa` also provides `MemorySSA`.
const ADAPTORS: [&str; 4] = ["module", "function", "loop", "loop-mssa"];

#[derive(Clone, Debug)]
enum Pass {
    Dfa,
    Unswitch(unswitch::Mode),
    Outliner,
    CloneFunction(clone_function::Request),
    Mem2Reg,
    LoopSimplify,
    Lcssa,
    Prepare,
    Cleanup,
}

impl Pass {
    /// None for `verify`, which has nothing left to do: input is always verified.
    fn parse(text: &str, adaptors: &[&str]) -> Result<Option<Self>, String> {
        let with_parameters = text.strip_suffix('>').and_then(|text| text.split_once('<'));
        Ok(Some(match with_parameters.unwrap_or((text, "")) {
            (dfa::NAME, "") => Self::Dfa,
            (unswitch::NAME, parameters) => {
                Self::Unswitch(unswitch::Mode::parse(parameters, adaptors.contains(&"loop-mssa"))?)
            }
            (outliner::NAME, "") => Self::Outliner,
            ("clone-function", parameters) => Self::CloneFunction(parameters.parse()?),
            ("mem2reg", "") => Self::Mem2Reg,
            ("loop-simplify", "") => Self::LoopSimplify,
            ("lcssa", "") => Self::Lcssa,
            ("prepare", "") => Self::Prepare,
            ("cleanup", "") => Self::Cleanup,
            ("verify", _) => return Ok(None),
            _ => return Err(no_such_pass(text)),
        }))
    }

    fn can_prepare(&self) -> bool {
        matches!(self, Self::Mem2Reg | Self::LoopSimplify | Self::Lcssa | Self::Prepare)
    }

    /// Whether the pass copies code within a function, and leaves the gain to be picked up.
    fn specializes(&self) -> bool {
        matches!(self, Self::Dfa | Self::Unswitch(_))
    }

    fn run(&self, rec: &mut Recorder, loops: &mut KnownLoops, options: &Options) -> Result<(), String> {
        if matches!(self, Self::Dfa | Self::Outliner | Self::Cleanup) {
            *loops = KnownLoops::default();
        }
        match self {
            Self::Dfa => dfa::run(rec, options),
            Self::Unswitch(mode) => unswitch::run(rec, loops, *mode, options),
            Self::Outliner => outliner::run(rec, options),
            Self::CloneFunction(request) => clone_function::run(rec, request)?,
            Self::Mem2Reg => mem2reg::run(rec),
            Self::LoopSimplify => loop_simplify::run(rec, loops),
            Self::Lcssa => lcssa::run(rec, loops),
            Self::Prepare => prepare::run(rec),
            Self::Cleanup => cleanup::run(rec),
        }
        Ok(())
    }
}

fn no_such_pass(name: &str) -> String {
    format!("there is no pass '{name}'; the passes are {}", PASS_NAMES.join(", "))
}

#[derive(Clone, Debug, Default)]
pub struct Pipeline(Vec<Pass>);

impl FromStr for Pipeline {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut passes, mut adaptors, mut in_parameters) = (Vec::new(), Vec::new(), false);
        let unbalanced = || format!("the parentheses in the pipeline '{text}' do not match");
        let ends_piece = |character| {
            in_parameters = character == '<' || (in_parameters && character != '>');
            !in_parameters && matches!(character, ',' | '(' | ')')
        };
        for piece in text.split_inclusive(ends_piece) {
            let name = piece.trim_end_matches([',', '(', ')']).trim();
            if piece.ends_with('(') {
                adaptors.push(ADAPTORS.into_iter().find(|&adaptor| adaptor == name).ok_or_else(|| no_such_pass(name))?);
            } else if !name.is_empty() {
                passes.extend(Pass::parse(name, &adaptors)?);
            }
            if piece.ends_with(')') {
                adaptors.pop().ok_or_else(unbalanced)?;
            }
        }
        if adaptors.is_empty() { Ok(Self(passes)) } else { Err(unbalanced()) }
    }
}

impl Pipeline {
    pub(super) fn wants_epilogue(&self) -> bool {
        self.0.iter().any(Pass::specializes) && !matches!(self.0.last(), Some(Pass::Cleanup))
    }

    /// The same passes as LLVM's `opt` takes them, if it has them all.
    pub fn for_opt(&self) -> Option<String> {
        let spelled = |pass: &Pass| {
            let name = match pass {
                Pass::Outliner => return Some(outliner::NAME.into()),
                Pass::CloneFunction(_) | Pass::Prepare | Pass::Cleanup => return None,
                Pass::Unswitch(mode) => &mode.to_string(),
                Pass::Dfa => dfa::NAME,
                Pass::Mem2Reg => "mem2reg",
                Pass::LoopSimplify => "loop-simplify",
                Pass::Lcssa => "lcssa",
            };
            Some(if self.0.len() == 1 { name.into() } else { format!("function({name})") })
        };
        let passes: Vec<String> = self.0.iter().map(spelled).collect::<Option<_>>()?;
        Some(if passes.is_empty() { "verify".into() } else { passes.join(",") })
    }

    /// Fails if a pass names something that the module lacks.
    pub fn run(&self, rec: &mut Recorder, options: &Options) -> Result<(), String> {
        let mut loops = KnownLoops::default();
        let is_main = |pass: &Pass| !pass.can_prepare() && !matches!(pass, Pass::Cleanup);
        for (index, pass) in self.0.iter().enumerate() {
            if pass.can_prepare() && self.0[index..].iter().any(is_main) {
                rec.preparing(|rec| pass.run(rec, &mut loops, options))?;
            } else {
                pass.run(rec, &mut loops, options)?;
            }
        }
        let found_nothing =
            rec.trace().steps.iter().all(|step| rec.trace().edits_of(step).is_empty() || rec.trace().is_folded(step));
        if found_nothing && !self.0.is_empty() && !self.0.iter().any(|pass| matches!(pass, Pass::Prepare)) {
            prepare::advise_if_needed(rec);
        }
        Ok(())
    }
}
