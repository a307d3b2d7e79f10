//! Decides whether the paths may be copied, and whether that pays.

use super::paths::Path;
use super::{Machine, NAME, wording};
use crate::analysis::{CostModel, Target, ephemeral_values};
use crate::ir::{Block, Const, HashSet, IndexMap, IndexSet, Inst, Module, Opcode, Type};
use crate::passes::Options;
use crate::trace::{Recorder, RemarkKind};

pub(super) enum Refusal {
    OnlyDefault,
    Uncopyable(Inst, Uncopyable),
    CloneRate { copied: usize, original: usize, limit: f64 },
    OuterUses { edges: Vec<(Block, Block)>, limit: usize },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Uncopyable {
    NoDuplicate,
    IndirectBranch,
    Token,
    Convergent,
}

/// What copying costs.
pub(super) struct Account {
    /// Per block: how often it is copied, and the size of one copy.
    pub blocks: IndexMap<Block, (u64, u64)>,
    pub size: u64,
    /// The jump table's size, or else the number of comparisons that the switch takes.
    pub divisor: u64,
    pub has_jump_table: bool,
    pub threshold: u64,
    pub target: Target,
}

impl Account {
    pub fn cost(&self) -> u64 {
        self.size / self.divisor
    }
}

pub(super) fn accepts(rec: &mut Recorder, machine: Machine, paths: &[Path], options: &Options) -> bool {
    let (kind, message) = match weigh(rec, machine, paths, options) {
        Ok(account) => {
            let (cost, threshold) = (account.cost(), account.threshold);
            wording::show_account(rec, &account);
            rec.step(wording::verdict(&account));
            match cost <= threshold {
                true => (RemarkKind::Passed, "Switch statement jump-threaded.".into()),
                false => (
                    RemarkKind::Missed,
                    format!("Duplication cost exceeds the cost threshold (cost={cost}, threshold={threshold})."),
                ),
            }
        }
        Err(refusal) => {
            rec.step(wording::refused(rec, machine, &refusal));
            let message = match refusal {
                Refusal::OnlyDefault => return false,
                Refusal::Uncopyable(_, Uncopyable::Convergent) => "Contains convergent instructions.",
                Refusal::Uncopyable(..) => "Contains non-duplicatable instructions.",
                Refusal::CloneRate { .. } => "Too much instructions will be cloned.",
                Refusal::OuterUses { .. } => "Too much blocks with outer uses.",
            };
            (RemarkKind::Missed, message.into())
        }
    };
    rec.remark(kind, NAME, machine.switch, message);
    kind == RemarkKind::Passed
}

fn weigh(module: &Module, machine: Machine, paths: &[Path], options: &Options) -> Result<Account, Refusal> {
    let successors = module[machine.switch].successors().count() as u64;
    if successors == 1 {
        return Err(Refusal::OnlyDefault);
    }
    let function = module[machine.block].function.expect("the switch is in a function");
    let ephemeral = ephemeral_values(module, function);
    let mut copies: IndexMap<Block, u64> = IndexMap::default();
    for (block, _) in counted_copies(module, machine, paths, &ephemeral)? {
        *copies.entry(block).or_default() += 1;
    }

    let length = |block: &Block| module.insts(*block).count();
    let copied = copies.iter().map(|(block, &count)| length(block) * count as usize).sum();
    let (original, limit) = (copies.keys().map(length).sum(), options.dfa_max_cloned_rate);
    if copied as f64 / original as f64 > limit {
        return Err(Refusal::CloneRate { copied, original, limit });
    }

    let edges = copies.keys().flat_map(|&block| module.successors(block).map(move |next| (block, next)));
    let edges: Vec<_> =
        edges.filter(|&(_, next)| !copies.contains_key(&next) && module.predecessors(next).nth(1).is_none()).collect();
    if edges.len() > options.dfa_max_out_use_blocks as usize {
        return Err(Refusal::OuterUses { edges, limit: options.dfa_max_out_use_blocks as usize });
    }

    let model = CostModel::new(module, function);
    let size_of =
        |block| module.insts(block).filter(|inst| !ephemeral.contains(inst)).map(|inst| model.code_size(inst)).sum();
    let blocks: IndexMap<_, _> = copies.into_iter().map(|(block, count)| (block, (count, size_of(block)))).collect();
    let table = model.jump_table_size(machine.switch);
    Ok(Account {
        size: blocks.values().map(|(count, size)| count * size).sum(),
        blocks,
        divisor: table.unwrap_or(successors.next_power_of_two().ilog2().into()),
        has_jump_table: table.is_some(),
        threshold: options.dfa_cost_threshold.into(),
        target: model.target,
    })
}

/// The (block, state) pairs that LLVM counts, provided that they may all be copied.
fn counted_copies(
    module: &Module,
    machine: Machine,
    paths: &[Path],
    ephemeral: &HashSet<Inst>,
) -> Result<IndexSet<(Block, Const)>, Refusal> {
    let first_obstacle = |blocks: &[Block], matters: fn(Uncopyable) -> bool| {
        let insts = blocks.iter().flat_map(|&block| module.insts(block)).filter(|inst| !ephemeral.contains(inst));
        let obstacles = insts.filter_map(|inst| Some((obstacle(module, inst).filter(|&why| matters(why))?, inst)));
        obstacles.min().map_or(Ok(()), |(why, inst)| Err(Refusal::Uncopyable(inst, why)))
    };
    let mut pairs = IndexSet::default();
    for path in paths {
        // LLVM neither counts nor checks a path whose constant comes straight from the switch, yet copies it.
        if path.source == machine.block {
            pairs.insert((machine.block, path.state));
        } else {
            pairs.extend(path.blocks.iter().map(|&block| (block, path.state)));
            first_obstacle(&path.blocks, |_| true)?;
        }
    }
    // A token on such a path would need a PHI, and `opt` would abort.
    paths.iter().try_for_each(|path| first_obstacle(&path.blocks, |why| why == Uncopyable::Token))?;
    Ok(pairs)
}

fn obstacle(module: &Module, inst: Inst) -> Option<Uncopyable> {
    let data = &module[inst];
    if data.ty == Type::TOKEN && module.users(inst.into()).any(|user| module[user].block != data.block) {
        Some(Uncopyable::Token)
    } else if data.opcode == Opcode::IndirectBr {
        Some(Uncopyable::IndirectBranch)
    } else if module.call_has_attribute(inst, "noduplicate") {
        Some(Uncopyable::NoDuplicate)
    } else {
        module.call_has_attribute(inst, "convergent").then_some(Uncopyable::Convergent)
    }
}
