//! Finds which of a value's definitions reaches a use, and adds PHIs as uses turn out to need them.
//!
//! `ssa` does the same for all uses at once. LLVM has both ways, and they name and order PHIs differently.

use crate::analysis::ReachingSources;
use crate::ir::{Block, HashMap, HashSet, IndexSet, Inst, InstData, Module, Opcode, Type, Value, unanimous};
use crate::trace::Recorder;

pub struct SsaUpdater {
    ty: Type,
    /// Gives new PHIs their name.
    namesake: Value,
    /// The value at the end of a block.
    known: HashMap<Block, Value>,
    sources: ReachingSources,
    pub new_phis: Vec<Inst>,
}

/// In the order of the block's PHIs, if it has any.
fn predecessors(module: &Module, block: Block) -> Vec<Block> {
    match module.phis(block).next() {
        Some(phi) => module[phi].entries().map(|entry| entry.1).collect(),
        None => module.predecessors(block).collect(),
    }
}

/// Of the `roots`, and of those blocks among `unvisited` that they reach.
fn postorder(module: &Module, roots: IndexSet<Block>, mut unvisited: HashSet<Block>) -> Vec<Block> {
    enum Visit {
        Enter(Block),
        Leave(Block),
    }
    let mut order = Vec::new();
    let mut stack = Vec::from_iter(roots.into_iter().rev().map(Visit::Enter));
    while let Some(visit) = stack.pop() {
        match visit {
            Visit::Leave(block) => order.push(block),
            Visit::Enter(block) => {
                stack.push(Visit::Leave(block));
                for next in module.successors(block) {
                    if unvisited.remove(&next) {
                        stack.push(Visit::Enter(next));
                    }
                }
            }
        }
    }
    order
}

impl SsaUpdater {
    pub fn new(rec: &Recorder, original: Inst, definitions: &[Inst]) -> Self {
        let definitions = definitions.iter().map(|&inst| (rec.block_of(inst), inst.into()));
        Self::with_values(rec[original].ty, original.into(), definitions)
    }

    /// Each definition is a block, and the value at its end.
    pub(crate) fn with_values(
        ty: Type,
        namesake: Value,
        definitions: impl IntoIterator<Item = (Block, Value)>,
    ) -> Self {
        let (blocks, values): (Vec<Block>, Vec<Value>) = definitions.into_iter().unzip();
        let sources = ReachingSources::new(&blocks);
        Self { ty, namesake, known: blocks.into_iter().zip(values).collect(), sources, new_phis: Vec::new() }
    }

    /// The value at the top of a block, which may have a definition of its own further down.
    #[doc(alias = "GetValueInMiddleOfBlock")]
    pub(crate) fn value_on_entry(&mut self, rec: &mut Recorder, block: Block) -> Value {
        if !self.known.contains_key(&block) {
            return self.value_in(rec, block);
        }
        let mut entries = Vec::new();
        for from in predecessors(rec, block) {
            entries.push((self.value_in(rec, from), from));
        }
        if let Some(only) = unanimous(entries.iter().map(|entry| entry.0)) {
            return only;
        }
        let is_same = |&phi: &Inst| entries.iter().all(|&(value, from)| rec[phi].incoming(from) == Some(value));
        if let Some(existing) = rec.phis(block).find(is_same) {
            return existing.into();
        }
        let name = rec.derived_name(self.namesake, "");
        let phi = rec.insert(InstData::phi(self.ty, entries).named(name), block, 0);
        self.new_phis.push(phi);
        phi.into()
    }

    /// The value in `block`, if a use has needed it.
    pub fn known_value(&self, block: Block) -> Option<Value> {
        self.known.get(&block).copied()
    }

    pub fn value_in(&mut self, rec: &mut Recorder, block: Block) -> Value {
        // Asked from below, the whole region is settled at once.
        self.sources.deciding_block(rec, block);
        let region = self.region_above(rec, block);
        let first_new = self.new_phis.len();
        for &member in &region {
            let is_join = self.sources.deciding_block(rec, member) == Some(member);
            if is_join && !self.known.contains_key(&member) {
                self.provide_phi(rec, member);
            }
        }
        for &member in &region {
            self.reaching(rec, member);
        }
        for phi in Vec::from(&self.new_phis[first_new..]).into_iter().rev() {
            self.fill_phi(rec, phi);
        }
        self.reaching(rec, block)
    }

