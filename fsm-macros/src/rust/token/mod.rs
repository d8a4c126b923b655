//! The input as a tree that can be sliced, searched and ordered.
//!
//! The user's Rust is kept as tokens rather than parsed, because it must reach
//! the output even when it is half typed.

mod fragments;

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};

/// Rust that the user wrote, to be passed on.
pub type Code<'a> = &'a [Token];

pub struct Token {
    /// What is passed on. A fragment has parentheses here if it needs them where it stands.
    pub tree: TokenTree,
    /// Position in the input. Spans can't be compared on stable Rust.
    pub order: usize,
    pub kind: Kind,
}

pub enum Kind {
    Word(String),
    Punct(char, Spacing),
    Literal,
    Group(Delimiter, Vec<Token>),
}

/// Deeper than any real code, and shallow enough for the stack. What lies deeper is passed on unread.
pub const MOST_NESTING: usize = 128;

/// Sorted, for a binary search.
const KEYWORDS: [&str; 52] = [
    "Self", "_", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue",
    "crate", "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "if", "impl",
    "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref",
    "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Longest first, so that the first match is the right one.
const OPERATORS: [&str; 24] = [
    "<<=", ">>=", "..=", "...", "::", "=>", "->", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=",
    "*=", "/=", "%=", "^=", "&=", "|=", "<<", ">>", "..",
];

pub fn read(input: impl Iterator<Item = TokenTree>) -> Vec<Token> {
    read_from(input, &mut 0, 0)
}

fn read_from(
    input: impl Iterator<Item = TokenTree>,
    count: &mut usize,
    depth: usize,
) -> Vec<Token> {
    let mut tokens = Vec::new();
    for tree in input {
        *count += 1;
        let order = *count;
        let kind = match &tree {
            TokenTree::Ident(ident) => Kind::Word(ident.to_string()),
            TokenTree::Punct(punct) => Kind::Punct(punct.as_char(), punct.spacing()),
            TokenTree::Literal(_) => Kind::Literal,
            TokenTree::Group(_) if depth == MOST_NESTING => Kind::Literal,
            TokenTree::Group(group) => {
                let inner = read_from(group.stream().into_iter(), count, depth + 1);
                Kind::Group(group.delimiter(), inner)
            }
        };
        tokens.push(Token { tree, order, kind });
    }
    fragments::keep_grouping(tokens)
}

impl Token {
    pub fn span(&self) -> Span {
        self.tree.span()
    }

    /// The order of the last token in it, or its own.
    pub fn last_order(&self) -> usize {
        let last = self.inner().and_then(<[Self]>::last);
        last.map_or(self.order, Self::last_order)
    }

    /// An identifier or keyword, as written.
    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            Kind::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn is(&self, word: &str) -> bool {
        self.word() == Some(word)
    }

    /// Whether this is the word that rust-analyzer types at the cursor to see what could stand there.
    /// Nothing but completion depends on it.
    pub fn is_cursor(&self) -> bool {
        self.is("raCompletionMarker")
    }

    pub fn is_keyword(&self) -> bool {
        self.word()
            .is_some_and(|word| KEYWORDS.binary_search(&word).is_ok())
    }

    pub fn is_punct(&self, wanted: char) -> bool {
        matches!(self.kind, Kind::Punct(found, _) if found == wanted)
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.kind, Kind::Literal)
    }

    pub fn name(&self) -> Option<Name<'_>> {
        let (TokenTree::Ident(ident), Kind::Word(word)) = (&self.tree, &self.kind) else {
            return None;
        };
        (!self.is_keyword() && !word.starts_with('$')).then(|| Name {
            token: self,
            ident,
            text: word.strip_prefix("r#").unwrap_or(word),
        })
    }

    /// The contents of a group with any brackets.
    pub fn inner(&self) -> Option<&[Token]> {
        match &self.kind {
            Kind::Group(_, inner) => Some(inner),
            _ => None,
        }
    }

    fn within(&self, wanted: Delimiter) -> Option<&[Token]> {
        match &self.kind {
            Kind::Group(found, inner) if *found == wanted => Some(inner),
            _ => None,
        }
    }

    pub fn braces(&self) -> Option<&[Token]> {
        self.within(Delimiter::Brace)
    }

    pub fn parens(&self) -> Option<&[Token]> {
        self.within(Delimiter::Parenthesis)
    }

    pub fn brackets(&self) -> Option<&[Token]> {
        self.within(Delimiter::Bracket)
    }

    /// The contents of a `macro_rules!` fragment such as `$e:expr`.
    pub fn fragment(&self) -> Option<&[Token]> {
        self.within(Delimiter::None)
    }

    pub fn is_lifetime_fragment(&self) -> bool {
        matches!(self.fragment(), Some([quote, _]) if quote.is_punct('\''))
    }

    /// Whether this is a fragment that is passed on in parentheses.
    pub fn is_bracketed_fragment(&self) -> bool {
        self.fragment().is_some()
            && matches!(&self.tree, TokenTree::Group(group) if group.delimiter() != Delimiter::None)
    }

    /// This group's brackets and span around other contents.
    pub fn around(&self, contents: TokenStream) -> Group {
        let delimiter = match &self.tree {
            TokenTree::Group(group) => group.delimiter(),
            _ => Delimiter::None,
        };
        let mut group = Group::new(delimiter, contents);
        group.set_span(self.span());
        group
    }

    /// Whether an operator after this token would be a binary one.
    pub fn ends_operand(&self) -> bool {
        match &self.kind {
            Kind::Word(word) => {
                !self.is_keyword() || matches!(&**word, "self" | "true" | "false" | "await" | "_")
            }
            Kind::Punct(punct, _) => *punct == '?',
            Kind::Literal | Kind::Group(..) => true,
        }
    }
}

