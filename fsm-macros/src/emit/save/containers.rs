//! What `#[serde(..)]` on the machine or on a state asks for. Each is to its fields as a struct is.

use super::values::{by_direction, misshapen, string};
use crate::diagnostics::Diagnostics;
use crate::emit::serde_attrs::serde_options;
use crate::emit::shared::printer::Printer;
use crate::emit::types::derives;
use crate::model::State;
use crate::syntax::{Attrs, Code};

const CASES: [&str; 8] = [
    "lowercase",
    "UPPERCASE",
    "PascalCase",
    "camelCase",
    "snake_case",
    "SCREAMING_SNAKE_CASE",
    "kebab-case",
    "SCREAMING-KEBAB-CASE",
];

#[derive(Clone, Copy, Default)]
pub struct Container {
    /// For writing and for reading.
    cases: [Option<&'static str>; 2],
    pub denies_unknown_fields: bool,
}

impl Container {
    pub fn of_machine(p: &Printer, errors: &mut Diagnostics) -> Self {
        let section = &p.machine.syntax.states_attrs;
        let on_section = section.passed.iter().find(|attr| attr.word == "serde");
        if let Some(attr) = on_section.filter(|_| !derives::of_state(p).has_serde()) {
            let wrong =
                "`serde` on `states` is for their enum, which doesn't derive serde's traits";
            errors.error(
                attr.tokens,
                wrong,
                "for saves, put it on the `machine` line or on a state",
            );
        }
        let known = ["rename_all", "rename_all_fields", "deny_unknown_fields"];
        Self::default().with(&p.machine.syntax.attrs, &known, errors)
    }

    /// Its own options come before the machine's.
    pub fn of_state(self, p: &Printer, state: &State, errors: &mut Diagnostics) -> Self {
        let is_derived = state.attrs.has("serde")
            && match state.is_leaf() {
                true => derives::of_state(p).has_serde(),
                false => derives::of_id(p).has_serde(),
            };
        // Then any other option is for the derive, which also reports the mistakes.
        let errors = if is_derived {
            &mut Diagnostics::default()
        } else {
            errors
        };
        self.with(
            state.attrs,
            &["alias", "rename_all", "deny_unknown_fields"],
            errors,
        )
    }

    fn with(mut self, attrs: &Attrs, known: &[&str], errors: &mut Diagnostics) -> Self {
        for option in attrs.passed.iter().flat_map(serde_options) {
            let [word, value @ ..] = option else {
                continue;
            };
            if word.is("rename") && known.contains(&"alias") {
                let help = "rename the state itself, and keep its old name with `alias = \"Old\"`";
                errors.error(word, "a save calls a state by its own name", help);
                continue;
            }
            let Some(word) = known.iter().find(|known| word.is(known)) else {
                errors.unknown_word(word, "serde option", known);
                continue;
            };
            if self.set(word, value).is_none() {
                misshapen(option, word, errors);
            }
        }
        self
    }

    /// `None` if the value is misshapen.
    fn set(&mut self, word: &str, value: Code) -> Option<()> {
        match word {
            "alias" => drop(string(value)?),
            "deny_unknown_fields" => {
                self.denies_unknown_fields = value.is_empty().then_some(true)?
            }
            _ => {
                for (case, text) in self.cases.iter_mut().zip(by_direction(value)?) {
                    if let Some(text) = text {
                        *case = Some(CASES.into_iter().find(|case| *case == text.value())?);
                    }
                }
            }
        }
        Some(())
    }

    /// The names that a field is written and read by, unless it has a `rename`.
    pub fn names(self, field: &str) -> [String; 2] {
        self.cases.map(|case| match case.unwrap_or_default() {
            "UPPERCASE" | "SCREAMING_SNAKE_CASE" => field.to_ascii_uppercase(),
            "kebab-case" => field.replace('_', "-"),
            "SCREAMING-KEBAB-CASE" => field.to_ascii_uppercase().replace('_', "-"),
            "PascalCase" => pascal_case(field),
            "camelCase" => with_first(&pascal_case(field), str::make_ascii_lowercase),
            _ => field.to_owned(),
        })
    }
}

fn pascal_case(field: &str) -> String {
    let words = field.split('_');
    words
        .map(|word| with_first(word, str::make_ascii_uppercase))
        .collect()
}

fn with_first(word: &str, change: fn(&mut str)) -> String {
    let mut word = word.to_owned();
    word.get_mut(..1).map(change);
    word
}
