//! The module, and the questions one can ask of it.

use std::borrow::Cow;
use std::ops::Index;

use super::{
    Arena, Arg, ArgData, AttrSet, Attribute, Block, BlockData, Const, ConstData, Function, Global, GlobalData,
    GlobalKind, HashMap, IndexMap, Inst, InstData, Interner, Md, MdData, Name, Opcode, Signature, Symbol, Symbols,
    Type, TypeData, Types, Use, Value,
};

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub source_filename: Option<Symbol>,
    pub data_layout: Option<Symbol>,
    pub triple: Option<Symbol>,
    pub module_asm: Vec<Symbol>,
    /// Each comdat with its selection kind.
    pub comdats: IndexMap<Symbol, Symbol>,
    pub named_metadata: IndexMap<Symbol, Vec<Md>>,
    /// The globals that are written out, in order of definition.
    pub global_order: Vec<Global>,
    pub symbols: Symbols,
    pub types: Types,
    pub(super) constants: Interner<Const, (Type, ConstData)>,
    pub(super) attr_sets: Interner<AttrSet, Vec<Attribute>>,
    pub(super) metadata: Arena<Md, MdData>,
    pub(super) globals: Arena<Global, GlobalData>,
    pub(super) globals_by_name: HashMap<Name, Global>,
    pub(super) args: Arena<Arg, ArgData>,
    pub(super) blocks: Arena<Block, BlockData>,
    pub(super) insts: Arena<Inst, InstData>,
    pub(super) last_stamp: u32,
    /// Whether costs are those of an LLVM without a back end for the triple. This is not part of the text.
    pub(crate) has_generic_costs: bool,
}

macro_rules! index_by {
    ($($handle:ty => $data:ty, |$module:ident, $key:ident| $lookup:expr;)*) => {$(
        impl Index<$handle> for Module {
            type Output = $data;

            fn index(&self, $key: $handle) -> &$data {
                let $module = self;
                &$lookup
            }
        }
    )*};
}
index_by! {
    Inst => InstData, |module, inst| module.insts[inst];
    Block => BlockData, |module, block| module.blocks[block];
    Arg => ArgData, |module, arg| module.args[arg];
    Global => GlobalData, |module, global| module.globals[global];
    Md => MdData, |module, md| module.metadata[md];
    Const => ConstData, |module, constant| module.constants[constant].1;
    AttrSet => [Attribute], |module, set| module.attr_sets[set];
    Type => TypeData, |module, ty| module.types[ty];
}

impl Module {
    pub fn as_function(&self, global: Global) -> Option<&Function> {
        match &self[global].kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The signature of a global that is known to be a function.
    pub fn signature(&self, function: Global) -> &Signature {
        &self.as_function(function).expect("the global is a function").signature
    }

    /// How many instructions there have ever been.
    pub fn inst_count(&self) -> usize {
        self.insts.count()
    }

    pub fn args_of(&self, function: Global) -> &[Arg] {
        self.as_function(function).map_or(&[], |function| &function.args)
    }

    /// The global with this name, even if it is an intrinsic that is used without a declaration.
    pub fn global_named(&self, name: &[u8]) -> Option<Global> {
        self.globals_by_name.get(&Name::Named(self.symbols.find(name)?)).copied()
    }

    /// The functions that have a body, in order.
    pub fn definitions(&self) -> impl Iterator<Item = Global> {
        self.global_order.iter().copied().filter(|&global| !self.blocks_of(global).is_empty())
    }

    /// A function's blocks in layout order; the first is the entry.
    pub fn blocks_of(&self, function: Global) -> &[Block] {
        self.as_function(function).map_or(&[], |function| &function.blocks)
    }

    /// A function's arguments, blocks and instructions, in the order they are printed.
    pub fn locals(&self, function: Global) -> impl Iterator<Item = Value> {
        let args = self.args_of(function).iter();
        let blocks = self.blocks_of(function).iter();
        let body = blocks.flat_map(|&block| [block.into()].into_iter().chain(self.insts(block).map(Value::from)));
        args.map(|&arg| arg.into()).chain(body)
    }

    pub fn has_qualifier(&self, global: Global, any_of: &[&str]) -> bool {
        self[global].qualifiers.iter().any(|&word| any_of.iter().any(|wanted| self.symbols.is(word, wanted)))
    }

    pub fn function_attrs(&self, function: Global) -> AttrSet {
        self.as_function(function).map_or(AttrSet::EMPTY, |function| function.signature.function_attrs)
    }

    /// A block's instructions, without its debug records.
    pub fn insts(&self, block: Block) -> impl DoubleEndedIterator<Item = Inst> + Clone {
        self[block].lines.iter().copied().filter(|&inst| self[inst].opcode != Opcode::DebugRecord)
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        self.insts(block).take_while(|&inst| self[inst].opcode == Opcode::Phi)
    }

    pub fn terminator(&self, block: Block) -> Option<Inst> {
        let &last = self[block].lines.last()?;
        if self[last].opcode.is_terminator() { Some(last) } else { None }
    }

    /// The terminator of a block that is known to have one.
    pub fn terminator_of(&self, block: Block) -> Inst {
        self.terminator(block).expect("the block has a terminator")
    }

    pub fn first_non_phi(&self, block: Block) -> Option<Inst> {
        self.insts(block).find(|&inst| self[inst].opcode != Opcode::Phi)
    }

    /// The index of the first line after the block's PHIs and its exception pad.
    pub fn body_start(&self, block: Block) -> usize {
        let is_head = |opcode: Opcode| opcode == Opcode::Phi || (opcode.is_exception_pad() && !opcode.is_terminator());
        self[block].lines.iter().take_while(|&&inst| is_head(self[inst].opcode)).count()
    }

    /// An instruction's index among the lines of its block.
    pub fn position_of(&self, inst: Inst) -> usize {
        let lines = &self[self.block_of(inst)].lines;
        lines.iter().rposition(|&other| other == inst).expect("the instruction is in its block")
    }

    /// One item per edge, in the terminator's order.
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        self.terminator(block).into_iter().flat_map(|terminator| self[terminator].successors())
    }

