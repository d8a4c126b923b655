//! The cannon with guards, actions and hooks in the other crates.

pub use with_smlang::WithSmlang;
pub use with_statig::WithStatig;

mod with_statig {
    use statig::blocking::InitializedStateMachine;
    use statig::prelude::*;

    use crate::contender::Receiver;
    use crate::work::STATIG;
    use crate::work::cannon::duel::{Cannon, CannonEvent, CannonEvent::*};
    use crate::work::turret::Gun;

    #[state_machine(initial = "State::asleep()")]
    impl Gun {
        #[state(entry_action = "enter_asleep", exit_action = "exit_asleep")]
        fn asleep(&mut self, event: &CannonEvent) -> Outcome<State> {
            match event {
                TargetFound => {
                    self.aim();
                    Transition(State::raising())
                }
                _ => Handled,
            }
        }

        #[state(entry_action = "enter_raising", exit_action = "exit_raising")]
        fn raising(&mut self, event: &CannonEvent) -> Outcome<State> {
            match event {
                GunsReady => {
                    self.shoot();
                    Transition(State::firing())
                }
                _ => Handled,
            }
        }

        #[state(entry_action = "enter_firing", exit_action = "exit_firing")]
        fn firing(&mut self, event: &CannonEvent) -> Outcome<State> {
            match event {
                Reload if self.has_fired() => {
                    self.refill();
                    Transition(State::reloading())
                }
                NoTarget => Transition(State::waiting()),
                _ => Handled,
            }
        }

        #[state(entry_action = "enter_reloading", exit_action = "exit_reloading")]
        fn reloading(&mut self, event: &CannonEvent) -> Outcome<State> {
            match event {
                GunsReady => Transition(State::firing()),
                _ => Handled,
            }
        }

        #[state(entry_action = "enter_waiting", exit_action = "exit_waiting")]
        fn waiting(&mut self, event: &CannonEvent) -> Outcome<State> {
            match event {
                TargetFound if self.is_cool() => {
                    self.shoot();
                    Transition(State::firing())
                }
                Rest => {
                    self.vent();
                    Transition(State::lowering())
                }
                _ => Handled,
            }
        }

        #[state(entry_action = "enter_lowering", exit_action = "exit_lowering")]
        fn lowering(&mut self, event: &CannonEvent) -> Outcome<State> {
            match event {
                Sleep => Transition(State::asleep()),
                _ => Handled,
            }
        }

        #[action]
        fn enter_asleep(&mut self) {
            self.play(1);
        }

        #[action]
        fn exit_asleep(&mut self) {
            self.play(2);
        }

        #[action]
        fn enter_raising(&mut self) {
            self.play(3);
        }

        #[action]
        fn exit_raising(&mut self) {
            self.play(4);
        }

        #[action]
        fn enter_firing(&mut self) {
            self.play(5);
        }

        #[action]
        fn exit_firing(&mut self) {
            self.play(6);
        }

        #[action]
        fn enter_reloading(&mut self) {
            self.play(7);
        }

        #[action]
        fn exit_reloading(&mut self) {
            self.play(8);
        }

        #[action]
        fn enter_waiting(&mut self) {
            self.play(9);
        }

        #[action]
        fn exit_waiting(&mut self) {
            self.play(10);
        }

        #[action]
        fn enter_lowering(&mut self) {
            self.play(11);
        }

        #[action]
        fn exit_lowering(&mut self) {
            self.play(12);
        }
    }

    pub struct WithStatig(InitializedStateMachine<Gun>);

    impl Receiver for WithStatig {
        const NAME: &'static str = STATIG;
        const EVENTS: &'static [CannonEvent] = Cannon::EVENTS;
        type Event = CannonEvent;

        fn new() -> Self {
            Self(Gun::default().uninitialized_state_machine().init())
        }

        #[inline]
        fn receive(&mut self, event: CannonEvent) {
            self.0.handle(&event);
        }

        fn observe(&self) -> u64 {
            self.0.inner().observe()
        }
    }
}

mod with_smlang {
    use crate::contender::Receiver;
    use crate::work::SMLANG;
    use crate::work::turret::Gun;

    smlang::statemachine! {
        derive_events: [Clone, Copy],
        transitions: {
            *Asleep + TargetFound / aim = Raising,
            Raising + GunsReady / shoot = Firing,
            Firing + Reload [has_fired] / refill = Reloading,
            Reloading + GunsReady = Firing,
            Firing + NoTarget = Waiting,
            Waiting + TargetFound [is_cool] / shoot = Firing,
            Waiting + Rest / vent = Lowering,
            Lowering + Sleep = Asleep,
        }
    }

    impl StateMachineContext for Gun {
        fn has_fired(&self) -> Result<bool, ()> {
            Ok(Gun::has_fired(self))
        }

        fn is_cool(&self) -> Result<bool, ()> {
            Ok(Gun::is_cool(self))
        }

        fn aim(&mut self) -> Result<(), ()> {
            Gun::aim(self);
            Ok(())
        }

        fn shoot(&mut self) -> Result<(), ()> {
            Gun::shoot(self);
            Ok(())
        }

        fn refill(&mut self) -> Result<(), ()> {
            Gun::refill(self);
            Ok(())
        }

        fn vent(&mut self) -> Result<(), ()> {
            Gun::vent(self);
            Ok(())
        }

        fn on_entry_asleep(&mut self) {
            self.play(1);
        }

        fn on_exit_asleep(&mut self) {
            self.play(2);
        }

        fn on_entry_raising(&mut self) {
            self.play(3);
        }

        fn on_exit_raising(&mut self) {
            self.play(4);
        }

        fn on_entry_firing(&mut self) {
            self.play(5);
        }

        fn on_exit_firing(&mut self) {
            self.play(6);
        }

        fn on_entry_reloading(&mut self) {
            self.play(7);
        }

        fn on_exit_reloading(&mut self) {
            self.play(8);
        }

        fn on_entry_waiting(&mut self) {
            self.play(9);
        }

        fn on_exit_waiting(&mut self) {
            self.play(10);
        }

        fn on_entry_lowering(&mut self) {
            self.play(11);
        }

        fn on_exit_lowering(&mut self) {
            self.play(12);
        }
    }

    pub struct WithSmlang(StateMachine<Gun>);

    impl Receiver for WithSmlang {
        const NAME: &'static str = SMLANG;
        const EVENTS: &'static [Events] = {
            use Events::*;
            &[TargetFound, GunsReady, Reload, NoTarget, Rest, Sleep]
        };
        type Event = Events;

        fn new() -> Self {
            // smlang doesn't enter its first state.
            let mut gun = Gun::default();
            gun.on_entry_asleep();
            Self(StateMachine::new(gun))
        }

        #[inline]
        fn receive(&mut self, event: Events) {
            let _ = self.0.process_event(event);
        }

        fn observe(&self) -> u64 {
            self.0.context().observe()
        }
    }
}
