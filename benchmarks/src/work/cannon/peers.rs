//! The cannon in the other crates.

pub use with_rust_fsm::WithRustFsm;
pub use with_smlang::WithSmlang;
pub use with_statig::WithStatig;

mod with_statig {
    use statig::blocking::InitializedStateMachine;
    use statig::prelude::*;

    use crate::contender::Receiver;
    use crate::work::STATIG;
    use crate::work::cannon::duel::{Cannon, CannonEvent, CannonEvent::*};

    struct Handlers;

    #[state_machine(initial = "State::asleep()")]
    impl Handlers {
        #[state]
        fn asleep(event: &CannonEvent) -> Outcome<State> {
            match event {
                TargetFound => Transition(State::raising()),
                _ => Handled,
            }
        }

        #[state]
        fn raising(event: &CannonEvent) -> Outcome<State> {
            match event {
                GunsReady => Transition(State::firing()),
                _ => Handled,
            }
        }

        #[state]
        fn firing(event: &CannonEvent) -> Outcome<State> {
            match event {
                Reload => Transition(State::reloading()),
                NoTarget => Transition(State::waiting()),
                _ => Handled,
            }
        }

        #[state]
        fn reloading(event: &CannonEvent) -> Outcome<State> {
            match event {
                GunsReady => Transition(State::firing()),
                _ => Handled,
            }
        }

        #[state]
        fn waiting(event: &CannonEvent) -> Outcome<State> {
            match event {
                TargetFound => Transition(State::firing()),
                Rest => Transition(State::lowering()),
                _ => Handled,
            }
        }

        #[state]
        fn lowering(event: &CannonEvent) -> Outcome<State> {
            match event {
                Sleep => Transition(State::asleep()),
                _ => Handled,
            }
        }
    }

    pub struct WithStatig(InitializedStateMachine<Handlers>);

    impl Receiver for WithStatig {
        const NAME: &'static str = STATIG;
        const EVENTS: &'static [CannonEvent] = Cannon::EVENTS;
        type Event = CannonEvent;

        fn new() -> Self {
            Self(Handlers.uninitialized_state_machine().init())
        }

        #[inline]
        fn receive(&mut self, event: CannonEvent) {
            self.0.handle(&event);
        }

        fn observe(&self) -> u64 {
            match self.0.state() {
                State::Asleep {} => 0,
                State::Raising {} => 1,
                State::Firing {} => 2,
                State::Reloading {} => 3,
                State::Waiting {} => 4,
                State::Lowering {} => 5,
            }
        }
    }
}

mod with_smlang {
    use crate::contender::Receiver;
    use crate::work::SMLANG;

    smlang::statemachine! {
        derive_events: [Clone, Copy],
        transitions: {
            *Asleep + TargetFound = Raising,
            Raising + GunsReady = Firing,
            Firing + Reload = Reloading,
            Reloading + GunsReady = Firing,
            Firing + NoTarget = Waiting,
            Waiting + TargetFound = Firing,
            Waiting + Rest = Lowering,
            Lowering + Sleep = Asleep,
        }
    }

    struct NoContext;

    impl StateMachineContext for NoContext {}

    pub struct WithSmlang(StateMachine<NoContext>);

    impl Receiver for WithSmlang {
        const NAME: &'static str = SMLANG;
        const EVENTS: &'static [Events] = {
            use Events::*;
            &[TargetFound, GunsReady, Reload, NoTarget, Rest, Sleep]
        };
        type Event = Events;

        fn new() -> Self {
            Self(StateMachine::new(NoContext))
        }

        #[inline]
        fn receive(&mut self, event: Events) {
            let _ = self.0.process_event(event);
        }

        fn observe(&self) -> u64 {
            use States::*;
            let states = [Asleep, Raising, Firing, Reloading, Waiting, Lowering];
            states.iter().take_while(|&s| s != self.0.state()).count() as u64
        }
    }
}

mod with_rust_fsm {
    use crate::contender::Receiver;
    use crate::work::RUST_FSM;

    rust_fsm::state_machine! {
        #[derive(Clone, Copy)]
        pub cannon(Asleep)

        Asleep(TargetFound) => Raising,
        Raising(GunsReady) => Firing,
        Firing => { Reload => Reloading, NoTarget => Waiting },
        Reloading(GunsReady) => Firing,
        Waiting => { TargetFound => Firing, Rest => Lowering },
        Lowering(Sleep) => Asleep,
    }

    pub struct WithRustFsm(cannon::StateMachine);

    impl Receiver for WithRustFsm {
        const NAME: &'static str = RUST_FSM;
        const EVENTS: &'static [cannon::Input] = {
            use cannon::Input::*;
            &[TargetFound, GunsReady, Reload, NoTarget, Rest, Sleep]
        };
        type Event = cannon::Input;

        fn new() -> Self {
            Self(cannon::StateMachine::new())
        }

        #[inline]
        fn receive(&mut self, event: cannon::Input) {
            let _ = self.0.consume(&event);
        }

        fn observe(&self) -> u64 {
            match self.0.state() {
                cannon::State::Asleep => 0,
                cannon::State::Raising => 1,
                cannon::State::Firing => 2,
                cannon::State::Reloading => 3,
                cannon::State::Waiting => 4,
                cannon::State::Lowering => 5,
            }
        }
    }
}
