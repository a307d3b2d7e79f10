//! What an instruction may do besides giving its result.

use crate::ir::{AttrSet, Detail, Flags, Global, HashSet, Inst, Module, Opcode, Ordering, Value};

/// Intrinsics that only compute a value, by their first word. LLVM knows that without their attributes.
const PURE_INTRINSICS: &str = "abs smax smin umax umin scmp ucmp ctpop ctlz cttz bswap bitreverse fshl fshr sadd ssub \
    uadd usub smul umul sshl ushl sqrt fabs copysign floor ceil trunc round roundeven rint nearbyint minnum maxnum \
    minimum maximum fma fmuladd sin cos tan exp exp2 exp10 log log2 log10 pow powi ptrmask fptosi fptoui vector";

/// Which kinds of memory a call may read, or may write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// What its pointer arguments lead to.
    pub arguments: bool,
    /// What the module cannot name, such as an allocator's state.
    pub hidden: bool,
    pub other: bool,
}

impl Reach {
    const NONE: Self = Self { arguments: false, hidden: false, other: false };
    const ALL: Self = Self { arguments: true, hidden: true, other: true };
    const ARGUMENTS: Self = Self { arguments: true, ..Self::NONE };
    const HIDDEN: Self = Self { hidden: true, ..Self::NONE };

    fn within(self, other: Self) -> Self {
        Self {
            arguments: self.arguments && other.arguments,
            hidden: self.hidden && other.hidden,
            other: self.other && other.other,
        }
    }

    /// What a set of attributes allows. `access` is `read` or `write`.
    fn allowed_by(module: &Module, set: AttrSet, access: &str) -> Self {
        if let Some(text) = module.attribute_text(set, "memory") {
            let mut parts = text.split(',').map(|part| part.split_once(':').unwrap_or(("", part)));
            let allows =
                |place: &str| parts.clone().find(|part| part.0.trim() == place).map(|part| part.1.contains(access));
            let other = allows("").unwrap_or(false);
            let [arguments, hidden] = ["argmem", "inaccessiblemem"].map(|place| allows(place).unwrap_or(other));
            return Self {
                arguments,
                hidden: hidden || parts.any(|part| part.1.contains(access) && part.0.contains("errno")),
                other,
            };
        }
        // The spellings from before `memory(…)`.
        let older = [
            ("readnone", Self::NONE),
            (if access == "read" { "writeonly" } else { "readonly" }, Self::NONE),
            ("argmemonly", Self::ARGUMENTS),
            ("inaccessiblememonly", Self::HIDDEN),
            ("inaccessiblemem_or_argmemonly", Self { other: false, ..Self::ALL }),
        ];
        older
            .into_iter()
            .filter(|(name, _)| module.has_attribute(set, name))
            .map(|pair| pair.1)
            .fold(Self::ALL, Self::within)
    }

    fn of(module: &Module, call: Inst, access: &str) -> Self {
        let own = module[call].call().map(|call| call.signature.function_attrs);
        let sets = own.into_iter().chain(module.called_function(call).map(|function| module.function_attrs(function)));
        let known = intrinsic_reach(module, call).unwrap_or(Self::ALL);
        sets.map(|set| Self::allowed_by(module, set, access)).fold(known, Self::within)
    }

    pub fn written_by(module: &Module, call: Inst) -> Self {
        Self::of(module, call, "write")
    }
}

fn is_pure_intrinsic(module: &Module, call: Inst) -> bool {
    let first_word = module.intrinsic_name(call).and_then(|name| name.split('.').next());
    first_word.is_some_and(|word| PURE_INTRINSICS.split_whitespace().any(|pure| pure == word))
}

