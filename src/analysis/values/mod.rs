//! What a value can be, by the way in which it is computed. `facts` adds what the branches on the way have shown.

mod arithmetic;
mod bits;
mod implication;
mod range;
mod tested;
#[cfg(test)]
mod tests;

pub(crate) use bits::KnownBits;
pub(crate) use implication::implied_outcome;
pub(crate) use range::{Range, value_count};
pub(crate) use tested::{outcome_after_tests, outcome_unless_zero, range_on_entry};

use super::alias::own_offset;
use super::effects::intrinsic_family;
use crate::ir::{AttrSet, Block, Comparison, ConstData, Flags, Global, Inst, Module, Opcode, Predicate, Value};

/// How many instructions deep operands are followed.
const MAX_DEPTH: usize = 6;
/// The same for PHIs and selects, each of whose values is compared.
const MAX_CHOICE_DEPTH: usize = 3;

/// Why a comparison has only one outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Certainty {
    SameOperands,
    Ranges,
    NeverZero,
    KnownBits,
    EveryChoice,
}

/// None unless the value is an integer of a width that ranges have.
pub(crate) fn width_of(module: &Module, value: Value) -> Option<u32> {
    let ty = module.type_of(value);
    module.types.int_bits(ty).filter(|&bits| bits <= range::MAX_BITS && module.types.lanes(ty).is_none())
}

/// What the IR states outright: a constant's value, or a `range` attribute or `!range`.
pub(crate) fn declared_range(module: &Module, value: Value) -> Option<Range> {
    let bits = width_of(module, value)?;
    let stated = match value {
        Value::Arg(arg) => range_attribute(module, module.argument_attrs(arg), bits),
        Value::Inst(inst) => stated_for_result(module, inst, bits),
        _ => module.unsigned_value(value).map(|constant| Range::only(bits, constant)),
    };
    Some(stated.unwrap_or(Range::full(bits)))
}

fn half_open(bits: u32, start: u128, end: u128) -> Range {
    Range::new(bits, start, end.wrapping_sub(start) % value_count(bits))
}

/// It is written `range(i32 0, 10)`.
pub(crate) fn range_attribute(module: &Module, set: AttrSet, bits: u32) -> Option<Range> {
    let text = module.attribute_text(set, "range")?;
    let (_, ends) = text.split_once(' ')?;
    let (start, end) = ends.split_once(',')?;
    let read = |number: &str| number.trim().parse::<i128>().ok();
    Some(half_open(bits, read(start)? as u128, read(end)? as u128))
}

fn stated_for_result(module: &Module, inst: Inst, bits: u32) -> Option<Range> {
    if let Some(node) = module.attached(inst, "range") {
        let ends: Vec<u128> = module.md_references(node).map(|end| module.md_integer(end)).collect::<Option<_>>()?;
        return ends.chunks_exact(2).map(|pair| half_open(bits, pair[0], pair[1])).reduce(Range::union);
    }
    let own = module[inst].call()?.signature.result_attrs;
    range_attribute(module, own, bits).or_else(|| {
        let callee = module.as_function(module.called_function(inst)?)?;
        range_attribute(module, callee.signature.result_attrs, bits)
    })
}

/// The range of an instruction's result, given a way to get those of its operands. None if it gives no rule.
pub(crate) fn result_range(
    module: &Module,
    inst: Inst,
    mut range_of: impl FnMut(Value) -> Option<Range>,
) -> Option<Range> {
    let data = &module[inst];
    let bits = width_of(module, inst.into())?;
    let mut operand = |index| range_of(data.operand(index));
    match data.opcode {
        Opcode::Trunc | Opcode::ZExt | Opcode::SExt => Some(operand(0)?.cast(data.opcode, bits)),
        opcode if opcode.is_int_binary() => Some(Range::of_binary(opcode, data.flags, operand(0)?, operand(1)?)),
        Opcode::Call => match intrinsic_family(module, inst)? {
            family @ ("smin" | "smax" | "umin" | "umax") if data.arguments().len() == 2 => {
                Some(Range::of_extreme(family, operand(0)?, operand(1)?))
            }
            "ctpop" | "ctlz" | "cttz" => Some(Range::between(bits, 0, bits.into())),
            "abs" => Some(Range::new(bits, 0, value_count(bits) / 2 + 1)),
            _ => None,
        },
        _ => None,
    }
}

