//! Chooses and wraps the lines of an open block.

use unicode_width::UnicodeWidthStr;

use super::changes::Touched;
use super::rows::{MergedRow, Part, Row};
use super::{Line, PairedWord, Presence};
use crate::ir::HashSet;
use crate::trace::Mark;

/// The usual width of a line, and the one tried when the picture would otherwise be too small to read.
pub(super) const WRAP_COLUMNS: [usize; 2] = [32, 23];
const MAX_WORD: usize = 40;
/// A PHI's unchanged entries are shown too, as long as the block stays within this many rows.
const ROWS_WITH_CONTEXT: usize = 6;
const MAX_ROWS_FOR_STEP: usize = 10;
/// When a step opens many blocks, they share this many rows.
const ROWS_FOR_ALL: usize = 24;
const MIN_ROWS_FOR_STEP: usize = 4;
const MAX_ROWS_ON_CLICK: usize = 200;
/// A row is cut off after this many lines.
const MAX_WRAPPED: usize = 5;

/// The note of the mark that points at this row.
fn mark_on(row: &Row, marks: &[Mark]) -> Option<&'static str> {
    marks.iter().find_map(|&mark| match mark {
        Mark::Paired(inst, ..) if row.inst == Some(inst) => Some(""),
        Mark::Inst(inst, note) if row.inst == Some(inst) && row.part == Part::Line(0) => Some(note),
        Mark::Entry(phi, from, note) if row.inst == Some(phi) && row.entry.is_some_and(|entry| entry.1 == from) => {
            Some(note)
        }
        _ => None,
    })
}

/// The rows that the step is about, each PHI entry under its PHI.
fn touched_rows(mut rows: Vec<MergedRow>, touched: &Touched) -> Vec<MergedRow> {
    rows.retain(|merged| merged.row.inst.is_some_and(|inst| touched.insts.contains(&inst)));
    let whole: HashSet<_> = touched
        .marks
        .iter()
        .filter_map(|mark| if let Mark::Inst(inst, _) = mark { Some(*inst) } else { None })
        .collect();
    let has_marked_entry = touched.marks.iter().any(|mark| matches!(mark, Mark::Entry(..)));
    if rows.len() > ROWS_WITH_CONTEXT || has_marked_entry {
        rows.retain(|MergedRow { row, presence, .. }| {
            let is_context = row.entry.is_some()
                && *presence == Presence::Kept
                && !row.inst.is_some_and(|inst| whole.contains(&inst));
            !is_context || mark_on(row, &touched.marks).is_some()
        });
    }
    rows
}

/// `is_new` says that the whole block is added, so that its rows need no sign of their own.
pub(super) fn lines(rows: Vec<MergedRow>, touched: &Touched, in_full: bool, is_new: bool, columns: usize) -> Vec<Line> {
    let share = (ROWS_FOR_ALL / touched.opened.len().max(1)).clamp(MIN_ROWS_FOR_STEP, MAX_ROWS_FOR_STEP);
    // A long run of lines that only moves is about where it goes.
    let share = if touched.journeys.len() > share { MIN_ROWS_FOR_STEP + 1 } else { share };
    let limit = if in_full { MAX_ROWS_ON_CLICK } else { share };
    let rows = if in_full || is_new { rows } else { touched_rows(rows, touched) };
    // The last rows stay, since a new terminator stands there.
    let hidden = if rows.len() > limit { limit - 3..rows.len() - 2 } else { 0..0 };
    let mut lines = Vec::new();
    for (index, MergedRow { row, presence, was_faulty }) in rows.into_iter().enumerate() {
        if !hidden.contains(&index) {
            let mark = mark_on(&row, &touched.marks);
            let line = Line {
                presence: if is_new { Presence::Kept } else { presence },
                marked: mark.is_some(),
                continues: matches!(row.part, Part::Line(1..)),
                note: mark.or(row.fault.filter(|_| in_full)).unwrap_or(""),
                faulty: [was_faulty, row.fault.is_some()],
                ..Line::default()
            };
            let first = lines.len();
            wrap(&row.text, columns, line, &mut lines);
            if let Some(pairs) = row.inst.and_then(|inst| touched.pairs.get(&inst)) {
                lines[first..]
                    .iter_mut()
                    .for_each(|line| (line.hue, line.pairs) = (touched.hue, paired_words(&line.text, pairs)));
            }
        } else if index == hidden.start {
            lines.push(Line { text: format!("⋯ {} more lines", hidden.len()), is_ellipsis: true, ..Line::default() });
        }
    }
    lines
}

/// Where the values that have partners stand in a line.
fn paired_words(text: &str, pairs: &[(String, u32)]) -> Vec<PairedWord> {
    let mut column = 0;
    let locate = |piece: &str| {
        let (start, word) = (column, piece.trim_end_matches([' ', ',', '(', ')']));
        column += piece.width();
        pairs.iter().find(|pair| pair.0 == word).map(|pair| PairedWord { start, length: word.width(), number: pair.1 })
    };
    text.split_inclusive([' ', ',', '(', ')']).filter_map(locate).collect()
}

/// Breaks a row at spaces. The pieces after the first are indented further.
fn wrap(text: &str, columns: usize, mut line: Line, out: &mut Vec<Line>) {
    let first = out.len();
    line.indent = (text.len() - text.trim_start().len()).min(1);
    // A no-break space keeps a target with its keyword.
    for word in text.trim().replace("label ", "label\u{a0}").split(' ').map(|word| word.replace('\u{a0}', " ")) {
        let is_closer = matches!(word.as_str(), "]" | "[");
        if !line.text.is_empty() && !is_closer && line.indent + line.text.width() + 1 + word.width() > columns {
            if out.len() + 1 - first == MAX_WRAPPED {
                line.text += " …";
                break;
            }
            let next = Line {
                text: String::new(),
                indent: out.get(first).unwrap_or(&line).indent + 2,
                continues: true,
                note: "",
                ..line.clone()
            };
            out.push(std::mem::replace(&mut line, next));
        }
        line.text += if line.text.is_empty() { "" } else { " " };
        line.text.extend(word.chars().take(MAX_WORD).chain((word.chars().count() > MAX_WORD).then_some('…')));
    }
    out.push(line);
}
