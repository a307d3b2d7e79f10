//! Matches that LLVM 22 would outline, although one function cannot stand for both regions.

use super::{attributes, function_of};
use crate::analysis::similarity::Candidate;
use crate::ir::{Detail, Inst, Module, Opcode, TypeData, Value};

/// Intrinsics whose result would be about the shared function's frame.
const READ_THE_FRAME: [&str; 5] =
    ["returnaddress", "addressofreturnaddress", "frameaddress", "sponentry", "localescape"];

/// Intrinsics that take any value, by how many leading arguments do. A declaration need not say which must be constant.
const FREE_ARGUMENTS: [(usize, &[&str]); 2] = [
    (1, &["abs", "ctlz", "cttz", "is"]),
    (
        3,
        &[
            "memcpy", "memmove", "memset", "smax", "smin", "umax", "umin", "fshl", "fshr", "fma", "fmuladd", "pow",
            "powi", "copysign", "minnum", "maxnum", "minimum", "maximum", "sadd", "uadd", "ssub", "usub", "scmp",
            "ucmp", "ctpop", "bswap", "sqrt", "fabs",
        ],
    ),
];

#[derive(Clone, Copy, Debug)]
pub(super) enum Hazard {
    Pairing,
    /// An operand that cannot be a parameter differs.
    FixedOperand(Inst),
    CallType(Inst),
    Frame(Inst),
    /// The functions differ in this attribute.
    Setting(&'static str),
}

/// Whether an operand must be written out, and cannot come in as a parameter.
pub(super) fn is_fixed(module: &Module, inst: Inst, index: usize) -> bool {
    let (data, operand) = (&module[inst], module[inst].operand(index));
    match (data.opcode, module.intrinsic_name(inst)) {
        _ if matches!(operand, Value::Metadata(_)) => true,
        _ if operand.as_const().is_none() => false,
        (Opcode::GetElementPtr, _) => index > 1 && indexes_a_struct(module, inst, index),
        (Opcode::ShuffleVector, _) => index == 2,
        (_, Some(_)) if index >= data.arguments().len() => Some(operand) == data.callee(),
        (_, Some(name)) => {
            let declaration = module.called_function(inst).and_then(|callee| module.as_function(callee));
            let is_complete = declaration.is_some_and(|function| !module[function.signature.function_attrs].is_empty());
            let is_free = FREE_ARGUMENTS.iter().any(|(count, names)| {
                index < *count && name.split('.').next().is_some_and(|stem| names.contains(&stem))
            });
            module.passes_with(inst, Some(index), &["immarg"]) || !(is_complete || is_free)
        }
        _ => false,
    }
}

fn indexes_a_struct(module: &Module, gep: Inst, index: usize) -> bool {
    let Detail::Gep { source } = module[gep].detail else { return false };
    let outer = module[gep].values().take(index).skip(2).try_fold(source, |ty, index| module.indexed_type(ty, index));
    outer.is_none_or(|ty| matches!(module.types.body(ty), TypeData::Struct { .. }))
}

/// Why `region` cannot share a function with `first`, which may be itself.
pub(super) fn hazard(module: &Module, first: &Candidate, region: &Candidate) -> Option<Hazard> {
    let differs = |(&a, &b): (&Inst, &Inst)| {
        let is_other = |index: usize| {
            module[a].operand(index) != module[b].operand(index)
                && (is_fixed(module, a, index) || is_fixed(module, b, index))
        };
        let [own_type, other_type] = [a, b].map(|inst| module[inst].call().map(|call| call.signature.ty));
        let [own_errors, other_errors] =
            [a, b].map(|inst| module[inst].values().map(|operand| attributes::is_swift_error(module, operand)));
        if module.intrinsic_name(b).is_some_and(|name| READ_THE_FRAME.iter().any(|reader| name.starts_with(reader))) {
            Some(Hazard::Frame(b))
        } else if own_type != other_type {
            Some(Hazard::CallType(b))
        } else {
            ((0..module[a].operands.len()).any(is_other) || own_errors.ne(other_errors))
                .then_some(Hazard::FixedOperand(b))
        }
    };
    (!region.is_faithful)
        .then_some(Hazard::Pairing)
        .or_else(|| {
            attributes::conflict(module, [first, region].map(|candidate| function_of(module, candidate.insts[0])))
                .map(Hazard::Setting)
        })
        .or_else(|| first.insts.iter().zip(&region.insts).find_map(differs))
}
