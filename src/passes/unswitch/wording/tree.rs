//! The loop tree, and how it changes.

use crate::analysis::{Loop, Loops};
use crate::ir::{Block, HashMap};
use crate::trace::{Mark, Note, Phrase, Recorder, Row, Table, Term, phrase};

/// Of a large function, only the nests that hold a marked loop are listed.
const MAX_NESTS: usize = 12;

pub fn show_loop_tree(rec: &mut Recorder, loops: &Loops, marked: &[Loop]) {
    let mut nests = loops.children(None).to_vec();
    if nests.len() > MAX_NESTS {
        nests.retain(|&nest| marked.iter().any(|&each| loops.outward(Some(each)).last() == Some(nest)));
    }
    nests.sort_by_cached_key(|&nest| rec.block_position(loops.header(nest)));
    let mut table = Table::new("Loop tree", "Each loop, by its header").with_columns("loop", ["blocks"]);
    let mut depths: HashMap<Loop, usize> = HashMap::default();
    for each in loops.preorder(&nests) {
        let header = loops.header(each);
        let depth = loops.parent(each).map_or(0, |parent| depths[&parent] + 1);
        depths.insert(each, depth);
        let row = Row { depth, tag: rec.trace().tag_of(header), is_marked: marked.contains(&each), ..header.into() };
        table.push(row, [loops.blocks(each).len().into()]);
    }
    rec.show_table(table);
}

pub fn left_parent(header: Block, parent: Block) -> Note {
    Note {
        title: phrase!("Leave the outer loop"),
        what: phrase!("The loop at {header} is no longer inside the loop at {parent}.", header, parent),
        why: phrase!("The exit that moved was its only way back there."),
        llvm: "hoistLoopToNewParent",
        marks: vec![Mark::Block(header)],
        ..Note::default()
    }
}

/// `original` are the blocks that the loop had, the header first. `arrivals` are copies, and inner loops that fell out.
pub fn tree_rebuilt(loops: &Loops, original: &[Block], arrivals: &[Loop], survives: bool) -> Note {
    let header = original[0];
    let headers = Vec::from_iter(arrivals.iter().map(|&each| loops.header(each)));
    let (fallen_out, new): (Vec<Block>, Vec<Block>) = headers.iter().partition(|each| original.contains(each));
    let copies_nest = arrivals.iter().any(|&each| !loops.children(Some(each)).is_empty());
    let what = match (survives, new.is_empty()) {
        (true, false) => "The loop tree gains {new}, and keeps {header}.",
        (true, true) => "The loop at {header} remains, but its copy is no loop.",
        (false, false) => "The loop tree gains {new}, and {header} no longer heads a loop.",
        (false, true) => "Neither {header} nor its copy heads a loop now.",
    };
    let turns = if copies_nest {
        "The loops inside it are copied with it, and each version gets its own turn."
    } else {
        "Each such version gets its own turn."
    };
    let moved = if fallen_out.is_empty() {
        Phrase::default()
    } else {
        phrase!(" The original no longer holds {fallen_out}.", fallen_out = Term::list(fallen_out))
    };
    let llvm = match (arrivals.is_empty(), copies_nest) {
        (true, _) => "rebuildLoopAfterUnswitch",
        (false, true) => "cloneLoopNest",
        (false, false) => "buildClonedLoops",
    };
    let mut marks = Vec::from_iter(headers.into_iter().map(Mark::Block));
    if survives {
        marks.push(Mark::Block(header));
    }
    Note {
        title: phrase!("Rebuild the loop tree"),
        what: phrase!(what, header, new = Term::list(new)),
        why: phrase!("A version is a loop if its header still reaches its latch. {turns}{moved}", turns, moved),
        llvm,
        marks,
        ..Note::default()
    }
}
