//! What LLVM 23 has added to the text.

use super::{Release, Spelling};
use crate::ir::parse::lexer::Kind;
use crate::ir::parse::{Parsed, Parser, fail};
use crate::ir::{Attribute, Flags, Opcode, Symbol};

pub(in crate::ir::parse) const FLOAT_LITERALS: Spelling = Spelling {
    release: Release::Llvm23,
    what: "floating-point constants such as 'f0x3F800000' and '+inf'",
    reading: "They keep their values.",
};
pub(in crate::ir::parse) const ROUNDED_FLOATS: Spelling = Spelling {
    release: Release::Llvm23,
    what: "decimals that their type cannot hold exactly",
    reading: "They are rounded to the nearest value.",
};
const DENORMAL_FPENV: Spelling =
    Spelling { release: Release::Llvm23, what: "'denormal_fpenv'", reading: "It is read as \"denormal-fp-math\"." };
const NO_OUTLINE: Spelling = Spelling {
    release: Release::Llvm23,
    what: "'nooutline' without quotes",
    reading: "It is read as the quoted attribute.",
};
const NEW_ATTRIBUTES: Spelling = Spelling {
    release: Release::Llvm23,
    what: "'noipa', 'flatten', 'prefalign' or 'dead_on_return' with a size",
    reading: "Such attributes are left out.",
};
const TARGET_MEMORY: Spelling = Spelling {
    release: Release::Llvm23,
    what: "'target_mem'",
    reading: "It is read as 'target_mem0' and 'target_mem1'.",
};
const FAST_CONVERSION: Spelling = Spelling {
    release: Release::Llvm23,
    what: "fast-math flags on 'uitofp' and 'sitofp'",
    reading: "They are left out.",
};
const ASM_PROPERTIES: Spelling =
    Spelling { release: Release::Llvm23, what: "a target for 'module asm'", reading: "It is left out." };

/// `output|input`, or one mode for both, as the quoted attributes spell it.
fn denormal_modes(written: &str) -> Option<String> {
    let respelled = |mode: &str| match mode.trim() {
        "ieee" => Some("ieee"),
        "dynamic" => Some("dynamic"),
        "preservesign" => Some("preserve-sign"),
        "positivezero" => Some("positive-zero"),
        _ => None,
    };
    let (output, input) = written.split_once('|').unwrap_or((written, written));
    Some(format!("{},{}", respelled(output)?, respelled(input)?))
}

impl Parser<'_> {
    /// Takes a new attribute, if one is next, and adds what LLVM 22 has for it.
    pub(in crate::ir::parse) fn eat_newer_attribute(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<bool> {
        match self.word() {
            "denormal_fpenv" => self.denormal_fpenv(attributes)?,
            "nooutline" => {
                self.advance();
                attributes.push(self.quoted_attribute("nooutline", ""));
                self.note_spelling(NO_OUTLINE);
            }
            "noipa" | "flatten" | "prefalign" => self.skip_attribute()?,
            "dead_on_return" if self.peek().text == "(" => self.skip_attribute()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn skip_attribute(&mut self) -> Parsed<()> {
        self.advance();
        if self.at(b'(') {
            self.parenthesized_text()?;
        }
        self.note_spelling(NEW_ATTRIBUTES);
        Ok(())
    }

    fn quoted_attribute(&mut self, key: &str, value: &str) -> Attribute {
        Attribute::Quoted { key: self.module.symbols.intern(key), value: self.module.symbols.intern(value) }
    }

    /// `denormal_fpenv(MODES, float: MODES)`, where either part may be missing.
    fn denormal_fpenv(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<()> {
        let token = self.advance();
        let text = self.parenthesized_text()?;
        let text = self.module.symbols.text(text).into_owned();
        for part in text.split(',') {
            let (key, written) = match part.trim().strip_prefix("float:") {
                Some(written) => ("denormal-fp-math-f32", written),
                None => ("denormal-fp-math", part),
            };
            let Some(modes) = denormal_modes(written) else {
                return fail(
                    token.offset,
                    "the denormal modes are 'ieee', 'preservesign', 'positivezero' and 'dynamic'",
                );
            };
            attributes.push(self.quoted_attribute(key, &modes));
        }
        self.note_spelling(DENORMAL_FPENV);
        Ok(())
    }

    /// What stands in `memory(…)`, with `target_mem` spelled out.
    pub(in crate::ir::parse) fn memory_effects(&mut self) -> Parsed<Symbol> {
        let offset = self.token.offset;
        let written = self.parenthesized_text()?;
        let text = self.module.symbols.text(written);
        if !text.split(',').all(is_memory_effect) {
            return fail(offset, "expected effects such as 'read' or 'argmem: readwrite' in 'memory(…)'");
        }
        let Some((before, rest)) = text.split_once("target_mem:") else { return Ok(written) };
        let (access, after) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
        let respelled = format!("{before}target_mem0:{access}, target_mem1:{access}{after}");
        self.note_spelling(TARGET_MEMORY);
        Ok(self.module.symbols.intern(respelled))
    }

    /// Skips the fast-math flags of a conversion from an integer. Returns the other flags among them.
    pub(in crate::ir::parse) fn skip_conversion_flags(&mut self, opcode: Opcode) -> Flags {
        let mut kept = Flags::NONE;
        while self.flags(Opcode::FAdd) != Flags::NONE {
            self.note_spelling(FAST_CONVERSION);
            kept = kept | self.flags(opcode);
        }
        kept
    }

    /// What follows `module asm`: one line or, since LLVM 23, a target and several lines.
    pub(in crate::ir::parse) fn module_asm(&mut self) -> Parsed<()> {
        if self.at(b'(') {
            self.parenthesized_text()?;
            self.note_spelling(ASM_PROPERTIES);
        }
        loop {
            let line = self.string()?;
            self.module.module_asm.push(line);
            if self.token.kind != Kind::String {
                return Ok(());
            }
        }
    }
}

/// One of those that `memory(…)` lists.
fn is_memory_effect(effect: &str) -> bool {
    const PLACES: [&str; 6] = ["argmem", "inaccessiblemem", "errnomem", "target_mem", "target_mem0", "target_mem1"];
    let access = match effect.split_once(':') {
        Some((place, access)) if PLACES.contains(&place.trim()) => access,
        _ => effect,
    };
    matches!(access.trim(), "none" | "read" | "write" | "readwrite")
}