    /// One item per edge, the newest edge first.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + Clone {
        let branches = self.users(block.into()).filter(|&user| self[user].opcode.is_terminator());
        branches.filter_map(|branch| self[branch].block)
    }

    /// The source of a block's one incoming edge, if it has exactly one.
    pub fn single_predecessor(&self, block: Block) -> Option<Block> {
        let mut predecessors = self.predecessors(block);
        let first = predecessors.next()?;
        if predecessors.next().is_none() { Some(first) } else { None }
    }

    fn use_list(&self, value: Value) -> &[Use] {
        match value {
            Value::Inst(inst) => &self[inst].uses,
            Value::Arg(arg) => &self[arg].uses,
            Value::Block(block) => &self[block].uses,
            Value::Const(_) | Value::Metadata(_) => &[],
        }
    }

    /// One item per use of a local value, newest first. As in LLVM, debug records are no users.
    pub fn users(&self, value: Value) -> impl Iterator<Item = Inst> + Clone {
        let users = self.use_list(value).iter().rev().map(|used| used.user);
        users.filter(|&user| self[user].opcode != Opcode::DebugRecord)
    }

    /// One item per use, debug records included.
    pub(crate) fn users_and_records(&self, value: Value) -> impl Iterator<Item = Inst> {
        self.use_list(value).iter().map(|used| used.user)
    }

    /// Each user with its operand's index, newest first. Debug records are included.
    pub fn uses(&self, value: Value) -> impl Iterator<Item = (Inst, usize)> {
        self.use_list(value).iter().rev().map(|used| {
            let index = self[used.user].operands.iter().position(|operand| operand.stamp == used.stamp);
            (used.user, index.expect("a use has an operand"))
        })
    }

    /// The block in which an operand is read: for a PHI entry, its incoming block.
    pub fn use_location(&self, user: Inst, operand: usize) -> Option<Block> {
        match self[user].opcode {
            // An entry is a value at an even index, and then its block.
            Opcode::Phi => self[user].operand(operand | 1).as_block(),
            _ => self[user].block,
        }
    }

    /// The block of an instruction that is known to be in one.
    pub fn block_of(&self, inst: Inst) -> Block {
        self[inst].block.expect("the instruction is in a block")
    }

    /// The instruction that `value` is, if it has this opcode.
    pub fn inst_with(&self, value: Value, opcode: Opcode) -> Option<Inst> {
        match value {
            Value::Inst(inst) if self[inst].opcode == opcode => Some(inst),
            _ => None,
        }
    }

    /// The function that a local value is in.
    pub fn function_of(&self, value: Value) -> Option<Global> {
        match value {
            Value::Arg(arg) => Some(self[arg].function),
            Value::Block(block) => self[block].function,
            Value::Inst(inst) => self[self[inst].block?].function,
            _ => None,
        }
    }

    pub fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Inst(inst) => self[inst].ty,
            Value::Arg(arg) => self[arg].ty,
            Value::Block(_) => Type::LABEL,
            Value::Const(constant) => self.constants[constant].0,
            Value::Metadata(_) => Type::METADATA,
        }
    }

    pub fn name_of(&self, value: Value) -> Name {
        match value {
            Value::Inst(inst) => self[inst].name,
            Value::Arg(arg) => self[arg].name,
            Value::Block(block) => self[block].name,
            Value::Const(_) | Value::Metadata(_) => Name::None,
        }
    }

    /// A name as a reader sees it: no sigil, no quotes, and never renumbered.
    pub fn label(&self, name: Name) -> Cow<'_, str> {
        match name {
            Name::None => "".into(),
            Name::Named(symbol) | Name::Labelled(symbol) => self.symbols.text(symbol),
            Name::Numbered(number) => number.to_string().into(),
        }
    }

    /// The function that a call names directly.
    pub fn called_function(&self, call: Inst) -> Option<Global> {
        self.as_global(self[call].callee()?)
    }

    /// What follows `llvm.` in the name of the intrinsic that `call` calls.
    pub fn intrinsic_name(&self, call: Inst) -> Option<&str> {
        let Name::Named(name) = self[self.called_function(call)?].name else { return None };
        str::from_utf8(self.symbols.bytes(name).strip_prefix(b"llvm.")?).ok()
    }

    /// Whether a call, or the function it names, has a function attribute.
    pub fn call_has_attribute(&self, call: Inst, name: &str) -> bool {
        let own = self[call].call().map(|call| call.signature.function_attrs);
        let callee = self.called_function(call).map(|function| self.function_attrs(function));
        own.into_iter().chain(callee).any(|set| self.has_attribute(set, name))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CodeSize {
    pub blocks: usize,
    pub instructions: usize,
}

impl std::iter::Sum for CodeSize {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        let mut total = Self::default();
        for size in sizes {
            total.blocks += size.blocks;
            total.instructions += size.instructions;
        }
        total
    }
}

impl Module {
    pub(crate) fn code_size(&self, function: Global) -> CodeSize {
        let blocks = self.blocks_of(function);
        CodeSize { blocks: blocks.len(), instructions: blocks.iter().map(|&block| self.insts(block).count()).sum() }
    }
}
