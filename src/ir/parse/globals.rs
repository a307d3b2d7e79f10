//! Global variables, aliases, ifuncs, comdats and function headers.

use super::*;

const QUALIFIERS: [&str; 19] = [
    "private",
    "internal",
    "available_externally",
    "linkonce",
    "weak",
    "common",
    "appending",
    "extern_weak",
    "linkonce_odr",
    "weak_odr",
    "external",
    "dso_local",
    "dso_preemptable",
    "default",
    "hidden",
    "protected",
    "dllimport",
    "dllexport",
    "thread_local",
];
const UNNAMED_ADDR: [&str; 2] = ["unnamed_addr", "local_unnamed_addr"];
const SANITIZER_FLAGS: [&str; 4] =
    ["no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit"];

fn undeclared(name: Name, address_space: u32) -> GlobalData {
    GlobalData { address_space, ..GlobalData::new(name, GlobalKind::Undeclared) }
}

impl<'a> Parser<'a> {
    /// `@name`. If it is not defined yet, it is taken to have the type `ty`.
    pub(super) fn global_reference(&mut self, ty: Type) -> Parsed<Const> {
        let token = self.expect_kind(Kind::Global, "the name of a global")?;
        let name = self.name(token)?;
        let space = self.module.types.address_space(ty).unwrap_or(0);
        let global = self.globals.refer(name, token, || self.module.globals.push(undeclared(name, space)));
        let ty = self.pointer(self.module[global].address_space);
        Ok(self.module.constant(ty, ConstData::Global(global)))
    }

    pub(super) fn allow_undeclared_intrinsics(&mut self) {
        self.globals.undefined.retain(|_, token| !token.bytes().starts_with(b"llvm."));
    }

    /// Starts the definition of the global that `token` names.
    fn define_global(&mut self, token: Token<'a>) -> Parsed<(Global, GlobalData)> {
        let name = match self.name(token)? {
            Name::Named(name) if self.module.symbols.is(name, "") => Name::Numbered(self.next_global_number),
            name => name,
        };
        if let Name::Numbered(number) = name {
            self.next_global_number = number + 1;
        }
        let global = self.globals.define(name, token, || self.module.globals.push(undeclared(name, 0)))?;
        self.module.global_order.push(global);
        Ok((global, undeclared(name, 0)))
    }

    fn qualifiers(&mut self) -> Parsed<Vec<Symbol>> {
        let mut qualifiers = Vec::new();
        while let (start, Some(word)) = (self.token.offset, self.eat_one_of(&QUALIFIERS)) {
            if word == "thread_local" && self.at(b'(') {
                self.parenthesized_text()?;
            }
            qualifiers.push(self.text_since(start));
        }
        Ok(qualifiers)
    }

    pub(super) fn comdat_definition(&mut self) -> Parsed<()> {
        let token = self.advance();
        let name = self.symbol(token);
        self.comdats.define(name, token, || ())?;
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        let selection = self.one_of(&["any", "exactmatch", "largest", "nodeduplicate", "samesize"], "a comdat kind")?;
        self.module.comdats.insert(name, self.module.symbols.intern(selection));
        Ok(())
    }

    pub(super) fn global_definition(&mut self) -> Parsed<()> {
        let token = self.advance();
        let (global, mut data) = self.define_global(token)?;
        self.expect(b'=')?;
        data.qualifiers = self.qualifiers()?;
        data.unnamed_addr = self.eat_one_of(&UNNAMED_ADDR);
        data.address_space = self.address_space()?;
        self.module.globals[global].address_space = data.address_space;
        let externally_initialized = self.eat_word("externally_initialized");
        let keyword =
            self.one_of(&["global", "constant", "alias", "ifunc"], "'global', 'constant', 'alias' or 'ifunc'")?;
        let ty = self.ty()?;
        data.kind = if let "global" | "constant" = keyword {
            let symbols = &self.module.symbols;
            let is_declaration = data.qualifiers.iter().any(|&word| symbols.bytes(word).starts_with(b"extern"));
            let initializer = if is_declaration { None } else { Some(self.constant(ty)?) };
            self.trailing_clauses(&mut data)?;
            let (constant, attrs) = (keyword == "constant", self.function_attributes()?);
            GlobalKind::Variable { ty, constant, externally_initialized, initializer, attrs }
        } else {
            self.expect(b',')?;
            // A constant expression stands here without its type.
            let target = if self.at_type() { self.typed_constant()? } else { self.constant_or_other_type(Type::PTR)? };
            data.address_space = self.module.types.address_space(self.module.type_of(target.into())).unwrap_or(0);
            self.trailing_clauses(&mut data)?;
            if keyword == "alias" {
                GlobalKind::Alias { ty, target }
            } else {
                GlobalKind::IFunc { ty, resolver: target }
            }
        };
        self.module.globals[global] = data;
        Ok(())
    }

