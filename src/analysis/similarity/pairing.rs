//! Whether two candidates with the same symbols also pass their values around in the same way.

use smallvec::SmallVec;

use super::table_order::in_table_order;
use super::{Candidate, compared_operands};
use crate::ir::{IndexMap, Inst, Module, Opcode};

/// For each number of one candidate, those of the other that may still be its partner.
type Choices = IndexMap<u32, Numbers>;
type Numbers = SmallVec<[u32; 4]>;

fn commutes(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Add | Opcode::Mul | Opcode::And | Opcode::Or | Opcode::Xor)
}

/// The numbers of an instruction's result and then of its operands.
fn numbers(module: &Module, candidate: &Candidate, inst: Inst) -> Numbers {
    [inst.into()]
        .into_iter()
        .chain(compared_operands(&module[inst]))
        .filter_map(|value| candidate.number_of(value))
        .collect()
}

/// Each of `own` must pair with one of `partners`. None if that leaves one of them no choice.
fn narrow(choices: &mut Choices, own: &[u32], partners: &[u32]) -> Option<()> {
    for &number in own {
        let open = choices.entry(number).or_insert_with(|| partners.into());
        open.dedup();
        open.retain(|partner| partners.contains(partner));
        let settled = Some(*open.first()?).filter(|_| open.len() == 1);
        for rival in own.iter().filter(|&&rival| rival != number) {
            if let Some(open) = choices.get_mut(rival) {
                open.retain(|partner| Some(*partner) != settled);
                open.first()?;
            }
        }
    }
    Some(())
}

/// Blocks that two instructions name are both outside their candidates, or inside at the same place.
fn blocks_correspond(module: &Module, sides: [(&Candidate, Inst); 2]) -> bool {
    let [a, b] = sides.map(|(candidate, inst)| {
        module[inst].values().filter_map(|value| value.as_block()).map(|block| candidate.blocks.get_index_of(&block))
    });
    a.eq(b)
}

/// For each of `other`'s numbers in turn, its partner in `founder`.
pub(super) fn find(module: &Module, founder: &Candidate, other: &Candidate) -> Option<Vec<u32>> {
    (founder.value_count() == other.value_count()).then_some(())?;
    let (mut forward, mut backward) = (Choices::default(), Choices::default());
    for (&a, &b) in founder.insts.iter().zip(&other.insts) {
        blocks_correspond(module, [(founder, a), (other, b)]).then_some(())?;
        let (own, partners) = (numbers(module, founder, a), numbers(module, other, b));
        let width = if commutes(module[a].opcode) { 2 } else { 1 };
        for (own, partners) in
            [(&own[..1], &partners[..1])].into_iter().chain(own[1..].chunks(width).zip(partners[1..].chunks(width)))
        {
            narrow(&mut forward, own, partners)?;
            narrow(&mut backward, partners, own)?;
        }
    }
    // What is still open is settled in the order of LLVM's tables.
    let mut pairing = vec![0; other.numbered().count()];
    for (number, open) in in_table_order(forward) {
        let is_free = |&partner: &u32| {
            pairing[partner as usize - 1] == 0 && (open.len() == 1 || backward[&partner].contains(&number))
        };
        if let Some(partner) =
            in_table_order(open.iter().map(|&partner| (partner, ()))).into_iter().map(|entry| entry.0).find(is_free)
        {
            pairing[partner as usize - 1] = number;
        }
    }
    Some(pairing)
}

/// Whether `other` computes what `founder` does, once each value stands for its partner.
pub(super) fn fits(module: &Module, founder: &Candidate, other: &Candidate, pairing: &[u32]) -> bool {
    let mut taken = vec![false; founder.numbered().count().max(pairing.len()) + 1];
    pairing.iter().all(|&partner| taken.get_mut(partner as usize).is_some_and(|taken| !std::mem::replace(taken, true)))
        && founder.insts.iter().zip(&other.insts).all(|(&a, &b)| {
            let (mut own, mut paired) = (numbers(module, founder, a), numbers(module, other, b));
            own.iter_mut().for_each(|number| *number = founder.canonical[*number as usize - 1]);
            paired.iter_mut().for_each(|number| *number = pairing[*number as usize - 1]);
            blocks_correspond(module, [(founder, a), (other, b)])
                && (own == paired || (commutes(module[a].opcode) && own[..] == [paired[0], paired[2], paired[1]]))
        })
}
