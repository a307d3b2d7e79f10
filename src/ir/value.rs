//! What an operand can refer to.

use super::{Const, Global, Inst, Md, Symbol, Type, handle};

handle!(Block);
handle!(Arg);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Inst(Inst),
    Arg(Arg),
    Block(Block),
    Const(Const),
    Metadata(Md),
}

macro_rules! value_variant {
    ($handle:ident, $getter:ident) => {
        impl From<$handle> for Value {
            fn from(handle: $handle) -> Self {
                Self::$handle(handle)
            }
        }

        impl Value {
            pub fn $getter(self) -> Option<$handle> {
                match self {
                    Self::$handle(handle) => Some(handle),
                    _ => None,
                }
            }
        }
    };
}
value_variant!(Inst, as_inst);
value_variant!(Arg, as_arg);
value_variant!(Block, as_block);
value_variant!(Const, as_const);

/// LLVM renumbers unnamed values whenever one is added. They keep a label here, so a reader can follow them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Name {
    /// An instruction without a result.
    #[default]
    None,
    Named(Symbol),
    /// Unnamed, with the number it had in the input.
    Numbered(u32),
    /// Unnamed and made by a pass, with a label that says where it came from.
    Labelled(Symbol),
}

/// One operand that refers to a local value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// The operand's [`stamp`](super::Operand::stamp).
    pub stamp: u32,
    pub user: Inst,
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub name: Name,
    /// None while the block is in no function.
    pub function: Option<Global>,
    /// Instructions and debug records, in order.
    pub lines: Vec<Inst>,
    /// Whether a `blockaddress` constant names the block.
    pub address_taken: bool,
    pub(super) uses: Vec<Use>,
}

#[derive(Clone, Debug)]
pub struct ArgData {
    pub name: Name,
    pub ty: Type,
    pub function: Global,
    pub(super) uses: Vec<Use>,
}
