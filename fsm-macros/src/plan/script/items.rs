//! What a script's macros may declare, and the macros that it defines.

use std::collections::{HashMap, HashSet};

use crate::rust::mentions::{self, Mention, Usage};
use crate::rust::token::{Name, Token};
use crate::rust::{Cursor, macros, patterns};
use crate::syntax::{Code, Statement};

/// The names that a statement or a head may bind, as far as its tokens tell.
pub fn possible_locals(code: Code<'_>) -> Vec<Name<'_>> {
    let arguments = macros::statement(code).map(|(_, arguments)| arguments);
    let places = patterns::in_head(code).into_iter().chain(arguments);
    let bare = (places.flat_map(mentions::all)).filter(|it| it.usage == Usage::Bare);
    bare.filter_map(|it| it.token.name()).collect()
}

/// The `macro_rules!` that can't be moved to the top of the script with its other items.
pub fn late_macros<'m>(script: &[Statement<'m>], whole: Code<'m>) -> Vec<Name<'m>> {
    let (mut defined, mut locals, mut late) = (HashSet::new(), HashSet::new(), Vec::new());
    let mut first_statement = usize::MAX;
    for statement in script {
        let Statement::Item(code) = statement else {
            first_statement = first_statement.min(statement.first_order());
            if let Statement::Plain { code, binds } = statement {
                let names = binds.iter().copied().chain(possible_locals(code));
                locals.extend(names.map(|name| name.text));
            }
            continue;
        };
        let Some((name, rules)) = macros::definition(code) else {
            continue;
        };
        let earlier = first_statement..name.token.order;
        let is_defined_again = !defined.insert(name.text) && !earlier.is_empty();
        let is_called_earlier =
            (macros::calls(whole, name.text).iter()).any(|call| earlier.contains(&call.order));
        let reads_local = macros::free_names(rules).any(|name| locals.contains(&*name));
        if is_defined_again || is_called_earlier || reads_local {
            late.push(name);
        }
    }
    late
}

/// The items that can be declared a second time: all but the `impl`s for types from outside the script.
pub fn repeatable<'m>(items: &[Code<'m>]) -> Vec<Code<'m>> {
    let pairs = items.iter().flat_map(|item| item.windows(2));
    let declares = |pair: &&[Token]| ["enum", "struct", "trait"].iter().any(|it| pair[0].is(it));
    let own: Vec<_> = pairs
        .filter(declares)
        .filter_map(|pair| pair[1].word())
        .collect();
    let is_repeatable = |item: &Code| {
        let mut input = Cursor::new(item);
        input.attributes();
        input.word("unsafe");
        input.word("impl").is_none()
            || input
                .rest()
                .iter()
                .any(|it| own.iter().any(|name| it.is(name)))
    };
    items.iter().copied().filter(is_repeatable).collect()
}

/// Where a script names each variable, constant and function.
pub struct Mentions<'m> {
    /// The orders of the first and the last.
    spans: HashMap<String, (usize, usize)>,
    constants: Vec<(String, &'m Token)>,
    functions: HashSet<String>,
    /// Those whose calls have been looked at.
    macros: HashSet<&'m str>,
}

impl<'m> Mentions<'m> {
    pub fn new(script: Code<'m>) -> Self {
        let (mut spans, mut constants, mut functions) =
            (HashMap::new(), Vec::new(), HashSet::new());
        for mention in mentions::all(script) {
            let Mention { text, token, usage } = &mention;
            if mention.is_in_capitals() && !spans.contains_key(text) {
                constants.push((text.clone(), *token));
            } else if *usage == Usage::Called && token.name().is_some_and(|it| it.is_lowercase()) {
                functions.insert(text.clone());
            }
            spans.entry(text.clone()).or_insert((token.order, 0)).1 = token.order;
        }
        let macros = HashSet::new();
        Self {
            spans,
            constants,
            functions,
            macros,
        }
    }

    pub fn is_named_from(&self, name: Name, order: usize) -> bool {
        (self.spans.get(name.text)).is_some_and(|(_, last)| *last >= order)
    }

    /// The items that these statements may declare through a macro, and that the rest of the script names.
    pub fn items_at_risk(&mut self, run: &[Code<'m>]) -> Vec<(String, &'m Token)> {
        let mut items = Vec::new();
        for (called, arguments) in run.iter().filter_map(|code| macros::statement(code)) {
            // Another call of a macro can differ only by its arguments.
            if self.macros.insert(called.text) {
                items.extend(self.constants.iter().cloned());
            }
            let is_item = |it: &Mention| it.is_in_capitals() || self.functions.contains(&it.text);
            let named = mentions::all(arguments).into_iter().filter(is_item);
            items.extend(
                named
                    .filter(|it| it.token.is(&it.text))
                    .map(|it| (it.text, it.token)),
            );
        }
        let (Some([first, ..]), Some([.., last])) = (run.first(), run.last()) else {
            return items;
        };
        let (run, mut seen) = (first.order..=last.last_order(), HashSet::new());
        items.retain(|(name, _)| {
            let is_elsewhere = |(first, last): &_| !run.contains(first) || !run.contains(last);
            self.spans.get(name).is_some_and(is_elsewhere) && seen.insert(name.clone())
        });
        items
    }
}
