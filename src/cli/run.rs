//! `phiscope run`.

use std::io::Write;
use std::path::Path;

use clap::ArgMatches;

use super::{BAD_INPUT, Failure};
use crate::interpreter::{self, Call};
use crate::ir::{Diagnostic, Module};

/// Returns the program's exit status.
pub(super) fn run(module: &Module, source: &str, name: &Path, matches: &ArgMatches) -> Result<u8, Failure> {
    let failure = |offset: u32, message: String| Failure {
        status: BAD_INPUT,
        message: format!("{}:{}", name.display(), Diagnostic::at(source, offset as usize, message)),
    };
    let function = module.definitions().find(|&function| module.label(module[function].name) == "main");
    let function = function.ok_or_else(|| failure(0, "the input defines no function '@main'".into()))?;
    // As for a program that is started with no arguments, not even its name.
    let arguments = ["0", "[0, 0]", "[0, 0]"][..module.args_of(function).len().min(3)].join(", ");
    let max_steps = *matches.get_one("max-steps").expect("it has a default");
    let outcome = interpreter::run(module, Call { function, arguments: &arguments, max_steps }, &mut |_| {});
    // A reader that has gone is no fault of the program's.
    _ = std::io::stdout().write_all(&outcome.output);
    outcome.status().ok_or_else(|| match outcome.end {
        Err((halt, at)) => failure(at.map_or(0, |inst| module[inst].offset), halt.to_string()),
        Ok(_) => failure(0, "'@main' returns poison".into()),
    })
}
