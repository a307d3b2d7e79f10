//! `call`, `invoke` and `callbr`.

use super::*;

impl Parser<'_> {
    pub(super) fn call(&mut self, opcode: Opcode, tail: Option<&'static str>) -> Parsed<InstData> {
        let (convention, result_attrs) = (self.calling_convention()?, self.value_attributes()?);
        let (address_space, written) = (self.program_address_space()?, self.ty()?);
        if let Some(kind) = self.token.text.strip_prefix("@llvm.dbg.").and_then(RecordKind::from_keyword) {
            return self.old_debug_call(kind);
        }
        let pointer = self.pointer(address_space);
        let callee = if self.eat_word("asm") { self.inline_asm()?.into() } else { self.value(pointer)? };
        // A `musttail` call in a variadic function passes `...` on; the printer knows when to write it.
        let (arguments, _) = self.parameter_list(Self::argument)?;
        let (params, (param_attrs, mut operands)): (_, (_, Vec<_>)) = arguments.into_iter().unzip();
        let ty = match self.module[written] {
            TypeData::Function { .. } => written,
            _ => self.module.types.intern(TypeData::Function { result: written, params, variadic: false }),
        };
        let function_attrs = self.function_attributes()?;
        let bundles = if self.at(b'[') { self.list(b"[]", |parser| parser.bundle(&mut operands))? } else { Vec::new() };
        if opcode != Opcode::Call {
            self.expect_word("to")?;
            operands.push(self.label()?);
        }
        if opcode == Opcode::Invoke {
            self.expect_word("unwind")?;
            operands.push(self.label()?);
        } else if opcode == Opcode::CallBr {
            operands.extend(self.list(b"[]", Self::label)?);
        }
        operands.push(callee);
        let signature = Signature { ty, convention, function_attrs, result_attrs, param_attrs };
        let data = InstData::new(opcode, self.module.types.function_parts(ty).0, operands);
        Ok(data.with_detail(Detail::Call(Box::new(Call { signature, tail, bundles }))))
    }

    fn argument(&mut self) -> Parsed<(Type, (AttrSet, Value))> {
        if self.eat_word("metadata") {
            return Ok((Type::METADATA, (AttrSet::EMPTY, self.metadata_operand()?)));
        }
        let ty = self.data_type()?;
        Ok((ty, (self.value_attributes()?, self.value(ty)?)))
    }

    fn bundle(&mut self, operands: &mut Vec<Value>) -> Parsed<(Symbol, u32)> {
        let tag = self.string()?;
        let values = self.list(b"()", |parser| match parser.eat_word("metadata") {
            true => parser.metadata().map(Value::Metadata),
            false => parser.typed_value(),
        })?;
        operands.extend(&values);
        Ok((tag, values.len() as u32))
    }

    /// Before LLVM 19, debug records were written as calls.
    fn old_debug_call(&mut self, kind: RecordKind) -> Parsed<InstData> {
        self.advance();
        let mut record = self.record_operands(kind)?;
        self.function_attributes()?;
        // Before LLVM 6, `llvm.dbg.value` had an offset as its second argument.
        if record.detail == (Detail::Record { kind: RecordKind::Value, arg_list: None }) && record.operands.len() == 4 {
            record.operands.remove(1);
        }
        Ok(record)
    }
}
