//! The module as one string, in which instructions that could stand for each other have one symbol.

use super::candidate::{compared_operands, is_mirrored};
use crate::ir::{ConstData, DataLayout, Detail, Flags, HashMap, Inst, Module, Opcode, Type, Value};

/// The symbols of illegal instructions count down from here.
const FIRST_ILLEGAL: u32 = u32::MAX - 2;

/// Intrinsics that only tell the optimiser something about the place where they stand.
const MARKERS: [&str; 10] = [
    "assume",
    "lifetime.",
    "invariant.start",
    "invariant.end",
    "sideeffect",
    "pseudoprobe",
    "objectsize",
    "ptr.annotation",
    "var.annotation",
    "experimental.noalias.scope.decl",
];

/// What may be part of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matching {
    pub branches: bool,
    pub indirect_calls: bool,
    pub intrinsics: bool,
    /// Whether direct calls match only if they name one function.
    pub calls_by_name: bool,
}

#[derive(Debug, Default)]
pub struct Text {
    pub symbols: Vec<u32>,
    /// By position. None for a run of instructions that cannot be part of a match.
    pub insts: Vec<Option<Inst>>,
    /// How many symbols the legal instructions have.
    pub kinds: usize,
}

/// All that two instructions must share.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    opcode: Opcode,
    types: Vec<Type>,
    flags: Flags,
    detail: Detail,
    /// The operands that must be the very same.
    fixed: Vec<Value>,
}

impl Text {
    pub fn of(module: &Module, matching: Matching) -> Self {
        let (mut text, mut kinds, mut next_illegal) = (Self::default(), HashMap::default(), FIRST_ILLEGAL);
        let layout = DataLayout::of(module);
        let body =
            |function| module.blocks_of(function).iter().flat_map(|&block| module.insts(block)).map(Some).chain([None]);
        for inst in
            module.definitions().flat_map(body).map(|inst| inst.filter(|&inst| is_legal(module, inst, matching)))
        {
            let fresh = kinds.len() as u32;
            text.symbols.push(match inst {
                Some(inst) => *kinds.entry(Kind::of(module, &layout, inst, matching)).or_insert(fresh),
                None if text.insts.last() == Some(&None) => continue,
                None => {
                    next_illegal -= 1;
                    next_illegal + 1
                }
            });
            text.insts.push(inst);
        }
        Self { kinds: kinds.len(), ..text }
    }
}

fn is_legal(module: &Module, inst: Inst, matching: Matching) -> bool {
    let data = &module[inst];
    match (data.opcode, data.call().zip(data.callee())) {
        (Opcode::Br | Opcode::Phi, _) => matching.branches,
        (Opcode::Alloca | Opcode::VaArg, _) => false,
        (opcode, _) if opcode.is_terminator() || opcode.is_exception_pad() => false,
        (_, None) => true,
        _ if let Some(name) = module.intrinsic_name(inst) => {
            matching.intrinsics && !MARKERS.iter().any(|marker| name.starts_with(marker))
        }
        (_, Some((call, callee))) => {
            let convention = call.signature.convention.map(|convention| module.symbols.text(convention));
            let is_callable = match module.const_data(callee) {
                None => matching.indirect_calls,
                Some(&ConstData::Global(global)) => {
                    module.as_function(global).is_some_and(|function| function.signature.ty == call.signature.ty)
                }
                Some(_) => false,
            };
            is_callable
                && call.tail != Some("musttail")
                && !matches!(convention.as_deref(), Some("tailcc" | "swifttailcc"))
        }
    }
}

impl Kind {
    fn of(module: &Module, layout: &DataLayout, inst: Inst, matching: Matching) -> Self {
        let data = &module[inst];
        let (mut detail, mut fixed) = (data.detail.clone(), Vec::new());
        match &mut detail {
            Detail::Compare(predicate) if is_mirrored(data) => *predicate = predicate.swapped(),
            Detail::Access(access) if matches!(data.opcode, Opcode::Load | Opcode::Store) => {
                let accessed = if data.opcode == Opcode::Load { data.ty } else { module.type_of(data.operand(0)) };
                access.align_log2.get_or_insert_with(|| layout.alignment(&module.types, accessed).max(1).ilog2() as u8);
            }
            Detail::Gep { .. } => fixed.extend(data.values().skip(2)),
            Detail::Call(call) => {
                // LLVM compares the operands' types, but not whether the callee is variadic.
                (call.signature.ty, call.tail) = (Type::VOID, call.tail.filter(|&tail| tail == "tail"));
                let is_named = module.intrinsic_name(inst).is_some()
                    || (matching.calls_by_name && module.called_function(inst).is_some());
                fixed.extend(data.callee().filter(|_| is_named));
            }
            _ if data.opcode == Opcode::ShuffleVector => fixed.push(data.operand(2)),
            _ => {}
        }
        let types =
            compared_operands(data).into_iter().map(|operand| module.type_of(operand)).chain([data.ty]).collect();
        Self {
            opcode: data.opcode,
            types,
            flags: data.flags & (Flags::IN_BOUNDS | Flags::ATOMIC | Flags::VOLATILE | Flags::WEAK),
            detail,
            fixed,
        }
    }
}
