//! The page as one file, which is both served and exported.

use std::collections::BTreeMap;
use std::io;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::random_token;

macro_rules! modules {
    ($($name:literal),*) => {
        [$((concat!("#", $name), include_str!(concat!("../page/src/", $name, ".js")))),*]
    };
}

/// Each goes into an import map under the name that `package.json` gives it, so no bundler is needed.
const MODULES: &[(&str, &str)] = &modules![
    "address", "app", "arrange", "canvas", "controls", "coverage", "crowd", "diagram", "dom",
    "instance", "life", "memory", "panzoom", "server", "status", "timeline", "words"
];
const RESERVED_IN_URL: &AsciiSet = &CONTROLS.add(b'#').add(b'%').add(b'<').add(b'?');

/// `recording` is the JSON of an export. Without it, the page asks the server that it came from.
pub fn html(recording: Option<&str>) -> io::Result<String> {
    let url = |code| {
        format!(
            "data:text/javascript;charset=utf-8,{}",
            utf8_percent_encode(code, RESERVED_IN_URL)
        )
    };
    let imports: BTreeMap<_, _> = MODULES
        .iter()
        .map(|&(name, code)| (name.to_owned(), url(code)))
        .collect();
    // In JSON a `<` can only be inside a string. Without any, no text can end the script element.
    let data = recording.unwrap_or("null").replace('<', "\\u003c");
    Ok(include_str!("../page/index.html")
        .replace("{{nonce}}", &random_token()?)
        .replace(
            "{{connect}}",
            if recording.is_some() {
                "'none'"
            } else {
                "'self'"
            },
        )
        .replace("{{style}}", include_str!("../page/style.css"))
        .replace("{{imports}}", &miniserde::json::to_string(&imports))
        // Last, so that nothing in it is taken for a placeholder.
        .replace("{{recording}}", &data))
}
