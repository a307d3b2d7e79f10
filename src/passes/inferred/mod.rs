//! Plays a compiler's log. Its passes ran elsewhere, so the edits are inferred from the dumps on either side.

mod credit;
mod editing;
mod header;
mod matching;
mod wording;

use crate::intake::{Dump, Outline, runs_of_dumps};
use crate::ir::{Global, HashMap};
use crate::trace::Recorder;
use credit::Credits;
use editing::Labels;

/// `states` holds a function, a later state of it, and the index of that state's dump.
pub fn play_log(rec: &mut Recorder, dumps: &[Dump], states: &[(Global, Global, usize)]) {
    play_outline(rec, dumps, states, Outline { runs: runs_of_dumps(dumps), ..Outline::default() });
}

/// The same, with the banners that have no dump.
pub(crate) fn play_outline(rec: &mut Recorder, dumps: &[Dump], states: &[(Global, Global, usize)], outline: Outline) {
    let mut credits = Credits::new(rec, &outline.runs, dumps);
    let mut last_seen: HashMap<Global, (usize, Global)> = HashMap::default();
    let mut labels = Labels::of(rec);
    rec.in_module(wording::log_title(), |rec| {
        for &(function, state, index) in states {
            let previous = last_seen.insert(function, (index, state));
            // A function's first dump is where it starts from.
            let Some((previous, previous_state)) = previous else { continue };
            if rec.is_exhausted() {
                break;
            }
            rec.turn_to(Some(function));
            let suspects = credits.suspects(rec, function, previous, index);
            if state == previous_state {
                continue;
            }
            if rec.signature(function).ty != rec.signature(state).ty {
                credits.note_new_type(function, index, &suspects);
            }
            let edits_before = rec.edit_count();
            editing::become_state(rec, state, &mut labels);
            if !rec.has_pending_edits() {
                continue;
            }
            let runs = Vec::from_iter(suspects.iter().map(|&run| &outline.runs[run]));
            let edits = rec.edits_since(edits_before);
            let (title, note) = wording::dump(rec, function, &dumps[index], &runs, previous + 1, edits);
            rec.begin_stage();
            rec.section(title, |rec| rec.step(note));
            credits.credit(&suspects, function, rec.step_count());
        }
    });
    rec.set_log(outline.header, credits.into_pass_runs());
}
