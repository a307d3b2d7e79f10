//! Makes up what a piece of a module uses but does not define, and says so.

use super::*;

/// A note names this many things, and counts the rest.
const MAX_NAMED: usize = 12;
/// A larger index into a struct that is not defined is left as a fault.
const MAX_ASSUMED_FIELDS: i128 = 4096;

impl<'a> Parser<'a> {
    pub(super) fn note(&mut self, start: &str, names: impl IntoIterator<Item = String>) {
        let names = Vec::from_iter(names);
        if let Some(notes) = self.assumed.as_mut().filter(|_| !names.is_empty()) {
            let rest = names.len().saturating_sub(MAX_NAMED);
            let more = if rest > 0 { format!(" and {rest} more") } else { String::new() };
            notes.push(format!("{start}: {}{more}.", names[..names.len() - rest].join(", ")));
        }
    }

    pub(super) fn note_each<K>(&mut self, start: &str, undefined: &[(K, Token<'a>)]) {
        self.note(start, undefined.iter().map(|(_, token)| token.text.into()));
    }

    pub(super) fn assume_the_rest(&mut self) {
        self.assume_globals();
        self.assume_types();
        self.leave_out_metadata();
        for (name, _) in self.comdats.take_undefined() {
            self.module.comdats.insert(name, self.module.symbols.intern("any"));
        }
        let groups = self.module.attr_sets.values().flatten().filter_map(|attribute| match attribute {
            Attribute::Group(number) if !self.attribute_groups.contains_key(number) => Some(format!("#{number}")),
            _ => None,
        });
        self.note("Attribute groups taken as empty", IndexSet::from_iter(groups));
    }

    fn assume_globals(&mut self) {
        let (undefined, module) = (self.globals.take_undefined(), &mut self.module);
        let mut called = HashMap::default();
        for (inst, data) in module.insts.iter() {
            if let Some((callee, call)) = module.called_function(inst).zip(data.call()) {
                called.entry(callee).or_insert((call.signature.ty, call.signature.convention));
            }
        }
        for (name, _) in &undefined {
            let global = self.globals.known[name];
            let kind = if let Some(&(ty, convention)) = called.get(&global) {
                let params = module.types.function_parts(ty).1.to_vec();
                let param_attrs = vec![AttrSet::EMPTY; params.len()];
                let new_arg = |(ty, number)| {
                    module.args.push(ArgData { name: Name::Numbered(number), ty, function: global, uses: Vec::new() })
                };
                let signature = Signature {
                    ty,
                    convention,
                    function_attrs: AttrSet::EMPTY,
                    result_attrs: AttrSet::EMPTY,
                    param_attrs,
                };
                GlobalKind::Function(Function {
                    signature,
                    args: params.into_iter().zip(0..).map(new_arg).collect(),
                    blocks: Vec::new(),
                })
            } else {
                module.globals[global].qualifiers.push(module.symbols.intern("external"));
                // An array without a length says nothing about the object's size.
                let element = module.types.intern(TypeData::Int(8));
                let ty = module.types.intern(TypeData::Array { length: 0, element });
                GlobalKind::Variable {
                    ty,
                    constant: false,
                    externally_initialized: false,
                    initializer: None,
                    attrs: AttrSet::EMPTY,
                }
            };
            module.globals[global].kind = kind;
            module.global_order.push(global);
        }
        self.note_each("Declared from their uses", &undefined);
    }

    /// A struct gets the fields that the code reaches into.
    fn assume_types(&mut self) {
        let (undefined, module) = (self.named_types.take_undefined(), &mut self.module);
        let mut paths: HashMap<Type, Vec<Vec<Option<usize>>>> = HashMap::default();
        for (_, data) in module.insts.iter() {
            if let Detail::Gep { source } = data.detail {
                let field = |index| {
                    module
                        .int_value(index)
                        .filter(|field| module.type_of(index) == Type::I32 && (0..MAX_ASSUMED_FIELDS).contains(field))
                };
                paths.entry(source).or_default().push(
                    data.values()
                        .skip(2)
                        .take(MAX_NESTING / 2)
                        .map(|index| field(index).map(|field| field as usize))
                        .collect(),
                );
            }
        }
        for (name, _) in &undefined {
            let named = self.named_types.known[name];
            let paths =
                Vec::from_iter(paths.get(&named).into_iter().flatten().map(Vec::as_slice).chain([&[Some(0)][..]]));
            let body = struct_for(&mut module.types, &paths);
            module.types.bodies.insert(named, Some(body));
        }
        self.note_each(
            "Structs with made-up fields, so that their sizes and offsets are not the real ones",
            &undefined,
        );
    }

    /// Metadata that is known only in part could promise what is not true, so all that leads to a gap goes.
    fn leave_out_metadata(&mut self) {
        let (undefined, module) = (self.numbered_metadata.take_undefined(), &mut self.module);
        let mut holders: HashMap<Md, Vec<Md>> = HashMap::default();
        for (md, _) in module.metadata.iter() {
            module.md_references(md).for_each(|held| holders.entry(held).or_default().push(md));
        }
        let (mut pending, mut gone) = (
            Vec::from_iter(undefined.iter().map(|(number, _)| self.numbered_metadata.known[number])),
            HashSet::default(),
        );
        while let Some(md) = pending.pop() {
            gone.insert(md);
            pending.extend(holders.remove(&md).into_iter().flatten());
        }
        let prune =
            |attachments: &mut Vec<Attachment>| attachments.retain(|attachment| !gone.contains(&attachment.node));
        module.insts.values_mut().for_each(|data| prune(&mut data.attachments));
        module.globals.values_mut().for_each(|data| prune(&mut data.attachments));
        module.named_metadata.values_mut().for_each(|nodes| nodes.retain(|node| !gone.contains(node)));
        let is_orphan = |data: &InstData| {
            let only_comments = data.opcode == Opcode::DebugRecord || data.ty == Type::VOID;
            only_comments && data.values().any(|value| matches!(value, Value::Metadata(md) if gone.contains(&md)))
        };
        for inst in Vec::from_iter(
            module.insts.iter().filter(|(_, data)| data.block.is_some() && is_orphan(data)).map(|(inst, _)| inst),
        ) {
            module.unlink_inst(module.block_of(inst), module.position_of(inst));
        }
        self.note_each("Metadata left out", &undefined);
    }
}

/// A type that each path of indices fits. None is an index that can only be into an array.
fn type_for(types: &mut Types, paths: &[&[Option<usize>]]) -> Type {
    if paths.iter().any(|path| path.first() == Some(&None)) {
        let element = type_for(types, &Vec::from_iter(paths.iter().filter_map(|path| path.get(1..))));
        types.intern(TypeData::Array { length: 1, element })
    } else if paths.iter().any(|path| !path.is_empty()) {
        struct_for(types, paths)
    } else {
        Type::PTR
    }
}

fn struct_for(types: &mut Types, paths: &[&[Option<usize>]]) -> Type {
    let mut inside = Vec::new();
    for (field, rest) in paths.iter().filter_map(|path| Some(((*path.first()?)?, &path[1..]))) {
        inside.resize(inside.len().max(field + 1), Vec::new());
        inside[field].push(rest);
    }
    let fields = inside.iter().map(|paths| type_for(types, paths)).collect();
    types.intern(TypeData::Struct { fields, packed: false })
}
