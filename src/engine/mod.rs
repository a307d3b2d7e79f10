//! The way into the core for the command line and the page: text in, plain data out.

mod command;
mod report;
mod request;

pub use report::Report;
pub use request::{Error, Request, Run};
