//! Reading conditions: which part of one is invariant.

use super::Visit;
use crate::ir::{HashSet, Module, Opcode, Type, Value};

/// How the nodes of a tree of conditions join their operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Junction {
    And,
    Or,
}

impl Junction {
    /// The value of one operand that decides the whole.
    pub(super) fn decisive(self) -> bool {
        self == Self::Or
    }

    pub(super) fn opcode(self) -> Opcode {
        if self == Self::Or { Opcode::Or } else { Opcode::And }
    }

    fn joins(self, module: &Module, value: Value) -> bool {
        let Some(data) = value.as_inst().map(|inst| &module[inst]).filter(|data| data.ty == Type::BOOL) else {
            return false;
        };
        let shortcut = if self == Self::Or { 1 } else { 2 };
        data.opcode == self.opcode()
            || (data.opcode == Opcode::Select && module.bool_value(data.operand(shortcut)) == Some(self.decisive()))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Invariance {
    Full(Value),
    /// Some leaves of an and-tree or an or-tree, repeats included.
    Leaves(Junction, Vec<Value>),
}

impl Invariance {
    /// None for a constant, too: folding is another pass's job.
    pub(super) fn of(module: &Module, visit: &Visit, condition: Value) -> Option<Self> {
        let root = unwrapped(module, condition);
        if visit.is_invariant(module, root) {
            return root.as_const().is_none().then_some(Self::Full(root));
        }
        let junction = [Junction::And, Junction::Or].into_iter().find(|junction| junction.joins(module, root))?;
        let (mut leaves, mut pending, mut seen) = (Vec::new(), vec![root], HashSet::default());
        while let Some(node) = pending.pop().and_then(Value::as_inst) {
            for operand in module[node].values().filter(|operand| operand.as_const().is_none()) {
                let inner = unwrapped(module, operand);
                if visit.is_invariant(module, operand) {
                    leaves.push(operand);
                } else if junction.joins(module, inner) && seen.insert(inner) {
                    pending.push(inner);
                }
            }
        }
        (!leaves.is_empty()).then_some(Self::Leaves(junction, leaves))
    }

    pub(super) fn values(&self) -> &[Value] {
        match self {
            Self::Full(value) => std::slice::from_ref(value),
            Self::Leaves(_, leaves) => leaves,
        }
    }
}

/// `select X, true, false` is just X.
pub(super) fn unwrapped(module: &Module, mut condition: Value) -> Value {
    while let Some(select) = module.inst_with(condition, Opcode::Select)
        && [1, 2].map(|index| module.bool_value(module[select].operand(index))) == [Some(true), Some(false)]
    {
        condition = module[select].operand(0);
    }
    condition
}
