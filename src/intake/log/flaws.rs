//! Logs that say less than they should: cut off, or made with a form of `-print-changed` that leaves things out.

use super::banner::{Banner, Event, title};
use super::{Dump, Line, Role, classified};
use crate::ir::{Diagnostic, parse_piece};

/// Blanks what is unfinished, so that the rest can be read. None if nothing is.
pub(in crate::intake) fn without_unfinished(text: &str, notes: &mut Vec<String>) -> Option<String> {
    let lines = classified(text);
    let mut kept = Vec::from_iter(lines.iter().map(|line| line.text));
    let mut cuts = Vec::new();
    let mut dump_start = 0;
    let mut open_function = None;
    let mut has_whole_function = false;
    for index in 0..=lines.len() {
        // The end of the log ends a function as a banner does.
        if let Some(line) = lines.get(index)
            && title(line.text).is_none()
        {
            if matches!(line.role, Role::Header(_)) {
                open_function = Some(index);
            } else if line.role == Role::Body && line.text.trim() == "}" {
                open_function = None;
                has_whole_function = true;
            }
            continue;
        }
        if let Some(header) = open_function.take() {
            // A banner that has lost its dump would read as a pass that changed nothing.
            let start = if has_whole_function { header } else { dump_start };
            kept[start..index].fill("");
            cuts.push(header);
        } else if index == lines.len()
            && let Some(cut) = unfinished_end(&lines[dump_start..], has_whole_function)
        {
            let end = if has_whole_function { dump_start + cut + 1 } else { index };
            kept[dump_start + cut..end].fill("");
            cuts.push(dump_start + cut);
        }
        dump_start = index;
        has_whole_function = false;
    }
    let line = cuts.first()? + 1;
    if cuts.len() == 1 {
        notes.push(format!("The log is cut off. What begins on line {line} is unfinished, and was skipped."));
    } else {
        notes.push(format!("{} dumps are cut off, first at line {line}. Their ends were skipped.", cuts.len()));
    }
    Some(kept.join("\n"))
}

/// Where the last dump stops making sense, if it ends outside a function. It is given with its banner.
fn unfinished_end(dump: &[Line], has_whole_function: bool) -> Option<usize> {
    if !has_whole_function {
        let banner = Banner::parse(title(dump.first()?.text)?)?;
        let is_machine_pass = banner.class.ends_with(')');
        let has_loop = dump.iter().any(|line| line.text.trim() == "; Loop:");
        let lacks_dump = banner.event == Event::After && !banner.is_invalidated && !is_machine_pass && !has_loop;
        return if lacks_dump { Some(0) } else { None };
    }
    let last = dump.iter().rposition(|line| line.role != Role::Other)?;
    let is_one_line = matches!(dump[last].role, Role::Entity(_) | Role::Numbered);
    if is_one_line && parse_piece(dump[last].text, false).is_err() { Some(last) } else { None }
}

/// The `diff` forms print blocks without their function's header, so no function can be put together from them.
pub(in crate::intake) fn refuse_diff(text: &str) -> Result<(), Diagnostic> {
    let mut first_diff = None;
    let mut banner_offset = None;
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if let Some(title) = title(line.trim_end()) {
            // A dump of a module has such a line for each function.
            if !title.starts_with("for function ") {
                banner_offset = if title.starts_with("Dump After ") { Some(offset) } else { None };
            }
        } else if banner_offset.is_some() && line.trim_start().starts_with("define ") {
            // Another option has printed whole dumps too.
            return Ok(());
        } else if first_diff.is_none() && is_changed_line(line) {
            first_diff = banner_offset;
        }
        offset += line.len();
    }
    let Some(offset) = first_diff else { return Ok(()) };
    let message = "this log holds only differences, from a `diff` form of `-print-changed`; \
        make it again with plain `-print-changed`, which prints whole functions";
    Err(Diagnostic::at(text, offset, message))
}

fn is_changed_line(line: &str) -> bool {
    let Some(instruction) = line.strip_prefix("+  ").or(line.strip_prefix("-  ")) else { return false };
    crate::intake::tidy::is_ir(instruction)
}

/// `-print-changed=quiet` has no banner at all for a pass that deletes or replaces its loop.
pub(in crate::intake) fn note_on_quiet(text: &str, dumps: &[Dump]) -> Option<String> {
    // The other options put their banners in comments, and plain `-print-changed` names every run.
    let is_of_print_changed = text.lines().any(|line| line.starts_with("*** IR Dump After "));
    let names_every_run = text.contains("*** IR Dump At Start") || text.contains(" omitted because no change");
    let has_new_pass_manager = dumps.iter().any(|dump| dump.banner.contains("Pass on "));
    if !is_of_print_changed || names_every_run || !has_new_pass_manager {
        return None;
    }
    let note = "`-print-changed=quiet` does not name a pass that deletes or replaces a loop, so such a change goes to \
        the next pass. Plain `-print-changed` names it.";
    Some(note.into())
}
