//! The passes, and the pipelines and options that choose between them.

mod cleanup;
mod dfa;
mod options;
mod pipeline;
mod run_line;

pub use cleanup::run_as_epilogue;
pub use options::{OPTIONS, OptionSpec, Options};
pub use pipeline::{PASS_NAMES, Pipeline};
pub use run_line::RunLine;
