//! What `-print-after-all` and `-print-changed` write: banners, each with a dump of a module, a function or a loop.

mod attributes;
mod banner;
mod flaws;
mod history;
mod margin;
mod runs;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use banner::Target;
pub(crate) use history::History;
pub(crate) use runs::{LoggedRun, runs_of_dumps};

pub(super) use flaws::{note_on_quiet, refuse_diff, without_unfinished};
pub(super) use margin::Margin;

use super::tidy::{is_ir, is_label};
use crate::ir::{HashMap, HashSet};
use crate::trace::LogHeader;
use banner::title as banner;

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

/// What a log says besides its dumps.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub header: LogHeader,
    pub runs: Vec<LoggedRun>,
}

impl Outline {
    pub(crate) fn of(text: &str, dumps: &[Dump]) -> Self {
        Self { header: runs::header(text), runs: runs::runs(text, dumps) }
    }
}

pub fn is_log(text: &str) -> bool {
    if !text.contains("*** IR Dump ") {
        return false;
    }
    text.lines().any(|line| banner(line).is_some()) || Margin::of(text.lines()).is_some()
}

/// Those that hold IR.
pub fn dumps(text: &str) -> Vec<Dump> {
    let lines = Vec::from_iter(text.lines());
    let mut starts = Vec::from_iter((0..lines.len()).filter(|&index| banner(lines[index]).is_some()));
    starts.push(lines.len());
    let mut dumps = Vec::new();
    for (&start, &end) in starts.iter().zip(&starts[1..]) {
        let Some(title) = banner(lines[start]).and_then(|banner| banner.strip_prefix("Dump ")) else { continue };
        let body = &lines[start + 1..end];
        let is_whole = body.iter().any(|line| line.trim_start().starts_with("define "));
        if is_whole || body.iter().any(|line| line.trim() == "; Loop:") {
            dumps.push(Dump { banner: title.into(), lines: start + 1..end, is_whole });
        }
    }
    dumps
}

#[derive(Clone, Copy, PartialEq)]
enum Role<'a> {
    /// Of the function with this name.
    Header(&'a str),
    Body,
    /// A type, a global or the target, known by this text.
    Entity(&'a str),
    /// Metadata and attribute groups, whose numbers hold in one dump only.
    Numbered,
    Other,
}

struct Line<'a> {
    text: &'a str,
    role: Role<'a>,
}

/// From the `@` to the parameters. A name in quotes may hold parentheses itself.
fn function_name(line: &str) -> &str {
    let name = &line[line.find('@').unwrap_or(0)..];
    let quoted_length = name.strip_prefix("@\"").and_then(|rest| rest.find('"')).unwrap_or(0);
    let mut parentheses = name.match_indices('(').map(|(position, _)| position);
    let end = parentheses.find(|&position| position > quoted_length).unwrap_or(name.len());
    &name[..end]
}

fn role_outside_functions(line: &str) -> Role<'_> {
    if line.starts_with("define ") {
        return Role::Header(function_name(line));
    }
    if line.starts_with("declare ") {
        return Role::Entity(function_name(line));
    }
    let Some((name, definition)) = line.split_once(" = ") else { return Role::Other };
    if line.starts_with('!') || line.starts_with("attributes ") {
        Role::Numbered
    } else if name.starts_with(['@', '$']) || name.starts_with("target ") || definition.starts_with("type ") {
        Role::Entity(name)
    } else {
        Role::Other
    }
}

fn classified(log: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::with_capacity(log.lines().count());
    let mut in_function = false;
    let mut in_machine_code = false;
    for text in log.lines() {
        let trimmed = text.trim();
        let is_banner = banner(trimmed).is_some();
        in_machine_code = trimmed.starts_with(MACHINE_CODE) || (in_machine_code && !is_banner);
        let role = if in_machine_code || is_banner {
            Role::Other
        } else if in_function {
            Role::Body
        } else {
            role_outside_functions(trimmed)
        };
        in_function = matches!(role, Role::Header(_) | Role::Body) && trimmed != "}";
        lines.push(Line { text, role });
    }
    lines
}

/// Blanks all lines but the wanted, and of those each entity that is defined elsewhere among them.
fn keeping<'a>(lines: &[Line<'a>], is_wanted: impl Fn(usize, Role) -> bool) -> Vec<Cow<'a, str>> {
    let mut defined = HashSet::default();
    for (index, line) in lines.iter().enumerate() {
        if let Role::Header(name) = line.role
            && is_wanted(index, line.role)
        {
            defined.insert(name);
        }
    }
    let mut kept = vec![Cow::Borrowed(""); lines.len()];
    for (index, line) in lines.iter().enumerate() {
        if !is_wanted(index, line.role) {
            continue;
        }
        let is_new = match line.role {
            Role::Entity(name) => defined.insert(name),
            _ => true,
        };
        if is_new {
            kept[index] = line.text.into();
        }
    }
    kept
}

/// One function in one dump.
pub struct Definition {
    pub dump: usize,
    /// An earlier definition with the same text. This one is then left out of the text to read.
    pub repeats: Option<usize>,
}

/// Every state of every function, and where each is defined.
pub fn all_functions(text: &str, dumps: &[Dump]) -> (String, Vec<Definition>) {
    let lines = classified(text);
    let start = dumps[0].lines.start;
    let mut kept = keeping(&lines, |index, role| index >= start && !matches!(role, Role::Numbered | Role::Other));
    let mut definitions = Vec::new();
    // A function's first dump becomes the function itself, which is edited, so it cannot stand for a later one.
    let mut known_names = HashSet::default();
    let mut latest_states: HashMap<&str, (usize, Range<usize>)> = HashMap::default();
    for header in start..lines.len() {
        let Role::Header(name) = lines[header].role else { continue };
        if let Some(spelled) = attributes::spelled_out(lines[header].text, lines[header - 1].text) {
            kept[header] = spelled.into();
        }
        let body_length = lines[header + 1..].iter().take_while(|line| line.role == Role::Body).count();
        let own_lines = header..header + 1 + body_length;
        let mut repeats = None;
        match latest_states.get(name) {
            Some((earlier, its_lines)) if kept[its_lines.clone()] == kept[own_lines.clone()] => {
                repeats = Some(*earlier);
                kept[own_lines].fill("".into());
            }
            _ if known_names.insert(name) => {}
            _ => {
                latest_states.insert(name, (definitions.len(), own_lines));
            }
        }
        let dump = dumps.partition_point(|dump| dump.lines.start <= header) - 1;
        definitions.push(Definition { dump, repeats });
    }
    drop(lines);
    (kept.join("\n"), definitions)
}

/// A dump that is no module takes its types, globals and target from earlier ones.
pub fn one_dump(text: &str, dump: &Dump) -> String {
    let lines = classified(text);
    let is_module = lines[dump.lines.clone()].iter().any(|line| matches!(line.role, Role::Entity(_) | Role::Numbered));
    let kept = keeping(&lines, |index, role| match role {
        Role::Entity(_) if !is_module => index < dump.lines.end,
        // The blocks of a loop stand in no function.
        Role::Other => {
            let text = lines[index].text;
            !dump.is_whole && dump.lines.contains(&index) && (is_ir(text) || is_label(text))
        }
        _ => dump.lines.contains(&index),
    });
    kept.join("\n")
}
