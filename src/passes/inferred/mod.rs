//! Plays a compiler's log. Its passes ran elsewhere, so the edits are inferred from the dumps on either side.

mod matching;
mod wording;

use crate::intake::Dump;
use crate::ir::{Block, Global, HashMap, HashSet, Inst, Name, Opcode, Value};
use crate::trace::Recorder;
use matching::Matching;

/// `states` holds a function, a later state of it, and the index of that state's dump.
pub fn play_log(rec: &mut Recorder, dumps: &[Dump], states: &[(Global, Global, usize)]) {
    let mut last_seen: HashMap<Global, usize> = HashMap::default();
    let mut labels = HashSet::from_iter(
        rec.definitions()
            .flat_map(|function| rec.locals(function).map(move |value| (function, value)))
            .map(|(function, value)| (function, rec.name_of(value))),
    );
    rec.in_module(wording::log_title(), |rec| {
        for &(function, state, index) in states {
            let Some(previous) = last_seen.insert(function, index).filter(|_| !rec.is_exhausted()) else { continue };
            rec.turn_to(Some(function));
            let edits_before = rec.edit_count();
            become_state(rec, state, &mut labels);
            if rec.has_pending_edits() {
                let name = rec.label(rec[function].name);
                let is_unseen = |dump: &&Dump| !dump.is_whole && dump.loop_function().is_none_or(|other| other == name);
                let unseen = Vec::from_iter(dumps[previous..index].iter().filter(is_unseen));
                let (title, note) =
                    wording::dump(function, &dumps[index], &unseen, previous + 1, rec.edits_since(edits_before));
                rec.begin_stage();
                rec.section(title, |rec| rec.step(note));
            }
        }
    });
}

/// LLVM numbers unnamed values anew in each dump. Here a number that has been used gets a suffix.
fn label(rec: &mut Recorder, name: Name, labels: &mut HashSet<(Global, Name)>) -> Name {
    match name {
        Name::Numbered(number) if !labels.insert((rec.function(), name)) => rec.unnamed(&number.to_string(), ""),
        _ => name,
    }
}

fn become_state(rec: &mut Recorder, state: Global, labels: &mut HashSet<(Global, Name)>) {
    let function = rec.function();
    let mut matching = Matching::of(rec, function, state);
    let (old_blocks, new_blocks, arguments) =
        (rec.blocks_of(function).to_vec(), rec.blocks_of(state).to_vec(), rec.args_of(state).to_vec());
    rec.take_header_of(state);
    matching
        .own
        .extend(arguments.into_iter().zip(rec.args_of(function)).map(|(new, &own)| (Value::Arg(new), Value::Arg(own))));

    for inst in Vec::from_iter(
        old_blocks
            .iter()
            .flat_map(|&block| &rec[block].lines)
            .copied()
            .filter(|&inst| !matching.kept.contains(&inst.into())),
    ) {
        rec.take_out(inst);
    }
    let mut place = 0;
    for &new in &new_blocks {
        place += rec.blocks_of(function)[place..]
            .iter()
            .take_while(|&&block| !matching.kept.contains(&block.into()))
            .count();
        match matching.block(new) {
            Some(own) if rec.blocks_of(function)[place] == own => {}
            Some(own) => rec.move_block(own, place),
            None => {
                let name = label(rec, rec[new].name, labels);
                let own = rec.add_block_at(name, place).into();
                matching.own.insert(new.into(), own);
                matching.kept.insert(own);
            }
        }
        place += 1;
    }
    new_blocks.iter().for_each(|&new| place_lines(rec, new, &mut matching, labels));
    for inst in Vec::from_iter(new_blocks.iter().flat_map(|&new| &rec[new].lines).copied()) {
        set_operands(rec, inst, &matching);
    }
    old_blocks
        .into_iter()
        .filter(|&block| !matching.kept.contains(&block.into()))
        .for_each(|block| rec.delete_block(block));
}

fn place_lines(rec: &mut Recorder, new: Block, matching: &mut Matching, labels: &mut HashSet<(Global, Name)>) {
    let block = matching.block(new).expect("every block has its match");
    for (place, inst) in rec[new].lines.clone().into_iter().enumerate() {
        match matching.own.get(&inst.into()).and_then(|own| own.as_inst()) {
            Some(own) if rec[block].lines.get(place) == Some(&own) => {}
            Some(own) => rec.move_to(own, block, place),
            None => {
                let mut data = rec[inst].clone().named(label(rec, rec[inst].name, labels));
                data.operands.iter_mut().for_each(|operand| {
                    operand.value = matching.own.get(&operand.value).copied().unwrap_or(operand.value)
                });
                matching.own.insert(inst.into(), rec.insert(data, block, place).into());
            }
        }
    }
}

fn set_operands(rec: &mut Recorder, new: Inst, matching: &Matching) {
    let own = matching.own[&new.into()].as_inst().expect("an instruction matches an instruction");
    let wanted: Vec<Value> =
        rec[new].values().map(|value| matching.own.get(&value).copied().unwrap_or(value)).collect();
    let first_pair = usize::from(rec[own].opcode == Opcode::Switch);
    while rec[own].operands.len() > wanted.len() {
        let last = rec[own].operands.len() / 2 - 1;
        let stale = (first_pair..last).find(|pair| !wanted.contains(&rec[own].operand(2 * pair + 1)));
        rec.remove_entry(own, stale.unwrap_or(last));
    }
    for pair in wanted[rec[own].operands.len()..].chunks_exact(2) {
        rec.add_entry(own, pair[0], pair[1].as_block().expect("a pair ends in a block"));
    }
    for (index, value) in wanted.into_iter().enumerate() {
        if rec[own].operand(index) != value {
            rec.set_operand(own, index, value);
        }
    }
}
