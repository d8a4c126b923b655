//! Does what the code that the renderer writes into hooks, rows and scripts does.

use super::{Fallible, Halt, Interpreter, Rule};
use crate::spec::*;

impl Interpreter<'_> {
    pub(super) fn run_hooks(
        &mut self,
        kind: HookKind,
        states: impl IntoIterator<Item = StateIndex>,
        argument: &str,
    ) -> Fallible {
        for state in states {
            let hooks = &self.spec.states[state].hooks;
            if let Some(hook) = hooks.iter().find(|hook| hook.kind == kind) {
                self.world.log(&format!("{kind:?} S{state}"));
                if hook.takes_argument {
                    self.world.log(argument);
                }
                self.run_hook_actions(&hook.actions, state)?;
            }
        }
        Ok(())
    }

    pub(super) fn run_on_transition(&mut self, from: StateIndex, to: StateIndex) -> Fallible {
        let argument = format!("(S{from}, S{to})");
        self.run_machine_hook(self.spec.on_transition.as_deref(), "transition", &argument)
    }

    pub(super) fn run_on_unhandled(&mut self, event: Event) -> Fallible {
        let actions = self.spec.on_unhandled.as_deref();
        self.run_machine_hook(actions, "unhandled", &describe(event))?;
        self.end_if_failed()
    }

    fn run_machine_hook(
        &mut self,
        hook: Option<&[Action]>,
        name: &str,
        argument: &str,
    ) -> Fallible {
        let Some(actions) = hook else { return Ok(()) };
        self.world.log(name);
        self.world.log(argument);
        self.run_hook_actions(actions, self.first_leaf(self.active_states()))
    }

    /// A failure ends the hook, and is kept for later.
    fn run_hook_actions(&mut self, actions: &[Action], state: StateIndex) -> Fallible {
        match self.run_actions(actions, state) {
            Err(Halt::Failed(failure)) => {
                self.reach(Rule::HookFails);
                self.reach_if(self.tally.failure.is_some(), Rule::SecondFailureDropped);
                self.tally.failure.get_or_insert(failure);
                Ok(())
            }
            other => other,
        }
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
                Action::LogElapsed => self.world.show(&self.active[&state].clock),
                Action::LogIs(asked) => {
                    self.reach(Rule::AsksIs);
                    self.world.show(&self.is(asked));
                }
                Action::LogSince(left) => {
                    let since = self.since(left);
                    self.world.show(&since);
                }
                Action::MaybeFinish => self.visit(state).finished |= self.world.flip(),
                Action::MaybeRaise(event) if self.world.flip() => self.raise(event)?,
                Action::MaybeFail => self.risk()?,
                Action::MaybeReturn if self.world.flip() => break,
                Action::MaybeRaise(_) | Action::MaybeReturn => {}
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
