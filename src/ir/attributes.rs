//! Attributes of functions, calls, parameters and results, kept as lists that print back unchanged.

use super::{Module, Symbol, Type, handle};

handle!(
    /// An interned list of attributes.
    AttrSet
);

impl AttrSet {
    pub const EMPTY: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Keyword {
        name: &'static str,
        argument: AttrArgument,
    },
    Quoted {
        key: Symbol,
        value: Symbol,
    },
    /// A reference to `attributes #N`. None is left once a module has been read.
    Group(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttrArgument {
    None,
    Type(Type),
    /// What stands between the parentheses, or the number after `align`.
    Text(Symbol),
}

/// What a function and a call both state about how the call is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub ty: Type,
    pub convention: Option<Symbol>,
    pub function_attrs: AttrSet,
    pub result_attrs: AttrSet,
    pub param_attrs: Vec<AttrSet>,
}

impl Module {
    pub fn has_attribute(&self, set: AttrSet, wanted: &str) -> bool {
        self[set].iter().any(|attribute| matches!(attribute, Attribute::Keyword { name, .. } if *name == wanted))
    }

    /// The value of the attribute `"key"="value"`.
    pub fn quoted_attribute(&self, set: AttrSet, wanted: &str) -> Option<&[u8]> {
        self[set].iter().find_map(|attribute| match *attribute {
            Attribute::Quoted { key, value } if self.symbols.is(key, wanted) => Some(self.symbols.bytes(value)),
            _ => None,
        })
    }
}
