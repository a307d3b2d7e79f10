//! Moving an instruction out of a loop.

use crate::ir::Inst;
use crate::trace::Recorder;

/// Moves a speculatable instruction in front of `next`. It loses its metadata, which may have held only where it was.
pub fn hoist(rec: &mut Recorder, inst: Inst, next: Inst) {
    rec.move_before(inst, next);
    for attachment in rec[inst].attachments.clone() {
        let kind = rec.symbols.text(attachment.kind).into_owned();
        if !matches!(kind.as_str(), "dbg" | "prof" | "DIAssignID") {
            rec.attach(inst, &kind, None);
        }
    }
}
