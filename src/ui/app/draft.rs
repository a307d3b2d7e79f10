//! What the user is editing.

use crate::engine::Request;
use crate::passes::{PASS_NAMES, Pipeline, RunLine};

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Draft {
    pub source: String,
    pub passes: String,
    pub options: String,
}

impl Default for Draft {
    fn default() -> Self {
        Self { source: String::new(), passes: PASS_NAMES[0].into(), options: String::new() }
    }
}

impl Draft {
    /// The passes stay, unless the text brings a new RUN line that names passes we have.
    pub fn with_source(&self, source: String) -> Self {
        let is_new = |line: &RunLine| {
            RunLine::find(&self.source).as_ref() != Some(line) && line.passes.parse::<Pipeline>().is_ok()
        };
        match RunLine::find(&source).filter(is_new) {
            Some(RunLine { passes, options }) => Self { source, passes, options },
            None => Self { source, passes: self.passes.clone(), options: self.options.clone() },
        }
    }

    pub fn request(&self) -> Request {
        Request { options: self.options.clone(), epilogue: true, ..Request::new(&self.source, &self.passes) }
    }
}
