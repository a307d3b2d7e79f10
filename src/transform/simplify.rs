//! Finds a value that an instruction is certain to give. It never creates an instruction.

use super::constants::folded_with_layout;
use super::simplified_phi;
use crate::analysis::{
    Certainty, certain_outcome, constant_place, implied_outcome, outcome_after_tests, outcome_unless_zero, value_count,
    width_of,
};
use crate::interpreter::{Datum, cast_integer, compare, integer};
use crate::ir::{
    Block, Comparison, ConstData, DataLayout, Flags, FloatBits, Inst, InstData, Module, Opcode, Predicate, Type, Value,
};
use crate::trace::Recorder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Constants,
    /// An operand leaves the other as it is, as in `x + 0`.
    Neutral,
    /// An operand settles the result, as in `x & 0`.
    Decisive,
    /// The instruction undoes another, as in `x - x` or `(x + 1) - 1`.
    Cancels,
    /// A PHI or a select has only one value to give.
    NoChoice,
    Compared(Certainty),
    /// The branch that leads to the block has settled it.
    Implied,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Simplified {
    pub value: Value,
    pub reason: Reason,
}

fn because(reason: Reason, value: impl Into<Value>) -> Option<Simplified> {
    Some(Simplified { value: value.into(), reason })
}

/// For an instruction where it stands.
#[doc(alias = "simplifyInstruction")]
pub(crate) fn simplified(rec: &mut Recorder, inst: Inst) -> Option<Simplified> {
    simplified_locally(rec, inst, rec.block_of(inst))
}

/// For an instruction as if it stood in `block`, with what the branches that dominate that have shown.
pub(crate) fn simplified_in(rec: &mut Recorder, inst: Inst, block: Block) -> Option<Simplified> {
    simplified_locally(rec, inst, block).or_else(|| {
        let comparison = rec.comparison(inst.into())?;
        // Only a test for zero can be settled, and the tree is costly just after an edge has changed.
        outcome_unless_zero(rec, comparison)?;
        let outcome = outcome_after_tests(rec, &rec.dominators(), comparison, block)?;
        because(Reason::Implied, rec.boolean(outcome))
    })
}

fn simplified_locally(rec: &mut Recorder, inst: Inst, block: Block) -> Option<Simplified> {
    let found = if rec[inst].opcode == Opcode::Phi {
        because(Reason::NoChoice, simplified_phi(rec, inst)?)
    } else {
        let data = rec[inst].clone();
        simplified_operation(rec, &data).or_else(|| implied_on_entry(rec, inst, block))
    };
    // In unreachable code an instruction can be its own operand.
    found.filter(|found| found.value != inst.into())
}

fn implied_on_entry(rec: &mut Recorder, inst: Inst, block: Block) -> Option<Simplified> {
    rec.comparison(inst.into())?;
    let fork = rec.fork(rec.single_predecessor(block)?).filter(|fork| fork.condition != inst.into())?;
    let outcome = implied_outcome(rec, fork.condition, fork.outcome_towards(block)?, inst.into())?;
    because(Reason::Implied, rec.boolean(outcome))
}

/// For an instruction that need not be in the function. Of vectors, only selects are simplified.
pub(crate) fn simplified_operation(rec: &mut Recorder, data: &InstData) -> Option<Simplified> {
    if let Some(constant) = folded(rec, data).or_else(|| folded_with_layout(rec, data)) {
        return because(Reason::Constants, constant);
    }
    match data.opcode {
        Opcode::Select => of_select(rec, data),
        _ if rec.types.lanes(data.ty).is_some() => None,
        Opcode::ICmp => of_comparison(
            rec,
            Comparison { predicate: data.predicate()?, left: data.operand(0), right: data.operand(1) },
        ),
        Opcode::Trunc => {
            let widening =
                [Opcode::ZExt, Opcode::SExt].into_iter().find_map(|cast| rec.inst_with(data.operand(0), cast))?;
            let source = rec[widening].operand(0);
            if rec.type_of(source) == data.ty { because(Reason::Cancels, source) } else { None }
        }
        Opcode::GetElementPtr if data.values().skip(1).all(|index| rec.is_zero(index)) => {
            because(Reason::Neutral, data.operand(0))
        }
        Opcode::Call => of_extreme(rec, data),
        opcode if opcode.is_int_binary() => of_binary(rec, data),
        _ => None,
    }
}