    fn trailing_clauses(&mut self, data: &mut GlobalData) -> Parsed<()> {
        while self.eat(b',') {
            match self.property(data.name)? {
                Some(property) => data.properties.push(property),
                None => self.attachment(&mut data.attachments)?,
            }
        }
        Ok(())
    }

    fn property(&mut self, owner: Name) -> Parsed<Option<Property>> {
        let token = self.token;
        Ok(Some(if let Some(flag) = self.eat_one_of(&SANITIZER_FLAGS) {
            Property::Flag(flag)
        } else if let Some(key) = self.eat_one_of(&["section", "partition", "code_model", "gc"]) {
            Property::Text(key, self.string()?)
        } else if let Some(key) = self.eat_one_of(&["personality", "prefix", "prologue"]) {
            Property::Constant(key, self.typed_constant()?)
        } else if self.eat_word("align") {
            Property::Align(self.alignment()?)
        } else if self.eat_word("comdat") {
            let (name, token) = match owner {
                Name::Named(name) if !self.at(b'(') => (name, token),
                _ => {
                    self.expect(b'(')?;
                    let token = self.expect_kind(Kind::Comdat, "the name of a comdat")?;
                    self.expect(b')')?;
                    (self.symbol(token), token)
                }
            };
            self.comdats.refer(name, token, || ());
            Property::Comdat(name)
        } else {
            return Ok(None);
        }))
    }

    pub(super) fn function(&mut self) -> Parsed<()> {
        let has_body = self.advance().text == "define";
        let mut attachments = Vec::new();
        while self.token.kind == Kind::MetadataName {
            self.attachment(&mut attachments)?;
        }
        let mut qualifiers = self.qualifiers()?;
        qualifiers.retain(|&word| !self.module.symbols.is(word, "external"));
        let (convention, result_attrs, result) = (self.calling_convention()?, self.value_attributes()?, self.ty()?);
        let token = self.expect_kind(Kind::Global, "the name of the function")?;
        let name = self.name(token)?;
        let earlier = self
            .globals
            .known
            .get(&name)
            .copied()
            .filter(|&earlier| self.takes_repeats && has_body && !self.module.blocks_of(earlier).is_empty());
        let (global, mut data) = match earlier {
            Some(_) => (self.module.globals.push(undeclared(name, 0)), undeclared(name, 0)),
            None => self.define_global(token)?,
        };
        self.definitions.extend(has_body.then_some((earlier.unwrap_or(global), global)));
        self.begin_function(global);
        let (params, variadic) = self.parameter_list(|parser| {
            let (ty, attrs) = (parser.value_type()?, parser.value_attributes()?);
            Ok((parser.define_argument(global, ty)?, attrs))
        })?;
        let (args, param_attrs): (Vec<Arg>, _) = params.into_iter().unzip();
        let params = args.iter().map(|&arg| self.module[arg].ty).collect();
        let ty = self.module.types.intern(TypeData::Function { result, params, variadic });
        data.unnamed_addr = self.eat_one_of(&UNNAMED_ADDR);
        data.address_space = self.program_address_space()?;
        let mut function_attrs = Vec::new();
        loop {
            let set = self.function_attributes()?;
            function_attrs.extend_from_slice(&self.module[set]);
            let Some(property) = self.property(data.name)? else { break };
            data.properties.push(property);
        }
        while has_body && self.token.kind == Kind::MetadataName {
            self.attachment(&mut attachments)?;
        }
        let function_attrs = self.module.attr_sets.intern(function_attrs);
        let signature = Signature { ty, convention, function_attrs, result_attrs, param_attrs };
        let kind = GlobalKind::Function(Function { signature, args, blocks: Vec::new() });
        self.module.globals[global] = GlobalData { qualifiers, attachments, kind, ..data };
        if has_body {
            self.function_body(global)?;
        } else if token.bytes().starts_with(b"llvm.dbg.") {
            // Calls of these are read as debug records, which need no declaration.
            self.module.global_order.pop();
        }
        self.end_function()
    }
}
