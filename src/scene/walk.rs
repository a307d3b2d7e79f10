//! One run of a function, as plain data: where control went, and how often.

use super::{Director, Graph};
use crate::interpreter::{self, Call, Hop};
use crate::ir::{Block, Global, Handle, IndexMap, Module, Opcode, Printer, Slots, Style};

/// A run in the page must not keep it waiting.
const MAX_STEPS: u64 = 2_000_000;
/// The token is shown for this many hops. The counts cover the whole run.
const MAX_HOPS: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Walk {
    pub graph: Graph,
    /// Each block entered, with the values that its PHIs took.
    pub hops: Vec<(u32, String)>,
    pub edge_counts: IndexMap<(u32, u32), u64>,
    /// The conditional branches and switches that ran.
    pub branches: u64,
    /// The instructions in the whole module.
    pub size: usize,
    /// What the run printed and returned, or why it stopped.
    pub result: String,
    pub is_complete: bool,
    /// The block in which it stopped.
    pub stopped_in: Option<u32>,
}

impl Director {
    /// Runs a function as it was given and as it is at the end. Without arguments it is run by way of `main`.
    pub fn walks(&mut self, function: usize, arguments: &str) -> Option<[Walk; 2]> {
        let shown = *self.functions.get_index(function)?;
        Some([0, self.trace.steps.len()].map(|step| {
            let graph = self.plain_graph(step, shown);
            Walk { graph, ..walk(self.trace.seek(step), shown, arguments) }
        }))
    }
}

fn walk(module: &Module, shown: Global, arguments: &str) -> Walk {
    let main = module.definitions().find(|&function| module.label(module[function].name) == "main");
    let function = main.filter(|_| arguments.trim().is_empty() && !module.args_of(shown).is_empty()).unwrap_or(shown);
    let size = module
        .definitions()
        .flat_map(|function| module.blocks_of(function))
        .map(|&block| module.insts(block).count())
        .sum();
    let (mut walk, id) = (Walk { size, ..Walk::default() }, |block: Block| block.index() as u32);
    if module.blocks_of(function).is_empty() {
        return Walk { result: "The function does not exist yet.".into(), ..walk };
    }
    let mut watch = |Hop { from, to, phis }: Hop| {
        let test = from.map(|from| &module[module.terminator_of(from)]);
        walk.branches +=
            u64::from(test.is_some_and(|test| test.opcode == Opcode::Switch || test.is_conditional_branch()));
        if module[to].function == Some(shown) {
            from.into_iter().for_each(|from| *walk.edge_counts.entry((id(from), id(to))).or_default() += 1);
            if walk.hops.len() < MAX_HOPS {
                let values = phis.iter().map(|(phi, datum)| {
                    format!("%{} = {}", module.label(module[*phi].name), datum.text(module, module[*phi].ty))
                });
                walk.hops.push((id(to), Vec::from_iter(values).join(", ")));
            }
        }
    };
    let outcome = interpreter::run(module, Call { function, arguments, max_steps: MAX_STEPS }, &mut watch);
    let name = module.label(module[function].name);
    let printed = if outcome.output.is_empty() {
        String::new()
    } else {
        format!(" and prints {:?}", String::from_utf8_lossy(&outcome.output))
    };
    (walk.is_complete, walk.result) = match &outcome.end {
        Ok(Some(result)) => (
            true,
            format!(
                "@{name} returns {}{printed}",
                result.text(module, module.types.function_parts(module.signature(function).ty).0)
            ),
        ),
        Ok(None) => (true, format!("@{name} returns{printed}")),
        Err((halt @ interpreter::Halt::Exit(_), _)) => (true, format!("@{name} calls {halt}{printed}")),
        Err((halt, None)) => (false, format!("Cannot start: {halt}")),
        Err((halt, Some(inst))) => {
            walk.stopped_in = Some(id(module.block_of(*inst)));
            let slots = Slots::default();
            (
                false,
                format!("Stopped at “{}”: {halt}", Printer::new(module, &slots, Style::Brief).inst_text(*inst).trim()),
            )
        }
    };
    walk
}
