//! Instructions that allocate, address, read or write memory.

use super::*;

const RMW_OPERATIONS: [&str; 21] = [
    "xchg",
    "add",
    "sub",
    "and",
    "nand",
    "or",
    "xor",
    "max",
    "min",
    "umax",
    "umin",
    "fadd",
    "fsub",
    "fmax",
    "fmin",
    "fmaximum",
    "fminimum",
    "uinc_wrap",
    "udec_wrap",
    "usub_cond",
    "usub_sat",
];

impl Parser<'_> {
    fn align_clause(&mut self) -> Parsed<Option<u64>> {
        self.eat_clause("align").then(|| self.alignment()).transpose()
    }

    pub(super) fn alloca(&mut self) -> Parsed<InstData> {
        let ty = self.data_type()?;
        let has_count = !matches!(self.peek().text, "align" | "addrspace") && self.eat_list_comma();
        let count = if has_count { self.typed_value()? } else { self.module.int(Type::I32, 1).into() };
        let align = self.align_clause()?;
        let address_space = if self.eat_list_comma() { self.address_space()? } else { 0 };
        Ok(InstData::new(Opcode::Alloca, self.pointer(address_space), [count])
            .with_detail(Detail::Alloca { ty, align }))
    }

    /// The type that `load` and `getelementptr` work on, and their pointer. Before LLVM 3.7 only the latter was written.
    fn type_and_pointer(&mut self) -> Parsed<(Type, Vec<Value>)> {
        let ty = self.data_type()?;
        match (
            self.eat(b','),
            self.pointee.filter(|&pointee| {
                self.assumed.is_some() && !matches!(self.module[pointee], TypeData::Function { .. })
            }),
        ) {
            (true, _) => Ok((ty, self.typed_values(1)?)),
            (false, Some(pointee)) => Ok((pointee, vec![self.value(ty)?])),
            (false, None) => self.expected("',' and then the pointer with its type"),
        }
    }

    pub(super) fn gep(&mut self) -> Parsed<InstData> {
        let (source, mut operands) = self.type_and_pointer()?;
        while self.eat_list_comma() {
            operands.push(self.typed_value()?);
        }
        let ty = self.result_type(Opcode::GetElementPtr, &operands);
        Ok(InstData::new(Opcode::GetElementPtr, ty, operands).with_detail(Detail::Gep { source }))
    }

    pub(super) fn memory_access(&mut self, opcode: Opcode, flags: Flags) -> Parsed<InstData> {
        let mut access = Access::default();
        let (ty, operands) = match opcode {
            Opcode::Load => self.type_and_pointer()?,
            Opcode::Store => (Type::VOID, self.typed_values(2)?),
            Opcode::Fence => (Type::VOID, Vec::new()),
            Opcode::CmpXchg => {
                let operands = self.typed_values(3)?;
                let fields = vec![self.module.type_of(operands[1]), Type::BOOL];
                (self.module.types.intern(TypeData::Struct { fields, packed: false }), operands)
            }
            _ => {
                let operation = self.one_of(&RMW_OPERATIONS, "an atomic operation such as 'add'")?;
                access.operation = Some(self.module.symbols.intern(operation));
                let operands = self.typed_values(2)?;
                (self.module.type_of(operands[1]), operands)
            }
        };
        if flags.contains(Flags::ATOMIC) || !matches!(opcode, Opcode::Load | Opcode::Store) {
            if self.eat_word("syncscope") {
                self.expect(b'(')?;
                access.scope = Some(self.string()?);
                self.expect(b')')?;
            }
            let mut ordering = || self.keyword(Ordering::from_keyword, "an ordering such as 'seq_cst'");
            access.ordering = Some(ordering()?);
            access.failure_ordering = (opcode == Opcode::CmpXchg).then(ordering).transpose()?;
        }
        access.align_log2 = self.align_clause()?.map(|align| align.ilog2() as u8);
        Ok(InstData::new(opcode, ty, operands).with_detail(Detail::Access(access)))
    }
}
