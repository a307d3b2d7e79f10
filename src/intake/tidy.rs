//! Takes off what pages, chats and terminals put on IR. Every line keeps its number.

use std::borrow::Cow;

use super::log::Margin;
use crate::ir::Opcode;

const LOOKALIKES: [(&str, &str); 5] = [("“", "\""), ("”", "\""), ("−", "-"), ("–", "-"), ("…", "...")];
const ENTITIES: [(&str, &str); 5] = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", " "), ("&amp;", "&")];
const TOP_LEVEL_STARTS: [&str; 7] =
    ["define ", "declare ", "attributes #", "source_filename", "target ", "module asm", "uselistorder"];
/// A demangled name is looked for this far.
const MAX_NAME: usize = 2000;

/// Changes what lies outside strings and comments, where each of these marks is an error as it stands.
fn outside_strings(line: &str, change: impl Fn(&str) -> String) -> String {
    let mut changed = String::new();
    let mut is_in_string = false;
    for part in line.split_inclusive('"') {
        if is_in_string {
            changed += part;
        } else {
            changed += &change(part);
        }
        is_in_string = !is_in_string;
    }
    changed
}

fn replaced(text: &str, pairs: &[(&str, &str)]) -> String {
    let mut text = text.to_owned();
    for (old, new) in pairs {
        text = text.replace(old, new);
    }
    text
}

/// An escape sequence ends with its first letter.
fn without_colours(line: &str) -> String {
    let mut parts = line.split("\u{1b}[");
    let mut plain = parts.next().unwrap_or("").to_owned();
    for part in parts {
        if let Some((_, rest)) = part.split_once(|character: char| character.is_ascii_alphabetic()) {
            plain += rest;
        }
    }
    plain
}

/// The length of the demangled name that `text` starts with. It ends in parentheses, and more of them follow it.
fn demangled_name_length(text: &str) -> Option<usize> {
    let mut depth = 0u32;
    for (index, byte) in text.bytes().enumerate().take(MAX_NAME) {
        match byte {
            b'(' | b'<' => depth += 1,
            b')' | b'>' => depth = depth.checked_sub(1)?,
            b',' | b'=' if depth == 0 => return None,
            _ => {}
        }
        if byte == b')' && depth == 0 {
            let rest = &text[index + 1..];
            let rest = rest.strip_prefix(" const").unwrap_or(rest);
            if rest.starts_with('(') {
                return Some(text.len() - rest.len());
            }
        }
    }
    None
}

/// Compiler Explorer writes `@square(int)` for `@_Z6squarei`.
fn with_names_quoted(code: &str) -> String {
    let mut parts = code.split('@');
    let mut quoted = parts.next().unwrap_or("").to_owned();
    for part in parts {
        match demangled_name_length(part) {
            Some(length) => quoted.extend(["@\"", &part[..length], "\"", &part[length..]]),
            None => quoted.extend(["@", part]),
        }
    }
    quoted
}

/// The number in front of a line, and the rest.
fn numbered(line: &str) -> Option<(usize, &str)> {
    let line = line.trim_start();
    let digit_count = line.bytes().take_while(u8::is_ascii_digit).count();
    let (digits, rest) = line.split_at(digit_count);
    let number = digits.parse().ok()?;
    let after_separator = rest.trim_start().strip_prefix(['|', '│', ':', '.']);
    Some((number, after_separator.unwrap_or(rest)))
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~")
}

fn unquoted(line: &str) -> &str {
    line.trim_start_matches(['>', ' '])
}

/// The text as it is so far, and a note for each kind of change to it. A log is large, and seldom needs any change.
struct Tidier<'a> {
    text: Cow<'a, str>,
    notes: Vec<&'static str>,
}

