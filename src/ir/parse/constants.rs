//! Constants and constant expressions.

use super::*;

/// The letter after `0x` that marks the raw bits of each format without an exact `double`.
pub(in crate::ir) fn raw_float_letter(kind: FloatKind) -> Option<char> {
    match kind {
        FloatKind::Half => Some('H'),
        FloatKind::BFloat => Some('R'),
        FloatKind::X86Fp80 => Some('K'),
        FloatKind::Fp128 => Some('L'),
        FloatKind::PpcFp128 => Some('M'),
        FloatKind::Float | FloatKind::Double => None,
    }
}

impl<'a> Parser<'a> {
    pub(super) fn typed_constant(&mut self) -> Parsed<Const> {
        self.nested(|parser| {
            let ty = parser.data_type()?;
            parser.constant(ty)
        })
    }

    pub(super) fn constant(&mut self, ty: Type) -> Parsed<Const> {
        let token = self.token;
        let constant = self.constant_or_other_type(ty)?;
        self.check_type(token, constant.into(), ty)?;
        Ok(constant)
    }

    pub(super) fn check_type(&self, token: Token, value: Value, written: Type) -> Parsed<()> {
        let actual = self.module.type_of(value);
        if actual == written {
            return Ok(());
        }
        let (actual, written) = (self.module.type_text(actual), self.module.type_text(written));
        fail(token.offset, format!("'{}' has the type '{actual}', but '{written}' is needed here", token.text))
    }

    fn not_of_type<T>(&self, token: Token, ty: Type) -> Parsed<T> {
        fail(token.offset, format!("this is not a constant of the type '{}'", self.module.type_text(ty)))
    }

    /// Literals take the type `ty`. Globals and expressions have their own, which the caller checks.
    pub(super) fn constant_or_other_type(&mut self, ty: Type) -> Parsed<Const> {
        let token = self.token;
        let data = match token.kind {
            Kind::Global => return self.global_reference(ty),
            Kind::Integer => return self.integer(ty),
            Kind::Float => self.float(ty)?,
            Kind::Punctuation(b'{' | b'[' | b'<') => self.aggregate(ty)?,
            _ => match self.eat_keyword(Opcode::from_keyword) {
                Some(opcode) => return self.constant_expression(opcode, token),
                None => self.keyword_constant(ty)?,
            },
        };
        match data {
            Some(data) => Ok(self.module.constant(ty, data)),
            None => self.not_of_type(token, ty),
        }
    }

    fn integer(&mut self, ty: Type) -> Parsed<Const> {
        let token = self.advance();
        let TypeData::Int(bits) = self.module[ty] else { return self.not_of_type(token, ty) };
        let (radix, digits) = match token.text.split_once("0x") {
            Some((_, digits)) => (16, digits),
            None => (10, token.text.trim_start_matches(['-', '+'])),
        };
        let Some(digits) = digits.chars().map(|c| c.to_digit(radix)).collect::<Option<Vec<_>>>() else {
            return self.not_of_type(token, ty);
        };
        // LLVM cuts a literal down to its type, so the low 128 bits are enough for all but wider types.
        let (mut low, mut overflows) = (0i128, false);
        for digit in digits {
            overflows |= low.checked_mul(radix.into()).and_then(|low| low.checked_add(digit.into())).is_none();
            low = low.wrapping_mul(radix.into()).wrapping_add(digit.into());
        }
        if overflows && bits > 128 {
            let text = self.symbol(token);
            return Ok(self.module.constant(ty, ConstData::WideInt(text)));
        }
        let value = match token.text.as_bytes()[0] {
            b'-' => low.wrapping_neg(),
            // In `s0x…` the highest bit that is set is the sign.
            b's' if low != 0 => (low << low.leading_zeros()) >> low.leading_zeros(),
            _ => low,
        };
        Ok(self.module.int(ty, value))
    }

