//! Hooks, and the user code that stands in them and everywhere else.

use super::{Generator, event};
use crate::spec::*;

/// What a piece of code may use.
#[derive(Clone, Default)]
pub struct Scope {
    /// The states whose number fields it sees.
    pub numbers: Vec<StateIndex>,
    pub cargoes: Vec<CargoName>,
    /// Whether `fsm.elapsed()` and `fsm.finish()` have a state to refer to.
    pub has_state: bool,
    pub only_reads: bool,
}

impl Generator {
    pub(super) fn add_hooks(&mut self) {
        use HookKind::*;
        let mut kinds = vec![Enter, Exit, Update];
        if self.spec.pushes() {
            kinds.extend([Pause, Resume]);
        }
        kinds.retain(|_| self.chance(80));

        for state in 0..self.spec.states.len() {
            let scope = self.scope_of(state);
            self.rng.shuffle(&mut kinds);
            for &kind in &kinds {
                if self.chance(self.features.hooks) {
                    let is_idle = kind == Update && self.spec.by_time_alone;
                    let hook = Hook {
                        kind,
                        takes_argument: !is_idle
                            && !matches!(kind, Pause | Resume)
                            && self.rng.bool(),
                        actions: if is_idle {
                            Vec::new()
                        } else {
                            self.hook_actions(&scope)
                        },
                    };
                    self.spec.states[state].hooks.push(hook);
                }
            }
        }
        let scope = Scope {
            has_state: !self.spec.has_regions(),
            ..Scope::default()
        };
        self.spec.on_transition = self.chance(60).then(|| self.hook_actions(&scope));
        self.spec.on_unhandled = self.chance(60).then(|| self.hook_actions(&scope));
        let per_cent = self.pick(&[0, 0, 40, 100, 100]);
        for kind in [Enter, Exit, Pause, Resume] {
            if (matches!(kind, Enter | Exit) || self.spec.pushes()) && self.chance(per_cent) {
                let actions = self
                    .chance(40)
                    .then(|| self.hook_actions(&Scope::default()));
                self.spec.on_every.push((kind, actions.unwrap_or_default()));
            }
        }
    }

    /// That of the state's hooks and script.
    pub(super) fn scope_of(&self, state: StateIndex) -> Scope {
        let mut numbers = self.spec.path(state);
        numbers.retain(|&owner| self.spec.states[owner].number.is_some());
        let mut cargoes = CARGO_NAMES.to_vec();
        cargoes.retain(|name| self.spec.cargo_owner(state, name).is_some());
        Scope {
            numbers,
            cargoes,
            has_state: true,
            only_reads: false,
        }
    }

    fn hook_actions(&mut self, scope: &Scope) -> Vec<Action> {
        let mut actions = self.actions(scope);
        if self.chance(10) {
            actions.insert(self.rng.usize(..=actions.len()), Action::MaybeReturn);
        }
        actions
    }

    pub(super) fn actions(&mut self, scope: &Scope) -> Vec<Action> {
        let (asked, left) = (self.any_state(), self.any_state());
        let raised = event(&mut self.rng, &self.spec);
        let (uses, writes) = (&self.features, !scope.only_reads);
        let mut menu = vec![
            (uses.elapsed && scope.has_state, 25, Action::LogElapsed),
            (uses.is, 25, Action::LogIs(asked)),
            (uses.is && !self.spec.has_regions(), 15, Action::LogId),
            (uses.since, 15, Action::LogSince(left)),
            (
                uses.finish && scope.has_state && writes,
                20,
                Action::MaybeFinish,
            ),
            (uses.raise && writes, 10, Action::MaybeRaise(raised)),
            (self.spec.fallible, 40, Action::MaybeFail),
        ];
        menu.extend((scope.numbers.iter()).map(|&owner| (true, 55, Action::Bump(owner))));
        menu.extend((scope.cargoes.iter()).map(|name| (true, 45, Action::BumpCargo(name))));
        menu.retain(|&(is_allowed, per_cent, _)| is_allowed && self.chance(per_cent));
        self.rng.shuffle(&mut menu);
        menu.into_iter().map(|(_, _, action)| action).collect()
    }

    pub(super) fn delay(&mut self, scope: &Scope) -> Delay {
        match (self.rng.u8(..100), self.rng.choice(&scope.numbers)) {
            (0..35, Some(&owner)) => Delay::Number(owner),
            (70.., _) => Delay::Drawn,
            _ => Delay::Fixed(self.rng.u32(1..6)),
        }
    }
}
