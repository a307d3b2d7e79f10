//! LLVM's optimization remarks.

use std::fmt;

use crate::ir::{Inst, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    Passed,
    Missed,
    Analysis,
}

#[derive(Clone, Debug)]
pub struct Remark {
    pub kind: RemarkKind,
    pub pass: &'static str,
    pub message: String,
    /// `file:line:column`, from the instruction's debug location.
    pub location: String,
}

impl Remark {
    pub fn at(module: &Module, inst: Inst, kind: RemarkKind, pass: &'static str, message: String) -> Self {
        Self { kind, pass, message, location: source_location(module, inst).unwrap_or_else(|| "<unknown>:0:0".into()) }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "remark: {}: {}", self.location, self.message)
    }
}

/// `file:line:column`.
pub fn source_location(module: &Module, inst: Inst) -> Option<String> {
    let location = module.debug_location(inst)?.node;
    let file = module.md_literal(module.md_reference(module.md_reference(location, "scope")?, "file")?, "filename")?;
    let [line, column] = ["line", "column"].map(|label| module.md_literal(location, label).unwrap_or("0".into()));
    Some(format!("{}:{line}:{column}", file.trim_matches('"')))
}
