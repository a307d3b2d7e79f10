//! What `-print-after-all` and `-print-changed` write: banners, each with a dump of a module, a function or a loop.

use std::ops::Range;

use super::tidy::{is_ir, is_label};
use crate::ir::HashSet;

/// Starts a dump from the code generator, which is in another language.
pub const MACHINE_CODE: &str = "# Machine code for function";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dump {
    /// Such as "After SROAPass on f".
    pub banner: String,
    /// Counted from 0, so the start is the banner's number.
    pub lines: Range<usize>,
    /// Whether it holds whole functions. A loop pass prints only its loop.
    pub is_whole: bool,
}

impl Dump {
    /// None unless the dump was made after a pass.
    pub fn pass(&self) -> Option<&str> {
        self.banner.strip_prefix("After ")?.split(" on ").next()
    }

    pub fn loop_function(&self) -> Option<&str> {
        Some(self.banner.rsplit_once(" in function ")?.1)
    }
}

fn banner(line: &str) -> Option<&str> {
    Some(
        line.trim_start_matches([';', '#', ' ', '\u{feff}'])
            .strip_prefix("*** IR ")?
            .trim_end_matches(['*', ':', ' ', '\r']),
    )
}

pub fn is_log(text: &str) -> bool {
    text.contains("*** IR Dump ") && text.lines().any(|line| banner(line).is_some())
}

/// Those that hold IR.
pub fn dumps(text: &str) -> Vec<Dump> {
    let lines = Vec::from_iter(text.lines());
    let starts = Vec::from_iter((0..lines.len()).filter(|&index| banner(lines[index]).is_some()).chain([lines.len()]));
    let dump = |pair: &[usize]| {
        let (banner, body) = (banner(lines[pair[0]])?.strip_prefix("Dump ")?, &lines[pair[0] + 1..pair[1]]);
        let is_whole = body.iter().any(|line| line.trim_start().starts_with("define "));
        (is_whole || body.iter().any(|line| line.trim() == "; Loop:")).then(|| Dump {
            banner: banner.into(),
            lines: pair[0] + 1..pair[1],
            is_whole,
        })
    };
    starts.windows(2).filter_map(dump).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Line<'a> {
    /// Of the function with this name.
    Header(&'a str),
    Body,
    /// A type, a global or the target, known by this text.
    Entity(&'a str),
    /// Metadata and attribute groups, whose numbers hold in one dump only.
    Numbered,
    Other,
}

fn function_name(line: &str) -> &str {
    let name = &line[line.find('@').unwrap_or(0)..];
    let quoted = name.strip_prefix("@\"").and_then(|rest| rest.find('"')).unwrap_or(0);
    &name[..name.match_indices('(').map(|found| found.0).find(|&at| at > quoted).unwrap_or(name.len())]
}

fn classified(text: &str) -> Vec<(&str, Line<'_>)> {
    let (mut in_function, mut in_machine_code) = (false, false);
    let classify = |whole| {
        let line = str::trim(whole);
        in_machine_code = line.starts_with(MACHINE_CODE) || (in_machine_code && banner(line).is_none());
        let kind = match line.split_once(" = ") {
            _ if in_machine_code || banner(line).is_some() => Line::Other,
            _ if in_function => Line::Body,
            _ if line.starts_with("define ") => Line::Header(function_name(line)),
            _ if line.starts_with("declare ") => Line::Entity(function_name(line)),
            Some(_) if line.starts_with('!') || line.starts_with("attributes ") => Line::Numbered,
            Some((name, rest))
                if name.starts_with(['@', '$']) || name.starts_with("target ") || rest.starts_with("type ") =>
            {
                Line::Entity(name)
            }
            _ => Line::Other,
        };
        in_function = matches!(kind, Line::Header(_) | Line::Body) && line != "}";
        (whole, kind)
    };
    text.lines().map(classify).collect()
}

/// Blanks all lines but the `wanted`, and of those each entity that is defined elsewhere among them.
fn keeping(lines: &[(&str, Line)], wanted: impl Fn(usize, Line) -> bool) -> String {
    let headers = lines.iter().enumerate().filter(|&(index, line)| wanted(index, line.1));
    let mut defined = HashSet::from_iter(
        headers.filter_map(|(_, line)| if let Line::Header(name) = line.1 { Some(name) } else { None }),
    );
    let keep = |(index, &(text, kind))| {
        if wanted(index, kind) && !matches!(kind, Line::Entity(name) if !defined.insert(name)) { text } else { "" }
    };
    Vec::from_iter(lines.iter().enumerate().map(keep)).join("\n")
}

/// Every state of every function, and for each the index of its dump.
pub fn all_functions(text: &str, dumps: &[Dump]) -> (String, Vec<usize>) {
    let (lines, start) = (classified(text), dumps[0].lines.start);
    let headers = (start..lines.len()).filter(|&index| matches!(lines[index].1, Line::Header(_)));
    let homes = headers.map(|index| dumps.partition_point(|dump| dump.lines.start <= index) - 1).collect();
    (keeping(&lines, |index, kind| index >= start && !matches!(kind, Line::Numbered | Line::Other)), homes)
}

/// A dump that is no module takes its types, globals and target from earlier ones.
pub fn one_dump(text: &str, dump: &Dump) -> String {
    let lines = classified(text);
    let is_module = lines[dump.lines.clone()].iter().any(|line| matches!(line.1, Line::Entity(_) | Line::Numbered));
    keeping(&lines, |index, kind| match kind {
        Line::Entity(_) if !is_module => index < dump.lines.end,
        Line::Other => {
            !dump.is_whole && dump.lines.contains(&index) && (is_ir(lines[index].0) || is_label(lines[index].0))
        }
        _ => dump.lines.contains(&index),
    })
}
