//! The values in `#[serde(..)]` options.

use quote::ToTokens;
use syn::LitStr;

use crate::diagnostics::Diagnostics;
use crate::rust::token::{self, Token};
use crate::syntax::Code;

pub fn misshapen(option: Code, word: &str, errors: &mut Diagnostics) {
    let help = format!("write it as in `{}`", example(word));
    errors.error(option, format!("this is not how `{word}` is written"), help);
}

fn example(word: &str) -> String {
    match word {
        "flatten" | "skip" | "skip_serializing" | "skip_deserializing" => word.to_owned(),
        "deny_unknown_fields" => word.to_owned(),
        "rename_all" | "rename_all_fields" => format!("{word} = \"camelCase\""),
        "alias" | "rename" => format!("{word} = \"name\""),
        "bound" => format!("{word} = \"T: Trait\""),
        "with" => format!("{word} = \"module\""),
        _ => format!("{word} = \"module::function\""),
    }
}

/// The string in `= "text"`.
pub fn string(value: Code) -> Option<LitStr> {
    match value {
        [equals, text] if equals.is_punct('=') => syn::parse2(text.to_token_stream()).ok(),
        _ => None,
    }
}

/// The strings for writing and for reading, in `= "both"` or `(serialize = "a", deserialize = "b")`.
pub fn by_direction(value: Code) -> Option<[Option<LitStr>; 2]> {
    let Some(list) = value.first().and_then(Token::parens) else {
        return Some([Some(string(value)?), string(value)]);
    };
    let mut texts = [None, None];
    for item in token::split_commas(list) {
        let [word, value @ ..] = item else {
            continue;
        };
        let direction = ["serialize", "deserialize"]
            .iter()
            .position(|name| word.is(name))?;
        texts[direction] = Some(string(value)?);
    }
    Some(texts)
}
