//! Locals that a script uses after a wait, when they no longer exist.

use crate::diagnostics::Diagnostics;
use crate::rust::scopes;
use crate::rust::token::Name;
use crate::syntax::{Block, Code, LoopKind, Statement, Until};

/// True if there is any.
pub fn report(script: &Block, errors: &mut Diagnostics) -> bool {
    let mut search = Search {
        errors,
        reported: Vec::new(),
    };
    search.block(script, Scope::default());
    !search.reported.is_empty()
}

#[derive(Clone, Default)]
struct Scope<'a> {
    live: Vec<Name<'a>>,
    lost: Vec<Name<'a>>,
}

impl<'a> Scope<'a> {
    fn forget(&mut self, name: Name) {
        self.live.retain(|other| other.text != name.text);
        self.lost.retain(|other| other.text != name.text);
    }

    fn with(mut self, names: &[Name<'a>]) -> Self {
        for name in names {
            self.forget(*name);
            self.live.push(*name);
        }
        self
    }

    fn wait(&mut self) {
        self.lost.append(&mut self.live);
    }
}

struct Search<'e> {
    errors: &'e mut Diagnostics,
    /// The places where they are declared.
    reported: Vec<usize>,
}

impl Search<'_> {
    fn block<'a>(&mut self, block: &Block<'a>, mut scope: Scope<'a>) {
        for statement in block {
            match statement {
                Statement::Item(_)
                | Statement::Wait {
                    until: Until::Update,
                    ..
                } => {}
                Statement::Plain { code, binds } => {
                    self.code(code, &scope);
                    scope = scope.with(binds);
                }
                Statement::Wait {
                    until: Until::Time(time),
                    ..
                } => self.code(time, &scope),
                Statement::Wait {
                    until: Until::Holds(condition),
                    ..
                } => {
                    scope.wait();
                    self.code(condition, &scope);
                }
                Statement::Block { body, .. } => self.block(body, scope.clone()),
                Statement::If(branches) => {
                    for branch in branches {
                        self.code(branch.head, &scope);
                        self.block(&branch.body, scope.clone().with(&branch.binds));
                    }
                }
                Statement::Match { head, arms } => {
                    self.code(head, &scope);
                    for arm in arms {
                        let scope = scope.clone().with(&arm.binds);
                        self.code(arm.head, &scope);
                        self.block(&arm.body, scope);
                    }
                }
                Statement::Loop { kind, body, .. } => self.repeat(kind, body, scope.clone()),
            }
            if statement.has_wait() {
                scope.wait();
            }
        }
    }

    fn repeat<'a>(&mut self, kind: &LoopKind<'a>, body: &Block<'a>, mut scope: Scope<'a>) {
        if let LoopKind::For { counter, range } = kind {
            self.code(range, &scope);
            counter.inspect(|counter| scope.forget(*counter));
        }
        scope.wait();
        if let LoopKind::While { condition, binds } = kind {
            let mut head = scope.clone();
            binds.iter().for_each(|name| head.forget(*name));
            self.code(condition, &head);
            scope = scope.with(binds);
        }
        self.block(body, scope);
    }

    fn code(&mut self, code: Code, scope: &Scope) {
        for local in &scope.lost {
            let Some(used) = scopes::sure_uses(code, local.text).into_iter().next() else {
                continue;
            };
            if !self.reported.contains(&local.token.order) {
                self.reported.push(local.token.order);
                let help = format!("keep it in a field of the state, as in `{local}: Type = ..`");
                self.errors.error(
                    &used[0],
                    format!("the local `{local}` doesn't live across a `wait`"),
                    help,
                );
            }
        }
    }
}
