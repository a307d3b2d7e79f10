//! Whether a value can be `undef` or `poison`. Branching on such a value is undefined behaviour.

use super::{Dominators, may_stop};
use crate::ir::{Block, ConstData, GlobalKind, HashSet, Inst, Module, Opcode, TypeData, Value};

/// LLVM's bounds on how deep it follows operands, and how far it looks ahead.
const MAX_DEPTH: usize = 6;
const MAX_LOOKAHEAD: usize = 31;

const DEFINED_ATTRIBUTES: [&str; 3] = ["noundef", "dereferenceable", "dereferenceable_or_null"];
/// Intrinsics whose result is `poison` exactly when an argument is, by their first word.
const TOTAL_INTRINSICS: [&str; 15] = [
    "smax",
    "smin",
    "umax",
    "umin",
    "scmp",
    "ucmp",
    "ctpop",
    "bswap",
    "bitreverse",
    "sadd",
    "ssub",
    "uadd",
    "usub",
    "smul",
    "umul",
];

/// What a value must not be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taint {
    Poison,
    UndefOrPoison,
}

pub struct Definedness<'a> {
    pub module: &'a Module,
    pub dominators: &'a Dominators,
    pub taint: Taint,
}

impl Definedness<'_> {
    /// Whether `value` is certain to be free of the taint, anywhere or when control is in the block `at`.
    pub fn holds(&self, value: Value, at: Option<Block>) -> bool {
        self.holds_within(value, at, MAX_DEPTH)
    }

    fn holds_within(&self, value: Value, at: Option<Block>, depth: usize) -> bool {
        depth > 0
            && (self.holds_by_origin(value, at, depth - 1)
                || self.would_be_undefined_behaviour(value)
                || at.is_some_and(|block| self.was_branched_on(value, block)))
    }

    fn holds_by_origin(&self, value: Value, at: Option<Block>, depth: usize) -> bool {
        let module = self.module;
        let inst = match value {
            Value::Inst(inst) => inst,
            Value::Arg(arg) => {
                return DEFINED_ATTRIBUTES.iter().any(|name| module.has_attribute(module.argument_attrs(arg), name));
            }
            _ => return self.is_defined_constant(value, depth),
        };
        let data = &module[inst];
        match data.opcode {
            Opcode::Freeze | Opcode::Alloca => true,
            Opcode::Load => DEFINED_ATTRIBUTES.iter().any(|kind| module.attached(inst, kind).is_some()),
            _ if module.passes_with(inst, None, &DEFINED_ATTRIBUTES) => true,
            // LLVM gives it `noundef`, whatever its declaration says.
            _ if module.intrinsic_name(inst) == Some("experimental.widenable.condition") => true,
            _ if can_create_poison(module, inst) => false,
            Opcode::Phi => data.entries().all(|(own, from)| own == value || self.holds_within(own, Some(from), depth)),
            Opcode::Call => data.arguments().all(|argument| self.holds_within(argument, at, depth)),
            _ => data.values().all(|operand| self.holds_within(operand, at, depth)),
        }
    }

    fn is_defined_constant(&self, value: Value, depth: usize) -> bool {
        let all = |parts: &[_]| parts.iter().all(|&part| self.holds_within(Value::Const(part), None, depth));
        match self.module.const_data(value) {
            None | Some(ConstData::Poison | ConstData::BlockAddress { .. }) => false,
            Some(ConstData::Undef) => self.taint == Taint::Poison,
            Some(ConstData::Global(global)) => !matches!(self.module[*global].kind, GlobalKind::Alias { .. }),
            Some(ConstData::Expr(expression)) => !expression.flags.can_poison() && all(&expression.operands),
            Some(ConstData::Aggregate(parts)) => {
                self.module.types.lanes(self.module.type_of(value)).is_some() && all(parts)
            }
            Some(ConstData::Splat(lane)) => all(&[*lane]),
            Some(_) => !matches!(
                self.module.types.body(self.module.type_of(value)),
                TypeData::Struct { .. } | TypeData::Array { .. }
            ),
        }
    }

    /// Whether the instructions that are certain to follow the definition use the value where it must be defined.
    fn would_be_undefined_behaviour(&self, value: Value) -> bool {
        let module = self.module;
        let (mut block, mut start) = match value {
            Value::Inst(inst) => (module.block_of(inst), module.position_of(inst) + 1),
            Value::Arg(arg) => (module.blocks_of(module[arg].function)[0], 0),
            _ => return false,
        };
        let (mut tainted, mut visited, mut budget) = (vec![value], HashSet::default(), MAX_LOOKAHEAD);
        while visited.insert(block) {
            for &inst in module[block].lines[start..].iter().filter(|&&inst| module[inst].opcode != Opcode::DebugRecord)
            {
                let operands = || module[inst].values().enumerate().filter(|(_, operand)| tainted.contains(operand));
                if budget > 0 && operands().any(|(index, _)| self.must_be_defined(inst, index)) {
                    return true;
                } else if budget == 0 || may_stop(module, inst) {
                    return false;
                }
                budget -= 1;
                if self.taint == Taint::Poison && operands().any(|(index, _)| propagates_poison(module, inst, index)) {
                    tainted.push(inst.into());
                }
            }
            let mut successors = module.successors(block);
            let Some(next) = successors.next().filter(|_| self.taint == Taint::Poison && successors.next().is_none())
            else {
                break;
            };
            (block, start) = (next, module.phis(next).count());
        }
        false
    }

    fn must_be_defined(&self, user: Inst, operand: usize) -> bool {
        use Opcode::*;
        let (module, data) = (self.module, &self.module[user]);
        match data.opcode {
            Br | Switch | Load | CmpXchg | AtomicRmw => operand == 0,
            Store => operand == 1,
            UDiv | SDiv | URem | SRem => operand == 1 && self.taint == Taint::Poison,
            Call | Invoke if operand < data.arguments().len() => {
                module.passes_with(user, Some(operand), &DEFINED_ATTRIBUTES)
                    || module.intrinsic_name(user) == Some("assume")
            }
            Call | Invoke => operand + 1 == data.operands.len(),
            Ret => module[module.block_of(user)]
                .function
                .is_some_and(|function| module.has_attribute(module.signature(function).result_attrs, "noundef")),
            _ => false,
        }
    }

    fn was_branched_on(&self, value: Value, block: Block) -> bool {
        let module = self.module;
        let above = |&block: &Block| self.dominators.immediate_dominator(block);
        let terminators = std::iter::successors(above(&block), above).filter_map(|block| module.terminator(block));
        let passes_on = |condition: Inst| {
            module[condition]
                .values()
                .enumerate()
                .any(|(index, own)| own == value && propagates_poison(module, condition, index))
        };
        terminators.filter_map(|terminator| module[terminator].condition()).any(|condition| {
            condition == value || (self.taint == Taint::Poison && condition.as_inst().is_some_and(passes_on))
        })
    }

    /// Whether `effect` is certain to be `poison` whenever `cause` is.
    pub fn poison_spreads(&self, cause: Value, effect: Value) -> bool {
        self.spreads_within(cause, effect, 2)
    }

    fn spreads_within(&self, cause: Value, effect: Value, depth: usize) -> bool {
        let from_operands = |inst: Inst| {
            !can_create_poison(self.module, inst)
                && self.module[inst].values().all(|operand| self.spreads_within(operand, effect, depth - 1))
        };
        self.holds(cause, None)
            || flows_into(self.module, cause, effect, 2)
            || (depth > 0 && cause.as_inst().is_some_and(from_operands))
    }
}

