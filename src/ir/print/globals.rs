//! The module's outline: its header, globals and function bodies.

use std::thread;

use super::values::{AddressSpace, Identifier, Quoted, Typed};
use super::{Print, Printer, emit};
use crate::ir::{
    Attribute, Block, Const, ConstData, Function, Global, GlobalData, GlobalKind, Module, Name, Opcode, Property, Type,
    Value,
};

/// The column of the `; preds =` comment after a label.
const PREDECESSORS_COLUMN: usize = 50;

/// On the long side, so that the text seldom has to move as it grows.
const USUAL_LINE_BYTES: usize = 56;
/// Fewer are printed sooner than a thread starts.
const MIN_LINES_PER_THREAD: usize = 10_000;

const FUNCTION_RANK: usize = 3;
const RANK_COUNT: usize = 4;

/// Globals are printed kind by kind.
fn print_rank(kind: &GlobalKind) -> usize {
    match kind {
        GlobalKind::Variable { .. } => 0,
        GlobalKind::Alias { .. } => 1,
        GlobalKind::IFunc { .. } => 2,
        GlobalKind::Function(_) | GlobalKind::Undeclared => FUNCTION_RANK,
    }
}

impl Module {
    pub(crate) fn globals_in_print_order(&self) -> Vec<Global> {
        let of_rank =
            |rank| self.global_order.iter().copied().filter(move |&global| print_rank(&self[global].kind) == rank);
        (0..RANK_COUNT).flat_map(of_rank).collect()
    }
}

