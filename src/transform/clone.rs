//! Copying a block takes two beats: clone, after which the copy still uses the original's values, then remap.

use crate::ir::{Block, HashMap, Inst, Md, Module, Value};
use crate::trace::{Provenance, Recorder};

/// An atom group, and the call that it was inlined at.
type Atom = (u64, Option<Md>);

/// From originals to their copies.
#[derive(Debug, Default)]
pub struct ValueMap {
    values: HashMap<Value, Value>,
    /// A debugger stops once per atom group, so each copy needs groups of its own.
    atom_groups: HashMap<Atom, u64>,
    locations: HashMap<Md, Md>,
}

impl ValueMap {
    /// The copy of `value`, or `value` itself if it has none.
    pub fn map(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }
}

fn atom(module: &Module, inst: Inst) -> Option<Atom> {
    let location = module.debug_location(inst)?.node;
    Some((module.atom_group(location)?, module.md_reference(location, "inlinedAt")))
}

/// Copies a block as it is now, debug records included. The map holds its instructions, not the block itself.
pub fn clone_block(rec: &mut Recorder, provenance: Provenance, suffix: &str) -> (Block, ValueMap) {
    let name = rec.derived_name(provenance.original.into(), suffix);
    let (copy, mut map) = (rec.add_copy_after(name, provenance), ValueMap::default());
    for inst in rec[provenance.original].lines.clone() {
        let name = rec.derived_name(inst.into(), suffix);
        map.values.insert(inst.into(), rec.append(rec[inst].clone().named(name), copy).into());
        if let Some(atom) = atom(rec, inst) {
            map.atom_groups.entry(atom).or_insert_with(|| rec.new_atom_group());
        }
    }
    (copy, map)
}

/// Points an instruction's operands and source location at the copies in `map`.
pub fn remap_inst(rec: &mut Recorder, inst: Inst, map: &mut ValueMap) {
    for index in 0..rec[inst].operands.len() {
        if let Some(&copy) = map.values.get(&rec[inst].operand(index)) {
            rec.set_operand(inst, index, copy);
        }
    }
    if let Some((old, &group)) =
        rec.debug_location(inst).zip(atom(rec, inst).and_then(|atom| map.atom_groups.get(&atom)))
    {
        let new = *map.locations.entry(old.node).or_insert_with(|| rec.location_in_group(old.node, group));
        rec.replace_attachment(inst, old, new);
    }
}
