//! From text to a trace.

use std::fmt;

use crate::analysis::verify_input;
use crate::ir::{Diagnostic, parse};
use crate::passes::{Options, Pipeline, RunLine, run_as_epilogue};
use crate::trace::{Recorder, Trace};

/// Offsets are 32 bits, and a browser tab's memory is not much larger.
const MAX_SOURCE_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    pub source: String,
    /// With none, the passes and their options come from the source's RUN line, if it has one.
    pub passes: Option<String>,
    /// LLVM options, as on a command line.
    pub options: String,
    /// Whether `cleanup` follows the passes, to show their gain.
    pub epilogue: bool,
}

#[derive(Debug)]
pub struct Run {
    /// Stands at its last step.
    pub trace: Trace,
    /// The number of steps before the epilogue.
    pub step_count: usize,
    pub pipeline: Pipeline,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The IR cannot be read, or is not valid.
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
        if self.source.len() > MAX_SOURCE_BYTES {
            return Err(Error::Input(Diagnostic::at(
                &self.source,
                0,
                format!("the input is larger than {} MiB", MAX_SOURCE_BYTES >> 20),
            )));
        }
        let RunLine { passes, options } = match &self.passes {
            Some(passes) => RunLine { passes: passes.clone(), options: String::new() },
            None => RunLine::find(&self.source).unwrap_or_default(),
        };
        let pipeline: Pipeline = passes.parse().map_err(Error::Usage)?;
        let options: Options = format!("{options} {}", self.options).parse().map_err(Error::Usage)?;
        let module = parse(&self.source).map_err(Error::Input)?;
        verify_input(&module, &self.source).map_err(Error::Input)?;
        let mut rec = Recorder::new(module);
        pipeline.run(&mut rec, &options).map_err(Error::Usage)?;
        let step_count = rec.trace().steps.len();
        if self.epilogue {
            run_as_epilogue(&mut rec, &pipeline);
        }
        Ok(Run { trace: rec.finish(), step_count, pipeline })
    }
}
