//! Takes off what pages, chats and terminals put on IR. Every line keeps its number.

use crate::ir::Opcode;

const LOOKALIKES: [(&str, &str); 5] = [("“", "\""), ("”", "\""), ("−", "-"), ("–", "-"), ("…", "...")];
const ENTITIES: [(&str, &str); 5] = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", " "), ("&amp;", "&")];
const TOP_LEVEL_STARTS: [&str; 7] =
    ["define ", "declare ", "attributes #", "source_filename", "target ", "module asm", "uselistorder"];
/// A demangled name is looked for this far.
const MAX_NAME: usize = 2000;

/// Changes what lies outside strings and comments, where each of these marks is an error as it stands.
fn outside_strings(line: &str, change: impl Fn(&str) -> String) -> String {
    let (mut changed, mut parts) = (String::new(), line.split_inclusive('"'));
    while let Some(code) = parts.next() {
        changed += &change(code);
        changed += parts.next().unwrap_or("");
    }
    changed
}

fn replaced(text: &str, pairs: &[(&str, &str)]) -> String {
    pairs.iter().fold(text.into(), |text: String, (old, new)| text.replace(old, new))
}

fn without_colours(line: &str) -> String {
    let mut parts = line.split("\u{1b}[");
    parts
        .next()
        .into_iter()
        .chain(parts.map(|part| part.split_once(|end: char| end.is_ascii_alphabetic()).map_or("", |(_, rest)| rest)))
        .collect()
}

/// Compiler Explorer writes `@square(int)` for `@_Z6squarei`.
fn with_names_quoted(code: &str) -> String {
    let name_length = |rest: &str| {
        let mut depth = 0u32;
        for (index, byte) in rest.bytes().enumerate().take(MAX_NAME) {
            match byte {
                b'(' | b'<' => depth += 1,
                b')' | b'>' => depth = depth.checked_sub(1)?,
                b',' | b'=' if depth == 0 => return None,
                _ => {}
            }
            if let Some(ending) = ["(", " const("]
                .into_iter()
                .find(|ending| byte == b')' && depth == 0 && rest[index + 1..].starts_with(ending))
            {
                return Some(index + ending.len());
            }
        }
        None
    };
    let mut parts = code.split('@');
    let quoted = |part: &str| {
        name_length(part).map_or(format!("@{part}"), |length| format!("@\"{}\"{}", &part[..length], &part[length..]))
    };
    parts.next().map(String::from).into_iter().chain(parts.map(quoted)).collect()
}

/// The number in front of a line, and the rest.
fn numbered(line: &str) -> Option<(usize, &str)> {
    let line = line.trim_start();
    let (number, rest) = line.split_at(line.find(|character: char| !character.is_ascii_digit()).unwrap_or(line.len()));
    Some((number.parse().ok()?, rest.trim_start().strip_prefix(['|', '│', ':', '.']).unwrap_or(rest)))
}

pub fn without_marks(source: &str, notes: &mut Vec<String>) -> String {
    let text = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = Vec::from_iter(text.lines().map(String::from));
    let mut apply = |lines: &mut Vec<String>, note: &str, change: &mut dyn FnMut(&str) -> String| {
        let changed = Vec::from_iter(lines.iter().map(|line| change(line)));
        if std::mem::replace(lines, changed) != *lines {
            notes.push(note.into());
        }
    };
    apply(&mut lines, "A terminal's colours were taken off.", &mut without_colours);
    if lines.iter().any(|line| line.trim_start().starts_with('>') && is_ir(line.trim_start_matches(['>', ' ']))) {
        apply(&mut lines, "The '>' in front of each line was taken off.", &mut |line| {
            line.trim_start_matches(['>', ' ']).into()
        });
    }
    let is_fence = |line: &str| line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
    let mut fenced = lines.split(|line| is_fence(line)).skip(1).step_by(2);
    if let Some(chosen) = fenced.position(|code| code.iter().any(|line| is_ir(line) && line.contains(['%', '@']))) {
        let mut fences = 0;
        apply(&mut lines, "Only the first code block with IR was read.", &mut |line| {
            fences += usize::from(is_fence(line));
            if fences == 2 * chosen + 1 && !is_fence(line) { line.into() } else { String::new() }
        });
    }
    // Numbered labels count upward too, but never from one line to the next.
    let numbers = Vec::from_iter(lines.iter().filter_map(|line| Some(numbered(line)?.0)));
    let consecutive = numbers.windows(2).filter(|pair| pair[0].checked_add(1) == Some(pair[1])).count();
    let filled = lines.iter().filter(|line| !line.trim().is_empty()).count();
    if consecutive >= 2 && 2 * (consecutive + 2) >= filled {
        let mut next = numbers[0];
        apply(&mut lines, "The line numbers were taken off.", &mut |line| match numbered(line) {
            Some((number, rest))
                if number == next
                    && (numbers.len() == filled || line.trim() == number.to_string() || !is_label(line)) =>
            {
                next = next.wrapping_add(1);
                rest.into()
            }
            _ => line.into(),
        });
    }
    apply(&mut lines, "HTML entities were decoded.", &mut |line| {
        outside_strings(line, |code| replaced(code, &ENTITIES))
    });
    apply(&mut lines, "Typographic quotes, dashes and dots were read as plain ones.", &mut |line| {
        outside_strings(line, |code| replaced(code, &LOOKALIKES))
    });
    apply(&mut lines, "Demangled names were put in quotes.", &mut |line| outside_strings(line, with_names_quoted));
    lines.join("\n")
}

pub fn is_label(line: &str) -> bool {
    line.split(';').next().is_some_and(|code| {
        code.trim().strip_suffix(':').is_some_and(|name| name.starts_with('"') || !name.contains(' '))
    })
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
    let (Some(mut first), Some(last)) =
        (lines.iter().position(|line| is_ir(line)), lines.iter().rposition(|line| is_ir(line)))
    else {
        return text.into();
    };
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
    prose.into_iter().for_each(|index| lines[index] = "");
    lines.join("\n")
}
