//! The code that an element downloads only when it needs it.
//!
//! A part is all that is reached through a few function pointers, its entries, and in no other way. `xtask/src/split` moves it
//! to a file of its own. A call of an entry whose part is missing traps, so `Request::parts` may name too many parts,
//! but never too few.

use super::inside::step_inside;
use super::{Error, Run};
use crate::intake::{Dump, Outline};
use crate::ir::{Diagnostic, Global};
use crate::passes::{Entry, Pipeline, Settings, link, play_outline, run_as_epilogue};
use crate::trace::Recorder;

type StepInside = fn(&str, usize, &Settings, fn(usize)) -> Result<Run, Error>;
type LinkFiles = fn(&mut Recorder, &str) -> Result<Vec<String>, Diagnostic>;
type PlayLog = fn(&mut Recorder, &[Dump], &[(Global, Global, usize)], Outline);

pub(super) static STEP_INSIDE: Entry<StepInside> = Entry(step_inside);
pub(super) static LINK_FILES: Entry<LinkFiles> = Entry(link);
pub(super) static PLAY_LOG: Entry<PlayLog> = Entry(play_outline);
pub(super) static RUN_EPILOGUE: Entry<fn(&mut Recorder, &Pipeline)> = Entry(run_as_epilogue);

/// Each entry's address, after the name of its part.
#[cfg(target_arch = "wasm32")]
pub(crate) fn entries() -> Vec<(&'static str, usize)> {
    let mut entries = vec![
        ("inside", STEP_INSIDE.function() as usize),
        ("files", LINK_FILES.function() as usize),
        ("log", PLAY_LOG.function() as usize),
        ("cleanup", RUN_EPILOGUE.function() as usize),
    ];
    for pass in crate::passes::DESCRIPTIONS {
        for address in pass.entries() {
            entries.push((pass.name, address));
        }
    }
    entries
}

#[cfg(target_arch = "wasm32")]
impl super::Request {
    /// The names of the parts that running this may call. `all` stands for every part.
    pub(crate) fn parts(&self) -> Vec<&'static str> {
        let Ok((passes, settings)) = self.passes_and_settings() else { return Vec::new() };
        // Only the log can say which passes run.
        if settings.get::<usize>(crate::passes::INSIDE) > 0 {
            return vec!["all"];
        }
        let Ok(pipeline) = passes.parse::<Pipeline>() else { return Vec::new() };
        let mut parts = pipeline.pass_names();
        if self.epilogue {
            parts.push("cleanup");
        }
        if parts.contains(&"link") || self.source.contains(";---") {
            parts.push("files");
        }
        // A terminal's colours may stand in the middle of a banner's words.
        if self.source.contains("Dump") || self.source.contains('\x1b') {
            parts.push("log");
        }
        parts
    }
}
