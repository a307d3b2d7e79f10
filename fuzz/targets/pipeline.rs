//! The passes on a text's RUN line turn valid IR into valid IR, and each step can be drawn. A log plays, or is refused.
#![no_main]

#[path = "../../tests/suite/support/exercise.rs"]
mod exercise;
mod words;

use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|source: &str| {
    exercise::exercise(source, None);
});

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    words::mutate(data, size, room, &mut Rng::with_seed(seed.into()))
});
