//! Where a statement or a match arm ends.

use super::Cursor;
use super::extent::is_block_like;
use super::token::{self, Code, Token};

/// What stands in a group.
pub enum Contents<'a> {
    /// Each without its attributes. The fields of a struct count as one.
    Statements(Vec<Code<'a>>),
    /// The head and the body of each.
    Arms(Vec<(Code<'a>, Code<'a>)>),
    Expressions(Code<'a>),
}

impl<'a> Contents<'a> {
    pub fn of(group: &'a Token) -> Self {
        let inner = group.inner().unwrap_or_default();
        if group.braces().is_none() {
            return match group.fragment() {
                Some(item) if starts_item(item) => Self::Statements(vec![item]),
                _ => Self::Expressions(inner),
            };
        } else if token::find(inner, "=>").is_none() {
            return Self::block(inner);
        }
        let mut input = Cursor::new(inner);
        let mut arms = Vec::new();
        while !input.is_done() {
            arms.push((input.arm_head(), input.statement()));
            input.operator(",");
        }
        Self::Arms(arms)
    }

    pub fn block(code: Code<'a>) -> Self {
        let without_attributes = |statement| {
            let mut input = Cursor::new(statement);
            input.attributes();
            input.rest()
        };
        Self::Statements(split(code).map(without_attributes).collect())
    }
}

/// The statements of a block, each with its attributes and its `;`.
pub fn split(code: Code<'_>) -> impl Iterator<Item = Code<'_>> {
    let mut input = Cursor::new(code);
    std::iter::from_fn(move || (!input.is_done()).then(|| input.whole_statement()))
}

impl<'a> Cursor<'a> {
    /// A statement of a block, with its attributes and its `;`. Never empty, but at the end.
    pub fn whole_statement(&mut self) -> Code<'a> {
        let start = *self;
        if matches!(self.rest(), [hash, bang, _, ..] if hash.is_punct('#') && bang.is_punct('!')) {
            return self.take(3);
        }
        self.attributes();
        let is_declaration = |first: &Token| {
            first
                .fragment()
                .is_some_and(|inner| starts_item(inner) || is_block_like(inner))
        };
        match self.rest() {
            rest if ends_with_block(rest) => {
                while self.block().is_none() && self.operator(";").is_none() && !self.is_done() {
                    if self.macro_call().is_some() {
                        continue;
                    }
                    match self.peek().is_some_and(|token| token.is_punct('<')) {
                        true => self.skip_angles(),
                        false => _ = self.take(1),
                    }
                }
                return self.since(start);
            }
            [first, next, ..] if is_declaration(first) && !next.is_punct('.') => _ = self.take(1),
            _ => {
                let mut after = *self;
                let ends_itself = (after.skip_block_like(0) || after.skip_braced_macro())
                    && !after.sees(".")
                    && !after.sees("?");
                match ends_itself {
                    true => *self = after,
                    false => {
                        _ = self.take(
                            self.rest()
                                .iter()
                                .take_while(|it| !it.is_punct(';'))
                                .count(),
                        )
                    }
                }
            }
        }
        self.take_if(|token| token.is_punct(';'));
        self.since(start)
    }

    /// Skips `path! { .. }`, which needs no `;`.
    fn skip_braced_macro(&mut self) -> bool {
        let is_path = |token: &&Token| token.word().is_some() || token.is_punct(':');
        let length = self.rest().iter().take_while(is_path).count();
        let is_macro = matches!(
            self.rest().split_at(length),
            ([.., name], [bang, block, ..]) if name.name().is_some() && bang.is_punct('!') && block.braces().is_some()
        ) && self.rest()[..length]
            .windows(2)
            .all(|pair| pair.iter().any(|it| it.is_punct(':')));
        if is_macro {
            self.take(length + 2);
        }
        is_macro
    }

    /// The pattern and guard of a match arm, with the `=>`.
    pub fn arm_head(&mut self) -> Code<'a> {
        let start = *self;
        self.until("=>");
        self.operator("=>");
        self.since(start)
    }
}

/// Whether a statement, after its attributes, is an item.
pub fn starts_item(code: Code) -> bool {
    let mut input = Cursor::new(code);
    input.visibility();
    match input.rest() {
        [word, next, ..] if word.is("const") || word.is("static") => {
            next.word().is_some() && !next.is("move") && !next.is("async") || ends_with_block(code)
        }
        [word, next, ..] if word.is("use") || word.is("type") => !next.is_punct('|'),
        _ => ends_with_block(code),
    }
}

/// Whether this starts an item that a block can end.
fn ends_with_block(code: Code) -> bool {
    const ITEMS: [&str; 7] = ["enum", "extern", "fn", "impl", "mod", "struct", "trait"];
    let mut input = Cursor::new(code);
    input.visibility();
    let is_qualifier = |word: &Token| word.is("const") || word.is("async") || word.is("unsafe");
    while input.take_if(is_qualifier).is_some() {}
    match input.rest() {
        [word, name, ..] if word.is("union") => name.name().is_some(),
        [word, bang, ..] if word.is("macro_rules") => bang.is_punct('!'),
        [word, ..] => ITEMS.iter().any(|item| word.is(item)),
        [] => false,
    }
}
