//! Does what the code that the renderer writes into hooks, rows and scripts does.

use super::{Fallible, Halt, Interpreter, Owner, Rule};
use crate::spec::*;

impl Interpreter<'_> {
    pub(super) fn run_hooks(
        &mut self,
        kind: HookKind,
        states: impl IntoIterator<Item = StateIndex>,
        argument: &str,
    ) -> Fallible {
        for state in states {
            self.tally.owner = Owner::State(state);
            let hooks = &self.spec.states[state].hooks;
            if let Some(hook) = hooks.iter().find(|hook| hook.kind == kind) {
                self.world.log(&format!("{kind:?} S{state}"));
                if hook.takes_argument {
                    self.world.log(argument);
                }
                let result = self.run_actions(&hook.actions, state);
                self.survive_hook(result)?;
            }
            if let Some(actions) = self.spec.on_every(kind) {
                self.reach(Rule::HookOfEveryState);
                self.world.log(&format!("on {kind:?} S{state}"));
                let result = self.run_actions(actions, state);
                self.survive_hook(result)?;
            }
        }
        Ok(())
    }

    pub(super) fn run_on_transition(&mut self, from: StateIndex, to: StateIndex) -> Fallible {
        let argument = format!("(S{from}, S{to})");
        let result =
            self.run_machine_hook(self.spec.on_transition.as_deref(), "transition", &argument);
        self.survive_hook(result)
    }

    pub(super) fn run_on_unhandled(&mut self, event: Event) -> Fallible {
        let actions = self.spec.on_unhandled.as_deref();
        self.run_machine_hook(actions, "unhandled", &describe(event))
    }

    fn run_machine_hook(
        &mut self,
        hook: Option<&[Action]>,
        name: &str,
        argument: &str,
    ) -> Fallible {
        let Some(actions) = hook else { return Ok(()) };
        self.tally.owner = Owner::Nobody;
        self.world.log(name);
        self.world.log(argument);
        self.run_actions(actions, self.first_leaf(self.active_states()))
    }

    /// A failure ends only the hook.
    fn survive_hook(&mut self, result: Fallible) -> Fallible {
        let has_failed = self.survive(result)?.is_none();
        self.reach_if(has_failed, Rule::HookFails);
        Ok(())
    }

    /// `state` is the one that the `fsm.` calls refer to.
    pub(super) fn run_actions(&mut self, actions: &[Action], state: StateIndex) -> Fallible {
        for &action in actions {
            match action {
                Action::Bump(owner) => {
                    let mut value = self.visit(owner).number;
                    self.world.bump(&mut value);
                    self.visit(owner).number = value;
                }
                Action::BumpCargo(name) => {
                    let mut value = *self.cargo(state, name);
                    self.world.bump(&mut value);
                    *self.cargo(state, name) = value;
                }
                Action::LogElapsed => self.world.show(&self.time_since(self.active[&state].began)),
                Action::LogId => {
                    self.reach(Rule::AsksId);
                    self.world
                        .show(&format_args!("S{}", self.first_leaf(self.active_states())));
                }
                Action::LogIs(asked) => {
                    self.reach(Rule::AsksIs);
                    self.world.show(&self.is(asked));
                }
                Action::LogSince(left) => {
                    let since = self.since(left);
                    self.world.show(&since);
                }
                Action::MaybeFinish if self.world.flip() => self.finish(state),
                Action::MaybeRaise(event) if self.world.flip() => self.raise(event)?,
                Action::MaybeFail => self.risk()?,
                Action::MaybeReturn if self.world.flip() => break,
                Action::MaybeFinish | Action::MaybeRaise(_) | Action::MaybeReturn => {}
            }
        }
        Ok(())
    }

    /// The cargo that has this name in the code of `state`.
    pub(super) fn cargo(&mut self, state: StateIndex, name: CargoName) -> &mut u8 {
        let owner = self.spec.cargo_owner(state, name).expect("it is in scope");
        self.visit(owner).cargo.as_mut().expect("its owner has it")
    }

    pub(super) fn read(&mut self, delay: Delay) -> Fallible<Ticks> {
        match delay {
            Delay::Fixed(ticks) => Ok(ticks),
            Delay::Number(owner) => Ok(self.visit(owner).number.into()),
            Delay::Drawn => self.draw(5).inspect_err(|_| self.reach(Rule::TimeFails)),
        }
    }

    pub(super) fn draw(&mut self, most: u32) -> Fallible<u32> {
        self.risk().map(|()| self.world.draw(most))
    }

    pub(super) fn test(&mut self) -> Fallible<bool> {
        self.risk().map(|()| self.world.test())
    }

    fn risk(&self) -> Fallible {
        if self.spec.fallible {
            self.world.risk()?;
        }
        Ok(())
    }

    fn raise(&mut self, event: Event) -> Fallible {
        if self.raised.len() == self.spec.queue {
            self.reach(Rule::RaiseOverflows);
            return Err(Halt::QueueOverflow);
        }
        self.raised.push_back(event);
        Ok(())
    }
}

pub fn describe(Event { kind, tag }: Event) -> String {
    if Event::has_tag(kind) {
        format!("E{kind}(#{tag})")
    } else {
        format!("E{kind}")
    }
}
