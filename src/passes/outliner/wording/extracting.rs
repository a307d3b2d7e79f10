//! Taking a region out of its function.

use crate::ir::{Block, Global, Inst};
use crate::trace::{Mark, Note, Table, Term, phrase};

pub fn output_mappings() -> Table {
    Table::new("OutputMappings", "What each reload stands for").with_columns("reload", ["original"])
}

pub fn cut(function: Global, block: Block, entry: Block, rest: Option<Block>) -> Note {
    Note {
        title: phrase!("In {function}", function),
        what: match rest {
            Some(rest) => {
                phrase!("The region now starts the block {entry}, and what follows it moves to {rest}.", entry, rest)
            }
            None => phrase!("The region now starts a block of its own, {entry}.", entry),
        },
        why: phrase!("Only whole blocks can move to another function. {block} stays, and will hold the call.", block),
        llvm: "splitCandidate",
        ..Note::default()
    }
}

pub fn exit_phis_merged(exit: Block, inner: Block, phis: &[Inst]) -> Note {
    Note {
        title: phrase!("Merge for {exit}", exit),
        what: phrase!(
            "The region's entries of {phis} move to a new block, {inner}, which joins the region.",
            phis = Term::list(phis.iter().copied()),
            inner
        ),
        why: phrase!(
            "After the call, one edge will lead to {exit}. It can bring only one value, so the choice must be made inside.",
            exit
        ),
        llvm: "severSplitPHINodesOfExits",
        ..Note::default()
    }
}

pub fn extracted(caller: Global, function: Global, call: Inst, exits: usize) -> Note {
    Note {
        title: phrase!("Move out of {caller}", caller),
        what: phrase!("The region's blocks move to {function}, and a call takes their place.", function),
        why: phrase!(match exits {
            0 =>
                "The region never ends, so the call does not return. The new function is only a stage on the way to the shared one.",
            1 =>
                "Its inputs become parameters, and its exit a `ret`. The new function is only a stage on the way to the shared one.",
            _ =>
                "Each exit becomes a `ret` of its own number, and the caller branches on that to the block it stands for.",
        }),
        llvm: "CodeExtractor::extractCodeRegion",
        marks: vec![Mark::Inst(call, "")],
        ..Note::default()
    }
}

pub fn handed_back(outputs: &[Inst], reloads: &[Inst]) -> Note {
    Note {
        title: phrase!("Reload {outputs}", outputs = Term::list(outputs.iter().copied())),
        what: phrase!(
            "The new function stores {outputs}, and the caller now uses {reloads}.",
            outputs = Term::list(outputs.iter().copied()),
            reloads = Term::list(reloads.iter().copied())
        ),
        why: phrase!(
            "A value cannot be used across functions, so it goes through a local of the caller. `OutputMappings` notes what a reload stands for."
        ),
        llvm: "updateOutputMapping",
        ..Note::default()
    }
}

pub fn rejoined(block: Block, rest: Block) -> Note {
    Note {
        title: phrase!("Rejoin {block}", block),
        what: phrase!("{rest} becomes the end of {block} again.", rest, block),
        why: phrase!("Only the call leads there, so the cut is no longer needed."),
        llvm: "reattachCandidate",
        ..Note::default()
    }
}
