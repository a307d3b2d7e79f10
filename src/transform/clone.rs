//! Copying a block takes two beats: clone, after which the copy still uses the original's values, then remap.

use crate::ir::{Block, HashMap, Inst, Value};
use crate::trace::{Provenance, Recorder};

/// From original values to their copies.
#[derive(Debug, Default)]
pub struct ValueMap(HashMap<Value, Value>);

impl ValueMap {
    /// The copy of `value`, or `value` itself if it has none.
    pub fn map(&self, value: Value) -> Value {
        self.0.get(&value).copied().unwrap_or(value)
    }
}

/// Copies a block as it is now, debug records included. The map holds its instructions, not the block itself.
pub fn clone_block(rec: &mut Recorder, provenance: Provenance, suffix: &str) -> (Block, ValueMap) {
    let name = rec.derived_name(provenance.original.into(), suffix);
    let (copy, mut map) = (rec.add_copy_after(name, provenance), ValueMap::default());
    for inst in rec[provenance.original].lines.clone() {
        let name = rec.derived_name(inst.into(), suffix);
        let data = rec[inst].clone().named(name);
        map.0.insert(inst.into(), rec.append(data, copy).into());
    }
    (copy, map)
}

pub fn remap_operands(rec: &mut Recorder, inst: Inst, map: &ValueMap) {
    for index in 0..rec[inst].operands.len() {
        if let Some(&copy) = map.0.get(&rec[inst].operand(index)) {
            rec.set_operand(inst, index, copy);
        }
    }
}
