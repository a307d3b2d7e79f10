//! Any text is read, printed and drawn, or refused.
#![no_main]

#[path = "../../tests/suite/support/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|source: &str| {
    exercise::exercise(source, Some(""));
});
