//! Moving code from one function to another.

use crate::ir::{Block, Global, Name};
use crate::trace::{Recorder, Tag};

/// Moves blocks of one function to the end of `function`, where none of their names is taken, and goes on there.
/// The instructions stay the same; the blocks are new, and are returned.
pub fn move_blocks(rec: &mut Recorder, blocks: &[Block], function: Global, tag: Tag) -> Vec<Block> {
    let source = rec[blocks[0]].function;
    let names = blocks.iter().flat_map(|&block| rec.insts(block).map(|inst| rec[inst].name).chain([rec[block].name]));
    let names: Vec<Name> = names.collect();
    rec.turn_to(Some(function));
    names.iter().for_each(|&name| rec.reserve_name(name));
    let mut moved = Vec::new();
    for &old in blocks {
        let new = rec.add_block_at(rec[old].name, rec.blocks_of(function).len());
        rec.tint(new, tag);
        rec[old].lines.clone().into_iter().for_each(|inst| rec.move_to_end(inst, new));
        moved.push(new);
    }
    rec.turn_to(source);
    for (&old, &new) in blocks.iter().zip(&moved) {
        rec.replace_all_uses(old.into(), new.into());
        rec.delete_block(old);
    }
    names.into_iter().for_each(|name| rec.release_name(name));
    rec.turn_to(Some(function));
    moved
}
