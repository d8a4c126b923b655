//! Locals that are there to be dropped, as a lock's guard is.
//!
//! A wait drops every local. So does a statement that could have waited and didn't, where Rust wouldn't.

use std::collections::HashMap;

use super::Check;
use crate::rust::mentions::{self, Usage};
use crate::rust::token::Name;
use crate::syntax::{Branch, Code, LoopKind, Statement, Until};

/// What has become of the locals by some point of the script.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Locals {
    /// The script has stopped at a wait.
    Ended,
    Alive,
    /// It may have passed a cut without stopping.
    Dropped,
    /// And then run some of the user's code.
    Missed,
}

/// Whether some of these statements may run without the locals before them, though the script hasn't stopped.
pub fn are_dropped_early(statements: &[Statement]) -> bool {
    after(statements, Locals::Alive) == Locals::Missed
}

fn after(statements: &[Statement], mut locals: Locals) -> Locals {
    for statement in statements {
        locals = match (statement, locals) {
            (_, Locals::Ended | Locals::Missed) => break,
            (Statement::Item(_), _) | (Statement::Plain { .. }, Locals::Alive) => locals,
            (Statement::Wait { until, .. }, _) => match until {
                Until::Holds(_) => Locals::Dropped,
                _ => Locals::Ended,
            },
            (Statement::Block { body, .. }, _) => at_join(after(body, locals)),
            (Statement::Loop { kind, body, .. }, _) => match kind {
                LoopKind::Always => after(body, Locals::Dropped),
                LoopKind::For(_) => after(body, Locals::Dropped).max(Locals::Dropped),
                LoopKind::While { .. } => Locals::Missed,
            },
            (_, Locals::Dropped) => Locals::Missed,
            (Statement::Match { arms, .. }, _) => after_any(arms),
            (Statement::If(branches), _) => match branches.last().map(|last| last.head) {
                Some([_else]) => after_any(branches),
                _ => after_any(branches).max(Locals::Dropped),
            },
        };
    }
    locals
}

fn after_any(branches: &[Branch]) -> Locals {
    let each = branches.iter().map(|it| after(&it.body, Locals::Alive));
    each.map(at_join).max().unwrap_or(Locals::Ended)
}

fn at_join(locals: Locals) -> Locals {
    match locals {
        Locals::Alive => Locals::Dropped,
        _ => locals,
    }
}

/// What some code does with each name.
#[derive(Default)]
pub struct Usages(HashMap<String, Vec<(usize, Usage)>>);

impl Usages {
    pub fn new<'c>(code: impl Iterator<Item = Code<'c>>) -> Self {
        let mut usages = Self::default();
        for mention in code.flat_map(mentions::all) {
            let all = usages.0.entry(mention.text).or_default();
            all.push((mention.token.order, mention.usage));
        }
        usages
    }

    /// The check that a local needs. One that may have been moved needs none.
    pub fn check<'m>(&self, local: Name<'m>) -> Option<Check<'m>> {
        let all = self.0.get(local.text).map_or(&[][..], Vec::as_slice);
        let later = &all[all.partition_point(|(order, _)| *order <= local.token.order)..];
        let is_used = !later.is_empty();
        (later.iter().all(|(_, usage)| *usage == Usage::Borrowed))
            .then_some(Check::IsNoGuard { local, is_used })
    }
}
