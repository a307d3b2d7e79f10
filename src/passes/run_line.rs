//! The `; RUN: opt -passes=…` comment with which LLVM's tests say how they are meant to be run.

use super::OPTIONS;
use super::options::{needs_value, settings};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunLine {
    pub passes: String,
    /// Those of the line's options that phiscope knows, as a command line.
    pub options: String,
}

impl RunLine {
    /// The first RUN line in `source` that names passes.
    pub fn find(source: &str) -> Option<Self> {
        let mut command = String::new();
        for line in source.split(['\n', '\r']).filter_map(run_text) {
            command.extend([line.trim_end_matches('\\'), " "]);
            if !line.ends_with('\\')
                && let Some(found) = Self::from_command(&std::mem::take(&mut command))
            {
                return Some(found);
            }
        }
        None
    }

    fn from_command(command: &str) -> Option<Self> {
        let names_passes = |name: &str| matches!(name, "passes" | "p");
        let (mut passes, mut options) = (None, Vec::new());
        for (name, value) in settings(command.split('|').next()?, |name| names_passes(name) || needs_value(name)) {
            if names_passes(name) {
                passes = Some(value.to_owned());
            } else if OPTIONS.iter().any(|spec| spec.name == name) {
                options.push(if value.is_empty() { format!("-{name}") } else { format!("-{name}={value}") });
            }
        }
        Some(Self { passes: passes?, options: options.join(" ") })
    }
}

fn run_text(line: &str) -> Option<&str> {
    let comment = line.trim_start_matches('\u{feff}').trim().strip_prefix(';')?;
    comment.trim_start_matches(';').trim_start().strip_prefix("RUN:")
}
