//! Does what the code that the renderer writes into hooks and bodies does.

use super::{Fallible, Interpreter, QueueOverflow, Rule, describe};
use crate::spec::*;

impl Interpreter<'_> {
    pub(super) fn run_hooks(
        &mut self,
        kind: HookKind,
        levels: impl Iterator<Item = usize>,
        argument: &str,
    ) -> Fallible {
        for level in levels {
            let state = self.active[level].state;
            let hooks = &self.spec.states[state].hooks;
            if let Some(hook) = hooks.iter().find(|hook| hook.kind == kind) {
                self.world.log(&format!("{kind:?} S{state}"));
                if hook.takes_argument {
                    self.world.log(argument);
                }
                self.run_actions(&hook.actions, level)?;
            }
        }
        Ok(())
    }

    pub(super) fn run_on_transition(&mut self, from: StateIndex) -> Fallible {
        let argument = format!("(S{from}, S{})", self.leaf());
        self.run_machine_hook(self.spec.on_transition.as_deref(), "transition", &argument)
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
        self.world.log(name);
        self.world.log(argument);
        self.run_actions(actions, self.leaf_level())
    }

    /// `level` is that of the state which the `fsm.` calls refer to.
    pub(super) fn run_actions(&mut self, actions: &[Action], level: usize) -> Fallible {
        for &action in actions {
            match action {
                Action::Bump(owner) => {
                    let mut value = *self.field(owner);
                    self.world.bump(&mut value);
                    *self.field(owner) = value;
                }
                Action::LogElapsed => self.world.show(&self.active[level].clock),
                Action::MaybeFinish => self.active[level].finished |= self.world.flip(),
                Action::MaybeRaise(event) => {
                    if self.world.flip() {
                        self.raise(event)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn raise(&mut self, event: Event) -> Fallible {
        if self.raised.len() == self.spec.queue {
            self.reach(Rule::RaiseOverflows);
            return Err(QueueOverflow);
        }
        self.raised.push_back(event);
        Ok(())
    }
}