/// By the value's own instruction and the constants in it.
#[doc(alias = "computeConstantRange")]
pub(crate) fn range_of(module: &Module, value: Value) -> Option<Range> {
    range_within(module, value, MAX_DEPTH)
}

fn range_within(module: &Module, value: Value, depth: usize) -> Option<Range> {
    let declared = declared_range(module, value)?;
    let Some(inst) = value.as_inst().filter(|_| depth > 0) else { return Some(declared) };
    let data = &module[inst];
    let operand = |index| range_within(module, data.operand(index), depth - 1);
    let computed = match data.opcode {
        Opcode::Select => Some(operand(1)?.union(operand(2)?)),
        Opcode::ZExt | Opcode::SExt => result_range(module, inst, |_| operand(0)),
        _ => result_range(module, inst, |operand| declared_range(module, operand)),
    };
    Some(computed.map_or(declared, |computed| computed.intersection(declared)))
}

/// Whether an access through the null pointer of this value's address space is undefined in the function.
pub(crate) fn is_null_invalid(module: &Module, function: Global, pointer: Value) -> bool {
    module.types.address_space(module.type_of(pointer)) == Some(0)
        && !module.has_attribute(module.function_attrs(function), "null_pointer_is_valid")
}

/// Whether an integer is never 0, or a pointer never null.
#[doc(alias = "isKnownNonZero")]
pub(crate) fn is_never_zero(module: &Module, value: Value) -> bool {
    is_never_zero_within(module, value, MAX_DEPTH)
}

fn is_never_zero_within(module: &Module, value: Value, depth: usize) -> bool {
    if declared_range(module, value).is_some_and(|range| !range.contains(0)) {
        return true;
    }
    let null_is_invalid = module.function_of(value).is_some_and(|function| is_null_invalid(module, function, value));
    let promises: &[&str] = if null_is_invalid { &["nonnull", "dereferenceable", "byval"] } else { &["nonnull"] };
    let inst = match value {
        Value::Arg(arg) => return promises.iter().any(|name| module.has_attribute(module.argument_attrs(arg), name)),
        Value::Inst(inst) if depth > 0 => inst,
        _ => return is_address_of_object(module, value),
    };
    let data = &module[inst];
    let operand = |index| is_never_zero_within(module, data.operand(index), depth - 1);
    let cannot_wrap = data.flags.contains(Flags::NUW) || data.flags.contains(Flags::NSW);
    match data.opcode {
        Opcode::Alloca => null_is_invalid,
        Opcode::Load => module.attached(inst, "nonnull").is_some(),
        Opcode::Call if extreme_of(module, inst).is_some() => operand(0) && operand(1),
        Opcode::Call | Opcode::Invoke => module.passes_with(inst, None, promises),
        Opcode::GetElementPtr if null_is_invalid && data.flags.contains(Flags::IN_BOUNDS) => {
            // From null, only an offset of 0 stays in bounds.
            operand(0) || own_offset(module, value).is_some_and(|offset| offset != 0)
        }
        Opcode::ZExt | Opcode::SExt => operand(0),
        Opcode::Or => operand(0) || operand(1),
        Opcode::Add if data.flags.contains(Flags::NUW) => operand(0) || operand(1),
        Opcode::Add if data.values().all(|side| is_never_negative(module, side)) => operand(0) || operand(1),
        // An odd factor has an inverse.
        Opcode::Mul if module.int_value(data.operand(1)).is_some_and(|factor| factor % 2 != 0) => operand(0),
        Opcode::Shl if cannot_wrap => operand(0),
        Opcode::Mul if cannot_wrap => operand(0) && operand(1),
        Opcode::Select => operand(1) && operand(2),
        Opcode::Phi => data.entries().all(|(entry, from)| {
            entry == value
                || is_never_zero_within(module, entry, usize::from(depth > 1))
                || edge_excludes_zero(module, entry, from, module.block_of(inst))
        }),
        _ => KnownBits::of(module, value).is_some_and(|known| known.ones != 0),
    }
}

