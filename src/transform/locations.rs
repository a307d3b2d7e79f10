//! Source locations for new instructions.

use crate::ir::{Inst, InstData, Md, MdData, MdOperand, Module};
use crate::trace::Recorder;

/// `data`, with the source location of `source`.
pub fn located(module: &Module, mut data: InstData, source: Inst) -> InstData {
    data.attachments.splice(0..0, module.debug_location(source));
    data
}

/// `atom` is a rank and a group.
fn new_location(
    rec: &mut Recorder,
    line: &str,
    column: Option<&str>,
    (scope, inlined_at): (Option<Md>, Option<Md>),
    atom: Option<(u64, u64)>,
) -> Md {
    let fields = vec![
        ("line", Some(rec.literal(line))),
        ("column", column.map(|column| rec.literal(column))),
        ("scope", scope.map(MdOperand::Ref)),
        ("inlinedAt", inlined_at.map(MdOperand::Ref)),
        ("atomGroup", atom.map(|atom| rec.literal(atom.1.to_string()))),
        ("atomRank", atom.map(|atom| rec.literal(atom.0.to_string()))),
    ];
    let node = rec.debug_node("DILocation", fields);
    rec.metadata(MdData::Node(node))
}

/// In the scope of `location`, but on no line.
pub fn location_at_line_zero(rec: &mut Recorder, location: Md) -> Md {
    new_location(rec, "0", None, (rec.md_reference(location, "scope"), rec.md_reference(location, "inlinedAt")), None)
}

/// Right in `scope`, at the line and column of `model` or else on no line.
pub fn location_in(rec: &mut Recorder, scope: Md, model: Option<Md>) -> Md {
    let [line, column] = ["line", "column"].map(|label| rec.md_literal(model?, label).map(String::from));
    new_location(rec, line.as_deref().unwrap_or("0"), column.as_deref(), (Some(scope), None), None)
}

/// What two locations have in common.
pub fn merged_location(rec: &mut Recorder, a: Md, b: Md) -> Md {
    if rec[a] == rec[b] {
        return a;
    }
    // Of the calls that each was inlined through, the innermost two that lie in one function are compared.
    let calls = |location| {
        Vec::from_iter(std::iter::successors(Some(location), |&inner| rec.md_reference(inner, "inlinedAt")).take(100))
    };
    let place = |location| (rec.subprogram_around(location), rec.md_reference(location, "inlinedAt"));
    let partner = |a| calls(b).into_iter().find(|&b| place(a) == place(b)).map(|b| (a, b));
    let (a, b) = calls(a).into_iter().find_map(partner).unwrap_or((a, b));
    let shared = |label| {
        rec.md_literal(a, label).filter(|text| Some(text) == rec.md_literal(b, label).as_ref()).map(String::from)
    };
    let line = shared("line");
    let column = shared("column").filter(|_| line.is_some());
    let scope = rec.scopes_around(b).skip(1).find(|&scope| rec.scopes_around(a).any(|other| other == scope));
    // On one line, the more important of the two atoms lives on.
    let atom = |location| Some((rec.md_literal(location, "atomRank")?.parse().ok()?, rec.atom_group(location)?));
    let atom = [a, b].into_iter().filter_map(atom).min().filter(|_| line.is_some());
    new_location(
        rec,
        line.as_deref().unwrap_or("0"),
        column.as_deref(),
        (scope.or(rec.md_reference(a, "scope")), place(a).1),
        atom,
    )
}
