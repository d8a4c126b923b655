//! Each warning, silenced in each place that allows it. Nothing here is ever called.

use machines::fsm;

fsm! {
    #[fsm(allow(unreachable_state, unused_event, never_finishes))]
    machine OnTheMachine;
    states { Idle, Lost }
    events { Unheard }
    transitions { Idle done => Idle }
}

fsm! {
    machine OnTheParts;
    states {
        Idle,
        #[fsm(allow(unreachable_state, never_finishes))]
        Forced,
        AfterForced,
    }
    events { #[fsm(allow(unused_event))] Unheard }
    transitions {
        #[fsm(allow(never_finishes))]
        Idle done => Idle,
        Forced done => AfterForced,
    }
}

fsm! {
    #[fsm(requests)]
    machine WithRequests;
    states { Idle, Requested }
    transitions {}
}

fsm! {
    machine OneState;
    states { Only { count: u8 = 0, update { *count += 1 } } }
    events { Go }
    transitions { _ + _ => unreachable!() }
}
