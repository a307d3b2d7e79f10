//! Text as users bring it: with a page's or a chat's marks on it, in pieces, or as a compiler's log.

mod language;
mod lines;
mod log;
mod remarks;
mod tidy;

use std::borrow::Cow;

pub use language::is_c;
pub use log::{Dump, is_log};
pub use remarks::{LoggedRemark, SourceLocation, remarks_in};

pub(crate) use language::{is_bitcode, is_ir};
pub(crate) use lines::{LINE_COMMENT, commented_lines};
pub(crate) use log::{History, LoggedRun, Outline, Target, runs_of_dumps};

use crate::ir::{Diagnostic, Global, Module, parse_piece, parse_whole};

/// What to read of a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DumpChoice {
    WholeLog,
    Last,
    /// Counted from 1.
    Nth(usize),
}

impl DumpChoice {
    /// As `-dump=` spells it.
    pub(crate) fn numbered(number: usize) -> Self {
        if number == 0 { Self::WholeLog } else { Self::Nth(number) }
    }

    /// The dump to show alone, of `count`. The last one stands in for any that the log cannot give.
    pub(crate) fn index_among(self, count: usize) -> usize {
        let last = count.saturating_sub(1);
        match self {
            Self::WholeLog | Self::Last => last,
            Self::Nth(number) => last.min(number - 1),
        }
    }
}

#[derive(Debug, Default)]
pub struct Reading<'a> {
    /// What the module's offsets refer to. It has the lines of the source.
    pub text: Cow<'a, str>,
    pub module: Module,
    /// What was assumed or skipped.
    pub notes: Vec<String>,
    pub dumps: Vec<Dump>,
    /// For a whole log: each function, a state of it outside the module, and the index of that state's dump.
    /// Dumps in a row with the same text may share one state.
    pub states: Vec<(Global, Global, usize)>,
}

impl<'a> Reading<'a> {
    /// As `opt` reads it, or as LLVM 23 prints it.
    pub fn strict(source: &'a str) -> Result<Self, Diagnostic> {
        let whole = parse_whole(source, false).map_err(|fault| other_language(source).unwrap_or(fault))?;
        Ok(Self { text: source.into(), module: whole.module, notes: whole.assumed, ..Self::default() })
    }

    /// Of a log, reads the dump with this number, or the last if it has fewer. With 0, reads them all.
    pub fn forgiving(source: &'a str, dump: usize) -> Result<Self, Diagnostic> {
        Self::choosing(source, DumpChoice::numbered(dump))
    }

    /// The same, with the choice spelled out.
    pub(crate) fn choosing(source: &'a str, choice: DumpChoice) -> Result<Self, Diagnostic> {
        Self::outlining(source, choice, &mut Outline::default())
    }

    /// Also fills `outline`, if a whole log is read.
    pub(crate) fn outlining(source: &'a str, choice: DumpChoice, outline: &mut Outline) -> Result<Self, Diagnostic> {
        if !is_log(source)
            && let Ok(whole) = parse_whole(source, true)
        {
            return Ok(Self { text: source.into(), module: whole.module, notes: whole.assumed, ..Self::default() });
        }
        let mut notes = Vec::new();
        let mut text = tidy::without_marks(source, &mut notes);
        if is_log(&text) {
            // Passes can still run on the whole dump that such a log starts with.
            if choice == DumpChoice::WholeLog || log::dumps(&text).is_empty() {
                log::refuse_diff(&text)?;
            }
            if let Some(finished) = log::without_unfinished(&text, &mut notes) {
                text = finished.into();
            }
        }
        let reading = Self::of_tidy_text(source, &text, choice, notes.clone(), outline);
        let Err(fault) = reading else { return reading };

        // A log plays up to the first dump that cannot be read.
        let dumps = log::dumps(&text);
        let faulty = dumps.iter().position(|dump| dump.lines.contains(&(fault.line - 1)));
        let (DumpChoice::WholeLog, Some(faulty @ 2..)) = (choice, faulty) else { return Err(fault) };
        let banner_line = dumps[faulty].lines.start;
        notes.push(format!(
            "The log is played up to line {banner_line}, since line {} cannot be read: {}.",
            fault.line, fault.message
        ));
        let sound_part = String::from_iter(text.split_inclusive('\n').take(banner_line - 1));
        Self::of_tidy_text(source, &sound_part, choice, notes, outline).or(Err(fault))
    }

    fn of_tidy_text(
        source: &str,
        text: &str,
        choice: DumpChoice,
        mut notes: Vec<String>,
        outline: &mut Outline,
    ) -> Result<Self, Diagnostic> {
        let dumps = log::dumps(text);
        if text.contains(log::MACHINE_CODE) {
            notes.push("Dumps of machine code were skipped.".into());
        }
        let reads_whole_log = choice == DumpChoice::WholeLog && dumps.iter().any(|dump| dump.is_whole);
        let mut definitions = Vec::new();
        let text = if dumps.is_empty() {
            tidy::without_prose(text, &mut notes)
        } else if reads_whole_log {
            let functions;
            (functions, definitions) = log::all_functions(text, &dumps);
            *outline = Outline::of(text, &dumps);
            notes.extend(log::note_on_quiet(text, &dumps));
            functions
        } else {
            let chosen = &dumps[choice.index_among(dumps.len())];
            notes.push(format!("This is the dump on line {}: {}.", chosen.lines.start, chosen.banner));
            log::one_dump(text, chosen)
        };

        let has_states = !definitions.is_empty();
        let piece = parse_piece(&text, has_states).map_err(|fault| other_language(source).unwrap_or(fault))?;
        if piece.module.definitions().next().is_none() {
            let fault = Diagnostic::at(source, 0, "this text holds no function in LLVM IR");
            return Err(other_language(source).unwrap_or(fault));
        }
        if has_states {
            notes.push(
                "Metadata and the attribute groups of calls are left out: their numbers change from dump to dump."
                    .into(),
            );
        } else {
            notes.extend(piece.assumed);
        }
        let states = states_of(&definitions, piece.definitions);
        Ok(Self { text: text.into(), module: piece.module, notes, dumps, states })
    }
}

/// `parsed` has a function and its state for each of the definitions that is no repeat.
fn states_of(definitions: &[log::Definition], parsed: Vec<(Global, Global)>) -> Vec<(Global, Global, usize)> {
    let mut parsed = parsed.into_iter();
    let mut states: Vec<(Global, Global, usize)> = Vec::new();
    for definition in definitions {
        let found = match definition.repeats {
            Some(earlier) => Some((states[earlier].0, states[earlier].1)),
            None => parsed.next(),
        };
        let Some((function, state)) = found else { break };
        states.push((function, state, definition.dump));
    }
    states
}

/// A log as LLVM wrote it, and its dumps. Every line keeps its number.
pub(crate) fn plain_log(source: &str) -> (Cow<'_, str>, Vec<Dump>) {
    let text = tidy::without_marks(source, &mut Vec::new());
    let dumps = log::dumps(&text);
    (text, dumps)
}

fn other_language(source: &str) -> Option<Diagnostic> {
    if is_bitcode(source) {
        return Some(Diagnostic::at("", 0, "this is bitcode; `llvm-dis x.bc` turns it into text"));
    }
    if is_c(source) {
        let message = "this looks like C; `clang -S -emit-llvm -fno-discard-value-names x.c` turns it into IR, \
            and so does the app's editor";
        return Some(Diagnostic::at(source, 0, message));
    }
    None
}
