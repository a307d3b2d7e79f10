//! Splits the element's WebAssembly into a core, and parts that are downloaded when they are needed.
//!
//! ```text
//! as linked ── needs ──▶ the table slots and the constants that only a part's entries lead to
//!     │                              │
//! wasm-bindgen, wasm-opt             ▼
//!     └─────── module ─────────── writing ──▶ core, parts
//! ```
//!
//! No address changes. A part imports the core's memory, table and functions, and fills its own slots and constants in.
//! What two parts share and the core does not need is in both. `src/engine/parts.rs` has the entries.

mod module;
mod needs;
mod writing;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use module::Module;
use needs::{Needs, References};

/// The part that holds all others.
const ALL: &str = "all";

/// What goes into one file.
struct Piece {
    functions: BTreeSet<u32>,
    needs: Needs,
}

/// `linked` has the relocations, which the finished module in `generated` lacks.
pub fn split_element(sh: &Shell, linked: &Path, generated: &Path) -> Result<()> {
    let path = generated.join("element_bg.wasm");
    let bytes = sh.read_binary_file(&path)?;
    let whole = Module::read(&bytes)?;
    let linked_bytes = sh.read_binary_file(linked)?;
    let references = References::read(&linked_bytes)?;

    let entries = read_entries(sh)?;
    let entry_slots = BTreeSet::from_iter(entries.values().flatten().copied());
    let core_needs = references.needs_of_core(&entry_slots);
    let moved = references.needs_of_entries(&entry_slots, &entry_slots).without(&core_needs);
    let core = core_piece(&whole, &moved);

    let mut parts = vec![(ALL, part_piece(&whole, &core, moved))];
    for (name, slots) in &entries {
        let needs = references.needs_of_entries(slots, &entry_slots).without(&core_needs);
        parts.push((name, part_piece(&whole, &core, needs)));
    }

    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    let build = format!("{:08x}", hasher.finish() as u32);
    let mut shared = BTreeSet::new();
    let mut files = Vec::new();
    for (name, part) in &parts {
        let named = &whole.callees(&part.functions) | &whole.functions_in(&part.needs.slots);
        let borrowed = &named - &part.functions;
        let words = Vec::from_iter(name.split(['<', '>']).filter(|word| !word.is_empty()));
        let file = format!("parts/{}.wasm", words.join("-"));
        sh.write_file(generated.join(&file), writing::part(&whole, part, &borrowed, &build)?)?;
        shared.extend(borrowed);
        files.push((*name, file));
    }
    sh.write_file(path, writing::core(&whole, &core, &shared, &build)?)?;
    write_list(sh, generated, &files)
}

/// The script that says where each part is. Bundlers find files by this form of `new URL`.
pub fn write_list(sh: &Shell, generated: &Path, files: &[(&str, String)]) -> Result<()> {
    let mut script = String::from("export const PARTS = {\n");
    for (name, file) in files {
        script += &format!("  \"{name}\": () => new URL(\"./{file}\", import.meta.url),\n");
    }
    sh.write_file(generated.join("element-parts.js"), script + "};\n")?;
    Ok(sh.write_file(generated.join("element-parts.d.ts"), "export const PARTS: Record<string, () => URL>;\n")?)
}

/// Each part's name, and the slots of its entries in the table of functions.
fn read_entries(sh: &Shell) -> Result<BTreeMap<String, BTreeSet<u32>>> {
    let mut entries: BTreeMap<String, BTreeSet<u32>> = BTreeMap::new();
    for line in cmd!(sh, "node xtask/part-entries.js").read()?.lines() {
        let (name, slot) = line.split_once(' ').context("an entry is a name and a number")?;
        entries.entry(name.to_owned()).or_default().insert(slot.parse()?);
    }
    Ok(entries)
}

/// The core keeps all that is not known to move.
fn core_piece(whole: &Module, moved: &Needs) -> Piece {
    let everything =
        Needs { slots: whole.slots.keys().copied().collect(), bytes: whole.data.keys().copied().collect() };
    let needs = everything.without(moved);
    let mut roots = whole.functions_in(&needs.slots);
    roots.extend(whole.called_from_outside());
    Piece { functions: whole.reached_from(roots, &BTreeSet::new()), needs }
}

fn part_piece(whole: &Module, core: &Piece, needs: Needs) -> Piece {
    let roots = whole.functions_in(&needs.slots);
    Piece { functions: whole.reached_from(roots, &core.functions), needs }
}
