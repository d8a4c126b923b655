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
    machine OnAnInterrupt;
    context is_reset: bool;
    states { Outer { states { Inner { states { Leaf } } } } }
    transitions {
        #[fsm(allow(never_fires))]
        Inner if *is_reset => Outer,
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

fsm! {
    #[allow(clippy::cast_possible_truncation)]
    machine RustLints;
    context count: u64;
    #[allow(clippy::enum_variant_names)]
    states {
        IdleState { hp: u8 = 0 },
        RunState { hp: u8 = 0, enter { *hp = *count as u8 } },
        #[allow(clippy::cast_precision_loss)]
        AirState { height: f32 = 0.0, states { JumpState { enter { *height = *count as f32 } } } },
    }
    transitions {
        IdleState { hp } | RunState { hp } if *hp > *count as u8 => AirState,
        AirState { height } if *height > 1.0 => RunState,
    }
}

fsm! {
    machine OnTheRows;
    context hp: u32;
    states {
        Alive { regions { Legs { states { Swing, Rest } }, Aiming { states { Shaky, Steady } } } },
        Dead,
    }
    events { Hit }
    transitions {
        Swing + Hit => Rest,
        #[fsm(allow(region_conflict))]
        Aiming + Hit => Dead,
        #[fsm(allow(holds_back))]
        !Dead if *hp == 1 => Steady,
        _ if *hp == 0 => Dead,
        Swing after 0.25 => Rest,
        #[fsm(allow(never_due))]
        Swing after 0.5 => *hp += 1,
    }
}