/// The result of an instruction whose operands are plain constants.
#[doc(alias = "ConstantFoldInstOperands")]
pub(crate) fn folded(rec: &mut Recorder, data: &InstData) -> Option<Value> {
    let operands: Vec<Datum> = data.values().map(|operand| datum_of(rec, operand)).collect::<Option<_>>()?;
    let source_bits = rec.types.int_bits(rec.type_of(data.values().next()?)).unwrap_or(u128::BITS);
    let bits = rec.types.int_bits(data.ty).filter(|&bits| bits <= u128::BITS)?;
    // A broken promise would give `poison`, for which any value may stand.
    let flags = Flags::NONE;
    let result = match (data.opcode, &operands[..]) {
        (Opcode::ICmp | Opcode::FCmp, [left, right]) => compare(data.predicate()?, flags, left, right, source_bits),
        (Opcode::Trunc | Opcode::ZExt | Opcode::SExt, &[Datum::Int(value)]) => {
            cast_integer(data.opcode, flags, value, source_bits, bits)
        }
        (Opcode::PtrToInt | Opcode::Freeze, [value]) => value.clone(),
        (opcode, [left, right]) if opcode.is_int_binary() => integer(opcode, flags, left, right, bits).ok()?,
        _ => return None,
    };
    match result {
        Datum::Int(value) => Some(rec.int(data.ty, value as i128).into()),
        _ => Some(rec.poison(data.ty)),
    }
}

fn datum_of(module: &Module, value: Value) -> Option<Datum> {
    let ty = module.type_of(value);
    match *module.const_data(value)? {
        ConstData::Int(_) if module.types.int_bits(ty)? <= u128::BITS => {
            Some(Datum::Int(module.unsigned_value(value)?))
        }
        ConstData::Null if module.types.address_space(ty) == Some(0) => Some(Datum::Int(0)),
        ConstData::Float(FloatBits::Double(bits)) => Some(Datum::Float(f64::from_bits(bits))),
        _ => None,
    }
}

/// The minimum or the maximum of two values whose order is certain.
fn of_extreme(module: &Module, call: &InstData) -> Option<Simplified> {
    let name = module.label(module[module.as_global(call.callee()?)?].name);
    let predicate = match name.strip_prefix("llvm.")?.split('.').next()? {
        "smin" => Predicate::Sle,
        "smax" => Predicate::Sge,
        "umin" => Predicate::Ule,
        "umax" => Predicate::Uge,
        _ => return None,
    };
    let (first, second) = call.arguments().next().zip(call.arguments().nth(1))?;
    let wins = |&(left, right): &(Value, Value)| {
        matches!(certain_outcome(module, Comparison { predicate, left, right }), Some((true, _)))
    };
    because(Reason::Decisive, [(first, second), (second, first)].into_iter().find(wins)?.0)
}

fn of_select(module: &Module, data: &InstData) -> Option<Simplified> {
    let [condition, if_true, if_false] = [0, 1, 2].map(|index| data.operand(index));
    if let Some(holds) = module.bool_value(condition) {
        return because(Reason::NoChoice, if holds { if_true } else { if_false });
    }
    if if_true == if_false {
        return because(Reason::NoChoice, if_true);
    }
    let gives = |arm: Value, outcome| arm == condition || module.bool_value(arm) == Some(outcome);
    if gives(if_true, true) && gives(if_false, false) {
        return because(Reason::Neutral, condition);
    }
    // `x == y ? x : y` is `y`. Equal pointers may still belong to different objects.
    let test = module.comparison(condition).filter(|test| test.is_equality() && !module.is_pointer(test.left))?;
    let compares_arms = [(test.left, test.right), (test.right, test.left)].contains(&(if_true, if_false));
    if !compares_arms {
        return None;
    }
    because(Reason::NoChoice, if test.predicate == Predicate::Eq { if_false } else { if_true })
}

fn of_comparison(rec: &mut Recorder, comparison: Comparison) -> Option<Simplified> {
    if let Some((outcome, certainty)) = certain_outcome(rec, comparison) {
        return because(Reason::Compared(certainty), rec.boolean(outcome));
    }
    if let Some(select) =
        rec.inst_with(comparison.left, Opcode::Select).filter(|_| comparison.right.as_const().is_some())
    {
        let outcomes =
            [1, 2].map(|arm| certain_outcome(rec, Comparison { left: rec[select].operand(arm), ..comparison }));
        if matches!(outcomes, [Some((true, _)), Some((false, _))]) {
            return because(Reason::Neutral, rec[select].operand(0));
        }
    }
    // A truth value, even a widened one, is unequal to 0 exactly when it is true.
    let mut tested = comparison.left;
    if let Some(cast) =
        rec.inst_with(tested, Opcode::SExt).filter(|&cast| rec.type_of(rec[cast].operand(0)) != Type::BOOL)
    {
        tested = rec[cast].operand(0);
    }
    if let Some(cast) = rec.inst_with(tested, Opcode::ZExt) {
        tested = rec[cast].operand(0);
    }
    let constant = rec.unsigned_value(comparison.right)?;
    let keeps_truth =
        matches!((comparison.predicate, constant), (Predicate::Ne | Predicate::Ugt, 0) | (Predicate::Eq, 1));
    if keeps_truth && rec.type_of(tested) == Type::BOOL { because(Reason::Neutral, tested) } else { None }
}

