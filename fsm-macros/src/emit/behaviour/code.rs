//! The user's code. All of it is printed through [`Site`], which makes `fsm` work in it.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use crate::calls::Calls;
use crate::emit::describe::explore;
use crate::emit::shared::printer::Printer;
use crate::model::Level;
use crate::rust::token::{self, Token};
use crate::syntax::{Code, Edit, Time};

/// Where a piece of the user's code stands.
#[derive(Clone)]
pub struct Site<'p> {
    pub p: &'p Printer<'p>,
    /// That of the state which `fsm` speaks of.
    pub level: Level,
    /// The machine is behind a `&`.
    pub is_read_only: bool,
    /// What a `return` without a value gives, if not `()`.
    pub returned: Option<TokenStream>,
    /// What `fsm.elapsed()` gives, if not the clock of the level.
    pub elapsed: Option<TokenStream>,
}

impl<'p> Site<'p> {
    pub fn new(p: &'p Printer<'p>, level: Level) -> Self {
        Self {
            p,
            level,
            is_read_only: false,
            returned: None,
            elapsed: None,
        }
    }

    /// Declares `fsm` for the statements that are printed from this code, if they use it.
    pub fn declare_fsm(&self, code: &[Code]) -> Option<TokenStream> {
        let calls = code
            .iter()
            .map(|code| Calls::in_code(code))
            .fold(Calls::default(), Calls::and);
        let handle = calls.any().then(|| self.handle(calls, code))?;
        Some(quote!(let fsm = &mut #handle;))
    }

    /// Code that follows [`Self::declare_fsm`].
    pub fn statements(&self, code: Code) -> TokenStream {
        self.rewrite(code, &|call| {
            Ident::new("fsm", near(call.first())).into_token_stream()
        })
    }

    /// Code with no room for a `let` before it, such as a guard: each `fsm` becomes its value.
    pub fn expression(&self, code: Code) -> TokenStream {
        self.rewrite(code, &|call| self.handle(Calls::at(call, 0), &[call]))
    }

    fn handle(&self, calls: Calls, code: &[Code]) -> TokenStream {
        let (p, slots) = (self.p, self.p.slots.level(self.level));
        let may_write = |is_called: bool| (is_called || calls.unknown) && !self.is_read_only;
        let parts = [
            self.elapsed.clone().or_else(|| {
                (slots.clock.filter(|_| calls.elapsed || calls.unknown))
                    .map(|slot| self.read("elapsed", p.clock(slot)))
            }),
            p.finisher(slots).filter(|_| may_write(calls.finish)),
            (p.slots.raised.filter(|_| may_write(calls.raise))).map(|_| quote!(&mut self.raised)),
            calls.observes.then(|| self.seen(code)),
        ];
        let [clock, finisher, raised, seen] = parts.map(|part| part.unwrap_or(quote!(())));
        let clock = explore::handed_on(p, self.level, calls, clock);
        // The finisher holds on to the moment, which the times are read from.
        quote!(__fsm::Fsm(#clock, #seen, #finisher, #raised))
    }

    /// What a clock showed at the moment, by this method of it. Code that only reads runs in the present.
    fn read(&self, method: &str, clock: TokenStream) -> TokenStream {
        let method = quote::format_ident!("{method}");
        match self.is_read_only {
            true => self.p.reading(clock),
            false => quote!(__moment.#method(#clock)),
        }
    }

    /// What answers `fsm.id`, `fsm.is` and `fsm.since`.
    fn seen(&self, code: &[Code]) -> TokenStream {
        let (p, active) = (self.p, self.p.snapshot());
        let asked: std::collections::BTreeSet<_> = code
            .iter()
            .flat_map(|code| p.machine.since_in(code))
            .collect();
        let (leaves, time) = (active.array(), p.time_type());
        let zero = quote!(<#time as __fsm::Time>::ZERO);
        let has_since = |code: &Code| token::any_deep(code, &|word| word.is("since"));
        if asked.is_empty() && p.has_errors && code.iter().any(has_since) {
            // Its state is unknown, but it still gives a time.
            let id = p.id(0);
            return quote!(__fsm::Seen(#leaves, [(#id, #zero)]));
        } else if asked.is_empty() {
            return quote!(__fsm::Seen::leaves(#leaves));
        }
        let times = asked.into_iter().filter_map(|state| {
            let (id, slot) = (p.id(state), p.slot(*p.slots.since.get(&state)?));
            let since = self.read("since", quote!(self.since[#slot]));
            let (is_active, in_frame) = (active.has(state), p.in_frame().has(state));
            let is_suspended = p
                .slots
                .stack
                .map(|_| quote!(|| self.stack.holds(|__frame| #in_frame)));
            Some(quote!((#id, if #is_active #is_suspended { #zero } else { #since })))
        });
        quote!(__fsm::Seen(#leaves, [#(#times),*]))
    }

    /// `replace` is given each `fsm` with the call that it begins.
    fn rewrite(&self, code: Code, replace: &dyn Fn(Code) -> TokenStream) -> TokenStream {
        let (p, mut output) = (self.p, TokenStream::new());
        let edits = &p.machine.syntax.edits;
        let mut tokens = code.iter().enumerate();
        while let Some((at, token)) = tokens.next() {
            match (edits.get(&token.order), token.inner()) {
                (Some(Edit::Reported(length)), _) => {
                    tokens
                        .by_ref()
                        .take(length.saturating_sub(1))
                        .for_each(drop);
                    let unknown = crate::emit::unknown_type(p.machine.syntax);
                    output.extend(
                        quote!(::core::convert::identity::<#unknown>(__fsm::unreachable!())),
                    );
                }
                (Some(Edit::StateName), _) => {
                    let is_known = token
                        .name()
                        .is_some_and(|name| p.tree.find(name.text).is_some());
                    let (id, first) = (&p.names.id, p.id(0));
                    output.extend(if is_known { quote!(#id::#token) } else { first });
                }
                // It gives what `?` would, of an `Option` or of a `Result`.
                (Some(Edit::StrayQuestionMark), _) => {
                    output.extend(quote!(.into_iter().next().unwrap()))
                }
                (Some(Edit::StrayAwait), _) => output.extend(quote!(stray_await())),
                (Some(Edit::BareReturn), _) => {
                    let value = &self.returned;
                    output.extend(quote!(#token #value));
                }
                (_, Some(inner))
                    if at >= 3 && Calls::at(code, at - 3).raise && self.is_bare_event(inner) =>
                {
                    let (event, inner) = (&p.names.event, self.rewrite(inner, replace));
                    token.around(quote!(#event::#inner)).to_tokens(&mut output);
                }
                (_, Some(inner))
                    if token::any_deep(inner, &|it| {
                        it.is("fsm") || edits.contains_key(&it.order)
                    }) =>
                {
                    token
                        .around(self.rewrite(inner, replace))
                        .to_tokens(&mut output);
                }
                (_, None) if Calls::at(code, at).any() => {
                    output.extend(replace(&code[at..code.len().min(at + 4)]));
                }
                _ => token.to_tokens(&mut output),
            }
            let level = self.elapsed.is_none().then_some(self.level);
            output.extend(explore::after_call(p, level, code, at));
        }
        output
    }

    /// Whether the argument of `fsm.raise` names its event as a row does, without a path.
    fn is_bare_event(&self, argument: Code) -> bool {
        let name = match token::split_commas(argument).next().unwrap_or_default() {
            [name] => name.name(),
            [name, payload] if payload.parens().or(payload.braces()).is_some() => name.name(),
            _ => None,
        };
        // In lowercase it may be a variable or a function.
        let Some(name) = name.filter(|name| !name.is_lowercase()) else {
            return false;
        };
        // A constant would be all capitals, and the variants of a shared enum are known only from the rows.
        let machine = self.p.machine;
        let patterns = machine.event_patterns();
        name.is_camel_case()
            || machine.events_by_name.contains_key(name.text)
            || patterns
                .filter_map(|pattern| pattern.name)
                .any(|used| used.text == name.text)
    }
}

impl Printer<'_> {
    /// A time that is printed in several places. Checked alike in each, it has its errors shown once.
    pub fn as_time(&self, written: Code, code: TokenStream) -> TokenStream {
        let is_plain_number = matches!(written, [only] if only.is_literal() && self.slots.time_type().reads(&only.tree.to_string()));
        if is_plain_number {
            return code;
        }
        let name = match self.slots.time_type() {
            Time::Duration => "duration".to_owned(),
            _ => format!("time_{}", self.time_type()),
        };
        let (span, argument) = (near(written.first()), parenthesised(written, code));
        let check = Ident::new(&name, span);
        quote_spanned!(span=> __fsm::#check #argument)
    }
}

/// A span at the user's token that is still the macro's, so that lints leave it alone.
pub fn near(token: Option<&Token>) -> Span {
    token.map_or_else(Span::call_site, |token| {
        Span::call_site().located_at(token.span())
    })
}

/// Braces that stand where `code` ends, which is where the compiler reports it as unfinished.
pub fn braced(code: Code, contents: TokenStream) -> Group {
    group_at_end(Delimiter::Brace, code, contents)
}

/// As [`braced`], with parentheses.
pub fn parenthesised(code: Code, contents: TokenStream) -> Group {
    group_at_end(Delimiter::Parenthesis, code, contents)
}

fn group_at_end(delimiter: Delimiter, code: Code, contents: TokenStream) -> Group {
    let mut group = Group::new(delimiter, contents);
    group.set_span(near(code.last()));
    group
}
