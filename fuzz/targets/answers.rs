//! An answer file is marked or refused.
#![no_main]

mod words;

use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use phiscope::fuzzing::Marker;

thread_local! {
    static MARKER: Marker = Marker::of_lesson(include_str!("../../tests/cases/exercises/week.md"));
}

fuzz_target!(|answers: &str| {
    MARKER.with(|marker| marker.mark(answers));
});

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    words::mutate(data, size, room, &mut Rng::with_seed(seed.into()))
});
