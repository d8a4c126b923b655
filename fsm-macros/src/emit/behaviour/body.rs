//! A row's body, with each target turned into the next state.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use crate::emit::behaviour::code::{Site, braced, near, parenthesised};
use crate::emit::behaviour::moving::change;
use crate::emit::describe::inspect::probes;
use crate::emit::shared::editor;
use crate::emit::shared::printer::Printer;
use crate::emit::types::{defaults, next};
use crate::model::{Row, StateId};
use crate::plan::{Arm, DestinationId};
use crate::rust::token;
use crate::syntax::{self, Piece};

/// Prints the body of one arm.
pub struct Body<'p> {
    p: &'p Printer<'p>,
    site: Site<'p>,
    row: &'p Row<'p>,
    arm: &'p Arm<'p>,
}

/// What becomes of a target.
#[derive(Clone, Copy, PartialEq)]
enum Tail {
    /// It is the value of the arm.
    Value,
    /// It is a statement, as the other tails are `()`.
    Statement,
}

impl<'p> Body<'p> {
    pub fn new(p: &'p Printer<'p>, arm: &'p Arm<'p>) -> Self {
        let (site, row) = (Site::new(p, arm.level), arm.row);
        Self { p, site, row, arm }
    }

    /// For a row that has its event to itself: an expression whose value is the outcome.
    pub fn outcome(&self) -> TokenStream {
        if self.row.body.can_stay {
            let statements = self.statements();
            return self.block(quote!(#statements __fsm::Stay));
        }
        let value = self.pieces(&self.row.body.pieces, Tail::Value);
        match self.declare_fsm() {
            Some(fsm) => self.block(quote!(#fsm #value)),
            None => value,
        }
    }

    /// For any other: an expression of type `()`, after which the later rows are tried, unless it returns.
    pub fn attempt(&self) -> TokenStream {
        let has_return = token::any_deep(self.row.body.tokens, &|token| token.is("return"));
        if let ([target @ Piece::Target(_)], None, false) =
            (&self.row.body.pieces[..], self.declare_fsm(), has_return)
        {
            return self.piece(target, Tail::Statement);
        }
        let (label, statements) = (has_return.then(|| quote!('__row:)), self.statements());
        let used_up = self.use_up().filter(|_| self.row.targets.is_empty());
        // A row that panics is used up, but one that fails is tried again.
        let (before, after) = match self.p.machine.can_fail() {
            true => (None, used_up),
            false => (used_up, None),
        };
        let block = self.block(quote!(#before #statements));
        match after {
            Some(after) => quote!({ #label #block #after }),
            None => quote!(#label #block),
        }
    }

    /// Whether the arm's value, or what it returns, is the outcome.
    fn is_alone(&self) -> bool {
        !self.row.is_polled() && self.arm.sharing.is_alone()
    }

    fn declare_fsm(&self) -> Option<TokenStream> {
        self.site.declare_fsm(&[self.row.body.tokens])
    }

    /// Braces with the span of the user's own, where the body has them.
    fn block(&self, contents: TokenStream) -> TokenStream {
        braced(self.row.body.tokens, contents).into_token_stream()
    }

    /// The body as statements, with its value checked to be `()`.
    fn statements(&self) -> TokenStream {
        let ends_in_statement = |block: &token::Token| {
            let last = block.inner().and_then(<[_]>::last);
            last.is_none_or(|last| last.is_punct(';'))
        };
        let code = match &self.row.body.pieces[..] {
            [Piece::Group(block, inner)] if ends_in_statement(block) => {
                self.pieces(inner, Tail::Statement)
            }
            pieces => self.unit(pieces),
        };
        let fsm = self.declare_fsm();
        quote!(#fsm #code)
    }

    fn unit(&self, pieces: &[Piece]) -> TokenStream {
        let value = self.pieces(pieces, Tail::Statement);
        // A lone target has no value to check, and Clippy objects to `let .. = return ..`.
        if let [Piece::Target(_) | Piece::Call(_)] = pieces {
            return quote!(#value;);
        }
        let binding = quote_spanned!(near(self.row.arrow.first())=> let _: () =);
        quote_spanned!(near(self.row.body.tokens.last())=> #binding #value;)
    }

    fn pieces(&self, pieces: &[Piece], tail: Tail) -> TokenStream {
        pieces.iter().map(|piece| self.piece(piece, tail)).collect()
    }

    fn piece(&self, piece: &Piece, tail: Tail) -> TokenStream {
        match piece {
            Piece::Code(code) => self.site.statements(code),
            Piece::Group(group, inner) => {
                TokenTree::from(group.around(self.pieces(inner, tail))).into()
            }
            Piece::Target(index) => self.target(*index, tail),
            Piece::Return(value) => self.early_return(value),
            Piece::Call(call) => {
                let call = self.pieces(call, tail);
                quote_spanned!(near(self.row.arrow.first())=> __fsm::stay(#call))
            }
            Piece::Semicolon => quote!(;),
            Piece::Broken => quote!(__fsm::unreachable!()),
        }
    }

    fn early_return(&self, value: &[Piece]) -> TokenStream {
        let returns = |index: &usize| {
            let can_be_refused = self.row.targets[*index]
                .as_ref()
                .is_some_and(|it| it.can_be_refused());
            self.is_alone() || self.row.is_polled() && !can_be_refused
        };
        let stay = self.p.context.ok(quote!(__fsm::Stay));
        match (value, self.is_alone()) {
            ([Piece::Target(index)], _) if returns(index) => self.target(*index, Tail::Statement),
            ([Piece::Code(code @ [name, _])], _) if name.is("Err") && self.p.machine.can_fail() => {
                let error = self.site.statements(code);
                quote!(return #error)
            }
            ([], true) => quote!(return #stay),
            ([], false) => quote!(break '__row),
            (_, true) => {
                let statement = self.unit(value);
                quote!(return { #statement #stay })
            }
            (_, false) => {
                let statement = self.unit(value);
                quote!(break '__row { #statement })
            }
        }
    }

    fn target(&self, index: usize, tail: Tail) -> TokenStream {
        probes::chosen(self.p, self.row, index, self.go_to(index, tail))
    }

    fn go_to(&self, index: usize, tail: Tail) -> TokenStream {
        let (p, written) = (self.p, &self.row.body.targets[index]);
        let Some(id) = self.arm.destinations.get(index).copied().flatten() else {
            return editor::unknown_target(p, written);
        };
        let destination = &p.plan.destinations[id];
        let has_fields =
            (destination.target.states()).any(|state| !p.tree[state].fields.is_empty());
        let finished = |value| if has_fields { value } else { p.constant(value) };
        let value = self.value(written, id);
        let is_allowed = change::stack_allows(destination.target.op);
        if self.row.is_polled() {
            return self.end_poll(finished(next::alone(p, value)), is_allowed);
        }
        if !self.is_alone() {
            let lane = p.lane(destination.lane(p.tree));
            let (value, exits) = (
                finished(value),
                change::exited_lanes(p, &destination.target, self.arm),
            );
            return match is_allowed {
                None => quote!(__turn.go(#lane, #value, #exits)),
                Some(is_allowed) => quote!(__turn.go_if(#lane, #value, #exits, #is_allowed)),
            };
        }
        let next = finished(next::alone(p, value));
        let outcome = match is_allowed {
            None => quote!(__fsm::Goto(#next)),
            Some(is_allowed) => quote!(__fsm::goto_if(#next, #is_allowed)),
        };
        match tail {
            Tail::Value => outcome,
            Tail::Statement => {
                let outcome = p.context.ok(outcome);
                quote!(return #outcome)
            }
        }
    }

    fn end_poll(&self, next: TokenStream, is_allowed: Option<TokenStream>) -> TokenStream {
        let fired = |next: TokenStream| self.p.context.ok(quote!(__fsm::Polled::Row(#next)));
        let (used_up, kept) = (self.use_up(), fired(quote!(__next)));
        match (is_allowed, used_up.is_some()) {
            (Some(is_allowed), _) => quote!({
                let __next = #next;
                if #is_allowed {
                    #used_up
                    return #kept;
                }
                __moment.refuse();
            }),
            (None, true) => quote!({
                let __next = #next;
                #used_up
                return #kept;
            }),
            (None, false) => {
                let fired = fired(next);
                quote!(return #fired)
            }
        }
    }

    /// Stops a once-per-visit row from firing again. Leaving the state clears the mark.
    fn use_up(&self) -> Option<TokenStream> {
        let fired = self.p.mark(self.arm.uses_up?);
        Some(quote!(#fired.set();))
    }

    /// The target, with the fields that the row gives, and defaults for the rest.
    fn value(&self, written: &syntax::Target, id: DestinationId) -> TokenStream {
        let (p, target) = (self.p, &self.p.plan.destinations[id].target);
        let variant = p.variants.get(id);
        let mut fields = Vec::new();
        for (state, place) in target.states().zip(&written.places) {
            let name_of = |at: usize| match variant {
                Some(variant) => (variant
                    .fields
                    .iter()
                    .find(|it| (it.state, it.at) == (state, at)))
                .map(|it| it.name.clone()),
                None => Some(p.tree[state].fields[at].name.generated()),
            };
            fields.extend(self.fields(state, place, &name_of));
        }
        let first = written.places.first();
        let group = first
            .and_then(|place| place.group)
            .map_or(&[][..], std::slice::from_ref);
        let fields = (!fields.is_empty()).then(|| braced(group, quote!(#(#fields),*)));
        let (state, owner, name) = (
            &p.names.state,
            &p.names.target,
            first.map(|place| place.state),
        );
        match variant {
            None => next::leaf(p, quote!(#state::#name #fields)),
            Some(variant) if name.is_some_and(|name| variant.name == *name.ident) => {
                quote!(#owner::#name #fields)
            }
            Some(variant) => {
                let path = variant.path(p);
                quote!(#path #fields)
            }
        }
    }

    /// `name_of` gives what the target's value calls the field at a position, if it carries it.
    fn fields(
        &self,
        state: StateId,
        written: &syntax::Place,
        name_of: &dyn Fn(usize) -> Option<proc_macro2::Ident>,
    ) -> Vec<TokenStream> {
        let declared = &self.p.tree[state].fields;
        let mut missing: Vec<_> = (0..declared.len())
            .filter_map(|at| Some((at, name_of(at)?)))
            .collect();
        let mut fields = Vec::new();
        for given in &written.fields {
            // Unknown and repeated fields have been reported.
            let Some(found) = missing
                .iter()
                .position(|(at, _)| declared[*at].name.text == given.name.text)
            else {
                continue;
            };
            let (own, value) = (given.name, self.pieces(&given.value, Tail::Statement));
            let (_, name) = missing.remove(found);
            let is_renamed = name.to_string().trim_start_matches("r#") != own.text;
            let name = if is_renamed { name } else { own.ident.clone() };
            fields.push(match given.value.last() {
                None if is_renamed => quote!(#name: #own),
                None => quote!(#own),
                // The compiler would drop a half-typed field, and then report it as missing.
                Some(Piece::Code(code)) if editor::is_unfinished(code) => {
                    let value = parenthesised(code, value);
                    quote!(#name: #value)
                }
                Some(_) => quote!(#name: #value),
            });
        }
        fields.extend(missing.into_iter().map(|(at, name)| {
            let default = defaults::of_field(self.p, state, declared[at]);
            quote!(#name: #default)
        }));
        fields
    }
}
