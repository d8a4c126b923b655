//! `request`.

use fsm_runtime::fsm;

use crate::trace::Trace;

fsm! {
    #[fsm(requests)]
    machine Agent;
    context t: Trace;
    states { Idle, Goal { id: u8 }, Battle, Dead }
    events { Poke, Echo }
    transitions {
        #[fsm(priority = 9)]
        _ if t.has("dead") => Dead,
        #[fsm(priority = 5)]
        Idle if t.has("enemy") => if !t.has("hesitate") { Battle },
        Idle if t.has("bored") => Goal { id: 0 },
        _ + Poke => fsm.raise(Echo),
        _ + Echo => t.log("echo"),
    }
    on transition(from, to) { t.moved(from, to) }
}

const GOAL: AgentState = AgentState::Goal { id: 1 };

/// The transitions of two ticks after a request for `GOAL`.
fn transitions(first: AgentState, flags: &[&'static str], priority: i32) -> String {
    let (mut m, t) = (Agent::starting_in(first), &mut Trace::default());
    flags.iter().for_each(|flag| t.set(flag));
    m.request(GOAL, priority);
    m.tick(0.5, t);
    flags.iter().for_each(|flag| t.unset(flag));
    m.tick(0.5, t);
    t.take()
}

#[test]
fn a_request_waits_for_a_poll_and_is_taken_once() {
    let (mut m, t) = (Agent::new(), &mut Trace::default());
    m.request(GOAL, 0);
    m.send(AgentEvent::Poke, t);
    t.expect("echo");
    assert_eq!(m.settle(t).transitions(), 1);
    assert_eq!(m.settle(t).transitions(), 0);
    assert_eq!(m.state(), &GOAL);
}

#[test]
fn pending_events_go_before_a_request() {
    let (mut m, t) = (Agent::new(), &mut Trace::default());
    m.request(GOAL, i32::MAX);
    let _ = m.handle_event(AgentEvent::Poke, t);
    m.settle(t);
    t.expect("echo Idle>Goal");
}

#[test]
fn the_highest_request_is_kept_and_the_earlier_on_a_tie() {
    let mut m = Agent::new();
    for (id, priority) in [(1, -3), (2, -1), (3, -1), (4, -2)] {
        m.request(AgentState::Goal { id }, priority);
    }
    m.settle(&mut Trace::default());
    assert_eq!(m.state(), &AgentState::Goal { id: 2 });
}

#[test]
fn a_higher_row_that_fires_drops_the_request() {
    assert_eq!(transitions(AgentState::Idle, &["enemy"], 4), "Idle>Battle");
}

#[test]
fn a_request_goes_before_rows_of_its_own_priority() {
    assert_eq!(transitions(AgentState::Idle, &["enemy"], 5), "Idle>Goal");
}

#[test]
fn a_higher_row_that_stays_lets_the_request_through() {
    assert_eq!(
        transitions(AgentState::Idle, &["enemy", "hesitate"], 4),
        "Idle>Goal"
    );
}

#[test]
fn a_request_below_every_row_is_still_taken() {
    assert_eq!(transitions(AgentState::Idle, &[], i32::MIN), "Idle>Goal");
}

#[test]
fn a_higher_interrupt_that_holds_drops_the_request() {
    assert_eq!(transitions(AgentState::Dead, &["dead"], 8), "");
    assert_eq!(
        transitions(AgentState::Dead, &["dead"], 9),
        "Dead>Goal Goal>Dead"
    );
}

#[test]
fn a_request_for_the_active_state_enters_it_again() {
    assert_eq!(transitions(GOAL, &[], 0), "Goal>Goal");
}

#[test]
fn a_machine_without_polled_rows_takes_requests() {
    fsm! {
        #[fsm(requests, limit = 1)]
        machine Puppet;
        states { Limp, Dancing }
        transitions {}
    }
    let mut m = Puppet::new();
    m.request(PuppetState::Dancing, 0);
    assert!(m.tick(0.5).hit_limit(), "taking a request is a step");
    assert_eq!(m.id(), PuppetState::Dancing);
}
