//! Metadata. The graph has structure; the fields of debug nodes are a list that prints back unchanged.

use super::{Const, Module, Symbol, handle};

handle!(Md);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MdData {
    String(Symbol),
    Const(Const),
    Node(MdNode),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MdNode {
    pub distinct: bool,
    /// `DILocation` and the like. None for a plain tuple.
    pub kind: Option<&'static str>,
    pub fields: Vec<MdField>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MdField {
    pub label: Option<Symbol>,
    pub operand: MdOperand,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MdOperand {
    Null,
    Ref(Md),
    /// A number, a string or flags in a debug node, as written.
    Literal(Symbol),
    /// The braced operands of a `GenericDINode`.
    List(Vec<MdField>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    pub kind: Symbol,
    pub node: Md,
}

impl Module {
    pub fn md_node(&self, md: Md) -> Option<&MdNode> {
        match &self[md] {
            MdData::Node(node) => Some(node),
            _ => None,
        }
    }

    pub fn attachment(&self, attachments: &[Attachment], kind: &str) -> Option<Attachment> {
        attachments.iter().copied().find(|attachment| self.symbols.is(attachment.kind, kind))
    }
}
