//! Where a variable is used, and where another of its name hides it.

use super::Cursor;
use super::extent::{Setting, starts_item};
use super::patterns::{arm_bindings, bindings, let_bindings};
use super::token::{self, Code, Name, Token};

/// Macros whose arguments are expressions. Any other may bind a name or quote it.
const PLAIN_MACROS: [&str; 14] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "eprint",
    "eprintln",
    "format",
    "panic",
    "print",
    "println",
    "vec",
    "write",
    "writeln",
];

/// The uses of the variable that is in scope around `code`, each as the tokens from there on.
pub fn uses<'a>(code: Code<'a>, variable: &str) -> Vec<Code<'a>> {
    Search::run(code, variable, true)
}

/// As [`uses`], less those that a macro may give another meaning.
pub fn sure_uses<'a>(code: Code<'a>, variable: &str) -> Vec<Code<'a>> {
    Search::run(code, variable, false)
}

struct Search<'a, 'v> {
    variable: &'v str,
    enters_macros: bool,
    found: Vec<Code<'a>>,
}

impl<'a, 'v> Search<'a, 'v> {
    fn run(code: Code<'a>, variable: &'v str, enters_macros: bool) -> Vec<Code<'a>> {
        let mut search = Self {
            variable,
            enters_macros,
            found: Vec::new(),
        };
        if token::any_deep(code, &|token| search.is_variable(token)) {
            search.block(code);
        }
        search.found
    }

    fn is_variable(&self, token: &Token) -> bool {
        token.name().is_some_and(|name| name.text == self.variable)
    }

    fn is_among(&self, names: &[Name]) -> bool {
        names.iter().any(|name| name.text == self.variable)
    }

    fn block(&mut self, code: Code<'a>) {
        let mut input = Cursor::new(code);
        while !input.is_done() {
            input.attributes();
            let statement = input.whole_statement();
            let mut declaration = Cursor::new(match statement {
                [first, ..] => first.fragment().unwrap_or(statement),
                [] => statement,
            });
            if declaration.word("let").is_some() {
                let names = bindings(declaration.typed_pattern());
                self.expression(declaration.rest());
                if self.is_among(&names) {
                    return;
                }
            } else if !starts_item(statement) {
                self.expression(statement);
            }
        }
    }

    fn arms(&mut self, code: Code<'a>) {
        let mut input = Cursor::new(code);
        while !input.is_done() {
            let (head, body) = (input.arm_head(), input.statement());
            input.operator(",");
            if !self.is_among(&arm_bindings(head)) {
                self.expression(head);
                self.expression(body);
            }
        }
    }

    fn expression(&mut self, code: Code<'a>) {
        let mut input = Cursor::new(code);
        while let Some(token) = input.peek() {
            let (start, rest) = (input, input.rest());
            if !input.attributes().is_empty() {
                continue;
            }
            if input.sees_closure() {
                input.skip_closure_head();
                if token::any_deep(input.since(start), &|token| self.is_variable(token)) {
                    input = start;
                    input.expression(Setting::Free);
                }
            } else if token.is("let") || token.is("for") {
                self.binder(&mut input);
            } else if let Some((name, arguments)) = input.macro_call() {
                if self.enters_macros || PLAIN_MACROS.iter().any(|plain| name.is(plain)) {
                    self.group(arguments);
                }
            } else if token.inner().is_some() {
                input.take(1);
                self.group(token);
            } else if [".", "::", "'"]
                .iter()
                .any(|it| input.operator(it).is_some())
            {
                input.name();
            } else {
                input.take(token::operator(rest).len().max(1));
                // A field, a path, or a named argument of `format!`.
                let is_other = input.sees(":")
                    || input.sees("::")
                    || input.sees("=") && start.previous().is_some_and(|it| it.is_punct(','));
                if self.is_variable(token) && !is_other {
                    self.found.push(rest);
                }
            }
        }
    }

    /// The `let` of a condition, or a `for`. If it hides the variable, its block is skipped.
    fn binder(&mut self, input: &mut Cursor<'a>) {
        let start = *input;
        input.take(1);
        if !self.is_among(&bindings(input.pattern())) {
            return;
        }
        input.take(1);
        let value = input.expression(Setting::Condition);
        let is_let = !let_bindings(input.since(start)).is_empty();
        let end = token::find(value, "&&").filter(|_| is_let);
        let value = &value[..end.unwrap_or(value.len())];
        // Binders in the value of a binder are passed over, so that no chain of them can exhaust the stack.
        if !value.iter().any(|token| token.is("let") || token.is("for")) {
            self.expression(value);
        }
        input.block();
    }

    fn group(&mut self, group: &'a Token) {
        let inner = group.inner().unwrap_or_default();
        match group.braces() {
            Some(_) if token::find(inner, "=>").is_some() => self.arms(inner),
            Some(_) => self.block(inner),
            None => self.expression(inner),
        }
    }
}
