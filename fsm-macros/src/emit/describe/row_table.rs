//! The table of rows in the machine's documentation.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::describe::graph::distinct_targets;
use crate::model::{Machine, Row};
use crate::rust::{text, token};
use crate::syntax::{Attrs, Body, Trigger};

const HEADINGS: [&str; 6] = ["from", "on", "if", "to", "priority", "only with"];

/// Doc comments to follow the user's own.
pub fn docs(machine: &Machine) -> Option<TokenStream> {
    let rows: Vec<_> = machine.rows.iter().map(cells).collect();
    let is_used = |&column: &usize| rows.iter().any(|row| !row[column].is_empty());
    let columns: Vec<_> = (0..HEADINGS.len()).filter(is_used).collect();
    let margin = " ".repeat(margin(&machine.syntax.attrs));

    let mut table = format!("{margin}The rows, in the order in which they are tried:\n\n");
    let header = [HEADINGS, ["---"; 6]].map(|row| row.map(String::from));
    for row in header.iter().chain(&rows) {
        table.push_str(&margin);
        for &column in &columns {
            table.extend(["| ", &row[column], " "]);
        }
        table.push_str("|\n");
    }
    (!rows.is_empty()).then(|| quote!(#[doc = ""] #[doc = #table]))
}

fn cells(row: &Row) -> [String; HEADINGS.len()] {
    let trigger = match row.trigger {
        Trigger::Event(pattern, _) => text::line(pattern),
        Trigger::After(time) => format!("after {}", text::line(time)),
        Trigger::AfterOnce(time) => format!("after once {}", text::line(time)),
        Trigger::Failed(_, []) => "failed".to_owned(),
        Trigger::Failed(_, pattern) => format!("failed({})", text::line(pattern)),
        Trigger::Done(_) => "done".to_owned(),
        Trigger::For(_) | Trigger::None => String::new(),
    };
    let mut guard = row.guard.map(text::line).unwrap_or_default();
    if let Trigger::For(time) = row.trigger {
        guard = format!("{guard} for {}", text::line(time));
    }
    let priority = Some(row.priority()).filter(|&priority| priority != 0);
    let cfgs = row.attrs.passed.iter().filter(|attr| attr.word == "cfg");
    [
        code(&text::line(row.source)),
        code(&trigger),
        code(&guard),
        outcomes(row.body),
        priority.map(|it| it.to_string()).unwrap_or_default(),
        code(&cfgs.map(|attr| text::line(attr.tokens)).collect::<String>()),
    ]
}

fn outcomes(body: &Body) -> String {
    let mut outcomes: Vec<_> = distinct_targets(body).map(|it| code(&it.text())).collect();
    match body.defer.map(|it| it.time.map(text::line)) {
        Some(Some(time)) => outcomes.push(code(&format!("defer({time})"))),
        Some(None) => outcomes.push(code("defer")),
        None if body.can_stay => outcomes.push("stays".to_owned()),
        None => {}
    }
    outcomes.join(" or ")
}

/// A code span, in which nothing is Markdown, HTML or a link. Only a line break or a `|` could end the cell.
fn code(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let text = text.replace(char::is_control, " ").replace('|', "\\|");
    let longest_run = text.split(|c| c != '`').map(str::len).max();
    let fence = "`".repeat(longest_run.unwrap_or_default() + 1);
    format!("{fence}{text}{fence}")
}

/// How far the user's docs are indented. Rustdoc removes only the margin that all lines share,
/// and would take what is left of a wider one for a doctest.
fn margin(attrs: &Attrs) -> usize {
    let docs = attrs.passed.iter().filter(|attr| attr.word == "doc");
    let margins = docs.filter_map(|attr| {
        let value = attr.tokens.last()?.brackets()?.get(2..)?;
        // What `include_str!` and the like will give is unknown.
        let Ok(literal) = syn::parse2::<syn::LitStr>(token::stream(value)) else {
            return Some(0);
        };
        let text = literal.value();
        text.lines()
            .filter_map(|line| line.find(|c: char| !c.is_whitespace()))
            .min()
    });
    margins.min().unwrap_or(1)
}
