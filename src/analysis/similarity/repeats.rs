//! Repeated runs of symbols, in the order of a walk over the text's suffix tree. The tree itself is never built.

use super::Text;
use super::table_order::in_table_order;
use crate::ir::IndexMap;

const SHORTEST: usize = 2;

#[derive(Debug)]
pub struct Repeat {
    pub length: usize,
    /// Only those occurrences that no other continues as they do: the rest belong to a longer repeat.
    pub starts: Vec<usize>,
}

impl Text {
    /// Longest first. None if more than `budget` symbols would have to be compared.
    pub fn repeats(&self, mut budget: usize) -> Option<Vec<Repeat>> {
        let symbols = &self.symbols;
        let (mut repeats, mut pending) = (Vec::new(), vec![(Vec::from_iter(0..symbols.len()), 0)]);
        // The text ends in a symbol of its own, so two occurrences part before it runs out.
        while let Some((starts, mut length)) = pending.pop() {
            let is_root = length == 0;
            while !is_root && starts.iter().all(|&start| symbols[start + length] == symbols[starts[0] + length]) {
                (length, budget) = (length + 1, budget.checked_sub(starts.len())?);
            }
            budget = budget.checked_sub(starts.len())?;
            let mut branches: IndexMap<u32, Vec<usize>> = IndexMap::default();
            starts.into_iter().for_each(|start| branches.entry(symbols[start + length]).or_default().push(start));
            if !is_root {
                branches.swap_indices(0, 1);
            }
            let (leaves, inner): (Vec<_>, Vec<_>) =
                in_table_order(branches).into_iter().map(|branch| branch.1).partition(|starts| starts.len() == 1);
            pending.extend(inner.into_iter().map(|starts| (starts, length + 1)));
            if length >= SHORTEST && leaves.len() > 1 {
                budget = budget.checked_sub(length * leaves.len())?;
                repeats.push(Repeat { length, starts: leaves.concat() });
            }
        }
        repeats.sort_by_key(|repeat| std::cmp::Reverse(repeat.length));
        Some(repeats)
    }
}
