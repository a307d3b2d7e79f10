//! Looking at, taking and demanding tokens.

use std::str::FromStr;

use super::lexer::{Kind, Lexer, Token};
use super::{MAX_NESTING, Parsed, Parser, fail};
use crate::ir::{Name, Symbol};

/// A token is quoted in an error message up to this many characters.
const MAX_QUOTED: usize = 40;
const OUT_OF_RANGE: &str = "this number is out of range";

impl<'a> Parser<'a> {
    pub(super) fn advance(&mut self) -> Token<'a> {
        self.previous_end = self.token.offset + self.token.text.len();
        std::mem::replace(&mut self.token, self.lexer.next_token())
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.lexer.clone().next_token()
    }

    /// The current token's text if it is a word, and otherwise nothing.
    pub(super) fn word(&self) -> &'a str {
        if self.token.kind == Kind::Word { self.token.text } else { "" }
    }

    pub(super) fn at(&self, punctuation: u8) -> bool {
        self.token.kind == Kind::Punctuation(punctuation)
    }

    pub(super) fn eat_kind(&mut self, kind: Kind) -> Option<Token<'a>> {
        if self.token.kind != kind {
            return None;
        }
        Some(self.advance())
    }

    pub(super) fn eat(&mut self, punctuation: u8) -> bool {
        self.eat_kind(Kind::Punctuation(punctuation)).is_some()
    }

    pub(super) fn eat_word(&mut self, word: &'static str) -> bool {
        self.eat_one_of(&[word]).is_some()
    }

    pub(super) fn eat_one_of(&mut self, words: &[&'static str]) -> Option<&'static str> {
        self.eat_keyword(|word| words.iter().copied().find(|known| *known == word))
    }

    pub(super) fn eat_keyword<T>(&mut self, recognize: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let meaning = recognize(self.word())?;
        self.advance();
        Some(meaning)
    }

    /// Takes a comma and `word`, or nothing.
    pub(super) fn eat_clause(&mut self, word: &'static str) -> bool {
        if !self.at(b',') || self.peek().text != word {
            return false;
        }
        self.advance();
        self.eat_word(word)
    }

    /// Takes a comma unless it starts the metadata attachments.
    pub(super) fn eat_list_comma(&mut self) -> bool {
        if !self.at(b',') || self.peek().kind == Kind::MetadataName {
            return false;
        }
        self.advance();
        true
    }

    #[cold]
    pub(super) fn expected<T>(&self, wanted: &str) -> Parsed<T> {
        let found: String = self.token.text.chars().take(MAX_QUOTED).collect();
        let cut_short = self.token.kind == Kind::End || (self.peek().kind == Kind::End && !self.at(b'}'));
        let message = match (self.token.kind, self.function) {
            (Kind::UnclosedString, _) => "this string has no closing quote".into(),
            (Kind::UnclosedComment, _) => "this comment has no closing '*/'".into(),
            (_, Some(function)) if cut_short => {
                let name = self.module.label(self.module[function].name);
                format!("the text ends inside the function '@{name}': expected {wanted}")
            }
            (Kind::End, _) => format!("the text ends too soon: expected {wanted}"),
            _ => {
                let found = found.replace(char::is_control, "\u{fffd}");
                format!("expected {wanted}, found '{found}'{}", self.release_of_token())
            }
        };
        fail(self.token.offset, message)
    }

    pub(super) fn expect(&mut self, punctuation: u8) -> Parsed<()> {
        if self.eat(punctuation) { Ok(()) } else { self.expected(&format!("'{}'", char::from(punctuation))) }
    }

    pub(super) fn expect_kind(&mut self, kind: Kind, wanted: &str) -> Parsed<Token<'a>> {
        match self.eat_kind(kind) {
            Some(found) => Ok(found),
            None => self.expected(wanted),
        }
    }

    pub(super) fn expect_word(&mut self, word: &'static str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("'{word}'")) }
    }

    pub(super) fn one_of(&mut self, words: &[&'static str], wanted: &str) -> Parsed<&'static str> {
        match self.eat_one_of(words) {
            Some(found) => Ok(found),
            None => self.expected(wanted),
        }
    }

    pub(super) fn keyword<T>(&mut self, recognize: fn(&str) -> Option<T>, wanted: &str) -> Parsed<T> {
        match self.eat_keyword(recognize) {
            Some(found) => Ok(found),
            None => self.expected(wanted),
        }
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Parsed<T> {
        let token = self.expect_kind(Kind::Integer, "a number")?;
        match token.text.parse() {
            Ok(number) => Ok(number),
            Err(_) => fail(token.offset, OUT_OF_RANGE),
        }
    }

    pub(super) fn symbol(&mut self, token: Token) -> Symbol {
        self.module.symbols.intern(token.bytes())
    }

    pub(super) fn string(&mut self) -> Parsed<Symbol> {
        let token = self.expect_kind(Kind::String, "a string")?;
        Ok(self.symbol(token))
    }

    pub(super) fn name(&mut self, token: Token) -> Parsed<Name> {
        let body = token.body();
        if !body.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(Name::Named(self.symbol(token)));
        }
        match body.parse() {
            // There must be room for the next number.
            Ok(number) if number < u32::MAX => Ok(Name::Numbered(number)),
            _ => fail(token.offset, OUT_OF_RANGE),
        }
    }

    /// The input from `start` to the end of the last token taken, on one line.
    pub(super) fn text_since(&mut self, start: usize) -> Symbol {
        let text = &self.source[start..self.previous_end.max(start)];
        if text.contains(['\n', '\r', '\t']) || text.contains("  ") {
            return self.module.symbols.intern(with_single_spaces(text));
        }
        self.module.symbols.intern(text)
    }

    /// What stands between a parenthesis and its partner.
    pub(super) fn parenthesized_text(&mut self) -> Parsed<Symbol> {
        self.expect(b'(')?;
        let start = self.token.offset;
        let mut depth = 0;
        while depth > 0 || !self.at(b')') {
            match self.token.kind {
                Kind::Punctuation(b'(') => depth += 1,
                Kind::Punctuation(b')') => depth -= 1,
                Kind::End | Kind::UnclosedString | Kind::Unknown => return self.expected("')'"),
                _ => {}
            }
            self.advance();
        }
        let text = self.text_since(start);
        self.advance();
        Ok(text)
    }

    /// Items with commas between them, between two brackets.
    pub(super) fn list<T>(
        &mut self,
        [open, close]: &[u8; 2],
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.expect(*open)?;
        let mut items = Vec::new();
        while !self.eat(*close) {
            if !items.is_empty() && !self.eat(b',') {
                return self.expected(&format!("',' or '{}'", char::from(*close)));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads something that may hold its like, one level deeper.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return fail(self.token.offset, format!("this is nested more than {MAX_NESTING} levels deep"));
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }
}

/// One space stands for whatever lies between two tokens, comments included.
fn with_single_spaces(text: &str) -> String {
    let mut lexer = Lexer::new(text);
    let mut joined = String::new();
    let mut previous_end = 0;
    loop {
        let token = lexer.next_token();
        if token.kind == Kind::End {
            return joined;
        }
        if token.offset > previous_end {
            joined.push(' ');
        }
        joined += token.text;
        previous_end = token.offset + token.text.len();
    }
}
