//! Finding repeats.

use crate::analysis::similarity::{Repeat, Text};
use crate::ir::{Inst, Module};
use crate::passes::outliner::MAX_SIDE_BY_SIDE;
use crate::trace::{Mark, Note, Row, Table, Term, phrase};

/// A table lists only its first rows.
pub(super) const MAX_ROWS: usize = 100;

pub(super) fn instructions(count: usize) -> Term {
    Term::Count(count, "instruction", "instructions")
}

pub fn symbol_table(module: &Module, text: &Text) -> Table {
    let mut table = Table::new("Symbols", "The module as one string").with_columns("instruction", ["does", "symbol"]);
    for (inst, &symbol) in text.insts.iter().zip(&text.symbols).take(MAX_ROWS) {
        match *inst {
            Some(inst) => {
                table.push(inst, [Term::Code(module[inst].opcode.keyword().into()), u64::from(symbol).into()])
            }
            None => table.push("a break", ["".into(), "unique".into()]),
        }
    }
    table
}

pub fn symbols(text: &Text) -> Note {
    Note {
        title: phrase!("Make symbols"),
        what: phrase!(
            "The module becomes a string: {count}, written with {kinds}.",
            count = instructions(text.insts.iter().flatten().count()),
            kinds = Term::Count(text.kinds, "symbol", "symbols")
        ),
        why: phrase!(
            "The same operation on the same types gets the same symbol. What cannot move, such as `ret` or `alloca`, breaks the string."
        ),
        llvm: "IRInstructionMapper::convertToUnsignedVec",
        ..Note::default()
    }
}

pub fn no_repeats() -> Note {
    Note {
        title: phrase!("No repeats"),
        what: phrase!("No run of two or more symbols occurs twice."),
        why: phrase!("Only code that is repeated can be shared."),
        llvm: "findCandidates",
        ..Note::default()
    }
}

pub fn repeat_table(repeats: &[Repeat]) -> Table {
    let mut table = Table::new("Repeats", "Longest first").with_columns("length", ["occurs"]);
    for (index, repeat) in repeats.iter().enumerate().take(MAX_ROWS) {
        table.push(
            Row { is_marked: index == 0, ..instructions(repeat.length).into() },
            [format!("{} times", repeat.starts.len()).into()],
        );
    }
    table
}

/// `longest` holds the occurrences of the longest repeat.
pub fn repeats_found(count: usize, longest: &[Vec<Inst>]) -> Note {
    Note {
        title: phrase!("{count}", count = Term::Count(count, "repeat", "repeats")),
        what: phrase!(
            "The string has {count}. The longest is {length} long and occurs {times} times.",
            count = Term::Count(count, "repeat", "repeats"),
            length = instructions(longest[0].len()),
            times = longest.len()
        ),
        why: phrase!(
            "Each tail of a repeat is a repeat too. Symbols say nothing of operands, so those are compared next."
        ),
        llvm: "SuffixTree",
        marks: longest.iter().take(MAX_SIDE_BY_SIDE).flatten().map(|&inst| Mark::Inst(inst, "")).collect(),
        ..Note::default()
    }
}