impl Tidier<'_> {
    fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.text.split('\n')
    }

    fn replace_text(&mut self, note: &'static str, changed: String) {
        if changed != self.text {
            self.text = changed.into();
            self.notes.push(note);
        }
    }

    fn change_each_line(&mut self, note: &'static str, change: impl Fn(&str) -> String) {
        if self.lines().any(|line| change(line) != line) {
            let changed = Vec::from_iter(self.lines().map(change));
            self.replace_text(note, changed.join("\n"));
        }
    }

    /// Only a line with one of the `signs` can change.
    fn change_outside_strings(&mut self, note: &'static str, signs: &[&str], change: impl Fn(&str) -> String) {
        let has_sign = |text: &str| signs.iter().any(|sign| text.contains(sign));
        if has_sign(&self.text) {
            self.change_each_line(
                note,
                |line| if has_sign(line) { outside_strings(line, &change) } else { line.into() },
            );
        }
    }

    fn replace_outside_strings(&mut self, note: &'static str, pairs: [(&str, &str); 5]) {
        self.change_outside_strings(note, &pairs.map(|(old, _)| old), |code| replaced(code, &pairs));
    }

    fn take_off_colours(&mut self) {
        if self.text.contains('\u{1b}') {
            self.change_each_line("A terminal's colours were taken off.", without_colours);
        }
    }

    fn take_off_quoting(&mut self) {
        let is_quoted_ir = |line: &str| line.trim_start().starts_with('>') && is_ir(unquoted(line));
        if self.lines().any(is_quoted_ir) {
            self.change_each_line("The '>' in front of each line was taken off.", |line| unquoted(line).into());
        }
    }

    fn take_off_margin(&mut self) {
        if let Some(margin) = Margin::of(self.lines()) {
            let note = "The timestamp or label in front of each line was taken off.";
            self.change_each_line(note, |line| margin.strip(line).unwrap_or(line).into());
        }
    }

    fn keep_first_code_block(&mut self) {
        if !self.lines().any(is_fence) {
            return;
        }
        let lines = Vec::from_iter(self.lines());
        let mut start = 0;
        for (index, part) in lines.split(|line| is_fence(line)).enumerate() {
            // Prose and code take turns.
            let is_code = index % 2 == 1;
            if is_code && part.iter().any(|line| is_ir(line) && line.contains(['%', '@'])) {
                let mut kept = vec![""; lines.len()];
                kept[start..start + part.len()].copy_from_slice(part);
                return self.replace_text("Only the first code block with IR was read.", kept.join("\n"));
            }
            start += part.len() + 1;
        }
    }

    fn take_off_line_numbers(&mut self) {
        let numbers = Vec::from_iter(self.lines().filter_map(numbered).map(|(number, _)| number));
        // Numbered labels count upward too, but never from one line to the next.
        let consecutive = numbers.windows(2).filter(|pair| pair[0].checked_add(1) == Some(pair[1])).count();
        let filled = self.lines().filter(|line| !line.trim().is_empty()).count();
        // Some pages put each number on a line of its own, so about half the lines are enough.
        if consecutive < 2 || 2 * (consecutive + 2) < filled {
            return;
        }
        let is_every_line_numbered = numbers.len() == filled;
        let mut changed = Vec::from_iter(self.lines());
        let mut next = numbers[0];
        for line in &mut changed {
            let Some((number, rest)) = numbered(line) else { continue };
            if number == next && (is_every_line_numbered || !is_label(line)) {
                *line = rest;
                next = next.wrapping_add(1);
            }
        }
        self.replace_text("The line numbers were taken off.", changed.join("\n"));
    }
}

pub fn without_marks<'a>(source: &'a str, notes: &mut Vec<String>) -> Cow<'a, str> {
    let mut tidier = Tidier { text: with_plain_line_ends(source.trim_start_matches('\u{feff}')), notes: Vec::new() };
    tidier.take_off_colours();
    tidier.take_off_quoting();
    tidier.keep_first_code_block();
    tidier.take_off_line_numbers();
    tidier.take_off_margin();
    tidier.replace_outside_strings("HTML entities were decoded.", ENTITIES);
    tidier.replace_outside_strings("Typographic quotes, dashes and dots were read as plain ones.", LOOKALIKES);
    tidier.change_outside_strings("Demangled names were put in quotes.", &[")(", ") const("], with_names_quoted);
    notes.extend(tidier.notes.into_iter().map(String::from));
    tidier.text
}

/// The last line gets none.
fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.strip_suffix('\n').unwrap_or(text).into();
    }
    with_plain_line_ends(&text.replace("\r\n", "\n").replace('\r', "\n")).into_owned().into()
}

pub fn is_label(line: &str) -> bool {
    let before_comment = line.split(';').next().unwrap_or("");
    let Some(name) = before_comment.trim().strip_suffix(':') else { return false };
    name.starts_with('"') || !name.contains(' ')
}

/// Errs towards yes: a faulty line of IR must get its error.
pub fn is_ir(line: &str) -> bool {
    let line = line.trim();
    let first_word = line.split(' ').next().unwrap_or("");
    let is_instruction = (Opcode::from_keyword(first_word).is_some() || first_word == "tail")
        && (line.contains(['%', '@', ',']) || line.split(' ').count() <= 3);
    let is_definition = line.starts_with(['%', '@', '$', '!', '^']) && line[1..].starts_with(|next| next != ' ');
    is_instruction
        || is_definition
        || TOP_LEVEL_STARTS.iter().any(|start| line.starts_with(start))
        || line.starts_with(['}', ']'])
        || line.contains("label %")
        || (line.contains('@') && line.ends_with('{'))
}

/// Blanks what stands before the first line of IR and after the last.
pub fn without_prose(text: &str, notes: &mut Vec<String>) -> String {
    let mut lines = Vec::from_iter(text.lines());
    let Some(mut first) = lines.iter().position(|line| is_ir(line)) else { return text.into() };
    let last = lines.iter().rposition(|line| is_ir(line)).unwrap_or(first);
    let opens_module = lines[first].ends_with('{')
        || TOP_LEVEL_STARTS.iter().any(|start| lines[first].trim_start().starts_with(start));
    if first > 0 && is_label(lines[first - 1]) && !opens_module {
        first -= 1;
    }
    let is_prose = |index: usize| {
        !(first..=last).contains(&index) && !lines[index].trim().is_empty() && !lines[index].trim().starts_with(';')
    };
    let prose = Vec::from_iter((0..lines.len()).filter(|&index| is_prose(index)));
    match prose[..] {
        [] => {}
        [only] => notes.push(format!("Line {} is no IR, and was skipped.", only + 1)),
        _ => notes.push(format!("Only lines {} to {} are IR. The text around them was skipped.", first + 1, last + 1)),
    }
    for index in prose {
        lines[index] = "";
    }
    lines.join("\n")
}