impl Printer<'_> {
    /// A blank line and then one line per item, or nothing if there are none.
    pub(super) fn paragraph<T>(&mut self, items: impl IntoIterator<Item = T>, mut line: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 && !self.out.is_empty() {
                emit!(self, "\n");
            }
            line(self, item);
            emit!(self, "\n");
        }
    }

    pub(super) fn whole_module(&mut self) {
        let module = self.module;
        let slots = self.slots;
        let header = [
            ("source_filename", module.source_filename),
            ("target datalayout", module.data_layout),
            ("target triple", module.triple),
        ];
        for (key, value) in header {
            if let Some(value) = value {
                emit!(self, key, " = ", Quoted(value), "\n");
            }
        }
        self.paragraph(&module.module_asm, |printer, &line| emit!(printer, "module asm ", Quoted(line)));
        self.paragraph(&module.types.bodies, |printer, (&ty, body)| match *body {
            Some(body) => emit!(printer, ty, " = type ", body),
            None => emit!(printer, ty, " = type opaque"),
        });
        for comdat in &module.comdats {
            self.paragraph([comdat], |printer, (&name, &kind)| {
                emit!(printer, "$", Identifier(name), " = comdat ", kind)
            });
        }
        let globals = module.globals_in_print_order();
        let (others, functions) =
            globals.split_at(globals.partition_point(|&global| print_rank(&module[global].kind) < FUNCTION_RANK));
        for of_one_kind in others.chunk_by(|&a, &b| print_rank(&module[a].kind) == print_rank(&module[b].kind)) {
            self.paragraph(of_one_kind.iter().copied(), Self::global);
        }
        self.functions_in_parallel(functions);
        self.paragraph((0u32..).zip(&slots.attribute_groups), |printer, (number, &set)| {
            emit!(printer, "attributes #", number, " = {");
            printer.attributes(&module[set], true);
            emit!(printer, " }");
        });
        self.metadata_definitions();
    }

    /// Each is a paragraph of its own.
    fn functions(&mut self, functions: &[Global]) {
        let blocks = functions.iter().flat_map(|&function| self.module.blocks_of(function));
        let line_count: usize = blocks.map(|&block| self.module[block].lines.len() + 2).sum();
        self.out.reserve(line_count * USUAL_LINE_BYTES);
        for &function in functions {
            self.paragraph([function], Self::global);
        }
    }

    /// A large module's functions are shared out among the cores.
    fn functions_in_parallel(&mut self, functions: &[Global]) {
        let (module, slots, style) = (self.module, self.slots, self.style);
        let most_threads = module.inst_count() / MIN_LINES_PER_THREAD;
        if most_threads < 2 || functions.len() < 2 || cfg!(target_arch = "wasm32") {
            return self.functions(functions);
        }
        let thread_count = thread::available_parallelism().map_or(1, usize::from).min(most_threads);
        let mut shares = functions.chunks(functions.len().div_ceil(thread_count));
        let own_share = shares.next().expect("there are functions");
        thread::scope(|scope| {
            let mut helpers = Vec::new();
            for share in shares {
                helpers.push(scope.spawn(move || {
                    let mut printer = Printer::new(module, slots, style);
                    printer.functions(share);
                    printer.out
                }));
            }
            self.functions(own_share);
            for helper in helpers {
                let text = helper.join().expect("printing does not fail");
                emit!(self, "\n", text.as_str());
            }
        });
    }

    fn global(&mut self, global: Global) {
        let data = &self.module[global];
        if let GlobalKind::Function(function) = &data.kind {
            return self.function(global, function);
        }
        emit!(self, global, " =");
        for &word in &data.qualifiers {
            emit!(self, " ", word);
        }
        self.optional_word(data.unnamed_addr);
        match data.kind {
            GlobalKind::Variable { ty, constant, externally_initialized, initializer, .. } => {
                emit!(self, AddressSpace(data.address_space));
                if externally_initialized {
                    emit!(self, " externally_initialized");
                }
                emit!(self, if constant { " constant " } else { " global " }, ty);
                self.optional_word(initializer);
            }
            GlobalKind::Alias { ty, target } => self.indirect_symbol("alias", ty, target),
            GlobalKind::IFunc { ty, resolver } => self.indirect_symbol("ifunc", ty, resolver),
            GlobalKind::Function(_) | GlobalKind::Undeclared => {}
        }
        self.properties(data, ", ");
        self.attachments(&data.attachments, ", ");
        if let GlobalKind::Variable { attrs, .. } = data.kind {
            self.attribute_group_reference(attrs);
        }
    }

    pub(super) fn optional_word(&mut self, word: Option<impl Print>) {
        if let Some(word) = word {
            emit!(self, " ", word);
        }
    }

    fn indirect_symbol(&mut self, keyword: &str, ty: Type, target: Const) {
        emit!(self, " ", keyword, " ", ty, ", ");
        match self.module[target] {
            ConstData::Expr(_) => emit!(self, target),
            _ => emit!(self, Typed(target.into())),
        }
    }

    fn properties(&mut self, data: &GlobalData, separator: &str) {
        for &property in &data.properties {
            emit!(self, separator);
            match property {
                Property::Flag(word) => emit!(self, word),
                Property::Text(key, text) => emit!(self, key, " ", Quoted(text)),
                Property::Constant(key, constant) => emit!(self, key, " ", Typed(constant.into())),
                Property::Align(bytes) => emit!(self, "align ", bytes),
                Property::Comdat(name) if data.name == Name::Named(name) => emit!(self, "comdat"),
                Property::Comdat(name) => emit!(self, "comdat($", Identifier(name), ")"),
            }
        }
    }

    fn function(&mut self, global: Global, function: &Function) {
        let attributes = &self.module[function.signature.function_attrs];
        let keywords = attributes.partition_point(|attribute| matches!(attribute, Attribute::Keyword { .. }));
        if keywords > 0 {
            emit!(self, "; Function Attrs:");
            self.attributes(&attributes[..keywords], false);
            emit!(self, "\n");
        }
        self.function_header(global);
        if !function.blocks.is_empty() {
            emit!(self, " {\n");
            for (index, &block) in function.blocks.iter().enumerate() {
                self.block(block, index == 0);
            }
            emit!(self, "}");
        }
    }

    pub(super) fn function_header(&mut self, global: Global) {
        let module = self.module;
        let data = &module[global];
        let Some(Function { signature, args, blocks }) = module.as_function(global) else { return };
        let has_body = !blocks.is_empty();
        let (result, _, variadic) = module.types.function_parts(signature.ty);
        if has_body {
            emit!(self, "define");
        } else {
            emit!(self, "declare");
            self.attachments(&data.attachments, " ");
        }
        for &word in &data.qualifiers {
            emit!(self, " ", word);
        }
        self.optional_word(signature.convention);
        self.attributes(&module[signature.result_attrs], false);
        emit!(self, " ", result, " ", global, "(");
        self.separated(args.iter().zip(&signature.param_attrs), ", ", |printer, (&arg, &attrs)| {
            emit!(printer, module[arg].ty);
            printer.attributes(&module[attrs], false);
            if has_body {
                emit!(printer, " ", Value::from(arg));
            }
        });
        self.close_parameters(args.len(), variadic);
        self.optional_word(data.unnamed_addr);
        self.program_address_space(data.address_space);
        self.attribute_group_reference(signature.function_attrs);
        self.properties(data, " ");
        if has_body {
            self.attachments(&data.attachments, " ");
        }
    }

    pub(super) fn program_address_space(&mut self, space: u32) {
        if space != 0 || self.module.default_address_space('P') != 0 {
            emit!(self, " addrspace(", space, ")");
        }
    }

    /// A blank line, and then the label with its predecessors.
    fn label_line(&mut self, block: Block) {
        emit!(self, "\n");
        let start = self.out.len();
        self.local_name(block.into());
        emit!(self, ":");
        let width = self.out.len() - start;
        let padding = PREDECESSORS_COLUMN.saturating_sub(width).max(1);
        self.out.extend(std::iter::repeat_n(' ', padding));
        let mut predecessors = self.module.predecessors(block).map(Value::from).peekable();
        emit!(self, if predecessors.peek().is_some() { "; preds = " } else { "; No predecessors!" });
        self.commas(predecessors);
        emit!(self, "\n");
    }

    fn block(&mut self, block: Block, is_entry: bool) {
        let module = self.module;
        if !is_entry {
            self.label_line(block);
        } else if let name @ Name::Named(_) = module[block].name {
            emit!(self, name, ":\n");
        }
        for &inst in &module[block].lines {
            emit!(self, if module[inst].opcode == Opcode::DebugRecord { "    " } else { "  " });
            self.instruction(inst);
            emit!(self, "\n");
        }
    }
}