    fn float(&mut self, ty: Type) -> Parsed<Option<ConstData>> {
        let token = self.advance();
        let TypeData::Float(kind) = self.module[ty] else { return Ok(None) };
        let hex = token.text.strip_prefix("0x");
        if let Some(digits) = hex.zip(raw_float_letter(kind)).and_then(|(hex, letter)| hex.strip_prefix(letter)) {
            return Ok(u128::from_str_radix(digits, 16).ok().map(|bits| ConstData::Float(FloatBits::Raw(bits))));
        }
        let value = match hex {
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(f64::from_bits),
            None => token.text.parse().ok(),
        };
        let Some(value) = value.filter(|_| kind.bits() <= 64) else { return Ok(None) };
        if kind != FloatKind::Double && !value.is_nan() && f64::from(value as f32) != value {
            return fail(token.offset, format!("a {} cannot hold {} exactly", kind.keyword(), token.text));
        }
        Ok(Some(ConstData::Float(FloatBits::Double(value.to_bits()))))
    }

    fn aggregate(&mut self, ty: Type) -> Parsed<Option<ConstData>> {
        let (members, written_packed) = match self.token.text {
            _ if self.at_struct() => {
                self.struct_members(Self::typed_constant).map(|(all, packed)| (all, Some(packed)))?
            }
            "[" => (self.list(b"[]", Self::typed_constant)?, None),
            _ => (self.list(b"<>", Self::typed_constant)?, None),
        };
        let (length, packed) = match *self.module.types.body(ty) {
            TypeData::Struct { ref fields, packed } => (fields.len() as u64, Some(packed)),
            TypeData::Array { length, .. } => (length, None),
            TypeData::Vector { length, scalable: false, .. } => (length.into(), None),
            _ => return Ok(None),
        };
        let mut typed = (0..).zip(&members);
        let fits = (length, packed) == (members.len() as u64, written_packed)
            && typed.all(|(index, &member)| {
                self.module.types.member(ty, index) == Some(self.module.type_of(member.into()))
            });
        Ok(fits.then_some(ConstData::Aggregate(members)))
    }

    fn keyword_constant(&mut self, ty: Type) -> Parsed<Option<ConstData>> {
        const WORDS: [&str; 13] = [
            "true",
            "false",
            "null",
            "none",
            "undef",
            "poison",
            "zeroinitializer",
            "c",
            "splat",
            "blockaddress",
            "dso_local_equivalent",
            "no_cfi",
            "ptrauth",
        ];
        let is_pointer = matches!(self.module[ty], TypeData::Pointer { .. });
        let (data, fits) = match self.one_of(&WORDS, "a value")? {
            "true" => (ConstData::Int(-1), ty == Type::BOOL),
            "false" => (ConstData::Int(0), ty == Type::BOOL),
            "null" => (ConstData::Null, is_pointer),
            "none" => (ConstData::NoToken, ty == Type::TOKEN),
            "undef" => (ConstData::Undef, true),
            "poison" => (ConstData::Poison, true),
            "zeroinitializer" => (self.zero(ty), true),
            "c" => {
                let bytes = self.string()?;
                let length = self.module.symbols.bytes(bytes).len() as u64;
                let element = self.module.types.intern(TypeData::Int(8));
                (ConstData::Bytes(bytes), self.module[ty] == TypeData::Array { length, element })
            }
            "splat" => {
                let &[lane] = self.list(b"()", Self::typed_constant)?.as_slice() else { return Ok(None) };
                let lane_type = self.module.type_of(lane.into());
                (ConstData::Splat(lane), lane_type != ty && lane_type == self.module.types.scalar(ty))
            }
            "blockaddress" => (self.block_address(ty)?, is_pointer),
            "dso_local_equivalent" => (ConstData::DsoLocalEquivalent(self.global_reference(ty)?), is_pointer),
            "no_cfi" => (ConstData::NoCfi(self.global_reference(ty)?), is_pointer),
            _ => (ConstData::PtrAuth(self.list(b"()", Self::typed_constant)?), is_pointer),
        };
        Ok(fits.then_some(data))
    }

