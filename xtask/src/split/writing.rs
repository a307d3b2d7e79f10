//! Writes the core and the parts.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::ops::Range;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, ElementSection, Elements, EntityType, ExportKind, ExportSection,
    FunctionSection, ImportSection, SectionId, StartSection,
};
use wasmparser::ExternalKind;

use super::Piece;
use super::module::Module;

/// Where a part finds its imports. `pkg/parts.js` passes the core's exports under this name.
const CORE: &str = "core";
/// A shorter gap between constants costs less to fill than a new segment does.
const MIN_GAP: u32 = 8;

/// A piece's own numbers for the functions of the whole.
struct Numbering(BTreeMap<u32, u32>);

impl Numbering {
    fn of(imported: impl IntoIterator<Item = u32>, own: &BTreeSet<u32>) -> Self {
        Self(imported.into_iter().chain(own.iter().copied()).zip(0..).collect())
    }
}

impl Reencode for Numbering {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, Error> {
        Ok(self.0[&function])
    }
}

/// The memory's name holds that of the build, so that a part from a stale cache fails to link.
fn memory_name(build: &str) -> String {
    format!("memory {build}")
}

/// `shared` are the functions that parts import. Each is exported under its number in the whole.
pub(super) fn core(whole: &Module, core: &Piece, shared: &BTreeSet<u32>, build: &str) -> Result<Vec<u8>> {
    let mut numbering = Numbering::of(0..whole.imported_count, &core.functions);
    let mut exports = ExportSection::new();
    for export in &whole.exports {
        let index = if export.kind == ExternalKind::Func { numbering.0[&export.index] } else { export.index };
        exports.export(export.name, numbering.export_kind(export.kind)?, index);
    }
    for function in shared {
        exports.export(&function.to_string(), ExportKind::Func, numbering.0[function]);
    }
    for index in 0..whole.tables.len() as u32 {
        exports.export(&format!("table {index}"), ExportKind::Table, index);
    }
    exports.export(&memory_name(build), ExportKind::Memory, 0);
    for index in 0..whole.globals.len() as u32 {
        exports.export(&format!("global {index}"), ExportKind::Global, index);
    }

    let mut module = wasm_encoder::Module::new();
    copy_sections(&mut module, whole, &[SectionId::Type, SectionId::Import]);
    module.section(&declarations(whole, core));
    copy_sections(&mut module, whole, &[SectionId::Table, SectionId::Memory, SectionId::Global]);
    module.section(&exports);
    if let Some(start) = whole.start {
        module.section(&StartSection { function_index: numbering.0[&start] });
    }
    finish(module, whole, core, &mut numbering)
}

/// `borrowed` are the core's functions that the part names.
pub(super) fn part(whole: &Module, part: &Piece, borrowed: &BTreeSet<u32>, build: &str) -> Result<Vec<u8>> {
    let mut numbering = Numbering::of(borrowed.iter().copied(), &part.functions);
    let mut imports = ImportSection::new();
    for &function in borrowed {
        imports.import(CORE, &function.to_string(), EntityType::Function(whole.function_types[function as usize]));
    }
    for (index, &table) in whole.tables.iter().enumerate() {
        imports.import(CORE, &format!("table {index}"), numbering.table_type(table)?);
    }
    imports.import(CORE, &memory_name(build), numbering.memory_type(whole.memories[0])?);
    for (index, &global) in whole.globals.iter().enumerate() {
        imports.import(CORE, &format!("global {index}"), numbering.global_type(global)?);
    }

    let mut module = wasm_encoder::Module::new();
    copy_sections(&mut module, whole, &[SectionId::Type]);
    module.section(&imports);
    module.section(&declarations(whole, part));
    finish(module, whole, part, &mut numbering)
}

fn copy_sections(module: &mut wasm_encoder::Module, whole: &Module, ids: &[SectionId]) {
    for section in &whole.sections {
        if ids.iter().any(|&id| id as u8 == section.id) {
            module.section(section);
        }
    }
}

fn declarations(whole: &Module, piece: &Piece) -> FunctionSection {
    let mut section = FunctionSection::new();
    for &function in &piece.functions {
        section.function(whole.function_types[function as usize]);
    }
    section
}

/// Adds the piece's slots, code and constants, and checks the result.
fn finish(
    mut module: wasm_encoder::Module,
    whole: &Module,
    piece: &Piece,
    numbering: &mut Numbering,
) -> Result<Vec<u8>> {
    let mut elements = ElementSection::new();
    // wasm-bindgen empties the slots that only it has use for.
    let filled_slots = piece.needs.slots.iter().copied().filter(|slot| whole.slots.contains_key(slot));
    for slots in runs(filled_slots, 1) {
        let offset = ConstExpr::i32_const(slots.start as i32);
        let functions = Vec::from_iter(slots.map(|slot| numbering.0[&whole.slots[&slot]]));
        elements.active(None, &offset, Elements::Functions(functions.into()));
    }
    let mut code = CodeSection::new();
    for function in &piece.functions {
        numbering.parse_function_body(&mut code, whole.bodies[function].clone())?;
    }
    let mut data = DataSection::new();
    for addresses in runs(piece.needs.bytes.iter().copied(), MIN_GAP) {
        let offset = ConstExpr::i32_const(addresses.start as i32);
        data.active(0, &offset, addresses.map(|address| whole.data.get(&address).copied().unwrap_or(0)));
    }
    module.section(&elements).section(&code).section(&data);
    let bytes = module.finish();
    wasmparser::validate(&bytes)?;
    Ok(bytes)
}

/// Joins rising numbers into ranges. A range ends where at least `min_gap` numbers are missing.
fn runs(numbers: impl Iterator<Item = u32>, min_gap: u32) -> Vec<Range<u32>> {
    let mut runs: Vec<Range<u32>> = Vec::new();
    for number in numbers {
        match runs.last_mut() {
            Some(last) if number - last.end < min_gap => last.end = number + 1,
            _ => runs.push(number..number + 1),
        }
    }
    runs
}
