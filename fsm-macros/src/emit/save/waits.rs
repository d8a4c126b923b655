//! The hashes by which a save knows the wait that it stands at. They are part of the format.

use std::collections::HashMap;

use proc_macro2::Delimiter;

use super::keys::Hash;
use crate::rust::token::{Kind, Token};
use crate::syntax::{Block, Code, LoopKind, Rounds, Statement, Until};

pub struct WaitHashes {
    /// Of the script up to the end of the wait.
    pub text: u32,
    /// Of the wait's label and kind, and of the loops around it.
    pub setting: u32,
}

/// Those of each wait, in written order.
pub fn hashes(block: &Token, body: &Block) -> Vec<WaitHashes> {
    let (mut hash, mut up_to) = (Hash::NEW, HashMap::new());
    for piece in pieces(block.inner().unwrap_or_default()) {
        hash = hash.with(&piece.text);
        up_to.insert(piece.token.order, hash);
    }
    let mut all = Vec::new();
    add_waits(body, Hash::NEW, &up_to, &mut all);
    all
}

fn add_waits(block: &Block, loops: Hash, up_to: &HashMap<usize, Hash>, all: &mut Vec<WaitHashes>) {
    for statement in block {
        match statement {
            Statement::Item(_) | Statement::Plain { .. } => {}
            Statement::Wait { word, label, until } => {
                let (kind, code): (_, Code) = match until {
                    Until::Update => ("update", &[]),
                    Until::Time(code) => ("time", code),
                    Until::Holds(code) => ("until", code),
                    Until::Event(code, _) => ("event", code),
                    Until::Heard(code) => ("heard", code),
                    Until::Run(run) => ("run", std::slice::from_ref(run.field.token)),
                    Until::Ran(run) => ("ran", std::slice::from_ref(run.field.token)),
                };
                let last = code.last().unwrap_or(word);
                let setting = loops.with(kind).with(label.map_or("", |label| label.text));
                all.push(WaitHashes {
                    text: up_to
                        .get(&last.order)
                        .unwrap_or(&Hash::NEW)
                        .with(kind)
                        .short(),
                    setting: setting.short(),
                });
            }
            Statement::Block { body, .. } => add_waits(body, loops, up_to, all),
            Statement::If(branches) | Statement::Match { arms: branches, .. } => {
                for branch in branches {
                    add_waits(&branch.body, loops, up_to, all);
                }
            }
            Statement::Loop { kind, body, .. } => {
                add_waits(body, with_loop(loops, kind), up_to, all)
            }
        }
    }
}

/// A `for` is known by what it goes over, as its counter would mean something else in another.
fn with_loop(loops: Hash, kind: &LoopKind) -> Hash {
    match kind {
        LoopKind::Always => loops.with("loop"),
        LoopKind::While { .. } => loops.with("while"),
        LoopKind::For(Rounds::List { pattern, list }) => {
            with_code(with_code(loops.with("each"), pattern), list)
        }
        LoopKind::For(Rounds::Range { counter, range }) => {
            let head = loops
                .with("for")
                .with(counter.map_or("_", |name| name.text));
            with_code(head, range)
        }
    }
}

fn with_code(hash: Hash, code: Code) -> Hash {
    (pieces(code).iter()).fold(hash, |hash, piece| hash.with(&piece.text))
}

/// A word, a literal, a punctuation mark or a bracket. It is empty if it doesn't count.
struct Piece<'a> {
    token: &'a Token,
    text: String,
}

/// The code with every number made alike, and without the labels of its waits.
fn pieces(code: Code<'_>) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    flatten(code, &mut pieces);
    let seen: Vec<_> = (0..pieces.len())
        .filter(|at| !pieces[*at].text.is_empty())
        .collect();
    let texts: Vec<_> = seen.iter().map(|at| pieces[*at].text.clone()).collect();
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    for (nth, text) in texts.iter().enumerate() {
        let is_number =
            (text.trim_start_matches('-')).starts_with(|first: char| first.is_ascii_digit());
        let (uncounted, replacement) = match (&texts[..nth], *text) {
            ([.., "'", _, ":"], "wait" | "run") => (3, *text),
            // The field of a tuple.
            ([.., before, "."], _) if *before != "." => continue,
            ([.., before, "-"], _) if is_number && !ends_operand(before) => (1, "0"),
            _ if is_number => (0, "0"),
            _ => continue,
        };
        (seen[nth - uncounted..nth].iter()).for_each(|at| pieces[*at].text.clear());
        replacement.clone_into(&mut pieces[seen[nth]].text);
    }
    pieces
}

fn ends_operand(text: &str) -> bool {
    text.ends_with(|last: char| last.is_alphanumeric() || "_)]?".contains(last))
}

fn flatten<'a>(code: Code<'a>, pieces: &mut Vec<Piece<'a>>) {
    for token in code {
        let text = match &token.kind {
            Kind::Word(word) => word.clone(),
            Kind::Punct(mark, _) => mark.to_string(),
            Kind::Literal => token.tree.to_string(),
            Kind::Group(delimiter, inner) => {
                let [open, close] = match delimiter {
                    Delimiter::Parenthesis => ["(", ")"],
                    Delimiter::Bracket => ["[", "]"],
                    Delimiter::Brace => ["{", "}"],
                    Delimiter::None => ["", ""],
                }
                .map(str::to_owned);
                pieces.push(Piece { token, text: open });
                flatten(inner, pieces);
                close
            }
        };
        pieces.push(Piece { token, text });
    }
}
