//! A row's body, with each target turned into the next state.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::Generator;
use super::code::{braced, near, parenthesised};
use super::editor::is_unfinished;
use crate::calls::Calls;
use crate::model::{Arm, Row, StateId, Target};
use crate::syntax::{self, Entry, Op, Piece};

/// Writes the body of one arm.
pub struct Body<'g> {
    pub generator: &'g Generator<'g>,
    pub row: &'g Row<'g>,
    pub arm: &'g Arm,
}

/// What becomes of a target.
#[derive(Clone, Copy, PartialEq)]
enum Tail {
    /// It is the value of the arm.
    Value,
    /// It is returned, as the other tails are `()`.
    Returned,
}

impl Body<'_> {
    /// For `handle_event`: an expression whose value is the outcome.
    pub fn outcome(&self) -> TokenStream {
        let (runtime, body) = (&self.generator.runtime, &self.row.syntax.body);
        if body.can_stay {
            let statements = self.statements();
            return self.block(quote!(#statements #runtime::Outcome::Stay));
        }
        let value = self.pieces(&body.pieces, Tail::Value);
        match self.declare_fsm() {
            Some(fsm) => self.block(quote!(#fsm #value)),
            None => value,
        }
    }

    /// For `poll`: a block that returns the next state, or ends so that polling goes on.
    pub fn attempt(&self) -> TokenStream {
        let pieces = &self.row.syntax.body.pieces;
        let used_up = self.use_up().filter(|_| self.row.targets.is_empty());
        if let ([target @ Piece::Target(_)], None) = (&pieces[..], self.declare_fsm()) {
            if !self.has_return() {
                return self.piece(target, Tail::Returned);
            }
        }
        let (label, statements) = (
            self.has_return().then(|| quote!('__row:)),
            self.statements(),
        );
        let block = self.block(quote!(#used_up #statements));
        quote!(#label #block)
    }

    fn has_return(&self) -> bool {
        crate::rust::token::any_deep(self.row.syntax.body.tokens, &|token| token.is("return"))
    }

    fn declare_fsm(&self) -> Option<TokenStream> {
        self.generator
            .declare_fsm(Calls::in_code(self.row.syntax.body.tokens), self.arm.level)
    }

    /// Braces with the span of the user's own, where the body has them.
    fn block(&self, contents: TokenStream) -> TokenStream {
        braced(self.row.syntax.body.tokens, contents).into_token_stream()
    }

    /// The body as statements, with its value checked to be `()`.
    fn statements(&self) -> TokenStream {
        let fsm = self.declare_fsm();
        let code = match &self.row.syntax.body.pieces[..] {
            [Piece::Group(block, inner)]
                if block
                    .inner()
                    .and_then(<[_]>::last)
                    .is_none_or(|last| last.is_punct(';')) =>
            {
                self.pieces(inner, Tail::Returned)
            }
            pieces => self.unit(pieces),
        };
        quote!(#fsm #code)
    }

    fn unit(&self, pieces: &[Piece]) -> TokenStream {
        let value = self.pieces(pieces, Tail::Returned);
        // A lone target has no value to check, and Clippy objects to `let .. = return ..`.
        if let [Piece::Target(_)] = pieces {
            return quote!(#value;);
        }
        let end = near(self.row.syntax.body.tokens.last());
        let binding = quote_spanned!(near(self.row.syntax.arrow.first())=> let _: () =);
        quote_spanned!(end=> #binding #value;)
    }

    fn pieces(&self, pieces: &[Piece], tail: Tail) -> TokenStream {
        crate::rust::token::join(pieces.iter().map(|piece| self.piece(piece, tail)))
    }

    fn piece(&self, piece: &Piece, tail: Tail) -> TokenStream {
        match piece {
            Piece::Code(code) => self.generator.code(code),
            Piece::Group(group, inner) => {
                TokenTree::from(group.around(self.pieces(inner, tail))).into()
            }
            Piece::Target(index) => self.target(*index, tail),
            Piece::Return(value) => self.early_return(value),
            Piece::Semicolon => quote!(;),
            Piece::Broken => quote!(::core::unreachable!()),
        }
    }

    fn early_return(&self, value: &[Piece]) -> TokenStream {
        let runtime = &self.generator.runtime;
        let is_sure = |index: &usize| {
            !self.row.is_polled() || !self.row.targets[*index].is_some_and(Target::can_be_refused)
        };
        match value {
            [Piece::Target(index)] if is_sure(index) => self.target(*index, Tail::Returned),
            [] if self.row.is_polled() => quote!(break '__row),
            [] => quote!(return #runtime::Outcome::Stay),
            _ => {
                let statement = self.unit(value);
                if self.row.is_polled() {
                    quote!(break '__row { #statement })
                } else {
                    quote!(return { #statement #runtime::Outcome::Stay })
                }
            }
        }
    }

    fn target(&self, index: usize, tail: Tail) -> TokenStream {
        let syntax = &self.row.syntax.body.targets[index];
        let Some(target) = self.row.targets[index] else {
            return self.generator.unknown_target(syntax);
        };
        let next = self.next(syntax, target);
        if self.row.is_polled() {
            return self.end_poll(next, target);
        }
        let runtime = &self.generator.runtime;
        let outcome = if target.can_be_refused() {
            quote!(self.stack.admit(#next))
        } else {
            quote!(#runtime::Outcome::Goto(#next))
        };
        if tail == Tail::Value {
            outcome
        } else {
            quote!(return #outcome)
        }
    }

    fn end_poll(&self, next: TokenStream, target: Target) -> TokenStream {
        let runtime = &self.generator.runtime;
        let wrap = if self.row.is_timer() {
            quote!(__poll.timed)
        } else {
            quote!(#runtime::Outcome::Goto)
        };
        let used_up = self.use_up();
        if target.can_be_refused() {
            quote!({
                let __next = #next;
                if self.stack.allows(&__next) {
                    #used_up
                    return #wrap(__next);
                }
                __poll.refuse();
            })
        } else if used_up.is_some() {
            quote!({
                let __next = #next;
                #used_up
                return #wrap(__next);
            })
        } else {
            quote!(return #wrap(#next))
        }
    }

    /// Stops a once-per-visit row from firing again. Leaving the state clears the mark.
    fn use_up(&self) -> Option<TokenStream> {
        let bit = super::number(self.arm.fired?);
        Some(quote!(self.marks.at(#bit).set();))
    }

    fn next(&self, syntax: &syntax::Target, target: Target) -> TokenStream {
        let Generator {
            private,
            tree,
            names,
            ..
        } = self.generator;
        let (Some(state), Some(name)) = (target.state, syntax.state()) else {
            return quote!(#private::StackOp::Pop);
        };
        let id = &names.id;
        let destination = match target.entry {
            Entry::History => quote!(#private::Target::History(#id::#name)),
            Entry::DeepHistory => quote!(#private::Target::DeepHistory(#id::#name)),
            Entry::Initial => {
                let value = self.value(syntax, state);
                match (tree.is_nested(), tree[state].is_leaf()) {
                    (false, _) => value,
                    (true, true) => quote!(#private::Target::Leaf(#value)),
                    (true, false) => quote!(#private::Target::Parent(#value)),
                }
            }
        };
        match target.op {
            Op::Goto | Op::Pop => self.generator.target_as_next(destination),
            Op::Push => quote!(#private::StackOp::Push(#destination)),
            Op::Reset => quote!(#private::StackOp::Reset(#destination)),
        }
    }

    /// The state with the fields that the row gives, and defaults for the rest.
    fn value(&self, syntax: &syntax::Target, state: StateId) -> TokenStream {
        let (owner, name) = (self.generator.enum_of(state), syntax.state());
        let mut missing = self.generator.tree[state].fields.clone();
        if missing.is_empty() {
            return quote!(#owner::#name);
        }
        let mut fields = Vec::new();
        for given in syntax.fields() {
            // Unknown and repeated fields have been reported.
            if let Some(at) = missing
                .iter()
                .position(|field| field.name.text == given.name.text)
            {
                missing.remove(at);
                let (name, value) = (given.name, self.pieces(&given.value, Tail::Returned));
                fields.push(match given.value.last() {
                    None => quote!(#name),
                    // The compiler would drop a half-typed field, and then report it as missing.
                    Some(Piece::Code(code)) if is_unfinished(code) => {
                        let value = parenthesised(code, value);
                        quote!(#name: #value)
                    }
                    Some(_) => quote!(#name: #value),
                });
            }
        }
        fields.extend(
            missing
                .iter()
                .map(|field| self.generator.defaulted(state, field)),
        );
        let fields = braced(
            syntax.group().map_or(&[], std::slice::from_ref),
            quote!(#(#fields),*),
        );
        quote!(#owner::#name #fields)
    }
}