/// For the common intrinsics, all of which also return.
fn intrinsic_reach(module: &Module, call: Inst) -> Option<Reach> {
    let name = module.intrinsic_name(call)?;
    match name.split('.').next()? {
        "memcpy" | "memmove" | "memset" | "lifetime" => Some(Reach::ARGUMENTS),
        "assume" | "sideeffect" | "pseudoprobe" => Some(Reach::HIDDEN),
        _ if name == "experimental.noalias.scope.decl" || name == "experimental.widenable.condition" => {
            Some(Reach::HIDDEN)
        }
        "expect" | "objectsize" | "is" | "donothing" => Some(Reach::NONE),
        _ => is_pure_intrinsic(module, call).then_some(Reach::NONE),
    }
}

/// Whether a load or store is volatile, or atomic with an ordering.
pub fn is_ordered(module: &Module, inst: Inst) -> bool {
    let data = &module[inst];
    let ordering = if let Detail::Access(access) = data.detail { access.ordering } else { None };
    data.flags.contains(Flags::VOLATILE) || !matches!(ordering, None | Some(Ordering::Unordered))
}

fn may_access(module: &Module, inst: Inst, access: &str, plainly: Opcode) -> bool {
    use Opcode::*;
    match module[inst].opcode {
        Call | Invoke | CallBr => Reach::of(module, inst, access) != Reach::NONE,
        opcode @ (Load | Store) => opcode == plainly || is_ordered(module, inst),
        opcode => matches!(opcode, Fence | CmpXchg | AtomicRmw | VaArg | CatchPad | CatchRet),
    }
}

pub fn may_write_memory(module: &Module, inst: Inst) -> bool {
    may_access(module, inst, "write", Opcode::Store)
}

pub fn may_read_memory(module: &Module, inst: Inst) -> bool {
    may_access(module, inst, "read", Opcode::Load)
}

/// Whether control may fail to get past the instruction, because it throws, ends the program or waits forever.
pub fn may_stop(module: &Module, inst: Inst) -> bool {
    let has = |name| intrinsic_reach(module, inst).is_some() || module.call_has_attribute(inst, name);
    match module[inst].opcode {
        Opcode::Call => !(has("nounwind") && has("willreturn")),
        Opcode::Invoke | Opcode::CallBr => !has("willreturn"),
        Opcode::Store => module[inst].flags.contains(Flags::VOLATILE),
        opcode => matches!(opcode, Opcode::Resume | Opcode::CatchPad),
    }
}

/// Whether the instruction may write memory, throw, or fail to return.
pub fn has_side_effects(module: &Module, inst: Inst) -> bool {
    may_write_memory(module, inst) || may_stop(module, inst)
}

/// Whether the instruction reads no memory, and is harmless where its result is not wanted.
pub fn is_speculatable(module: &Module, inst: Inst) -> bool {
    use Opcode::*;
    let data = &module[inst];
    let divisor = || module.uniform_int(data.operand(1)).filter(|&divisor| divisor != 0);
    match data.opcode {
        UDiv | URem => divisor().is_some(),
        SDiv | SRem => divisor().is_some_and(|divisor| divisor != -1),
        Call => {
            let is_harmless = is_pure_intrinsic(module, inst) || module.call_has_attribute(inst, "speculatable");
            is_harmless && !may_read_memory(module, inst) && !may_write_memory(module, inst)
        }
        ICmp | FCmp | FNeg | Select | Freeze | GetElementPtr => true,
        ExtractElement | InsertElement | ShuffleVector | ExtractValue | InsertValue => true,
        opcode => opcode.is_binary() || opcode.is_cast(),
    }
}

/// Calls of `llvm.assume`, and the instructions that exist only to feed them. They become no machine code.
pub fn ephemeral_values(module: &Module, function: Global) -> HashSet<Inst> {
    let insts = module.blocks_of(function).iter().flat_map(|&block| module.insts(block));
    ephemeral_among(module, insts)
}

/// The same, for the calls of `llvm.assume` among `insts`.
pub fn ephemeral_among(module: &Module, insts: impl Iterator<Item = Inst>) -> HashSet<Inst> {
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
