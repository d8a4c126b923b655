//! What syn's tree says of bindings, `return`s and tails, against what the scanner finds.

use std::collections::BTreeSet;

use proc_macro2::{LineColumn, Span};
use quote::quote;
use syn::visit::{self, Visit};
use syn::{Block, Expr, Pat, Stmt};

use super::read;
use crate::diagnostics::Diagnostics;
use crate::rust::{patterns, scopes, tails, token};

type Places = BTreeSet<LineColumn>;

fn places(spans: impl IntoIterator<Item = Span>) -> Places {
    spans.into_iter().map(|span| span.start()).collect()
}

#[derive(Default)]
struct Bindings(Vec<syn::Ident>);

impl Visit<'_> for Bindings {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        if !pattern.ident.to_string().starts_with(char::is_uppercase) && pattern.ident != "self" {
            self.0.push(pattern.ident.clone());
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_expr(&mut self, _: &Expr) {}
}

fn bindings(pattern: &Pat) -> Vec<syn::Ident> {
    let mut bindings = Bindings::default();
    bindings.visit_pat(pattern);
    bindings.0
}

pub fn check_pattern(pattern: &Pat) {
    let tokens = read(pattern);
    let found: Vec<_> = patterns::bindings(&tokens)
        .iter()
        .map(|name| name.ident.clone())
        .collect();
    assert_eq!(found, bindings(pattern), "{}", quote!(#pattern));
    if let Pat::TupleStruct(variant) = pattern {
        let fields = &variant.elems;
        assert_eq!(
            token::split_commas(&read(fields)).count(),
            fields.len(),
            "{}",
            quote!(#pattern)
        );
    }
}

#[derive(Default)]
struct Returns<'a> {
    own: Vec<&'a syn::ExprReturn>,
    /// syn doesn't look into macros, and we do.
    has_unknown: bool,
}

impl<'a> Visit<'a> for Returns<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Closure(_) | Expr::Async(_) => return,
            Expr::Return(it) => self.own.push(it),
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let has_return = token::any_deep(&read(&call.tokens), &|token| token.is("return"));
        self.has_unknown |= has_return && !call.path.is_ident("stringify");
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

pub fn check_returns(block: &Block) {
    let mut returns = Returns::default();
    returns.visit_block(block);
    let tokens = read(block);
    if !returns.has_unknown {
        let found = places(tails::returns(&tokens).iter().map(|from| from[0].span()));
        assert_eq!(
            found,
            places(returns.own.iter().map(|it| it.return_token.span)),
            "{}",
            quote!(#block)
        );
        let bare = returns.own.iter().filter(|it| it.expr.is_none());
        let found = places(tails::bare_returns(&tokens).map(|word| word.span()));
        assert_eq!(
            found,
            places(bare.map(|it| it.return_token.span)),
            "{}",
            quote!(#block)
        );
    }
}

fn block_targets(block: &Block) -> Vec<Span> {
    match block.stmts.last() {
        Some(Stmt::Expr(tail, None)) => targets(tail),
        _ => Vec::new(),
    }
}

fn targets(tail: &Expr) -> Vec<Span> {
    let name = |path: &syn::Path| {
        let name = path
            .get_ident()
            .filter(|name| *name != "self" && *name != "Self");
        name.map(syn::Ident::span).into_iter().collect()
    };
    match tail {
        Expr::Path(it) if it.qself.is_none() => name(&it.path),
        Expr::Struct(it) => name(&it.path),
        Expr::Paren(it) => targets(&it.expr),
        Expr::Block(it) => block_targets(&it.block),
        Expr::Unsafe(it) => block_targets(&it.block),
        Expr::Match(it) => it.arms.iter().flat_map(|arm| targets(&arm.body)).collect(),
        Expr::If(it) => {
            let others = it
                .else_branch
                .iter()
                .flat_map(|(_, branch)| targets(branch));
            others.chain(block_targets(&it.then_branch)).collect()
        }
        _ => Vec::new(),
    }
}

/// Takes the block for a row's body, and gives the number of its targets.
pub fn check_targets(block: &Block) -> usize {
    let tokens = read(
        quote!(async machine M; error Fault; states { Only } transitions { Only + Go => #block }),
    );
    let mut errors = Diagnostics::default();
    let machine = crate::parse::machine(&tokens, &[], &mut errors);
    let named = &machine.rows[0].body.targets;
    // A tuple in a tail is a target or a mistake, and no Rust.
    let is_tuple = |error: &String| error.starts_with("expected a state here");
    let errors = crate::tests::errors_in(&errors.into_errors());
    assert!(
        errors.iter().all(is_tuple),
        "{errors:?} in {}",
        quote!(#block)
    );
    if !errors.is_empty() {
        return 0;
    }
    let mut returns = Returns::default();
    returns.visit_block(block);
    let returned = returns
        .own
        .iter()
        .filter_map(|it| it.expr.as_deref())
        .flat_map(targets);
    let single = named.iter().filter(|target| target.places.len() == 1);
    let found = places(single.map(|target| target.places[0].state.token.span()));
    assert_eq!(
        found,
        places(returned.chain(block_targets(block))),
        "{}",
        quote!(#block)
    );
    found.len()
}

/// The uses of an outer `x`.
#[derive(Default)]
struct Uses {
    is_hidden: bool,
    found: Vec<Span>,
}

impl Uses {
    fn bind(&mut self, pattern: &Pat) {
        self.is_hidden |= bindings(pattern).iter().any(|name| name == "x");
    }

    fn scope(&mut self, visit: impl FnOnce(&mut Self)) {
        let was_hidden = self.is_hidden;
        visit(self);
        self.is_hidden = was_hidden;
    }
}

impl Visit<'_> for Uses {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Path(it) if it.path.is_ident("x") && !self.is_hidden => {
                self.found.push(it.path.segments[0].ident.span())
            }
            Expr::Let(it) => {
                self.visit_expr(&it.expr);
                self.bind(&it.pat);
            }
            Expr::If(it) => {
                self.scope(|uses| {
                    uses.visit_expr(&it.cond);
                    uses.visit_block(&it.then_branch);
                });
                it.else_branch
                    .iter()
                    .for_each(|(_, branch)| self.visit_expr(branch));
            }
            Expr::While(it) => self.scope(|uses| visit::visit_expr_while(uses, it)),
            Expr::ForLoop(it) => self.scope(|uses| {
                uses.visit_expr(&it.expr);
                uses.bind(&it.pat);
                uses.visit_block(&it.body);
            }),
            Expr::Closure(it) => self.scope(|uses| {
                it.inputs.iter().for_each(|input| uses.bind(input));
                uses.visit_expr(&it.body);
            }),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.scope(|uses| {
            uses.bind(&arm.pat);
            visit::visit_arm(uses, arm);
        });
    }

    fn visit_block(&mut self, block: &Block) {
        self.scope(|uses| visit::visit_block(uses, block));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        visit::visit_local(self, local);
        self.bind(&local.pat);
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

pub fn check_uses(block: &Block) {
    let mut uses = Uses::default();
    uses.visit_block(block);
    let tokens = read(block);
    let found = places(scopes::uses(&tokens, "x").iter().map(|from| from[0].span()));
    assert_eq!(found, places(uses.found), "{}", quote!(#block));
}