fn of_binary(rec: &mut Recorder, data: &InstData) -> Option<Simplified> {
    use Opcode::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
    let mut left = data.operand(0);
    let mut right = data.operand(1);
    if data.opcode.commutes() && left.as_const().is_some() {
        std::mem::swap(&mut left, &mut right);
    }
    let zero = rec.int(data.ty, 0);
    match (data.opcode, rec.int_value(left), rec.int_value(right)) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0))
        | (Mul | UDiv | SDiv, _, Some(1))
        | (And, _, Some(-1)) => because(Reason::Neutral, left),
        (And | Mul, _, Some(0)) | (Or, _, Some(-1)) => because(Reason::Decisive, right),
        (Shl | LShr | AShr | UDiv | SDiv | URem | SRem, Some(0), _) | (URem | SRem, _, Some(1)) => {
            because(Reason::Decisive, zero)
        }
        (And | Or, ..) if left == right => because(Reason::Neutral, left),
        (UDiv | SDiv, ..) if left == right => because(Reason::Cancels, rec.int(data.ty, 1)),
        (Sub | Xor | URem | SRem, ..) if left == right => because(Reason::Cancels, zero),
        (Sub, ..) if let Some(distance) = pointer_distance(rec, left, right) => {
            because(Reason::Cancels, rec.int(data.ty, distance.into()))
        }
        (Sub, ..) => because(Reason::Cancels, undone(rec, Sub, left, right)?),
        (Add | Xor, ..) => {
            let value = undone(rec, data.opcode, left, right).or_else(|| undone(rec, data.opcode, right, left))?;
            because(Reason::Cancels, value)
        }
        (And, _, Some(_)) => of_mask(rec, left, right),
        _ => None,
    }
}

/// Of two pointers as integers, if they are at constant distances from one.
fn pointer_distance(module: &Module, left: Value, right: Value) -> Option<i64> {
    let [left, right] = [left, right].map(|side| module.inst_with(side, Opcode::PtrToInt));
    let (left, right) = left.zip(right)?;
    let layout = DataLayout::of(module);
    let (base, end) = constant_place(module, &layout, module[left].operand(0))?;
    let (other_base, start) = constant_place(module, &layout, module[right].operand(0))?;
    let is_whole = module.types.int_bits(module[left].ty)? <= layout.scalar_bits(&module.types, module.type_of(base));
    if base == other_base && is_whole { end.checked_sub(start) } else { None }
}

/// `x`, if `left opcode right` only takes back what `left` did to it.
fn undone(module: &Module, opcode: Opcode, left: Value, right: Value) -> Option<Value> {
    let inner = &module[left.as_inst()?];
    match (inner.opcode, opcode) {
        (Opcode::Add, Opcode::Sub) | (Opcode::Xor, Opcode::Xor) => {
            Some(inner.operand(1 - inner.values().position(|operand| operand == right)?))
        }
        (Opcode::Sub, Opcode::Add) if inner.operand(1) == right => Some(inner.operand(0)),
        (Opcode::Add, Opcode::Add) => {
            let opposite = module.int_value(right)?.checked_neg()?;
            Some(inner.operand(1 - inner.values().position(|operand| module.int_value(operand) == Some(opposite))?))
        }
        _ => None,
    }
}

/// A mask that clears only the bits which a shift or another mask has cleared changes nothing.
fn of_mask(module: &Module, value: Value, mask: Value) -> Option<Simplified> {
    let bits = width_of(module, value)?;
    let all = value_count(bits) - 1;
    let shift =
        |opcode| module.with_constant(value, opcode).map(|shift| shift.1).filter(|&amount| amount < bits.into());
    let possible = match (shift(Opcode::Shl), shift(Opcode::LShr)) {
        (Some(amount), _) => (all << amount) & all,
        (_, Some(amount)) => all >> amount,
        _ => module.with_constant(value, Opcode::And)?.1,
    };
    if possible & !module.unsigned_value(mask)? == 0 { because(Reason::Neutral, value) } else { None }
}
