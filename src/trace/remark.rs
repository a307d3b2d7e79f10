//! LLVM's optimization remarks.

use std::fmt;

use crate::ir::{Inst, Md, MdOperand, Module};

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

fn source_location(module: &Module, inst: Inst) -> Option<String> {
    let field = |md: Md, name: &str| {
        let mut fields = module.md_node(md)?.fields.iter();
        Some(&fields.find(|field| field.label.is_some_and(|label| module.symbols.is(label, name)))?.operand)
    };
    let node = |md: Md, name: &str| if let MdOperand::Ref(node) = field(md, name)? { Some(*node) } else { None };
    let literal = |md: Md, name: &str| match field(md, name) {
        Some(MdOperand::Literal(text)) => module.symbols.text(*text),
        _ => "0".into(),
    };
    let location = module.attachment(&module[inst].attachments, "dbg")?.node;
    let file = literal(node(node(location, "scope")?, "file")?, "filename");
    Some(format!("{}:{}:{}", file.trim_matches('"'), literal(location, "line"), literal(location, "column")))
}
