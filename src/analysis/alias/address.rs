//! A pointer as a base and a distance from it.

use crate::ir::{ConstData, DataLayout, Detail, Flags, IndexSet, Module, Opcode, Type, TypeData, Value};

/// How many `getelementptr`s are followed, and how many values through PHIs and selects.
const MAX_OFFSETS: usize = 10;
const MAX_VALUES: usize = 32;

/// `base + offset + Σ scale × index`
pub(super) struct Address {
    pub base: Value,
    offset: i64,
    scaled: Vec<(Value, i64)>,
    may_wrap: bool,
}

/// The source type, flags and operands of a `getelementptr` instruction or expression.
fn as_gep(module: &Module, pointer: Value) -> Option<(Type, Flags, Vec<Value>)> {
    if let Some(ConstData::Expr(expression)) = module.const_data(pointer) {
        return Some((
            expression.source?,
            expression.flags,
            expression.operands.iter().map(|&part| part.into()).collect(),
        ));
    }
    let data = &module[pointer.as_inst()?];
    if let Detail::Gep { source } = data.detail { Some((source, data.flags, data.values().collect())) } else { None }
}

impl Address {
    pub fn of(module: &Module, layout: &DataLayout, pointer: Value) -> Self {
        let mut address = Self { base: pointer, offset: 0, scaled: Vec::new(), may_wrap: false };
        for _ in 0..MAX_OFFSETS {
            let Some((source, flags, operands)) = as_gep(module, address.base) else { break };
            address.base = operands[0];
            address.may_wrap |= !flags.contains(Flags::IN_BOUNDS) && !flags.contains(Flags::NUSW);
            let mut outer = None;
            for &index in &operands[1..] {
                let inner = outer.and_then(|outer| module.indexed_type(outer, index)).unwrap_or(source);
                let stride = layout.stride(&module.types, inner) as i64;
                let record = outer.filter(|&outer| matches!(module.types.body(outer), TypeData::Struct { .. }));
                address.offset = address.offset.wrapping_add(match (record, module.uniform_int(index)) {
                    (Some(record), Some(field)) => layout.field_offset(&module.types, record, field as usize) as i64,
                    (_, Some(constant)) => stride.wrapping_mul(constant as i64),
                    (_, None) => {
                        address.scaled.push((index, stride));
                        0
                    }
                });
                outer = Some(inner);
            }
        }
        address
    }

    /// Whether two accesses from one base cannot overlap.
    pub fn is_apart(&self, size: u64, other: &Self, other_size: u64) -> bool {
        let mut unmatched = other.scaled.clone();
        let mut period = 0;
        for term in &self.scaled {
            match unmatched.iter().position(|other| other == term) {
                Some(index) => _ = unmatched.remove(index),
                None => period = greatest_common_divisor(period, term.1.unsigned_abs()),
            }
        }
        period = unmatched.iter().map(|term| term.1.unsigned_abs()).fold(period, greatest_common_divisor);
        let (distance, size, other_size) =
            (i128::from(self.offset) - i128::from(other.offset), i128::from(size), i128::from(other_size));
        if period == 0 {
            return distance >= other_size || -distance >= size;
        }
        // Arithmetic that wraps keeps only remainders by powers of two.
        let period = i128::from(if self.may_wrap || other.may_wrap { 1 << period.trailing_zeros() } else { period });
        (other_size..=period - size).contains(&distance.rem_euclid(period))
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// The values that a pointer may be derived from. None if there are too many.
pub(super) fn objects_behind(module: &Module, pointer: Value) -> Option<Vec<Value>> {
    let (mut seen, mut objects) = (IndexSet::from_iter([pointer]), Vec::new());
    for index in 0..MAX_VALUES {
        let Some(&value) = seen.get_index(index) else { return Some(objects) };
        match (as_gep(module, value), value.as_inst().map(|inst| &module[inst])) {
            (Some((_, _, operands)), _) => _ = seen.insert(operands[0]),
            (_, Some(data)) if data.opcode == Opcode::Phi => seen.extend(data.entries().map(|entry| entry.0)),
            (_, Some(data)) if data.opcode == Opcode::Select => seen.extend(data.values().skip(1)),
            (_, Some(data)) if matches!(data.opcode, Opcode::BitCast | Opcode::AddrSpaceCast) => {
                seen.extend(data.values())
            }
            _ => objects.push(value),
        }
    }
    None
}