pub(crate) fn is_never_negative(module: &Module, value: Value) -> bool {
    KnownBits::of(module, value).is_some_and(|known| known.zeros >> (known.bits - 1) == 1)
}

/// Which of `smin`, `smax`, `umin` and `umax` an instruction calls.
pub(crate) fn extreme_of(module: &Module, call: Inst) -> Option<&'static str> {
    let family = intrinsic_family(module, call).filter(|_| module[call].arguments().len() == 2)?;
    ["smin", "smax", "umin", "umax"].into_iter().find(|&known| known == family)
}

fn edge_excludes_zero(module: &Module, value: Value, from: Block, to: Block) -> bool {
    let Some(fork) = module.fork(from) else { return false };
    let (Some(outcome), Some(test)) = (fork.outcome_towards(to), module.comparison(fork.condition)) else {
        return false;
    };
    test.left == value && excludes_zero(module, test.with_outcome(outcome).predicate, test.right)
}

fn is_address_of_object(module: &Module, value: Value) -> bool {
    match module.const_data(value) {
        Some(&ConstData::Global(global)) => {
            module[global].address_space == 0 && !module.has_qualifier(global, &["extern_weak"])
        }
        Some(ConstData::Expr(expression)) if expression.flags.contains(Flags::IN_BOUNDS) => {
            is_address_of_object(module, expression.operands[0].into())
        }
        Some(ConstData::BlockAddress { .. }) => true,
        _ => false,
    }
}

/// Whether a value cannot be zero if the predicate holds between it and `other`.
pub(crate) fn excludes_zero(module: &Module, predicate: Predicate, other: Value) -> bool {
    if predicate == Predicate::Ugt || (predicate == Predicate::Ne && module.is_null(other)) {
        return true;
    }
    let constant = declared_range(module, other).filter(|_| module.is_int_constant(other));
    constant.is_some_and(|constant| !Range::allowed_by(predicate, constant).contains(0))
}

/// The outcome of a comparison whose operands leave no doubt.
pub(crate) fn certain_outcome(module: &Module, comparison: Comparison) -> Option<(bool, Certainty)> {
    let Comparison { left, right, .. } = comparison;
    let has_constant_first = module.is_zero(left) || (left.as_const().is_some() && right.as_const().is_none());
    outcome_within(module, if has_constant_first { comparison.swapped() } else { comparison }, MAX_CHOICE_DEPTH)
}

fn outcome_within(module: &Module, comparison: Comparison, depth: usize) -> Option<(bool, Certainty)> {
    if let Some(certain) = outcome_by_operands(module, comparison) {
        return Some(certain);
    }
    // Each value that a PHI or a select can give may have the same outcome.
    let depth = depth.checked_sub(1).filter(|_| comparison.right.as_const().is_some())?;
    let data = &module[comparison.left.as_inst()?];
    let choices = match data.opcode {
        Opcode::Phi => Vec::from_iter(data.entries().map(|entry| entry.0).filter(|&own| own != comparison.left)),
        Opcode::Select => Vec::from_iter(data.values().skip(1)),
        _ => return None,
    };
    let mut shared = None;
    for left in choices {
        let (outcome, _) = outcome_within(module, Comparison { left, ..comparison }, depth)?;
        if *shared.get_or_insert(outcome) != outcome {
            return None;
        }
    }
    Some((shared?, Certainty::EveryChoice))
}

fn outcome_by_operands(module: &Module, comparison: Comparison) -> Option<(bool, Certainty)> {
    let Comparison { predicate, left, right } = comparison;
    if left == right {
        return Some((predicate.holds_for_equals(), Certainty::SameOperands));
    }
    if let (Some(left), Some(right)) = (range_of(module, left), range_of(module, right))
        && let Some(outcome) = left.decide(predicate, right)
    {
        return Some((outcome, Certainty::Ranges));
    }
    if !module.is_zero(right) {
        return None;
    }
    if comparison.is_equality() || matches!(predicate, Predicate::Ugt | Predicate::Ule) {
        return if is_never_zero(module, left) {
            Some((!predicate.holds_for_equals(), Certainty::NeverZero))
        } else {
            None
        };
    }
    let range = KnownBits::of(module, left)?.range();
    Some((range.decide(predicate, Range::only(range.bits, 0))?, Certainty::KnownBits))
}
