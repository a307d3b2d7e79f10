//! The value mapper: what a copy should refer to, wherever it still refers to what its original does.

mod metadata;

use crate::ir::{ConstData, Global, HashMap, IndexMap, Inst, Md, Module, Opcode, Owner, Value};
use crate::trace::Recorder;

/// LLVM's `RemapFlags`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RemapFlags {
    pub no_module_level_changes: bool,
    pub ignore_missing_locals: bool,
    pub reuse_and_mutate_distinct: bool,
    pub null_map_missing_globals: bool,
    pub do_not_remap_atoms: bool,
}

/// What decided a value's mapping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    InTable,
    MissingLocal,
    Global,
    /// A global, or a constant around one, that maps to nothing.
    MissingGlobal,
    InlineAsm,
    BlockAddress,
    SameConstant,
    RebuiltConstant,
    Metadata(Fate),
}

/// What becomes of a metadata node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    /// Nothing that it reaches changes, or the flags say so.
    Kept,
    /// It describes something outside the function that is copied.
    Shared,
    Copied,
    Rebuilt,
    Mutated,
}

#[derive(Clone, Copy, Debug)]
pub struct Decision {
    pub old: Value,
    pub new: Value,
    pub rule: Rule,
}

/// An atom group, and the call that it was inlined at.
type Atom = (u64, Option<Md>);

/// From originals to their copies.
#[derive(Debug, Default)]
pub struct ValueMap {
    flags: RemapFlags,
    values: HashMap<Value, Value>,
    /// In the order the nodes were met.
    nodes: IndexMap<Md, (Md, Fate)>,
    /// The one subprogram that may be copied.
    subprogram: Option<Md>,
    /// A debugger stops once per atom group, so each copy needs groups of its own.
    atom_groups: HashMap<Atom, u64>,
}

fn atom(module: &Module, inst: Inst) -> Option<Atom> {
    let location = module.debug_location(inst)?.node;
    Some((module.atom_group(location)?, module.md_reference(location, "inlinedAt")))
}

impl ValueMap {
    /// For copies that stay in their function.
    pub fn within_function() -> Self {
        let flags = RemapFlags { no_module_level_changes: true, ignore_missing_locals: true, ..RemapFlags::default() };
        Self { flags, ..Self::default() }
    }

    pub fn for_copy_of(module: &Module, function: Global, flags: RemapFlags) -> Self {
        let subprogram = module.attachment(&module[function].attachments, "dbg").map(|attachment| attachment.node);
        Self { flags, subprogram, ..Self::default() }
    }

    pub fn insert(&mut self, original: impl Into<Value>, copy: impl Into<Value>) {
        self.values.insert(original.into(), copy.into());
    }

    pub fn get(&self, original: impl Into<Value>) -> Option<Value> {
        self.values.get(&original.into()).copied()
    }

    /// The copy of `value`, or `value` itself if it has none.
    pub fn map(&self, value: Value) -> Value {
        self.get(value).unwrap_or(value)
    }

    pub(super) fn reserve_atom_group(&mut self, rec: &mut Recorder, original: Inst) {
        if let Some(atom) = atom(rec, original) {
            self.atom_groups.entry(atom).or_insert_with(|| rec.new_atom_group());
        }
    }

    /// A value that maps to nothing is left as it is, and the rule says so.
    pub fn map_value(&mut self, rec: &mut Recorder, old: Value) -> Decision {
        let (new, rule) = match (self.get(old), old) {
            (Some(new), Value::Inst(_) | Value::Arg(_) | Value::Block(_)) => (new, Rule::InTable),
            (_, Value::Const(_)) => self.map_constant(rec, old),
            (_, Value::Metadata(md)) => {
                let (new, fate) = self.map_metadata(rec, md);
                (Value::Metadata(new), Rule::Metadata(fate))
            }
            (None, _) => (old, Rule::MissingLocal),
        };
        Decision { old, new, rule }
    }

    fn map_constant(&mut self, rec: &mut Recorder, old: Value) -> (Value, Rule) {
        let mut data = rec.const_data(old).expect("the value is a constant").clone();
        let mut rule = Rule::RebuiltConstant;
        match &mut data {
            _ if let Some(new) = self.get(old) => return (new, Rule::InTable),
            ConstData::Global(_) if self.flags.null_map_missing_globals => return (old, Rule::MissingGlobal),
            ConstData::Global(_) => return (old, Rule::Global),
            ConstData::InlineAsm { .. } => return (old, Rule::InlineAsm),
            // The address of a block that is copied within its function keeps naming the original.
            ConstData::BlockAddress { function, block } => {
                let copy = self.get(*block).and_then(Value::as_block);
                if let Some((copy, home)) =
                    copy.and_then(|copy| Some((copy, rec[copy].function.filter(|home| home != function)?)))
                {
                    (*function, *block, rule) = (home, copy, Rule::BlockAddress);
                }
            }
            compound => {
                for part in compound.parts_mut() {
                    match self.map_constant(rec, (*part).into()) {
                        (_, Rule::MissingGlobal) => return (old, Rule::MissingGlobal),
                        (new, _) => *part = new.as_const().expect("a constant maps to a constant"),
                    }
                }
            }
        }
        let new = rec.constant(rec.type_of(old), data).into();
        (new, if new == old { Rule::SameConstant } else { rule })
    }

    /// Points an instruction or debug record at the copies, and tells `report` about each operand and attachment.
    pub fn remap_reporting(&mut self, rec: &mut Recorder, inst: Inst, mut report: impl FnMut(Decision)) {
        for index in 0..rec[inst].operands.len() {
            let mut decision = self.map_value(rec, rec[inst].operand(index));
            let is_record = rec[inst].opcode == Opcode::DebugRecord;
            if is_record && decision.rule == Rule::MissingLocal && !self.flags.ignore_missing_locals {
                decision.new = rec.poison(rec.type_of(decision.old));
            }
            if decision.new != decision.old {
                rec.set_operand(inst, index, decision.new);
            }
            report(decision);
        }
        self.remap_attachments(rec, Owner::Inst(inst), report);
        let group =
            atom(rec, inst).and_then(|atom| self.atom_groups.get(&atom)).filter(|_| !self.flags.do_not_remap_atoms);
        if let Some((old, &group)) = rec.attached(inst, "dbg").zip(group) {
            let new = rec.location_in_group(old, Some(group));
            rec.attach(inst, "dbg", Some(new));
        }
    }

    pub fn remap(&mut self, rec: &mut Recorder, inst: Inst) {
        self.remap_reporting(rec, inst, |_| {});
    }

    pub fn remap_attachments(&mut self, rec: &mut Recorder, owner: Owner, mut report: impl FnMut(Decision)) {
        for index in 0..rec.attachments(owner).len() {
            let decision = self.map_value(rec, Value::Metadata(rec.attachments(owner)[index].node));
            if let (Value::Metadata(new), true) = (decision.new, decision.new != decision.old) {
                rec.replace_attachment(owner, index, new);
            }
            report(decision);
        }
    }
}
