//! Instructions that only compute. A flag whose promise is broken makes the result poison.

use super::datum::{signed, truncated};
use super::memory::Memory;
use super::{Datum, Eval, Halt};
use crate::ir::{Flags, Module, Opcode, Predicate, Type, TypeData};

/// An addition, subtraction or multiplication: its result, and whether it wraps as signed and as unsigned.
pub(super) fn wrapping(opcode: Opcode, [a, b]: [u128; 2], bits: u32) -> (u128, bool, bool) {
    let (x, y) = (signed(a, bits), signed(b, bits));
    let ((raw, carries), exact) = match opcode {
        Opcode::Add => (a.overflowing_add(b), x.checked_add(y)),
        Opcode::Sub => (a.overflowing_sub(b), x.checked_sub(y)),
        _ => (a.overflowing_mul(b), x.checked_mul(y)),
    };
    (truncated(raw, bits), exact != Some(signed(raw, bits)), carries || truncated(raw, bits) != raw)
}

pub(super) fn integer(opcode: Opcode, flags: Flags, left: &Datum, right: &Datum, bits: u32) -> Eval<Datum> {
    use Opcode::*;
    if matches!(opcode, UDiv | SDiv | URem | SRem) && right.int("a division by poison")? == 0 {
        return Err(Halt::Undefined("a division by zero"));
    }
    let (&Datum::Int(a), &Datum::Int(b)) = (left, right) else { return Ok(Datum::Poison) };
    let (x, y, has) = (signed(a, bits), signed(b, bits), |flag| flags.contains(flag));
    let (raw, is_poison) = match opcode {
        Add | Sub | Mul => {
            let (raw, as_signed, as_unsigned) = wrapping(opcode, [a, b], bits);
            (raw, (as_signed && has(Flags::NSW)) || (as_unsigned && has(Flags::NUW)))
        }
        SDiv | SRem if y == -1 && a == 1 << (bits - 1) => return Err(Halt::Undefined("a division that overflows")),
        UDiv => (a / b, has(Flags::EXACT) && a % b != 0),
        SDiv => ((x / y) as u128, has(Flags::EXACT) && x % y != 0),
        URem => (a % b, false),
        SRem => ((x % y) as u128, false),
        Shl | LShr | AShr if b >= bits.into() => (0, true),
        Shl => (
            a << b,
            (has(Flags::NUW) && truncated(a << b, bits) >> b != a)
                || (has(Flags::NSW) && signed(a << b, bits) >> b != x),
        ),
        LShr | AShr => (if opcode == LShr { a >> b } else { (x >> b) as u128 }, has(Flags::EXACT) && a >> b << b != a),
        And => (a & b, false),
        Or => (a | b, has(Flags::DISJOINT) && a & b != 0),
        _ => (a ^ b, false),
    };
    Ok(if is_poison { Datum::Poison } else { Datum::Int(truncated(raw, bits)) })
}

pub(super) fn rounded(value: f64, bits: u32) -> Datum {
    Datum::Float(if bits == 32 { (value as f32).into() } else { value })
}

pub(super) fn float(opcode: Opcode, operands: &[Datum], bits: u32) -> Datum {
    let value = match (opcode, operands) {
        (Opcode::FNeg, &[Datum::Float(a)]) => -a,
        (Opcode::FAdd, &[Datum::Float(a), Datum::Float(b)]) => a + b,
        (Opcode::FSub, &[Datum::Float(a), Datum::Float(b)]) => a - b,
        (Opcode::FMul, &[Datum::Float(a), Datum::Float(b)]) => a * b,
        (Opcode::FDiv, &[Datum::Float(a), Datum::Float(b)]) => a / b,
        (Opcode::FRem, &[Datum::Float(a), Datum::Float(b)]) => a % b,
        _ => return Datum::Poison,
    };
    rounded(value, bits)
}

