//! The passes on a text's RUN line turn valid IR into valid IR.
#![no_main]

#[path = "../../tests/suite/support/exercise.rs"]
mod exercise;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_target!(|source: &str| {
    exercise::exercise(source, None);
});

// Changed bytes seldom get past the reader. A word in place of a like one often does.
fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut words = Vec::from_iter(data[..size].split_inclusive(|byte| b" \n,()".contains(byte)));
    let mut random = fastrand::Rng::with_seed(seed.into());
    if words.is_empty() || random.u8(..8) == 0 {
        return fuzzer_mutate(data, size, room);
    }
    let place = random.usize(..words.len());
    let kind =
        |word: &[u8]| (word[0].is_ascii_digit(), word[0].is_ascii_alphabetic(), word[0] == b'%', word[word.len() - 1]);
    let like = Vec::from_iter(words.iter().copied().filter(|word| kind(word) == kind(words[place])));
    words[place] = like[random.usize(..like.len())];
    let changed = words.concat();
    let size = changed.len().min(room).min(data.len());
    data[..size].copy_from_slice(&changed[..size]);
    size
});
