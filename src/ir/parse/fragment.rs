//! Blocks without a function around them, such as part of a log.

use super::*;

impl Parser<'_> {
    pub(super) fn at_fragment(&self) -> bool {
        if self.assumed.is_none() || !self.definitions.is_empty() {
            return false;
        }
        let mut ahead = self.lexer.clone();
        match self.token.kind {
            Kind::Label => true,
            Kind::Local => ahead.next_token().text == "=" && ahead.next_token().text != "type",
            _ => Opcode::from_keyword(self.word()).is_some() || matches!(self.word(), "tail" | "musttail"),
        }
    }

    pub(super) fn at_end_of_fragment(&self) -> bool {
        self.is_fragment
            && (self.at(b'}')
                || matches!(self.token.kind, Kind::End | Kind::Global)
                || self.at_metadata()
                || matches!(self.word(), "define" | "declare" | "attributes"))
    }

    pub(super) fn fragment(&mut self) -> Parsed<()> {
        let ty =
            self.module.types.intern(TypeData::Function { result: Type::VOID, params: Vec::new(), variadic: false });
        let signature = Signature {
            ty,
            convention: None,
            function_attrs: AttrSet::EMPTY,
            result_attrs: AttrSet::EMPTY,
            param_attrs: Vec::new(),
        };
        let name = Name::Named(self.module.symbols.intern("<fragment>"));
        let function = self.module.globals.push(GlobalData::new(
            name,
            GlobalKind::Function(Function { signature, args: Vec::new(), blocks: Vec::new() }),
        ));
        self.module.global_order.push(function);
        self.definitions.push((function, function));
        self.begin_function(function);
        self.is_fragment = true;
        while !self.at_end_of_fragment() {
            self.block(function)?;
        }
        self.is_fragment = false;
        self.eat(b'}');
        self.note("Put into a function", ["the blocks, which stand in none".into()]);
        self.complete(function);
        self.end_function()
    }

    /// Values from outside become arguments, and blocks from outside become stubs that a new entry leads to.
    fn complete(&mut self, function: Global) {
        let (undefined, module) = (self.locals.take_undefined(), &mut self.module);
        let (mut args, own) = (Vec::new(), module.blocks_of(function).to_vec());
        let mut ways_in = Vec::new();
        for &(name, _) in &undefined {
            match self.locals.known[&name] {
                // An entry block has no label, so only PHIs tell its number.
                Value::Block(stub)
                    if matches!(module[own[0]].name, Name::Labelled(_))
                        && module.users(stub.into()).all(|user| {
                            module[user].opcode == Opcode::Phi
                                && module.successors(own[0]).any(|next| Some(next) == module[user].block)
                        }) =>
                {
                    module.blocks[own[0]].name = name;
                    redirect_uses(module, stub.into(), own[0].into());
                }
                Value::Block(stub) => {
                    let phis = module.users(stub.into()).filter(|&user| module[user].opcode == Opcode::Phi);
                    let targets = IndexSet::from_iter(phis.map(|phi| module.block_of(phi)));
                    module.link_block(stub, function, module.blocks_of(function).len());
                    end_with_jump(module, stub, targets);
                    ways_in.push(stub);
                }
                value => {
                    args.push(module.args.push(ArgData {
                        name,
                        ty: module.type_of(value),
                        function,
                        uses: Vec::new(),
                    }));
                    redirect_uses(module, value, args[args.len() - 1].into());
                }
            }
        }
        let last = own[own.len() - 1];
        if module.terminator(last).is_none() {
            end_with_jump(module, last, IndexSet::default());
        }
        ways_in.retain(|&stub| module.predecessors(stub).next().is_none());
        let is_start = |&&block: &&Block| {
            module.phis(block).next().is_none() && (block == own[0] || module.predecessors(block).next().is_none())
        };
        let starts = own.iter().filter(is_start).copied().chain(ways_in).collect();
        let name = Name::Named(module.symbols.intern("<outside>"));
        let entry = module.new_block(name);
        module.link_block(entry, function, 0);
        end_with_jump(module, entry, starts);

        let returned = own
            .iter()
            .filter_map(|&block| module.terminator(block))
            .filter(|&last| module[last].opcode == Opcode::Ret)
            .find_map(|ret| module[ret].values().next());
        let (result, params) = (
            returned.map_or(Type::VOID, |value| module.type_of(value)),
            args.iter().map(|&arg| module[arg].ty).collect(),
        );
        let ty = module.types.intern(TypeData::Function { result, params, variadic: false });
        let header = module.function_mut(function);
        (header.signature.ty, header.signature.param_attrs, header.args) = (ty, vec![AttrSet::EMPTY; args.len()], args);
        self.note_each("Taken as arguments or as empty blocks", &undefined);
    }
}

fn end_with_jump(module: &mut Module, block: Block, targets: IndexSet<Block>) {
    let data = match targets.len() {
        0 => InstData::new(Opcode::Unreachable, Type::VOID, []),
        1 => InstData::branch(targets[0]),
        _ => {
            let way = module.constant(Type::I32, ConstData::Undef).into();
            let pairs = targets.iter().zip(0..).flat_map(|(&target, case)| {
                [if case == 0 { way } else { module.int(Type::I32, case).into() }, target.into()]
            });
            InstData::new(Opcode::Switch, Type::VOID, pairs)
        }
    };
    let inst = module.new_inst(data);
    module.link_inst(inst, block, module[block].lines.len());
}

fn redirect_uses(module: &mut Module, old: Value, new: Value) {
    for (user, index) in Vec::from_iter(module.uses(old)) {
        let operand = module.new_operand(new);
        module.put_operand(user, index, operand);
    }
}
