//! Input that is not valid: no pass runs, and a step points at each fault.

use crate::analysis::verify_function;
use crate::ir::Diagnostic;
use crate::trace::{Mark, Note, Recorder, phrase};

const MAX_FAULTS: usize = 50;

/// `text` is what the module was read from.
pub fn refuse_invalid(rec: &mut Recorder, text: &str) {
    let faults = rec
        .definitions()
        .flat_map(|function| verify_function(rec, function).into_iter().map(move |fault| (function, fault)));
    let faults = Vec::from_iter(faults.take(MAX_FAULTS));
    rec.in_module(phrase!("The input is not valid"), |rec| {
        rec.section(phrase!("Faults"), |rec| {
            for (function, fault) in faults {
                let line = Diagnostic::at(text, fault.inst.map_or(0, |inst| rec[inst].offset as usize), "").line;
                rec.turn_to(Some(function));
                rec.step(Note {
                    title: phrase!("Line {line}", line),
                    what: phrase!("Line {line}: {fault}.", line, fault = fault.describe(rec)),
                    why: phrase!("The passes refuse IR that is not valid, as LLVM's do."),
                    llvm: "verifyFunction",
                    marks: vec![fault.inst.map_or(Mark::Block(fault.block), |inst| Mark::Inst(inst, "fault"))],
                    ..Note::default()
                });
            }
        });
    });
}
