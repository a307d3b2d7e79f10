//! Which function pointers and constants some code can come to use. In finished code these are numbers like any other, so
//! this reads the linker's relocations.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use wasmparser::{KnownCustom, Linking, RelocationEntry, RelocationType, SymbolInfo};

use super::module::Module;

#[derive(Default)]
pub(super) struct Needs {
    /// Of the table of functions.
    pub slots: BTreeSet<u32>,
    /// Their addresses.
    pub bytes: BTreeSet<u32>,
}

impl Needs {
    pub fn without(self, other: &Self) -> Self {
        Self { slots: &self.slots - &other.slots, bytes: &self.bytes - &other.bytes }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Call(u32),
    /// A function pointer.
    Slot(u32),
    Data {
        start: u32,
        end: u32,
    },
}

pub(super) struct References<'a> {
    module: Module<'a>,
    from_functions: BTreeMap<u32, Vec<Target>>,
    /// By the address that holds the pointer.
    from_data: BTreeMap<u32, Target>,
    /// Data that a part must not bring along, as it may have changed by then.
    variables: Vec<Target>,
}

impl<'a> References<'a> {
    pub fn read(linked: &'a [u8]) -> Result<Self> {
        let module = Module::read(linked)?;
        let mut symbols = Vec::new();
        let mut constant_segments = BTreeSet::new();
        let mut in_code = Vec::new();
        let mut in_data = Vec::new();
        for section in &module.custom {
            match (section.name(), section.as_known()) {
                (_, KnownCustom::Linking(subsections)) => {
                    for subsection in subsections {
                        read_linking(subsection?, &mut symbols, &mut constant_segments)?;
                    }
                }
                ("reloc.CODE", KnownCustom::Reloc(reader)) => in_code.extend(reader.entries()),
                ("reloc.DATA", KnownCustom::Reloc(reader)) => in_data.extend(reader.entries()),
                _ => {}
            }
        }
        ensure!(!in_code.is_empty(), "the module was linked without relocations");

        let targets = Targets::of(&module, &symbols);
        let function_at = BTreeMap::from_iter(module.bodies.iter().map(|(&index, body)| (body.range().start, index)));
        let mut from_functions: BTreeMap<u32, Vec<Target>> = BTreeMap::new();
        for relocation in in_code {
            let relocation = relocation?;
            let position = module.code_start + relocation.offset as usize;
            let (_, &function) = function_at.range(..=position).next_back().expect("it lies in a function");
            from_functions.entry(function).or_default().extend(targets.of_relocation(&relocation));
        }
        let mut from_data = BTreeMap::new();
        for relocation in in_data {
            let relocation = relocation?;
            let position = module.data_start + relocation.offset as usize;
            let segment = module.segments.iter().rfind(|segment| segment.position <= position).expect("it is data");
            if let Some(target) = targets.of_relocation(&relocation) {
                from_data.insert(segment.address + (position - segment.position) as u32, target);
            }
        }
        let mut variables = Vec::new();
        for symbol in &symbols {
            if let SymbolInfo::Data { symbol: Some(data), .. } = symbol
                && !constant_segments.contains(&data.index)
            {
                variables.extend(targets.of_data(data));
            }
        }
        Ok(Self { module, from_functions, from_data, variables })
    }

    /// Of all that runs before any of the entries is called.
    pub fn needs_of_core(&self, entries: &BTreeSet<u32>) -> Needs {
        let mut roots = self.variables.clone();
        roots.extend(self.module.called_from_outside().into_iter().map(Target::Call));
        self.needs_from(roots, entries)
    }

    /// Of all that `chosen` can run, short of calling another of the entries.
    pub fn needs_of_entries(&self, chosen: &BTreeSet<u32>, entries: &BTreeSet<u32>) -> Needs {
        self.needs_from(chosen.iter().copied().map(Target::Slot).collect(), &(entries - chosen))
    }

    fn needs_from(&self, mut pending: Vec<Target>, avoided_slots: &BTreeSet<u32>) -> Needs {
        let mut needs = Needs::default();
        let mut seen = BTreeSet::new();
        while let Some(target) = pending.pop() {
            if !seen.insert(target) {
                continue;
            }
            match target {
                Target::Call(function) => pending.extend(self.from_functions.get(&function).into_iter().flatten()),
                Target::Slot(slot) if avoided_slots.contains(&slot) => {}
                Target::Slot(slot) => {
                    needs.slots.insert(slot);
                    pending.push(Target::Call(self.module.slots[&slot]));
                }
                Target::Data { start, end } => {
                    pending.extend(self.from_data.range(start..end).map(|(_, &target)| target));
                    needs.bytes.extend(start..end);
                }
            }
        }
        needs
    }
}

fn read_linking<'a>(
    subsection: Linking<'a>,
    symbols: &mut Vec<SymbolInfo<'a>>,
    constant_segments: &mut BTreeSet<u32>,
) -> Result<()> {
    match subsection {
        Linking::SymbolTable(table) => {
            for symbol in table {
                symbols.push(symbol?);
            }
        }
        Linking::SegmentInfo(segments) => {
            for (index, segment) in (0..).zip(segments) {
                if segment?.name.starts_with(".rodata") {
                    constant_segments.insert(index);
                }
            }
        }
        _ => {}
    }
    Ok(())
}

/// Says what relocations point at.
struct Targets<'a> {
    module: &'a Module<'a>,
    symbols: &'a [SymbolInfo<'a>],
    slot_of_function: BTreeMap<u32, u32>,
}

impl<'a> Targets<'a> {
    fn of(module: &'a Module<'a>, symbols: &'a [SymbolInfo<'a>]) -> Self {
        let slot_of_function = module.slots.iter().map(|(&slot, &function)| (function, slot)).collect();
        Self { module, symbols, slot_of_function }
    }

    fn of_relocation(&self, relocation: &RelocationEntry) -> Option<Target> {
        // Its index is that of a type, and not of a symbol.
        if relocation.ty == RelocationType::TypeIndexLeb {
            return None;
        }
        match &self.symbols[relocation.index as usize] {
            SymbolInfo::Func { index, .. } if relocation.ty == RelocationType::FunctionIndexLeb => {
                Some(Target::Call(*index))
            }
            SymbolInfo::Func { index, .. } => Some(Target::Slot(self.slot_of_function[index])),
            SymbolInfo::Data { symbol: Some(data), .. } => self.of_data(data),
            _ => None,
        }
    }

    /// None for variables that start as zeros, which are in no segment.
    fn of_data(&self, data: &wasmparser::DefinedDataSymbol) -> Option<Target> {
        let start = self.module.segments.get(data.index as usize)?.address + data.offset;
        Some(Target::Data { start, end: start + data.size })
    }
}