impl ToTokens for Token {
    fn to_tokens(&self, output: &mut TokenStream) {
        output.append(self.tree.clone());
    }
}

/// An identifier that isn't a keyword.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub token: &'a Token,
    pub ident: &'a Ident,
    /// Without any `r#`.
    pub text: &'a str,
}

impl Name<'_> {
    /// The name with the macro's own span, for mentions that the user didn't write.
    pub fn generated(&self) -> Ident {
        let mut ident = self.ident.clone();
        ident.set_span(Span::call_site());
        ident
    }

    /// Whether Rust's conventions make this a type or a variant.
    pub fn is_camel_case(&self) -> bool {
        self.text.starts_with(char::is_uppercase) && self.text.contains(char::is_lowercase)
    }

    /// Whether Rust's conventions make this a variable rather than a variant or a constant.
    pub fn is_lowercase(&self) -> bool {
        let is_small = |first: char| first.is_lowercase() || first == '_';
        self.text.starts_with(is_small) && !self.token.is_cursor()
    }
}

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.text)
    }
}

impl ToTokens for Name<'_> {
    fn to_tokens(&self, output: &mut TokenStream) {
        self.token.to_tokens(output);
    }
}

/// The tokens of the operator or other punctuation that `tokens` starts with.
pub fn operator(tokens: &[Token]) -> &[Token] {
    let length = match tokens.first().map(|token| &token.kind) {
        Some(Kind::Punct(_, Spacing::Joint)) => OPERATORS
            .iter()
            .find(|operator| spells(tokens, operator))
            .map_or(1, |operator| operator.len()),
        Some(Kind::Punct(..)) => 1,
        _ => 0,
    };
    &tokens[..length]
}

/// Whether `tokens` starts with this operator, and not with a longer one.
pub fn starts_with(tokens: &[Token], wanted: &str) -> bool {
    spells(tokens, wanted) && operator(tokens).len() == wanted.len()
}

fn spells(tokens: &[Token], operator: &str) -> bool {
    let mut at = 0;
    while at < operator.len() {
        let Some(&Kind::Punct(found, spacing)) = tokens.get(at).map(|token| &token.kind) else {
            return false;
        };
        let is_last = at + 1 == operator.len();
        if found != char::from(operator.as_bytes()[at]) || !(is_last || spacing == Spacing::Joint) {
            return false;
        }
        at += 1;
    }
    true
}

/// Where the operator first stands outside any group.
pub fn find(tokens: &[Token], wanted: &str) -> Option<usize> {
    let mut at = 0;
    while at < tokens.len() {
        if starts_with(&tokens[at..], wanted) {
            return Some(at);
        }
        at += operator(&tokens[at..]).len().max(1);
    }
    None
}

/// Looks through the invisible brackets of a `macro_rules!` fragment.
pub fn unwrap_fragment(tokens: &[Token]) -> &[Token] {
    match tokens {
        [only] => only.fragment().map_or(tokens, unwrap_fragment),
        _ => tokens,
    }
}

/// The pieces between commas, without the empty ones. The commas of `::<A, B>` don't count.
pub fn split_commas(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let (mut angles, mut opens_path, mut follows_minus) = (0, true, false);
    let pieces = tokens.split(move |token| {
        if token.is_punct('<') && (angles > 0 || opens_path) {
            angles += 1;
        } else if token.is_punct('>') && angles > 0 && !follows_minus {
            angles -= 1;
        }
        opens_path = !token.ends_operand() && !token.is_punct('<') && !token.is_punct('>');
        follows_minus = token.is_punct('-');
        angles == 0 && token.is_punct(',')
    });
    pieces.filter(|piece| !piece.is_empty())
}

pub fn stream(tokens: &[Token]) -> TokenStream {
    tokens.iter().map(|token| token.tree.clone()).collect()
}

/// The streams, one after another. `collect` does the same, but compiles to thousands of lines
/// for each type of iterator, which every user would wait for.
pub fn join(streams: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let mut joined = TokenStream::new();
    for stream in streams {
        joined.extend(stream);
    }
    joined
}

/// Whether `test` holds for any token, in groups too.
pub fn any_deep(tokens: &[Token], test: &impl Fn(&Token) -> bool) -> bool {
    let holds = |token: &Token| match token.inner() {
        Some(inner) => any_deep(inner, test),
        None => test(token),
    };
    tokens.iter().any(holds)
}

#[cfg(test)]
#[test]
fn the_keywords_are_sorted() {
    assert!(KEYWORDS.is_sorted());
}

pub fn last_word(path: Code<'_>) -> &str {
    unwrap_fragment(path)
        .last()
        .and_then(Token::word)
        .unwrap_or_default()
}