fn flows_into(module: &Module, cause: Value, effect: Value, depth: usize) -> bool {
    let through = |inst: Inst| {
        let mut operands = module[inst].values().enumerate();
        operands.any(|(index, operand)| {
            propagates_poison(module, inst, index) && flows_into(module, cause, operand, depth - 1)
        })
    };
    cause == effect || (depth > 0 && effect.as_inst().is_some_and(through))
}

fn is_total_intrinsic(module: &Module, call: Inst) -> bool {
    module
        .intrinsic_name(call)
        .and_then(|name| name.split('.').next())
        .is_some_and(|word| TOTAL_INTRINSICS.contains(&word))
}

fn propagates_poison(module: &Module, user: Inst, operand: usize) -> bool {
    match module[user].opcode {
        Opcode::Select => operand == 0,
        Opcode::Call => is_total_intrinsic(module, user),
        Opcode::ICmp | Opcode::FCmp | Opcode::FNeg | Opcode::GetElementPtr => true,
        opcode => opcode.is_binary() || opcode.is_cast(),
    }
}

/// Whether the result can be `poison` though no operand is.
fn can_create_poison(module: &Module, inst: Inst) -> bool {
    use Opcode::*;
    let data = &module[inst];
    let is_below = |index: usize, bound: Option<u32>| {
        module
            .uniform_int(data.operand(index))
            .zip(bound)
            .is_some_and(|(value, bound)| (0..bound.into()).contains(&value))
    };
    let lanes = || module.types.lanes(module.type_of(data.operand(0))).map(|lanes| lanes.0);
    data.flags.can_poison()
        || match data.opcode {
            Shl | LShr | AShr => !is_below(1, module.types.int_bits(data.ty)),
            ExtractElement | InsertElement => !is_below(data.operands.len() - 1, lanes()),
            FpToSi | FpToUi | AddrSpaceCast => true,
            Call => !is_total_intrinsic(module, inst) && !module.call_has_attribute(inst, "nocreateundeforpoison"),
            FNeg | Phi | Select | ExtractValue | InsertValue | ShuffleVector | Freeze | ICmp | FCmp | GetElementPtr => {
                false
            }
            opcode => !opcode.is_binary() && !opcode.is_cast(),
        }
}
