//! Gives new values the names LLVM would give them.

use crate::ir::{Global, HashSet, Module, Name, Symbol, Symbols};

/// The names in use in one function.
#[derive(Debug)]
pub(super) struct NameTable {
    taken: HashSet<Symbol>,
    /// LLVM ends a clash by appending this counter, which all of a function's values share.
    counter: u32,
}

impl NameTable {
    pub fn of(module: &Module, function: Global) -> Self {
        let names = module.locals(function).filter_map(|value| match module.name_of(value) {
            Name::Named(symbol) => Some(symbol),
            _ => None,
        });
        Self { taken: names.collect(), counter: 0 }
    }

    pub fn claim(&mut self, symbols: &mut Symbols, wanted: &[u8]) -> Name {
        let mut symbol = symbols.intern(wanted);
        while !self.taken.insert(symbol) {
            self.counter += 1;
            symbol = symbols.intern([wanted, self.counter.to_string().as_bytes()].concat());
        }
        Name::Named(symbol)
    }

    /// Labels are ours alone, so they leave LLVM's counter as it is.
    pub fn claim_label(&mut self, symbols: &mut Symbols, stem: &str, suffix: &str) -> Name {
        let plain = (!suffix.is_empty()).then(|| format!("{stem}{suffix}"));
        let numbered = (1..).map(|number| format!("{stem}{suffix}.{number}"));
        let mut labels = plain.into_iter().chain(numbered).map(|label| symbols.intern(label));
        Name::Labelled(labels.find(|&label| self.taken.insert(label)).expect("numbers do not run out"))
    }

    pub fn release(&mut self, name: Name) {
        if let Name::Named(symbol) = name {
            self.taken.remove(&symbol);
        }
    }
}
