//! What an instruction may do besides giving its result.

use crate::ir::{AttrArgument, Attribute, Detail, Flags, Global, HashSet, Inst, Module, Opcode, Ordering, Value};

fn only_reads(module: &Module, attribute: &Attribute) -> bool {
    match *attribute {
        Attribute::Keyword { name: "readnone" | "readonly", .. } => true,
        Attribute::Keyword { name: "memory", argument: AttrArgument::Text(effects) } => {
            !module.symbols.text(effects).contains("write")
        }
        _ => false,
    }
}

fn may_write_memory(module: &Module, inst: Inst) -> bool {
    use Opcode::*;
    let data = &module[inst];
    match (&data.detail, data.opcode) {
        (Detail::Call(call), _) => {
            let callee = module.called_function(inst).map(|function| module.function_attrs(function));
            let sets = callee.into_iter().chain([call.signature.function_attrs]);
            !sets.flat_map(|set| &module[set]).any(|attribute| only_reads(module, attribute))
        }
        (Detail::Access(access), Load) => {
            data.flags.contains(Flags::VOLATILE) || !matches!(access.ordering, None | Some(Ordering::Unordered))
        }
        (_, opcode) => matches!(opcode, Store | Fence | CmpXchg | AtomicRmw | VaArg | CatchPad | CatchRet),
    }
}

/// Whether the instruction may write memory, throw, or fail to return.
pub fn has_side_effects(module: &Module, inst: Inst) -> bool {
    let always_returns = || ["nounwind", "willreturn"].iter().all(|name| module.call_has_attribute(inst, name));
    may_write_memory(module, inst) || (module[inst].call().is_some() && !always_returns())
}

/// Calls of `llvm.assume`, and the instructions that exist only to feed them. They become no machine code.
pub fn ephemeral_values(module: &Module, function: Global) -> HashSet<Inst> {
    let insts = module.blocks_of(function).iter().flat_map(|&block| module.insts(block));
    let mut pending: Vec<Inst> = insts.filter(|&inst| module.intrinsic_name(inst) == Some("assume")).collect();
    let mut ephemeral: HashSet<Inst> = pending.iter().copied().collect();
    while let Some(user) = pending.pop() {
        for operand in module[user].values().filter_map(Value::as_inst) {
            let removable = !has_side_effects(module, operand) && !module[operand].opcode.is_terminator();
            if removable
                && module.users(operand.into()).all(|user| ephemeral.contains(&user))
                && ephemeral.insert(operand)
            {
                pending.push(operand);
            }
        }
    }
    ephemeral
}
