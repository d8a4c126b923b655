//! What `#[serde(..)]` on a state's field asks for. Each option means what it does in a derive.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::LitStr;

use super::containers::Container;
use super::values::{by_direction, misshapen, string};
use crate::diagnostics::Diagnostics;
use crate::emit::serde_attrs::serde_options;
use crate::syntax::{Code, Field};

const OPTIONS: [&str; 13] = [
    "alias",
    "borrow",
    "bound",
    "default",
    "deserialize_with",
    "flatten",
    "rename",
    "serialize_with",
    "skip",
    "skip_deserializing",
    "skip_serializing",
    "skip_serializing_if",
    "with",
];

#[derive(Default)]
pub struct Options {
    pub writing: Direction,
    pub reading: Direction,
    pub aliases: Vec<String>,
    /// The function that stands in for a value that the save lacks.
    pub default: Option<TokenStream>,
    /// That function is `Default::default`.
    pub uses_default_trait: bool,
    pub skip_if: Option<TokenStream>,
    pub is_flattened: bool,
}

#[derive(Default)]
pub struct Direction {
    pub name: String,
    pub is_skipped: bool,
    /// The function that takes the place of the type's own impl.
    pub with: Option<TokenStream>,
    /// What that needs of a generic machine's parameters.
    pub bound: Option<LitStr>,
}

impl Options {
    pub fn of(field: &Field, container: Container, errors: &mut Diagnostics) -> Self {
        let mut options = Self::default();
        [options.writing.name, options.reading.name] = container.names(field.name.text);
        // So a save from before the `rename_all` loads.
        if options.reading.name != field.name.text {
            options.aliases.push(field.name.text.to_owned());
        }
        for option in field.attrs.passed.iter().flat_map(serde_options) {
            let [word, value @ ..] = option else {
                continue;
            };
            let Some(word) = errors.one_of(word, "serde option", &OPTIONS) else {
                continue;
            };
            if options.set(word, value).is_none() {
                misshapen(option, word, errors);
            }
        }
        options
    }

    /// `None` if the value is misshapen.
    fn set(&mut self, word: &str, value: Code) -> Option<()> {
        let (writing, reading) = (&mut self.writing, &mut self.reading);
        match (word, value) {
            ("flatten", []) => self.is_flattened = true,
            ("skip", []) => (writing.is_skipped, reading.is_skipped) = (true, true),
            ("skip_serializing", []) => writing.is_skipped = true,
            ("skip_deserializing", []) => reading.is_skipped = true,
            ("default", []) => {
                self.default = Some(quote!(::core::default::Default::default));
                self.uses_default_trait = true;
            }
            ("default", _) => self.default = Some(path(value)?),
            ("alias", _) => self.aliases.push(string(value)?.value()),
            ("skip_serializing_if", _) => self.skip_if = Some(path(value)?),
            ("serialize_with", _) => writing.with = Some(path(value)?),
            ("deserialize_with", _) => reading.with = Some(path(value)?),
            ("with", _) => {
                let (module, at) = (path(value)?, string(value)?.span());
                writing.with = Some(quote_spanned!(at=> #module::serialize));
                reading.with = Some(quote_spanned!(at=> #module::deserialize));
            }
            ("rename" | "bound", _) => {
                for (direction, text) in [writing, reading].into_iter().zip(by_direction(value)?) {
                    match text {
                        Some(text) if word == "rename" => direction.name = text.value(),
                        Some(text) => direction.bound = Some(text),
                        None => {}
                    }
                }
            }
            // It is for a derive on the state enum: a loaded machine never borrows from its save.
            ("borrow", _) => {}
            _ => return None,
        }
        Some(())
    }

    /// Whether the field is saved and loaded as any other of its type.
    pub fn is_like_its_type(&self) -> bool {
        let is_plain =
            |way: &Direction| !way.is_skipped && way.with.is_none() && way.bound.is_none();
        is_plain(&self.writing) && is_plain(&self.reading) && self.skip_if.is_none()
    }
}

fn path(value: Code) -> Option<TokenStream> {
    let text = string(value)?;
    text.parse::<syn::ExprPath>().ok()?;
    text.parse().ok()
}