    fn zero(&self, ty: Type) -> ConstData {
        match self.module[ty] {
            TypeData::Int(_) => ConstData::Int(0),
            TypeData::Pointer { .. } => ConstData::Null,
            TypeData::Token => ConstData::NoToken,
            TypeData::Float(kind) if raw_float_letter(kind).is_some() => ConstData::Float(FloatBits::Raw(0)),
            TypeData::Float(_) => ConstData::Float(FloatBits::Double(0)),
            _ => ConstData::Zero,
        }
    }

    fn block_address(&mut self, ty: Type) -> Parsed<ConstData> {
        self.expect(b'(')?;
        let function = self.global_reference(ty)?;
        let function = self.module.as_global(function.into()).expect("a reference names a global");
        self.expect(b',')?;
        let block = self.block_in(function)?;
        self.expect(b')')?;
        self.module.blocks[block].address_taken = true;
        Ok(ConstData::BlockAddress { function, block })
    }

    fn constant_expression(&mut self, opcode: Opcode, token: Token<'a>) -> Parsed<Const> {
        use Opcode::*;
        let flags = self.flags(opcode);
        let mut expr = ConstExpr { opcode, flags, source: None, in_range: None, operands: Vec::new() };
        let ty = match opcode {
            GetElementPtr => self.constant_gep(&mut expr)?,
            Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast => {
                self.expect(b'(')?;
                let operand = self.typed_constant()?;
                self.expect_word("to")?;
                let ty = self.data_type()?;
                self.expect(b')')?;
                // Casts between typed pointers have become casts from `ptr` to `ptr`.
                if opcode == BitCast && ty == self.module.type_of(operand.into()) {
                    return Ok(operand);
                }
                expr.operands.push(operand);
                ty
            }
            Add | Sub | Xor | ExtractElement | InsertElement | ShuffleVector => {
                expr.operands = self.list(b"()", Self::typed_constant)?;
                let operands: Vec<Value> = expr.operands.iter().map(|&operand| operand.into()).collect();
                if operands.len() != instructions::operand_count(opcode) {
                    return fail(token.offset, format!("'{}' has the wrong number of operands", token.text));
                }
                self.result_type(opcode, &operands)
            }
            _ => return fail(token.offset, format!("LLVM 22 has no '{}' constant expression", token.text)),
        };
        Ok(self.module.constant(ty, ConstData::Expr(Box::new(expr))))
    }

    fn constant_gep(&mut self, expr: &mut ConstExpr) -> Parsed<Type> {
        if self.eat_word("inrange") {
            let &[start, end] = self.list(b"()", Self::number)?.as_slice() else { return self.expected("two bounds") };
            expr.in_range = Some((start, end));
        }
        self.expect(b'(')?;
        let ty = self.data_type()?;
        expr.source = Some(ty);
        if let Some(pointee) = self.pointee.filter(|_| self.assumed.is_some() && !self.at(b',')) {
            expr.source = Some(pointee);
            expr.operands.push(self.nested(|parser| parser.constant(Type::PTR))?);
        }
        while expr.operands.is_empty() || !self.eat(b')') {
            self.expect(b',')?;
            expr.operands.push(self.typed_constant()?);
        }
        let operands: Vec<Value> = expr.operands.iter().map(|&operand| operand.into()).collect();
        Ok(self.result_type(Opcode::GetElementPtr, &operands))
    }

    pub(super) fn inline_asm(&mut self) -> Parsed<Const> {
        let mut keywords = String::new();
        while let Some(word) = self.eat_one_of(&["sideeffect", "alignstack", "inteldialect", "unwind"]) {
            keywords.extend([word, " "]);
        }
        let code = self.string()?;
        self.expect(b',')?;
        let data =
            ConstData::InlineAsm { code, constraints: self.string()?, keywords: self.module.symbols.intern(keywords) };
        Ok(self.module.constant(Type::PTR, data))
    }
}
