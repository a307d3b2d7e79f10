//! Finds runs of instructions that do the same to their operands, anywhere in a module.
//!
//! ```text
//! %x = add %a, 1     symbols 0 1     numbers  3 = add 1, 2        %u = add %p, 7
//! %y = mul %x, %a    repeat          that pair 4 = mul 3, 1   ⇔   %v = mul %u, %p
//! ```

mod candidate;
mod pairing;
mod repeats;
mod symbols;
mod table_order;

pub use candidate::{Candidate, compared_operands};
pub use repeats::Repeat;
pub use symbols::{Matching, Text};

use crate::ir::{HashMap, Module};
use table_order::in_table_order;

/// Candidates that match. Their canonical numbers are the value numbers of the first.
pub type Group = Vec<Candidate>;

/// Each repeat is sorted into groups. A group of one is dropped.
pub fn find_groups(module: &Module, text: &Text, repeats: &[Repeat]) -> Vec<Group> {
    let mut found = Found::default();
    for repeat in repeats {
        let mut groups: Vec<Group> = Vec::new();
        for &start in &repeat.starts {
            let mut candidate = Candidate::of(module, text, start, repeat.length);
            let joined = groups.iter_mut().find_map(|group| {
                let founder = &group[0];
                let pairing = found
                    .inherited_pairing(module, founder, &candidate)
                    .or_else(|| pairing::find(module, founder, &candidate))?;
                Some((group, pairing))
            });
            match joined {
                Some((group, pairing)) => {
                    candidate.is_faithful = pairing::fits(module, &group[0], &candidate, &pairing);
                    candidate.canonical = pairing;
                    group.push(candidate);
                }
                None => groups.push(vec![candidate]),
            }
        }
        for (_, group) in in_table_order((0..).zip(groups)).into_iter().filter(|(_, group)| group.len() > 1) {
            found.add(group);
        }
    }
    found.groups
}

#[derive(Default)]
struct Found {
    groups: Vec<Group>,
    /// The members that end at a position, each as its group and its place in that.
    by_end: HashMap<usize, Vec<(u32, usize)>>,
}

impl Found {
    fn add(&mut self, group: Group) {
        for (place, member) in group.iter().enumerate() {
            self.by_end.entry(member.end()).or_default().push((self.groups.len() as u32, place));
        }
        self.groups.push(group);
    }

    /// The tails of two longer runs that match are paired as those runs are.
    fn inherited_pairing(&self, module: &Module, founder: &Candidate, other: &Candidate) -> Option<Vec<u32>> {
        let around_other: HashMap<u32, usize> = self.by_end.get(&other.end())?.iter().copied().collect();
        let mut around_founder = in_table_order(self.by_end.get(&founder.end())?.iter().copied()).into_iter();
        let (group, places) =
            around_founder.find_map(|(group, place)| Some((group, [place, *around_other.get(&group)?])))?;
        let [large_founder, large_other] = places.map(|place| &self.groups[group as usize][place]);
        let in_founder: HashMap<u32, u32> = founder
            .numbered()
            .filter_map(|(value, number)| Some((large_founder.canonical_of(value)?, number)))
            .collect();
        let pairing: Vec<u32> = other
            .numbered()
            .map(|(value, _)| in_founder.get(&large_other.canonical_of(value)?).copied())
            .collect::<Option<_>>()?;
        pairing::fits(module, founder, other, &pairing).then_some(pairing)
    }
}
