//! From text to a trace.

use std::fmt;

use super::parts::{LINK_FILES, PLAY_LOG, RUN_EPILOGUE, STEP_INSIDE};
use crate::analysis::verify_input;
use crate::intake::{DumpChoice, Outline, Reading, commented_lines};
use crate::ir::{Diagnostic, HashMap, Module};
use crate::passes::{INSIDE, Pipeline, RunLine, Settings, needs_linking, refuse_invalid};
use crate::trace::{Input, Recorder, Trace};

/// Offsets are 32 bits, and a browser tab's memory is not much larger.
const MAX_SOURCE_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// To be linked, several files stand one after another, each after a line such as `;--- main.ll`.
    pub source: String,
    /// With none, the passes and their options come from the source's RUN line, if it has one.
    pub passes: Option<String>,
    /// LLVM options, as on a command line.
    pub options: String,
    /// Whether `cleanup` follows the passes, to show their gain.
    pub epilogue: bool,
    /// Whether to take what `opt` would not: pasted pieces, logs, and invalid IR for drawing.
    pub is_forgiving: bool,
}

#[derive(Debug)]
pub struct Run {
    /// Stands at its last step.
    pub trace: Trace,
    /// The number of steps before the epilogue.
    pub step_count: usize,
    pub pipeline: Pipeline,
    /// The first fault of an input that is not valid. No pass has run then, and the steps only point at the faults.
    pub refusal: Option<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The IR cannot be read, is not valid, or is past a limit.
    Input(Diagnostic),
    /// The passes or options are wrong.
    Usage(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(diagnostic) => diagnostic.fmt(f),
            Self::Usage(message) => write!(f, "error: {message}"),
        }
    }
}

impl std::error::Error for Error {}

impl Request {
    pub fn new(source: impl Into<String>, passes: impl Into<String>) -> Self {
        Self { source: source.into(), passes: Some(passes.into()), ..Self::default() }
    }

    pub fn run(&self) -> Result<Run, Error> {
        self.run_reporting(drop)
    }

    /// `on_progress` is told now and then how many steps there are so far.
    pub fn run_reporting(&self, on_progress: fn(usize)) -> Result<Run, Error> {
        if self.source.len() > MAX_SOURCE_BYTES {
            return Err(past_limit(format!("the input is larger than {} MiB", MAX_SOURCE_BYTES >> 20)));
        }
        let (passes, settings) = self.passes_and_settings()?;
        if let line @ 1.. = settings.get::<usize>(INSIDE) {
            return STEP_INSIDE.function()(&self.source, line, &settings, on_progress);
        }
        let pipeline: Pipeline = passes.parse().map_err(Error::Usage)?;
        let is_linking = needs_linking(&pipeline, &self.source).map_err(Error::Usage)?;
        let dump = settings.dump_choice(!passes.trim().is_empty());
        let opened = if is_linking { self.link(on_progress) } else { self.read(dump, &settings, on_progress) };
        let Opened { mut rec, input, commented_lines, refusal } = opened.map_err(Error::Input)?;

        let runs_passes = refusal.is_none() && input.shown_dump.is_some();
        if runs_passes {
            pipeline.run_with(&mut rec, &settings).map_err(Error::Usage)?;
        }
        let step_count = rec.step_count();
        if let Some(limit) = rec.passed_limit() {
            return Err(past_limit(limit));
        }
        if runs_passes && self.epilogue {
            RUN_EPILOGUE.function()(&mut rec, &pipeline);
        }
        let mut trace = rec.finish();
        trace.story.commented_lines = commented_lines;
        trace.input = input;
        Ok(Run { trace, step_count, pipeline, refusal })
    }

    pub(super) fn passes_and_settings(&self) -> Result<(String, Settings), Error> {
        let RunLine { passes, options } = match &self.passes {
            Some(passes) => RunLine { passes: passes.clone(), options: String::new() },
            None => RunLine::find(&self.source).unwrap_or_default(),
        };
        let settings = format!("{options} {}", self.options).parse().map_err(Error::Usage)?;
        Ok((passes, settings))
    }

    /// A whole log is played at once, and the faults of invalid input are pointed at.
    fn read(&self, dump: DumpChoice, settings: &Settings, on_progress: fn(usize)) -> Result<Opened, Diagnostic> {
        let mut outline = Outline::default();
        let reading = if self.is_forgiving {
            Reading::outlining(&self.source, dump, &mut outline)
        } else {
            Reading::strict(&self.source)
        };
        let Reading { text, mut module, notes, dumps, states } = reading?;
        module.retarget(&settings.get::<String>("mtriple"));
        let plays_log = !states.is_empty();
        let refusal = if plays_log { None } else { verify_input(&module, &text).err() };
        let commented_lines = commented_lines(&module, &text);
        let mut rec = Recorder::new(module);
        rec.on_progress = Some(on_progress);
        match refusal {
            Some(fault) if !self.is_forgiving => return Err(fault),
            Some(_) => refuse_invalid(&mut rec, &text),
            None if plays_log => PLAY_LOG.function()(&mut rec, &dumps, &states, outline),
            None => {}
        }
        let input = Input {
            notes,
            shown_dump: if plays_log { None } else { Some(dump.index_among(dumps.len())) },
            banners: dumps.into_iter().map(|dump| dump.banner).collect(),
            is_invalid: refusal.is_some(),
        };
        Ok(Opened { rec, input, commented_lines, refusal })
    }

    /// The source holds several files, which are linked into an empty module.
    fn link(&self, on_progress: fn(usize)) -> Result<Opened, Diagnostic> {
        let mut rec = Recorder::new(Module::default());
        rec.on_progress = Some(on_progress);
        let notes = LINK_FILES.function()(&mut rec, &self.source)?;
        let commented_lines = commented_lines(&rec, &self.source);
        let input = Input { notes, shown_dump: Some(0), ..Input::default() };
        Ok(Opened { rec, input, commented_lines, refusal: None })
    }
}

/// The input, as the passes find it.
struct Opened {
    rec: Recorder,
    input: Input,
    /// What [`commented_lines`] gives.
    commented_lines: HashMap<u32, usize>,
    refusal: Option<Diagnostic>,
}

fn past_limit(message: String) -> Error {
    Error::Input(Diagnostic::at("", 0, message))
}
