//! What the user is editing.

use crate::engine::Request;
use crate::intake::is_log;
use crate::passes::{PASS_NAMES, Pipeline, RunLine};

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Draft {
    pub source: String,
    pub passes: String,
    pub options: String,
    #[serde(default)]
    pub c: String,
}

impl Default for Draft {
    fn default() -> Self {
        Self { source: String::new(), passes: PASS_NAMES[0].into(), options: String::new(), c: String::new() }
    }
}

impl Draft {
    /// The passes stay, unless the text brings a new RUN line that names passes we have. A new log is played.
    pub fn with_source(&self, source: String) -> Self {
        let is_new = |line: &RunLine| {
            RunLine::find(&self.source).as_ref() != Some(line) && line.passes.parse::<Pipeline>().is_ok()
        };
        let RunLine { passes, options } = RunLine::find(&source)
            .filter(is_new)
            .unwrap_or(RunLine { passes: self.passes.clone(), options: self.options.clone() });
        let dump = is_log(&source).then_some(0.0);
        Self { source, passes, options, c: self.c.clone() }.with_option("dump", dump)
    }

    pub fn with_option(self, name: &str, value: Option<f64>) -> Self {
        let setting = format!("-{name}=");
        let others = self.options.split_whitespace().filter(|word| !word.starts_with(&setting)).map(String::from);
        Self { options: Vec::from_iter(others.chain(value.map(|value| format!("{setting}{value}")))).join(" "), ..self }
    }

    /// With what clang made of the C. That keeps its variables in memory, which the passes cannot work with.
    pub fn with_compiled(&self, source: String) -> Self {
        let first = if self.passes.starts_with("prepare") || self.passes == "mem2reg" { "" } else { "prepare," };
        let source = if self.passes == "mem2reg" { source.replace(" optnone", "") } else { source };
        Self { passes: format!("{first}{}", self.passes), ..self.with_source(source) }
    }

    /// Whether the IR's line numbers refer to the C.
    pub fn is_compiled(&self) -> bool {
        !self.c.is_empty() && self.source.contains("!DIFile(filename: \"input.c\"")
    }

    pub fn request(&self) -> Request {
        Request {
            options: self.options.clone(),
            epilogue: true,
            is_forgiving: true,
            ..Request::new(&self.source, &self.passes)
        }
    }
}
