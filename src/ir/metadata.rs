//! Metadata. The graph has structure; the fields of debug nodes are a list that prints back unchanged.

use std::borrow::Cow;

use super::{Const, Inst, Module, Symbol, handle};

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

    fn md_field(&self, md: Md, label: &str) -> Option<&MdOperand> {
        let mut fields = self.md_node(md)?.fields.iter();
        Some(&fields.find(|field| field.label.is_some_and(|own| self.symbols.is(own, label)))?.operand)
    }

    /// What a field of a debug node refers to.
    pub fn md_reference(&self, md: Md, label: &str) -> Option<Md> {
        if let MdOperand::Ref(target) = self.md_field(md, label)? { Some(*target) } else { None }
    }

    /// A field of a debug node, as it was written.
    pub fn md_literal(&self, md: Md, label: &str) -> Option<Cow<'_, str>> {
        if let MdOperand::Literal(text) = self.md_field(md, label)? { Some(self.symbols.text(*text)) } else { None }
    }

    /// The group of instructions that make up one step of the source, if a location names one.
    pub fn atom_group(&self, location: Md) -> Option<u64> {
        self.md_literal(location, "atomGroup")?.parse().ok().filter(|&group| group != 0)
    }

    pub fn highest_atom_group(&self) -> u64 {
        self.metadata.iter().filter_map(|(md, _)| self.atom_group(md)).max().unwrap_or(0)
    }

    /// A new node like `md`, but with another text in one field.
    pub(crate) fn md_with_literal(&mut self, md: Md, label: &str, text: &str) -> Md {
        let (label, text) = (Some(self.symbols.intern(label)), self.symbols.intern(text));
        let mut fields = self.md_node(md).expect("only nodes have fields").fields.clone();
        fields
            .iter_mut()
            .filter(|field| field.label == label)
            .for_each(|field| field.operand = MdOperand::Literal(text));
        let kind = self.md_node(md).and_then(|node| node.kind);
        self.metadata.push(MdData::Node(MdNode { distinct: false, kind, fields }))
    }

    pub fn debug_location(&self, inst: Inst) -> Option<Attachment> {
        self.attachment(&self[inst].attachments, "dbg")
    }

    pub fn attachment(&self, attachments: &[Attachment], kind: &str) -> Option<Attachment> {
        attachments.iter().copied().find(|attachment| self.symbols.is(attachment.kind, kind))
    }
}
