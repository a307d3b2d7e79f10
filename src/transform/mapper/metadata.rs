//! Mapping metadata. A distinct node is copied; a uniqued one is rebuilt if it reaches something that changes.

use super::{Fate, ValueMap};
use crate::ir::{HashMap, HashSet, IndexSet, Md, MdData, Module};
use crate::trace::Recorder;

impl ValueMap {
    /// The nodes that have been met, each with what it maps to and why.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (Md, Md, Fate)> {
        self.nodes.iter().map(|(&old, &(new, fate))| (old, new, fate))
    }

    /// Compile units, types, and what belongs to other subprograms serve the copy as they are.
    fn is_shared(&self, module: &Module, node: Md) -> bool {
        match module.md_kind(node) {
            Some("DISubprogram" | "DILexicalBlock" | "DILexicalBlockFile" | "DILocalVariable") => {
                module.subprogram_around(node) != self.subprogram
            }
            Some(kind) => kind == "DICompileUnit" || kind.ends_with("Type"),
            None => false,
        }
    }

    pub(super) fn map_metadata(&mut self, rec: &mut Recorder, root: Md) -> (Md, Fate) {
        if self.flags.no_module_level_changes {
            return (root, Fate::Kept);
        }
        match rec[root] {
            MdData::String(_) => (root, Fate::Kept),
            MdData::Const(old) => match self.map_constant(rec, old.into()).0.as_const().filter(|&new| new != old) {
                Some(new) => (rec.metadata(MdData::Const(new)), Fate::Rebuilt),
                None => (root, Fate::Kept),
            },
            MdData::Node(_) => {
                if !self.nodes.contains_key(&root) {
                    self.map_graph(rec, root);
                }
                self.nodes[&root]
            }
        }
    }

    /// Every node gets its image before any reference is filled in, so cycles close by themselves.
    fn map_graph(&mut self, rec: &mut Recorder, root: Md) {
        let open = self.unmapped_nodes(rec, root);
        let changing = self.changing_nodes(rec, &open);
        for &old in &open {
            let node = rec.md_node(old).expect("only nodes are listed").clone();
            self.nodes[&old] = match (changing.contains(&old), node.distinct) {
                (true, true) => (rec.unfinished_node(node), Fate::Copied),
                (true, false) => (rec.unfinished_node(node), Fate::Rebuilt),
                (false, true) => (old, Fate::Mutated),
                (false, false) => (old, Fate::Kept),
            };
        }
        for old in open {
            let new = self.nodes[&old].0;
            for (index, target) in Vec::from_iter(rec.md_references(old).enumerate()) {
                match self.map_metadata(rec, target).0 {
                    image if image == target => {}
                    image if new == old => rec.set_reference(old, index, image),
                    image => rec.fill_reference(new, index, image),
                }
            }
        }
    }

    /// Enters what `root` reaches into the table, depth first, and returns the nodes whose fate is still open.
    fn unmapped_nodes(&mut self, module: &Module, root: Md) -> IndexSet<Md> {
        let (mut open, mut pending) = (IndexSet::default(), vec![root]);
        while let Some(node) = pending.pop() {
            if module.md_node(node).is_some() && !self.nodes.contains_key(&node) {
                self.nodes.insert(node, (node, Fate::Shared));
                if !self.is_shared(module, node) {
                    open.insert(node);
                    pending.extend(Vec::from_iter(module.md_references(node)).into_iter().rev());
                }
            }
        }
        open
    }

    /// A change spreads from a node to the uniqued nodes that refer to it.
    fn changing_nodes(&mut self, rec: &mut Recorder, open: &IndexSet<Md>) -> HashSet<Md> {
        let (mut pending, mut referrers) = (Vec::new(), HashMap::<Md, Vec<Md>>::default());
        for &node in open {
            if rec.md_node(node).is_some_and(|node| node.distinct) {
                pending.extend((!self.flags.reuse_and_mutate_distinct).then_some(node));
                continue;
            }
            for target in Vec::from_iter(rec.md_references(node)) {
                if open.contains(&target) {
                    referrers.entry(target).or_default().push(node);
                } else if self.map_metadata(rec, target).0 != target {
                    pending.push(node);
                }
            }
        }
        let mut changing = HashSet::default();
        while let Some(node) = pending.pop() {
            changing.insert(node);
            pending.extend(referrers.remove(&node).unwrap_or_default());
        }
        changing
    }
}
