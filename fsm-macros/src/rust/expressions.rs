//! What can be told of an expression from its tokens.

use super::Cursor;
use super::token::{self, Code, Kind, Token};

/// A guard with `let` can't be put in parentheses, and needs none, as it can't have a bare `||`.
pub fn has_let(guard: Code) -> bool {
    let follows_and = |pair: &[Token]| pair[0].is_punct('&') && pair[1].is("let");
    guard.first().is_some_and(|first| first.is("let")) || guard.windows(2).any(follows_and)
}

/// Whether it is `a..b` or `a..=b`.
pub fn is_range(code: Code) -> bool {
    ["..", "..="].into_iter().any(|dots| {
        token::find(code, dots).is_some_and(|at| at > 0 && at + dots.len() < code.len())
    })
}

/// Whether it calls a function, a method or a macro. Those that only do sums on a time don't count:
/// `Duration::…`, `min`, `max` and `clamp`.
pub fn has_call(code: Code) -> bool {
    code.iter().enumerate().any(|(at, token)| {
        let before = &code[..at];
        token.is("await")
            || token.inner().is_some_and(|inner| {
                matches!(before, [.., name, bang] if name.name().is_some() && bang.is_punct('!'))
                    || token.parens().is_some() && ends_in_callee(before)
                    || has_call(inner)
            })
    })
}

fn ends_in_callee(code: Code) -> bool {
    let is_duration = |owner: &Token| {
        let path = token::unwrap_fragment(std::slice::from_ref(owner));
        path.last().is_some_and(|name| name.is("Duration"))
    };
    match code {
        [] => false,
        [.., owner, colon, _, _] if is_duration(owner) && colon.is_punct(':') => false,
        [.., last] if last.is_punct('>') => before_turbofish(code).is_some_and(ends_in_callee),
        [.., last] => match (last.name(), last.fragment()) {
            // A capital begins a variant or a tuple struct, often in a pattern.
            (Some(name), _) => {
                !name.text.starts_with(char::is_uppercase)
                    && !matches!(name.text, "min" | "max" | "clamp")
            }
            (_, Some(inner)) => ends_in_callee(inner),
            _ => last.ends_operand() && last.braces().is_none(),
        },
    }
}

/// What stands before the `::<..>` that the code ends in.
fn before_turbofish(code: Code<'_>) -> Option<Code<'_>> {
    let mut depth = 0;
    let open = code.iter().rposition(|token| {
        depth += i32::from(token.is_punct('>')) - i32::from(token.is_punct('<'));
        depth == 0
    })?;
    match &code[..open] {
        [path @ .., first, second] if first.is_punct(':') && second.is_punct(':') => Some(path),
        _ => None,
    }
}

/// Whether it surely has the same value each time, and no effect.
pub fn is_constant(code: Code) -> bool {
    let mut input = Cursor::new(code);
    loop {
        while input.operator("-").is_some() {}
        if !skip_constant_operand(&mut input) {
            return false;
        }
        while input.word("as").is_some() {
            path(&mut input);
        }
        if input.is_done() {
            return true;
        }
        let arithmetic = ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"];
        if !arithmetic.iter().any(|sign| input.operator(sign).is_some()) {
            return false;
        }
    }
}

fn skip_constant_operand(input: &mut Cursor) -> bool {
    if let Some(inner) = input.take_map(|token| token.parens().or(token.fragment())) {
        return is_constant(inner);
    }
    // What is nested too deeply to be read is filed as a literal too.
    let is_literal = |token: &Token| matches!(token.tree, proc_macro2::TokenTree::Literal(_));
    if input.take_if(is_literal).is_some() {
        return true;
    }
    match (path(input), input.take_map(Token::parens)) {
        ([.., owner, _, _, function], Some(arguments)) => {
            let makes_one = |word: &str| word == "new" || word.starts_with("from_");
            owner.is("Duration")
                && function.word().is_some_and(makes_one)
                && token::split_commas(arguments).all(is_constant)
        }
        ([.., last], None) => last
            .name()
            .is_some_and(|name| name.text.starts_with(char::is_uppercase)),
        _ => false,
    }
}

fn path<'a>(input: &mut Cursor<'a>) -> Code<'a> {
    let start = *input;
    input.operator("::");
    while input
        .take_if(|token| matches!(token.kind, Kind::Word(_)))
        .is_some()
        && input.operator("::").is_some()
    {}
    input.since(start)
}

/// The value of a number, or the seconds of a `Duration::from_*` of one.
pub fn literal_time(code: Code) -> Option<f64> {
    let (number, unit) = match token::unwrap_fragment(code) {
        [modules @ .., owner, _, _, function, argument]
            if owner.is("Duration")
                && modules
                    .iter()
                    .all(|it| it.word().is_some() || it.is_punct(':')) =>
        {
            let unit = match function.word()? {
                "from_secs" | "from_secs_f32" | "from_secs_f64" => 1.0,
                "from_millis" => 1e3,
                "from_micros" => 1e6,
                _ => return None,
            };
            (argument.parens()?, unit)
        }
        number => (number, 1.0),
    };
    let digits = match syn::parse2(token::stream(number)).ok()? {
        syn::Lit::Int(number) => number.base10_digits().to_owned(),
        syn::Lit::Float(number) => number.base10_digits().to_owned(),
        _ => return None,
    };
    Some(digits.parse::<f64>().ok()? / unit)
}
