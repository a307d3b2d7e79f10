//! A mutation for text. Changed bytes seldom get past a reader, but a word in place of a like one often does.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;

/// One mutation in this many is left to libFuzzer.
const BYTE_MUTATION_ODDS: u8 = 8;

/// A word ends with one of these.
const SEPARATORS: &[u8] = b" \n,()";

/// Whether both words are numbers, keywords, local names or something else, and end with the same separator.
fn is_alike(a: &[u8], b: &[u8]) -> bool {
    a[0].is_ascii_digit() == b[0].is_ascii_digit()
        && a[0].is_ascii_alphabetic() == b[0].is_ascii_alphabetic()
        && a.starts_with(b"%") == b.starts_with(b"%")
        && a.last() == b.last()
}

/// Changes the first `size` bytes of `data`, and returns their new number, which is at most `room`.
pub fn mutate(data: &mut [u8], size: usize, room: usize, random: &mut Rng) -> usize {
    let mut words = Vec::from_iter(data[..size].split_inclusive(|byte| SEPARATORS.contains(byte)));
    if words.is_empty() || random.u8(..BYTE_MUTATION_ODDS) == 0 {
        return fuzzer_mutate(data, size, room);
    }
    let place = random.usize(..words.len());
    let like = Vec::from_iter(words.iter().copied().filter(|word| is_alike(word, words[place])));
    words[place] = like[random.usize(..like.len())];
    let changed = words.concat();
    replace(data, room, &changed)
}

pub fn replace(data: &mut [u8], room: usize, changed: &[u8]) -> usize {
    let size = changed.len().min(room).min(data.len());
    data[..size].copy_from_slice(&changed[..size]);
    size
}
