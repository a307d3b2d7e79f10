//! A lesson is read or refused, and its exercises can be solved.
#![no_main]

const IR: &str = include_str!("../../www/examples/traffic-light.ll");

libfuzzer_sys::fuzz_target!(|markdown: &str| {
    phiscope::fuzzing::read_lesson(markdown, IR);
});
