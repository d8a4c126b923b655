//! An `async` machine whose hooks await futures that are ready, polled without an executor.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use super::STATIG;
use crate::callgrind::CountedWork;
use crate::contender::{EVENTS, OURS, Receiver, sends};
use crate::table::Target;

pub const WORK: CountedWork = CountedWork {
    title: "An `async` link of three states, with hooks that are ready",
    calls: EVENTS,
    target: Some(Target {
        contender: OURS,
        ratio: 1.0,
        baselines: &[STATIG],
    }),
    contenders: || vec![sends::<ours::Link>(), sends::<with_statig::Link>()],
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Signal {
    Dial,
    Answer,
    HangUp,
}

const SIGNALS: &[Signal] = &[Signal::Dial, Signal::Answer, Signal::HangUp];

#[derive(Default)]
pub struct Wire(u32);

impl Wire {
    #[inline]
    async fn write(&mut self, message: u32) {
        self.0 = super::hook_work(self.0, std::future::ready(message).await);
    }
}

#[inline(always)]
fn finish<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => unreachable!("every hook is ready"),
    }
}

mod ours {
    use super::{OURS, Receiver, SIGNALS, Signal, Wire, finish};

    fsm_runtime::fsm! {
        async machine Line;
        context wire: Wire;
        states {
            Down { enter { wire.write(1).await } exit { wire.write(2).await } },
            Ringing { enter { wire.write(3).await } exit { wire.write(4).await } },
            Up { enter { wire.write(5).await } exit { wire.write(6).await } },
        }
        events Signal;
        transitions {
            Down + Dial => Ringing,
            Ringing + Answer => Up,
            Ringing | Up + HangUp => Down,
        }
    }

    pub struct Link(Line, Wire);

    impl Receiver for Link {
        const NAME: &'static str = OURS;
        const EVENTS: &'static [Signal] = SIGNALS;
        type Event = Signal;

        fn new() -> Self {
            Self(Line::new(), Wire::default())
        }

        #[inline]
        fn receive(&mut self, event: Signal) {
            finish(self.0.send(event, &mut self.1));
        }

        fn observe(&self) -> u64 {
            self.1.0.into()
        }
    }
}

mod with_statig {
    use statig::awaitable::InitializedStateMachine;
    use statig::prelude::*;

    use super::{Receiver, SIGNALS, STATIG, Signal, Wire, finish};

    #[state_machine(initial = "State::down()")]
    impl Wire {
        #[state(entry_action = "enter_down", exit_action = "exit_down")]
        async fn down(event: &Signal) -> Outcome<State> {
            match event {
                Signal::Dial => Transition(State::ringing()),
                _ => Handled,
            }
        }

        #[state(entry_action = "enter_ringing", exit_action = "exit_ringing")]
        async fn ringing(event: &Signal) -> Outcome<State> {
            match event {
                Signal::Answer => Transition(State::up()),
                Signal::HangUp => Transition(State::down()),
                Signal::Dial => Handled,
            }
        }

        #[state(entry_action = "enter_up", exit_action = "exit_up")]
        async fn up(event: &Signal) -> Outcome<State> {
            match event {
                Signal::HangUp => Transition(State::down()),
                _ => Handled,
            }
        }

        #[action]
        async fn enter_down(&mut self) {
            self.write(1).await;
        }

        #[action]
        async fn exit_down(&mut self) {
            self.write(2).await;
        }

        #[action]
        async fn enter_ringing(&mut self) {
            self.write(3).await;
        }

        #[action]
        async fn exit_ringing(&mut self) {
            self.write(4).await;
        }

        #[action]
        async fn enter_up(&mut self) {
            self.write(5).await;
        }

        #[action]
        async fn exit_up(&mut self) {
            self.write(6).await;
        }
    }

    pub struct Link(InitializedStateMachine<Wire>);

    impl Receiver for Link {
        const NAME: &'static str = STATIG;
        const EVENTS: &'static [Signal] = SIGNALS;
        type Event = Signal;

        fn new() -> Self {
            Self(finish(Wire::default().uninitialized_state_machine().init()))
        }

        #[inline]
        fn receive(&mut self, event: Signal) {
            finish(self.0.handle(&event));
        }

        fn observe(&self) -> u64 {
            self.0.inner().0.into()
        }
    }
}
