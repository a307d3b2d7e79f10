//! Loop unswitching: a test whose outcome is the same in every iteration is made once, before the loop.
//! If one outcome leaves the loop, the test just moves (trivial). Otherwise each outcome gets a loop of its own.
//!
//! ```text
//! ┌─▶ head                       br %flag
//! │  br %flag                   ╱        ╲
//! │   ╱    ╲        ⇒    ┌─▶ head.us    head ◀─┐
//! │  a      b            │    a.us       b     │
//! └── latch              └── latch.us   latch ─┘
//! ```

mod aftermath;
mod bypass;
mod candidates;
mod condition;
mod copying;
mod cost;
mod hoisting;
mod inject;
mod legality;
mod lower;
mod nontrivial;
mod partial;
mod trivial;
mod trivial_switch;
mod wording;

use super::{KnownLoops, Options, lcssa, loop_simplify, optimizable_functions, run_on_each};
use crate::analysis::{Loop, Loops};
use crate::ir::{Block, HashSet, Module, Value};
use crate::trace::{Recorder, phrase};

pub(super) const NAME: &str = "simple-loop-unswitch";

#[derive(Clone, Copy, Debug)]
pub(super) struct Mode {
    trivial: bool,
    nontrivial: bool,
    has_memory_ssa: bool,
}

impl Mode {
    pub(super) fn parse(parameters: &str, has_memory_ssa: bool) -> Result<Self, String> {
        let mut mode = Self { trivial: true, nontrivial: false, has_memory_ssa };
        for parameter in parameters.split_terminator(';') {
            let negated = parameter.strip_prefix("no-");
            match negated.unwrap_or(parameter) {
                "trivial" => mode.trivial = negated.is_none(),
                "nontrivial" => mode.nontrivial = negated.is_none(),
                _ => {
                    return Err(format!(
                        "{NAME} has no parameter '{parameter}'; it has [no-]trivial and [no-]nontrivial"
                    ));
                }
            }
        }
        Ok(mode)
    }
}

impl std::fmt::Display for Mode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [trivial, nontrivial] = [self.trivial, self.nontrivial].map(|is_on| if is_on { "" } else { "no-" });
        write!(
            f,
            "{}({NAME}<{nontrivial}nontrivial;{trivial}trivial>)",
            if self.has_memory_ssa { "loop-mssa" } else { "loop" }
        )
    }
}

/// The loop whose turn it is.
struct Visit<'a> {
    loops: &'a mut Loops,
    which: Loop,
    mode: Mode,
    options: &'a Options,
}

impl Visit<'_> {
    fn header(&self) -> Block {
        self.loops.header(self.which)
    }

    fn blocks(&self) -> &[Block] {
        self.loops.blocks(self.which)
    }

    fn contains(&self, block: Block) -> bool {
        self.loops.contains(self.which, block)
    }

    /// Whether the block is in the loop, and in none inside it.
    fn owns(&self, block: Block) -> bool {
        self.loops.innermost(block) == Some(self.which)
    }

    fn preheader(&self, module: &Module) -> Block {
        self.loops.preheader(module, self.which).expect("the loop is simplified")
    }

    fn latch(&self, module: &Module) -> Block {
        self.loops.latches(module, self.which)[0]
    }

    fn is_invariant(&self, module: &Module, value: Value) -> bool {
        value.as_inst().is_none_or(|inst| !self.contains(module.block_of(inst)))
    }

    /// Whether the loop's `!llvm.loop` has this property.
    fn is_marked(&self, module: &Module, property: &str) -> bool {
        let identity = loop_simplify::loop_identity(module, self.loops, self.which);
        identity.is_some_and(|identity| {
            module.md_references(identity).any(|part| module.md_heading(part).as_deref() == Some(property))
        })
    }
}

pub(super) fn run(rec: &mut Recorder, known: &mut KnownLoops, mode: Mode, options: &Options) {
    run_on_each(rec, optimizable_functions(rec), phrase!("Loop unswitching"), wording::no_loop(), |rec| {
        let (loops, mut visited) = (known.of(rec), HashSet::default());
        rec.preparing(|rec| {
            rec.section(phrase!("Simplify and close loops"), |rec| {
                loop_simplify::simplify_all(rec, loops);
                lcssa::close_all(rec, loops);
            });
        });
        let in_program_order = Vec::from_iter(loops.children(None).iter().rev().copied());
        let mut pending = Vec::from_iter(loops.postorder(&in_program_order).into_iter().rev());
        while let Some(which) = pending.pop().filter(|_| !rec.is_exhausted()) {
            if loops.exists(which) {
                let title = phrase!(
                    if visited.insert(which) { "Loop {header}" } else { "Loop {header} again" },
                    header = loops.header(which)
                );
                let next = rec.section(title, |rec| visit(rec, &mut Visit { loops, which, mode, options }));
                pending.retain(|waiting| !next.contains(waiting));
                pending.extend(next.into_iter().rev());
            }
        }
    });
}

/// Makes all trivial unswitches in reach or else at most one other. Returns the loops whose turn comes next.
fn visit(rec: &mut Recorder, visit: &mut Visit) -> Vec<Loop> {
    wording::show_loop_tree(rec, visit.loops, &[visit.which]);
    if !visit.loops.is_simplified(rec, visit.which) {
        rec.step(wording::not_simplified(visit.header()));
        return Vec::new();
    }
    match visit.mode.trivial.then(|| trivial::unswitch_all(rec, visit)) {
        Some(Ok(())) => vec![visit.which],
        outcome => nontrivial::unswitch_best(rec, visit, outcome.and_then(Result::err)),
    }
}
