//! Rows that name a state or an event without its `cfg`, whichever way the condition falls.

use fsm_runtime::fsm;

fsm! {
    states {
        Playing,
        #[cfg(all())]
        Editing { states { Placing } },
        #[cfg(any())]
        Replaying,
    }
    events { Next, #[cfg(any())] Cheat }
    transitions {
        Playing + Next => Placing,
        Playing after 1.0 => Replaying,
        Playing + Cheat => Playing,
        #[cfg(any())]
        Replaying + Cheat => Playing,
    }
}

fn main() {
    Machine::new().send(Event::Next);
}
