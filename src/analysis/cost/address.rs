//! Whether a `getelementptr` fits into the address of the load or store that uses it.

use super::{CostModel, Target};
use crate::ir::{Global, InstData, Type, TypeData};

/// An address as a machine forms it: a base, plus `offset`, plus an index times `scale`.
#[derive(Default)]
struct Address {
    offset: i64,
    scale: u64,
}

impl CostModel<'_> {
    pub(super) fn is_free_address(&self, gep: &InstData, source: Type) -> bool {
        let global = self.module.as_global(gep.operand(0));
        let Some(Address { offset, scale }) = self.address(gep, source) else { return false };
        if self.target != Target::X86_64 || gep.operands.len() == 1 {
            return global.is_none() && offset == 0 && scale <= 1;
        }
        let Some(global) = global else { return i32::try_from(offset).is_ok() && matches!(scale, 0 | 1 | 2 | 4 | 8) };
        // Without a base register, the index can serve as the base too. Offsets from a symbol end at 16 MiB.
        self.is_linked_directly(global)
            && (i32::MIN.into()..1 << 24).contains(&offset)
            && matches!(scale, 0..=5 | 8 | 9)
    }

    /// None if more than one index is a variable.
    fn address(&self, gep: &InstData, source: Type) -> Option<Address> {
        let (module, types) = (self.module, &self.module.types);
        let (mut address, mut outer) = (Address::default(), None);
        for index in gep.values().skip(1) {
            let inner = outer.map_or(Some(source), |outer| module.indexed_type(outer, index))?;
            let stride = self.layout.stride(types, inner);
            let step = match (
                outer.filter(|&outer| matches!(types.body(outer), TypeData::Struct { .. })),
                module.uniform_int(index),
            ) {
                (Some(record), Some(field)) => self.layout.field_offset(types, record, field as usize),
                (_, Some(constant)) => stride.wrapping_mul(constant as u64),
                (_, None) if address.scale == 0 => std::mem::replace(&mut address.scale, stride),
                (_, None) => return None,
            };
            address.offset = address.offset.wrapping_add_unsigned(step);
            outer = Some(inner);
        }
        Some(address)
    }

    /// Whether code reaches the global without a look-up table.
    fn is_linked_directly(&self, global: Global) -> bool {
        self.module.has_qualifier(global, &["dso_local", "internal", "private", "hidden", "protected"])
    }
}