pub(super) fn compare(predicate: Predicate, flags: Flags, left: &Datum, right: &Datum, bits: u32) -> Datum {
    use Predicate::*;
    let order = match (left, right) {
        (&Datum::Int(a), &Datum::Int(b)) if flags.contains(Flags::SAME_SIGN) && (a ^ b) >> (bits - 1) == 1 => {
            return Datum::Poison;
        }
        (&Datum::Int(a), &Datum::Int(b)) if matches!(predicate, Sgt | Sge | Slt | Sle) => {
            Some(signed(a, bits).cmp(&signed(b, bits)))
        }
        (Datum::Int(a), Datum::Int(b)) => Some(a.cmp(b)),
        (Datum::Float(a), Datum::Float(b)) => a.partial_cmp(b),
        _ => return Datum::Poison,
    };
    let holds =
        order.map_or(matches!(predicate, Ueq | Une | Ugt | Uge | Ult | Ule | Uno | True), |order| match predicate {
            Eq | Oeq | Ueq => order.is_eq(),
            Ne | One | Une => order.is_ne(),
            Sgt | Ugt | Ogt => order.is_gt(),
            Sge | Uge | Oge => order.is_ge(),
            Slt | Ult | Olt => order.is_lt(),
            Sle | Ule | Ole => order.is_le(),
            _ => matches!(predicate, Ord | True),
        });
    Datum::Int(holds.into())
}

pub(super) fn cast(
    memory: &Memory,
    opcode: Opcode,
    flags: Flags,
    operand: &Datum,
    [from, to]: [Type; 2],
) -> Eval<Datum> {
    use Opcode::*;
    let (old, new, has) = (memory.bits(from)?, memory.bits(to)?, |flag| flags.contains(flag));
    let within = |value: f64, low: f64, high: f64, raw: u128| {
        if (low..high).contains(&value.trunc()) { Datum::Int(truncated(raw, new)) } else { Datum::Poison }
    };
    Ok(match (opcode, operand) {
        (BitCast, _) => return memory.encode(operand, from)?.map_or(Ok(Datum::Poison), |raw| memory.decode(raw, to)),
        (ZExt | UiToFp, &Datum::Int(a)) if has(Flags::NNEG) && signed(a, old) < 0 => Datum::Poison,
        (Trunc, &Datum::Int(a))
            if (has(Flags::NUW) && truncated(a, new) != a) || (has(Flags::NSW) && signed(a, new) != signed(a, old)) =>
        {
            Datum::Poison
        }
        (SExt, &Datum::Int(a)) => Datum::Int(truncated(signed(a, old) as u128, new)),
        (UiToFp, &Datum::Int(a)) => Datum::Float(if new == 32 { (a as f32).into() } else { a as f64 }),
        (SiToFp, &Datum::Int(a)) => {
            Datum::Float(if new == 32 { (signed(a, old) as f32).into() } else { signed(a, old) as f64 })
        }
        (_, &Datum::Int(a)) => Datum::Int(truncated(a, new)),
        (FpToUi, &Datum::Float(a)) => within(a, 0.0, 2f64.powi(new as i32), a as u128),
        (FpToSi, &Datum::Float(a)) => {
            within(a, -(2f64.powi(new as i32 - 1)), 2f64.powi(new as i32 - 1), a as i128 as u128)
        }
        (_, &Datum::Float(a)) => rounded(a, new),
        _ => Datum::Poison,
    })
}

/// `getelementptr`. An address that strays from its object is noticed when it is used.
pub(super) fn address(
    module: &Module,
    memory: &Memory,
    source: Type,
    operands: &[Datum],
    types: &[Type],
) -> Eval<Datum> {
    let (Datum::Int(mut address), mut ty) = (operands[0].clone(), source) else { return Ok(Datum::Poison) };
    for (position, (index, &index_type)) in operands.iter().zip(types).enumerate().skip(1) {
        let Datum::Int(index) = *index else { return Ok(Datum::Poison) };
        let (index, outer) = (signed(index, memory.bits(index_type)?), ty);
        if position > 1 {
            let is_struct = matches!(module.types.body(outer), TypeData::Struct { .. });
            ty = module
                .types
                .member(outer, if is_struct { index as u64 } else { 0 })
                .unwrap_or_else(|| element(module, outer));
            if is_struct {
                address = address.wrapping_add(memory.layout.field_offset(&module.types, outer, index as usize).into());
                continue;
            }
        }
        address = address.wrapping_add((index as u128).wrapping_mul(memory.size_of(ty)));
    }
    Ok(Datum::Int(truncated(address, 64)))
}

fn element(module: &Module, ty: Type) -> Type {
    if let TypeData::Array { element, .. } | TypeData::Vector { element, .. } = *module.types.body(ty) {
        element
    } else {
        ty
    }
}
