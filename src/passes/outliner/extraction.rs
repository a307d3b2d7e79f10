//! Each region first becomes a temporary function of its own, and a call takes its place.

use super::boundary::Boundary;
use super::cutting::{self, Cut};
use super::{OutputMappings, attributes, calls, debug, function_of, show, wording};
use crate::ir::{Block, Detail, Global, Inst, InstData, Opcode, Type, TypeData, Value};
use crate::trace::{Recorder, Tag};
use crate::transform::{move_blocks, relabel_entries};

pub(super) struct Extracted {
    pub caller: Global,
    /// Its blocks are the root, the region's blocks, those that merge exit PHIs, and then a stub per exit.
    pub function: Global,
    /// Passes the inputs, and then a slot per output.
    pub call: Inst,
    pub exit_count: usize,
    /// The store of each output to its slot.
    pub stores: Vec<Inst>,
}

pub(super) fn extract(
    rec: &mut Recorder,
    Cut { mut insts, falls_through }: Cut,
    tag: Tag,
    mappings: &mut OutputMappings,
) -> Extracted {
    let caller = function_of(rec, insts[0]);
    show(rec, [caller]);
    let unmerged = Boundary::of(rec, &insts);
    insts.extend(cutting::merge_exit_phis(rec, &unmerged));
    let (boundary, exits) = (Boundary::of(rec, &insts), Vec::from_iter(unmerged.exits));
    let home = rec
        .predecessors(boundary.blocks[0])
        .find(|&from| !boundary.ends(rec, from))
        .expect("the region was cut out of a block");
    let location = debug::call_location(rec, &insts);

    rec.erase(rec.terminator_of(home));
    exits.iter().for_each(|&exit| boundary.blocks.iter().for_each(|&from| relabel_entries(rec, exit, from, home)));
    let function = build_function(rec, &boundary, home, &exits, tag);
    rec.turn_to(Some(caller));
    let slots = Vec::from_iter(boundary.outputs.iter().map(|&output| add_slot(rec, output)));

    let arguments = Vec::from_iter(boundary.inputs.iter().copied().chain(slots.iter().map(|&slot| slot.into())));
    let mut call = calls::call_of(rec, function, &arguments);
    if exits.len() > 1 {
        call.name = rec.free_name("targetBlock");
    }
    let call = rec.append(call, home);
    rec.attach(call, "dbg", location);
    let dispatch = branch_on(rec, call, &exits);
    rec.append(dispatch, home);
    debug::erase_records_left_behind(rec, &insts);
    show(rec, [caller, function]);
    rec.begin_stage();
    rec.step(wording::extracted(caller, function, call, exits.len()));

    let stores = hand_back(rec, function, call, &boundary.outputs, &slots, mappings);
    if let (true, &[rest]) = (falls_through, &exits[..]) {
        cutting::rejoin(rec, home, rest);
    }
    Extracted { caller, function, call, exit_count: exits.len(), stores }
}

/// What the function returns when it leaves by an exit: nothing, whether it is the first of two, or its number.
fn exit_code(rec: &mut Recorder, exit: usize, count: usize) -> Option<Value> {
    let short = rec.ty(TypeData::Int(16));
    match count {
        ..2 => None,
        2 => Some(rec.boolean(exit == 0)),
        _ => Some(rec.int(short, exit as i128).into()),
    }
}

fn branch_on(rec: &mut Recorder, call: Inst, exits: &[Block]) -> InstData {
    match *exits {
        [] => InstData::new(Opcode::Unreachable, Type::VOID, []),
        [only] => InstData::branch(only),
        [first, second] => InstData::conditional_branch(call.into(), first, second),
        [ref others @ .., last] => {
            let cases = others
                .iter()
                .enumerate()
                .filter_map(|(index, &exit)| Some([exit_code(rec, index, exits.len())?, exit.into()]));
            InstData::new(Opcode::Switch, Type::VOID, [call.into(), last.into()].into_iter().chain(cases.flatten()))
        }
    }
}

