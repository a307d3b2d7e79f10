//! The way into the core for the command line and the page: text in, plain data out.

mod command;
mod inside;
pub(crate) mod parts;
mod report;
mod request;
mod validity;
mod verdicts;

pub use report::Report;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use report::StepReport;
pub use request::{Error, Request, Run};
pub use verdicts::{FullReport, MarkReport, OptionReport, SubjectReport, VerdictReport};
