//! Gives new values the names LLVM would give them.

use super::Recorder;
use crate::ir::{Block, Global, HashMap, HashSet, Module, Name, Symbol, Symbols, Value};

/// The names in use in one function.
#[derive(Debug)]
pub(super) struct NameTable {
    taken: HashSet<Symbol>,
    /// LLVM ends a clash by appending this counter, which all of a function's values share.
    counter: u32,
    /// The last number that a label with this beginning got.
    label_numbers: HashMap<Symbol, u32>,
}

impl NameTable {
    fn of(module: &Module, function: Global) -> Self {
        let names = module.locals(function).filter_map(|value| match module.name_of(value) {
            Name::Named(symbol) => Some(symbol),
            _ => None,
        });
        Self { taken: names.collect(), counter: 0, label_numbers: HashMap::default() }
    }

    fn claim(&mut self, symbols: &mut Symbols, wanted: &[u8]) -> Name {
        let mut symbol = symbols.intern(wanted);
        while !self.taken.insert(symbol) {
            self.counter += 1;
            symbol = symbols.intern([wanted, itoa::Buffer::new().format(self.counter).as_bytes()].concat());
        }
        Name::Named(symbol)
    }

    /// Labels are ours alone, so they leave LLVM's counter as it is.
    fn claim_label(&mut self, symbols: &mut Symbols, stem: &str, suffix: &str) -> Name {
        let plain = symbols.intern(format!("{stem}{suffix}"));
        if !suffix.is_empty() && self.taken.insert(plain) {
            return Name::Labelled(plain);
        }
        let number = self.label_numbers.entry(plain).or_default();
        loop {
            *number += 1;
            let numbered = symbols.intern(format!("{stem}{suffix}.{number}"));
            if self.taken.insert(numbered) {
                return Name::Labelled(numbered);
            }
        }
    }
}

impl Recorder {
    fn name_table(&mut self) -> (&mut NameTable, &mut Symbols) {
        let function = self.function();
        let module = &mut self.trace.module;
        let table = self.names.entry(function).or_insert_with(|| NameTable::of(module, function));
        (table, &mut module.symbols)
    }

    /// `wanted`, or that with a number if the function has it already.
    pub fn free_name(&mut self, wanted: impl AsRef<[u8]>) -> Name {
        let (table, symbols) = self.name_table();
        table.claim(symbols, wanted.as_ref())
    }

    /// A free name: that of `source`, or nothing if it has none, followed by `suffix`.
    pub fn suffixed_name(&mut self, source: Value, suffix: &str) -> Name {
        let stem = self.own_name(source).map_or(&[][..], |name| self.symbols.bytes(name));
        self.free_name([stem, suffix.as_bytes()].concat())
    }

    /// Of a local value, or of the global that a constant is.
    fn own_name(&self, value: Value) -> Option<Symbol> {
        let name = self.as_global(value).map_or(self.name_of(value), |global| self[global].name);
        if let Name::Named(symbol) = name { Some(symbol) } else { None }
    }

    /// The name for something that stands in for `source`. It is unnamed if `source` is.
    pub fn derived_name(&mut self, source: Value, suffix: &str) -> Name {
        match self.name_of(source) {
            Name::None if self.own_name(source).is_some() => self.suffixed_name(source, suffix),
            Name::None if source.as_const().is_some() => self.unnamed("value", suffix),
            Name::None => Name::None,
            Name::Named(_) => self.suffixed_name(source, suffix),
            unnamed => {
                let stem = self.label(unnamed).into_owned();
                self.unnamed(&stem, suffix)
            }
        }
    }

    /// For a block that LLVM does not have, and that the pass takes out again. It leaves LLVM's numbering as it is.
    pub(crate) fn fleeting_name(&mut self, model: Block, suffix: &str) -> Name {
        let stem = self.label(self[model].name).into_owned();
        match self.unnamed(&stem, suffix) {
            Name::Labelled(symbol) if self.own_name(model.into()).is_some() => Name::Named(symbol),
            label => label,
        }
    }

    /// No name for LLVM, and a label for the reader.
    pub fn unnamed(&mut self, stem: &str, suffix: &str) -> Name {
        let (table, symbols) = self.name_table();
        table.claim_label(symbols, stem, suffix)
    }

    /// For something that comes into the function with a name that is free there.
    pub fn reserve_name(&mut self, name: Name) {
        let (table, _) = self.name_table();
        if let Name::Named(symbol) = name {
            table.taken.insert(symbol);
        }
    }

    pub fn release_name(&mut self, name: Name) {
        let (table, _) = self.name_table();
        if let Name::Named(symbol) = name {
            table.taken.remove(&symbol);
        }
    }

    /// `wanted`, or that with a dot and a number if the module has it already.
    pub fn free_global_name(&mut self, wanted: Vec<u8>) -> Name {
        let mut name = wanted.clone();
        while self.global_named(&name).is_some() {
            self.global_counter += 1;
            name = [&wanted, format!(".{}", self.global_counter).as_bytes()].concat();
        }
        Name::Named(self.symbol(name))
    }
}
