//! Leaves out the paths that LLVM 22 would thread wrongly.
//!
//! Copies are shared by all paths with the same state. If two PHIs can each supply the state, control
//! can enter the copies along one path and leave along another, carrying a different state. So the
//! copying is rehearsed on a bare graph first, and every way into each copied switch is checked.

use super::paths::Path;
use super::states::States;
use super::{Machine, wording};
use crate::ir::{Block, Const, HashMap, HashSet, IndexSet, Module, Opcode, Value};
use crate::trace::Recorder;

/// An original block, or its copy for a state.
type Node = (Block, Option<Const>);

pub(super) enum Hazard {
    /// The switch's copy for `assumed` could be reached while the state is `actual`.
    WrongState { assumed: Const, actual: Value },
    /// The edge into the copies leaves an `indirectbr`, whose address would still name the original.
    IndirectEdge(Block),
}

pub(super) fn drop_wrong_paths(rec: &mut Recorder, machine: Machine, paths: &mut Vec<Path>, states: &States) {
    if rehearse(rec, machine, paths).is_ok() {
        return;
    }
    for path in std::mem::take(paths) {
        paths.push(path);
        if let Err(hazard) = rehearse(rec, machine, paths) {
            let path = paths.pop().expect("the path was just added");
            rec.step(wording::path_dropped(&path, hazard, states.tag(path.state)));
        }
    }
}

fn rehearse(module: &Module, machine: Machine, paths: &[Path]) -> Result<(), Hazard> {
    let mut graph = Graph { module, changed: HashMap::default() };
    for path in paths {
        let mut previous = (path.source, None);
        for &block in &path.blocks {
            if module.terminator(previous.0).is_some_and(|terminator| module[terminator].opcode == Opcode::IndirectBr) {
                return Err(Hazard::IndirectEdge(previous.0));
            }
            let copy = (block, Some(path.state));
            graph.copy_and_retarget(previous, copy);
            previous = copy;
        }
    }
    let states: IndexSet<Const> = paths.iter().map(|path| path.state).collect();
    for &state in &states {
        let target = module[machine.switch].case_target(state.into());
        graph.successors_mut((machine.block, Some(state))).retain(|successor| successor.0 == target);
    }
    let function = module[machine.block].function.expect("the switch is in a function");
    let predecessors = graph.reachable_predecessors((module.blocks_of(function)[0], None));
    states.into_iter().try_for_each(|state| check_state(module, machine, &predecessors, state))
}

struct Graph<'a> {
    module: &'a Module,
    /// The successors of the nodes that have been looked at.
    changed: HashMap<Node, Vec<Node>>,
}

impl Graph<'_> {
    fn successors_mut(&mut self, node: Node) -> &mut Vec<Node> {
        self.changed.entry(node).or_insert_with(|| self.module.successors(node.0).map(|block| (block, None)).collect())
    }

    fn copy_and_retarget(&mut self, previous: Node, copy: Node) {
        let original = (copy.0, None);
        let inherited = self.successors_mut(original).clone();
        self.changed.entry(copy).or_insert(inherited);
        self.successors_mut(previous)
            .iter_mut()
            .filter(|target| **target == original)
            .for_each(|target| *target = copy);
    }

    fn reachable_predecessors(&mut self, entry: Node) -> HashMap<Node, Vec<Node>> {
        let (mut predecessors, mut pending) = (HashMap::<Node, Vec<Node>>::default(), vec![entry]);
        while let Some(node) = pending.pop() {
            for &next in self.successors_mut(node).iter() {
                let known = predecessors.entry(next).or_default();
                pending.extend(known.is_empty().then_some(next));
                known.push(node);
            }
        }
        predecessors
    }
}

/// Follows the switch's condition backward from its copy for `assumed`, to every value it can have there.
fn check_state(
    module: &Module,
    machine: Machine,
    predecessors: &HashMap<Node, Vec<Node>>,
    assumed: Const,
) -> Result<(), Hazard> {
    let target = |state: Value| module[machine.switch].case_target(state);
    let fits = |state| {
        module.is_undef_or_poison(state) || (module.is_int_constant(state) && target(state) == target(assumed.into()))
    };
    let (mut pending, mut seen) = (vec![((machine.block, Some(assumed)), machine.root)], HashSet::default());
    while let Some((node, phi)) = pending.pop() {
        for &from in predecessors.get(&node).into_iter().flatten() {
            let actual = if module.block_of(phi) == node.0 { module[phi].incoming(from.0) } else { Some(phi.into()) };
            let actual = actual.expect("the input is valid");
            if let Some(earlier) = module.inst_with(actual, Opcode::Phi) {
                pending.extend(seen.insert((from, earlier)).then_some((from, earlier)));
            } else if !fits(actual) {
                return Err(Hazard::WrongState { assumed, actual });
            }
        }
    }
    Ok(())
}