fn build_function(rec: &mut Recorder, boundary: &Boundary, home: Block, exits: &[Block], tag: Tag) -> Global {
    let caller = rec.function();
    let (slot_type, result) =
        (calls::slot_type(rec), exit_code(rec, 0, exits.len()).map_or(Type::VOID, |code| rec.type_of(code)));
    let samples =
        [Vec::from_iter(boundary.inputs.iter().copied()), vec![rec.poison(slot_type); boundary.outputs.len()]].concat();
    let (name, attrs) =
        (format!("{}.outlined", rec.label(rec[caller].name)), attributes::inherited(rec, caller, exits.is_empty()));
    let function = calls::declare(rec, name.into(), result, &samples, attrs, true);
    let blocks = move_blocks(rec, &Vec::from_iter(boundary.blocks.iter().copied()), function, tag);

    let parameters = rec.args_of(function).to_vec();
    let body = Vec::from_iter(blocks.iter().flat_map(|&block| rec.insts(block)));
    for (&input, &parameter) in boundary.inputs.iter().zip(&parameters) {
        rec.name_parameter(parameter, rec.name_of(input));
        let users = Vec::from_iter(rec.users(input).filter(|&user| rec.function_of(user.into()) == Some(function)));
        users.into_iter().for_each(|user| _ = rec.replace_operands(user, input, parameter.into()));
    }
    for (&output, &parameter) in boundary.outputs.iter().zip(&parameters[boundary.inputs.len()..]) {
        let name = rec.suffixed_name(output.into(), ".out");
        rec.name_parameter(parameter, name);
    }
    let name = rec.free_name("newFuncRoot");
    let root = rec.add_block_at(name, 0);
    rec.append(InstData::branch(blocks[0]), root);
    relabel_entries(rec, blocks[0], home, root);
    for (index, &exit) in exits.iter().enumerate() {
        let name = rec.suffixed_name(exit.into(), ".exitStub");
        let (stub, code) = (rec.add_block_at(name, rec.blocks_of(function).len()), exit_code(rec, index, exits.len()));
        rec.append(InstData::new(Opcode::Ret, Type::VOID, code), stub);
        body.iter().for_each(|&inst| _ = rec.replace_operands(inst, exit.into(), stub.into()));
    }
    debug::strip(rec, &blocks);
    function
}

fn add_slot(rec: &mut Recorder, output: Inst) -> Inst {
    let (ty, one, name) = (calls::slot_type(rec), rec.int(Type::I32, 1), rec.suffixed_name(output.into(), ".loc"));
    let slot =
        InstData::new(Opcode::Alloca, ty, [one.into()]).with_detail(Detail::Alloca { ty: rec[output].ty, align: None });
    rec.insert(slot.named(name), rec.blocks_of(rec.function())[0], 0)
}

/// Each output is stored inside and reloaded after the call. Returns the stores.
fn hand_back(
    rec: &mut Recorder,
    function: Global,
    call: Inst,
    outputs: &[Inst],
    slots: &[Inst],
    mappings: &mut OutputMappings,
) -> Vec<Inst> {
    let (end, first_slot) = (rec.terminator_of(rec.block_of(call)), rec.args_of(function).len() - slots.len());
    let (mut stores, mut reloads) = (Vec::new(), Vec::new());
    for (index, (&output, &slot)) in outputs.iter().zip(slots).enumerate() {
        let name = rec.suffixed_name(output.into(), ".reload");
        let reload = rec.insert_before(calls::load(rec[output].ty, slot.into()).named(name), end);
        let outside =
            Vec::from_iter(rec.uses(output.into()).filter(|used| rec.function_of(used.0.into()) != Some(function)));
        outside.into_iter().for_each(|(user, index)| rec.set_operand(user, index, reload.into()));
        let (block, pointer) = (rec.block_of(output), rec.args_of(function)[first_slot + index]);
        stores.push(rec.insert(
            calls::store(output.into(), pointer.into()),
            block,
            rec.body_start(block).max(rec.position_of(output) + 1),
        ));
        mappings.add(rec, reload, output);
        reloads.push(reload);
    }
    for (which, next) in [("start", call), ("end", end)] {
        for &slot in slots {
            let marker = calls::lifetime_marker(rec, which, slot);
            rec.insert_before(marker, next);
        }
    }
    rec.step_if_edited(|_| wording::handed_back(outputs, &reloads));
    stores
}
