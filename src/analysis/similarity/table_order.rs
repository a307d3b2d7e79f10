//! The order in which LLVM's hash tables give back integer keys. It settles ties that show in the output.

const FIRST_SIZE: usize = 64;
const MULTIPLIER: u32 = 37;

/// The keys must differ, and come in the order they are inserted.
pub(super) fn in_table_order<T>(entries: impl IntoIterator<Item = (u32, T)>) -> Vec<(u32, T)> {
    let empty = |size: usize| Vec::from_iter((0..size).map(|_| None));
    let mut buckets = empty(FIRST_SIZE);
    for (count, entry) in (1..).zip(entries) {
        if 4 * count >= 3 * buckets.len() {
            let doubled = empty(2 * buckets.len());
            std::mem::replace(&mut buckets, doubled).into_iter().flatten().for_each(|old| place(&mut buckets, old));
        }
        place(&mut buckets, entry);
    }
    buckets.into_iter().flatten().collect()
}

fn place<T>(buckets: &mut [Option<(u32, T)>], entry: (u32, T)) {
    let (mut index, mut stride) = (entry.0.wrapping_mul(MULTIPLIER) as usize % buckets.len(), 1);
    while buckets[index].is_some() {
        (index, stride) = ((index + stride) % buckets.len(), stride + 1);
    }
    buckets[index] = Some(entry);
}