    /// Takes a PHI that `join` already has if that merges the right values, and otherwise adds an empty one.
    fn provide_phi(&mut self, rec: &mut Recorder, join: Block) {
        let arriving = rec.predecessors(join).map(|from| self.settled_value(rec, from));
        if let Some(Some(only)) = unanimous(arriving) {
            self.known.insert(join, only);
            return;
        }
        if let Some(phis) = rec.phis(join).find_map(|phi| self.matching_phis(rec, phi)) {
            self.known.extend(phis);
            return;
        }
        let name = rec.derived_name(self.namesake, "");
        let phi = rec.insert(InstData::phi(self.ty, []).named(name), join, 0);
        self.known.insert(join, phi.into());
        self.new_phis.push(phi);
    }

    /// Its entries get the order of those of the block's next PHI, if there is one.
    fn fill_phi(&mut self, rec: &mut Recorder, phi: Inst) {
        let join = rec.block_of(phi);
        let sources: Vec<Block> = match rec.phis(join).nth(1) {
            Some(older) => rec[older].entries().map(|(_, from)| from).collect(),
            None => rec.predecessors(join).collect(),
        };
        for from in sources {
            let value = self.reaching(rec, from);
            rec.add_entry(phi, value, from);
        }
    }

    /// The value for an instruction in `block`. LLVM does not recognise its own PHI in a block that has two edges from
    /// one predecessor, and adds another for each further use.
    pub fn value_within(&mut self, rec: &mut Recorder, block: Block) -> Value {
        if let Some(Value::Inst(phi)) = self.known_value(block)
            && self.new_phis.contains(&phi)
            && rec.block_of(phi) == block
            && IndexSet::from_iter(rec.predecessors(block)).len() < rec[phi].entries().len()
        {
            let name = rec.derived_name(self.namesake, "");
            let twin = rec.insert(InstData::phi(rec[phi].ty, rec[phi].entries()).named(name), block, 0);
            self.new_phis.push(twin);
            return twin.into();
        }
        self.value_in(rec, block)
    }

    /// The blocks between the known ones and `start`, in postorder.
    fn region_above(&self, module: &Module, start: Block) -> Vec<Block> {
        if self.known.contains_key(&start) {
            return Vec::new();
        }
        let mut members = HashSet::from_iter([start]);
        let mut roots = IndexSet::default();
        let mut pending = vec![start];
        while let Some(block) = pending.pop() {
            for from in predecessors(module, block) {
                if self.known.contains_key(&from) {
                    roots.insert(from);
                } else if members.insert(from) {
                    pending.push(from);
                }
            }
        }
        postorder(module, roots, members)
    }

    /// `start` if its value is known, and otherwise the block that decides it.
    fn deciding_block(&mut self, module: &Module, start: Block) -> Option<Block> {
        if self.known.contains_key(&start) { Some(start) } else { self.sources.deciding_block(module, start) }
    }

    /// Whether a definition comes before the end of `block`, on any way there.
    pub(crate) fn is_defined_in(&mut self, module: &Module, block: Block) -> bool {
        self.sources.deciding_block(module, block).is_some()
    }

    /// None if it is that of a PHI that is yet to be made.
    fn settled_value(&mut self, module: &Module, block: Block) -> Option<Value> {
        let deciding = self.deciding_block(module, block)?;
        self.known_value(deciding)
    }

    fn reaching(&mut self, rec: &mut Recorder, block: Block) -> Value {
        let value = self.settled_value(rec, block).unwrap_or_else(|| rec.poison(self.ty));
        *self.known.entry(block).or_insert(value)
    }

    /// `first` and the PHIs that feed it, if together they are what would be built.
    fn matching_phis(&mut self, rec: &Recorder, first: Inst) -> Option<HashMap<Block, Value>> {
        let mut assumed = HashMap::from_iter([(rec.block_of(first), first.into())]);
        let mut pending = vec![first];
        while let Some(phi) = pending.pop() {
            for (value, from) in rec[phi].entries() {
                let deciding = self.deciding_block(rec, from)?;
                match self.known_value(deciding).or(assumed.get(&deciding).copied()) {
                    Some(expected) if expected == value => {}
                    Some(_) => return None,
                    None => {
                        let feeder = rec.inst_with(value, Opcode::Phi)?;
                        if rec.block_of(feeder) != deciding {
                            return None;
                        }
                        pending.push(feeder);
                        assumed.insert(deciding, value);
                    }
                }
            }
        }
        Some(assumed)
    }
}
