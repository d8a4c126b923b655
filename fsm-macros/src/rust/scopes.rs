//! Where a variable is used, and where another of its name hides it.

use super::Cursor;
use super::extent::Setting;
use super::patterns::{arm_bindings, bindings, parameter_bindings};
use super::statements::{Contents, starts_item};
use super::token::{self, Code, Name, Token};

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
            search.contents(Contents::block(code));
        }
        search.found
    }

    fn is_variable(&self, token: &Token) -> bool {
        token.name().is_some_and(|name| name.text == self.variable)
    }

    fn is_among(&self, names: &[Name]) -> bool {
        names.iter().any(|name| name.text == self.variable)
    }

    fn contents(&mut self, contents: Contents<'a>) {
        match contents {
            Contents::Statements(statements) => self.statements(&statements),
            Contents::Arms(arms) => {
                for (head, body) in arms {
                    let mut guard = Cursor::new(head);
                    if !self.is_among(&bindings(guard.pattern())) {
                        self.expression(guard.rest());
                    }
                    if !self.is_among(&arm_bindings(head)) {
                        self.expression(body);
                    }
                }
            }
            Contents::Expressions(code) => self.expression(code),
        }
    }

    fn statements(&mut self, statements: &[Code<'a>]) {
        for statement in statements
            .iter()
            .filter(|statement| !starts_item(statement))
        {
            let mut declaration = Cursor::new(
                statement
                    .first()
                    .and_then(Token::fragment)
                    .unwrap_or(statement),
            );
            if declaration.word("let").is_none() {
                self.expression(statement);
                let arguments = super::macros::statement(statement).filter(|_| !self.enters_macros);
                if arguments
                    .is_some_and(|(_, all)| token::any_deep(all, &|it| self.is_variable(it)))
                {
                    // The macro may have declared another of its name.
                    return;
                }
                continue;
            }
            let names = bindings(declaration.typed_pattern());
            self.expression(declaration.rest());
            if self.is_among(&names) {
                return;
            }
        }
    }

    fn expression(&mut self, code: Code<'a>) {
        let mut input = Cursor::new(code);
        // Runs of this code in which the variable is hidden, by the orders of their ends.
        let mut hidden: Vec<(usize, usize)> = Vec::new();
        while let Some(token) = input.peek() {
            let rest = input.rest();
            if hidden
                .iter()
                .any(|(first, last)| (*first..=*last).contains(&token.order))
            {
                input.take(1);
            } else if input.sees_closure() {
                if self.is_among(&parameter_bindings(input.closure_head())) {
                    input.skip_closure_body();
                }
            } else if !input.attributes().is_empty()
                || input.skip_binder()
                || input.skip_quotation()
            {
                continue;
            } else if input.word("as").is_some() {
                input.skip_cast_type();
            } else if input.sees("<") && input.previous().is_none_or(starts_types) {
                input.skip_angles();
            } else if token.is("let") || token.is("for") {
                input.take(1);
                if self.is_among(&bindings(input.pattern())) {
                    let scope = binder_scope(input, token);
                    hidden.extend(
                        scope
                            .first()
                            .zip(scope.last())
                            .map(|(first, last)| (first.order, last.order)),
                    );
                }
            } else if let Some((name, arguments)) = input.macro_call() {
                if self.enters_macros || super::macros::is_plain(name) {
                    self.contents(Contents::of(arguments));
                    // As in `format!("{x}", x = 1)`.
                    let named = token::split_commas(arguments.inner().unwrap_or_default()).skip(1);
                    for name in named.filter(|argument| token::starts_with(&argument[1..], "=")) {
                        self.found.retain(|used| used[0].order != name[0].order);
                    }
                }
            } else if input.take_map(Token::inner).is_some() {
                self.contents(Contents::of(token));
            } else if [".", "::", "'"]
                .iter()
                .any(|it| input.operator(it).is_some())
            {
                if { input }.macro_call().is_none() {
                    input.name();
                }
            } else {
                input.take(token::operator(rest).len().max(1));
                let is_field_or_path = input.sees(":") || input.sees("::");
                if self.is_variable(token) && !is_field_or_path {
                    self.found.push(rest);
                }
            }
        }
    }
}

/// Whether a `<` after this token opens a list of types, and is no comparison.
fn starts_types(before: &Token) -> bool {
    !before.ends_operand() && before.word().is_none() && !before.is_punct('>')
}

/// Where the variables of a `for`, or of a `let` in a condition, can be seen. `input` is after the pattern.
fn binder_scope<'a>(mut input: Cursor<'a>, keyword: &Token) -> Code<'a> {
    input.take(1);
    match keyword.is("let") {
        true => input.expression(Setting::Scrutinee),
        false => input.expression(Setting::Condition),
    };
    let start = input;
    if input.operator("&&").is_some() {
        input.expression(Setting::Condition);
    }
    input.block();
    input.since(start)
}
