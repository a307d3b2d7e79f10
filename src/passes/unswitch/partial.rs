//! Partially invariant conditions: the header tests memory, and one of its sides leaves that memory alone.
//! Once the test has gone that way, it always will.

use super::candidates::{Basis, Candidate};
use super::{Visit, wording};
use crate::analysis::{Aliasing, Harmless, MemoryAccess, is_ordered, may_stop, memory_graph};
use crate::ir::{Access, Block, Detail, HashMap, HashSet, IndexSet, Inst, Module, Opcode, Value};
use crate::trace::Recorder;

pub(super) const DISABLED: &str = "llvm.loop.unswitch.partial.disable";

/// Shared operands are copied once per use, so a chain could grow without bound.
const MAX_CHAIN: usize = 1000;

/// What the way round the loop through one successor of the header does to the loaded memory.
pub(super) struct Examination {
    pub outcome: bool,
    pub blocks: IndexSet<Block>,
    /// Each write that was looked at. One that is not harmless ends the list.
    pub writes: Vec<(Inst, Option<Harmless>)>,
    pub gave_up: bool,
}

impl Examination {
    pub(super) fn is_clean(&self) -> bool {
        !self.gave_up && self.writes.iter().all(|write| write.1.is_some())
    }
}

/// The header's condition and the loads and addresses behind it, each user before its operands.
pub(super) fn chain(module: &Module, visit: &Visit, others: &[Candidate]) -> Option<Vec<Inst>> {
    let branch = module.terminator_of(visit.header());
    let data = &module[branch];
    let is_open = visit.mode.has_memory_ssa
        && others.iter().all(|other| other.inst != branch)
        && !visit.is_marked(module, DISABLED);
    if !is_open || !data.is_conditional_branch() || data.successor(0) == data.successor(1) {
        return None;
    }
    let variant = |value: Value| value.as_inst().filter(|_| !visit.is_invariant(module, value));
    let (mut chain, mut pending) = (Vec::new(), vec![variant(data.operand(0))?]);
    while let Some(inst) = pending.pop() {
        let fits = match module[inst].opcode {
            Opcode::ICmp | Opcode::FCmp | Opcode::Trunc => chain.is_empty(),
            Opcode::Load => {
                !chain.is_empty()
                    && !is_ordered(module, inst)
                    && matches!(module[inst].detail, Detail::Access(Access { ordering: None, .. }))
            }
            opcode => opcode == Opcode::GetElementPtr,
        };
        if !fits || chain.len() == MAX_CHAIN {
            return None;
        }
        chain.push(inst);
        pending.extend(module[inst].values().filter_map(variant));
    }
    Some(chain)
}

/// Looks at both sides, a step each, until one is clean.
pub(super) fn candidate(rec: &mut Recorder, visit: &Visit, chain: Vec<Inst>) -> Option<Candidate> {
    let branch = rec.terminator_of(visit.header());
    let loads = IndexSet::from_iter(chain.iter().copied().filter(|&inst| rec[inst].opcode == Opcode::Load));
    if let Some((stop, load)) = unsafe_load(rec, visit, &loads) {
        rec.step(wording::load_cannot_move(stop, load));
        return None;
    }
    if !loads.is_empty() {
        wording::show_memory(rec, visit.blocks());
        rec.step(wording::memory_tested(chain[0], &loads));
    }
    for outcome in [true, false] {
        let Some(examination) = examine(rec, visit, &loads, outcome) else { continue };
        if examination.writes.is_empty() {
            wording::show_memory(rec, visit.blocks());
        } else {
            rec.show_table(wording::writes_table(rec, &examination));
        }
        rec.step(wording::side_examined(rec, chain[0], &examination, visit.options.unswitch_memory_accesses));
        if examination.is_clean() {
            return Some(Candidate { inst: branch, basis: Basis::Stable { chain, known: outcome } });
        }
    }
    None
}

/// A load that the header may never reach, and the instruction that may stop it. LLVM hoists such a load all the same.
fn unsafe_load(module: &Module, visit: &Visit, loads: &IndexSet<Inst>) -> Option<(Inst, Inst)> {
    let mut rest = module.insts(visit.header()).skip_while(|&inst| !may_stop(module, inst));
    let stop = rest.next()?;
    let is_always_there =
        |pointer: Value| module.as_global(pointer).is_some() || module.inst_with(pointer, Opcode::Alloca).is_some();
    rest.find(|inst| loads.contains(inst) && !is_always_there(module[*inst].operand(0))).map(|load| (stop, load))
}

/// None if that side has no block in the loop but the header.
fn examine(rec: &Recorder, visit: &Visit, loads: &IndexSet<Inst>, outcome: bool) -> Option<Examination> {
    let mut blocks = IndexSet::from_iter([visit.header()]);
    let mut pending = vec![rec[rec.terminator_of(visit.header())].successor((!outcome).into())];
    while let Some(block) = pending.pop() {
        if visit.contains(block) && blocks.insert(block) {
            pending.extend(rec.successors(block));
        }
    }
    blocks.get_index(1)?;

    let graph = memory_graph(rec, &rec.dominators());
    let mut users: HashMap<MemoryAccess, Vec<MemoryAccess>> = HashMap::default();
    for (&access, versions) in &graph {
        versions.iter().for_each(|&version| users.entry(version).or_default().push(access));
    }
    let mut pending: Vec<MemoryAccess> =
        loads.iter().filter_map(|&load| graph.get(&MemoryAccess::Use(load))).flatten().copied().collect();
    let (aliasing, mut seen) = (Aliasing::new(rec), HashSet::default());
    let mut examination = Examination { outcome, blocks, writes: Vec::new(), gave_up: false };
    while let Some(access) = pending.pop().filter(|_| examination.is_clean()) {
        if !seen.insert(access) || !access.block(rec).is_some_and(|block| examination.blocks.contains(&block)) {
            continue;
        }
        examination.gave_up = seen.len() >= visit.options.unswitch_memory_accesses as usize;
        if let (MemoryAccess::Def(write), false) = (access, examination.gave_up) {
            let reasons: Option<Vec<Harmless>> = loads.iter().map(|&load| aliasing.why_harmless(write, load)).collect();
            examination.writes.push((write, reasons.map(|reasons| reasons[0])));
        }
        pending.extend(users.get(&access).into_iter().flatten().rev());
    }
    Some(examination)
}
