//! A WebAssembly module, read as far as splitting needs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use wasm_encoder::RawSection;
use wasmparser::{
    ConstExpr, Data, DataKind, Element, ElementItems, ElementKind, Export, ExternalKind, FunctionBody, GlobalType,
    MemoryType, Operator, Parser, Payload, TableType, TypeRef,
};

#[derive(Default)]
pub(super) struct Module<'a> {
    /// All but the custom ones, in order.
    pub sections: Vec<RawSection<'a>>,
    /// Of each function, the imported ones first.
    pub function_types: Vec<u32>,
    pub imported_count: u32,
    /// Imported functions have none.
    pub bodies: BTreeMap<u32, FunctionBody<'a>>,
    /// The functions that each one names.
    calls: BTreeMap<u32, BTreeSet<u32>>,
    pub tables: Vec<TableType>,
    pub memories: Vec<MemoryType>,
    pub globals: Vec<GlobalType>,
    pub exports: Vec<Export<'a>>,
    pub start: Option<u32>,
    /// The function that each function pointer stands for.
    pub slots: BTreeMap<u32, u32>,
    /// What the memory starts with, by address.
    pub data: BTreeMap<u32, u8>,
    pub custom: Vec<wasmparser::CustomSectionReader<'a>>,
    /// Relocations count from these.
    pub code_start: usize,
    pub data_start: usize,
    pub segments: Vec<Segment>,
}

pub(super) struct Segment {
    pub address: u32,
    /// Of its first byte, in the file.
    pub position: usize,
}

impl<'a> Module<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut module = Self::default();
        for payload in Parser::new(0).parse_all(bytes) {
            let payload = payload?;
            if let Some((id @ 1.., range)) = payload.as_section() {
                module.sections.push(RawSection { id, data: &bytes[range] });
            }
            module.add(payload)?;
        }
        Ok(module)
    }

    fn add(&mut self, payload: Payload<'a>) -> Result<()> {
        match payload {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let TypeRef::Func(ty) = import?.ty else { bail!("the module imports more than functions") };
                    self.function_types.push(ty);
                }
            }
            Payload::FunctionSection(types) => {
                for ty in types {
                    self.function_types.push(ty?);
                }
            }
            Payload::TableSection(tables) => {
                for table in tables {
                    self.tables.push(table?.ty);
                }
            }
            Payload::MemorySection(memories) => self.memories = memories.into_iter().collect::<Result<_, _>>()?,
            Payload::GlobalSection(globals) => {
                for global in globals {
                    self.globals.push(global?.ty);
                }
            }
            Payload::ExportSection(exports) => self.exports = exports.into_iter().collect::<Result<_, _>>()?,
            Payload::StartSection { func, .. } => self.start = Some(func),
            Payload::ElementSection(elements) => {
                for element in elements {
                    self.add_slots(element?)?;
                }
            }
            Payload::CodeSectionStart { count, range, .. } => {
                self.code_start = range.start;
                self.imported_count = self.function_types.len() as u32 - count;
            }
            Payload::CodeSectionEntry(body) => self.add_body(body)?,
            Payload::DataSection(segments) => {
                self.data_start = segments.range().start;
                for segment in segments {
                    self.add_data(&segment?)?;
                }
            }
            Payload::CustomSection(section) => self.custom.push(section),
            _ => {}
        }
        Ok(())
    }

    fn add_slots(&mut self, element: Element) -> Result<()> {
        let ElementKind::Active { table_index: None | Some(0), offset_expr } = element.kind else {
            bail!("the functions are not all in the first table");
        };
        let ElementItems::Functions(functions) = element.items else { bail!("the table holds expressions") };
        for (slot, function) in (constant(&offset_expr)?..).zip(functions) {
            self.slots.insert(slot, function?);
        }
        Ok(())
    }

    fn add_body(&mut self, body: FunctionBody<'a>) -> Result<()> {
        let function = self.imported_count + self.bodies.len() as u32;
        let mut callees = BTreeSet::new();
        for operator in body.get_operators_reader()? {
            if let Operator::Call { function_index }
            | Operator::ReturnCall { function_index }
            | Operator::RefFunc { function_index } = operator?
            {
                callees.insert(function_index);
            }
        }
        self.calls.insert(function, callees);
        self.bodies.insert(function, body);
        Ok(())
    }

    fn add_data(&mut self, segment: &Data) -> Result<()> {
        let DataKind::Active { offset_expr, .. } = &segment.kind else { bail!("a data segment has no address") };
        let address = constant(offset_expr)?;
        self.data.extend((address..).zip(segment.data.iter().copied()));
        self.segments.push(Segment { address, position: segment.range.end - segment.data.len() });
        Ok(())
    }

    pub fn called_from_outside(&self) -> BTreeSet<u32> {
        let exported = self.exports.iter().filter(|export| export.kind == ExternalKind::Func);
        exported.map(|export| export.index).chain(self.start).collect()
    }

    pub fn functions_in(&self, slots: &BTreeSet<u32>) -> BTreeSet<u32> {
        slots.iter().filter_map(|slot| self.slots.get(slot).copied()).collect()
    }

    pub fn callees(&self, functions: &BTreeSet<u32>) -> BTreeSet<u32> {
        functions.iter().flat_map(|function| &self.calls[function]).copied().collect()
    }

    /// The functions with bodies that direct calls lead to, without passing through `avoided`.
    pub fn reached_from(&self, roots: BTreeSet<u32>, avoided: &BTreeSet<u32>) -> BTreeSet<u32> {
        let mut reached = BTreeSet::new();
        let mut pending = Vec::from_iter(roots);
        while let Some(function) = pending.pop() {
            if function >= self.imported_count && !avoided.contains(&function) && reached.insert(function) {
                pending.extend(&self.calls[&function]);
            }
        }
        reached
    }
}

fn constant(expression: &ConstExpr) -> Result<u32> {
    match expression.get_operators_reader().read()? {
        Operator::I32Const { value } => Ok(value as u32),
        _ => bail!("an offset is no constant"),
    }
}
