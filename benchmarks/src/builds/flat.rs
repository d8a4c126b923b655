//! Programs with a flat machine of any size, with three rows for each state.

use super::project::Library;

const EVENTS: [&str; 3] = ["Next", "Skip", "Jump"];

/// Each value of `edit` gives one row another target.
pub fn program(library: Library, states: usize, edit: usize) -> String {
    let targets = |state: usize| {
        let jump = if state == 0 { edit + 3 } else { 7 * state + 3 };
        EVENTS
            .into_iter()
            .zip([state + 1, state + 2, jump].map(|target| target % states))
    };
    let each_state = |text: &dyn Fn(usize) -> String| (0..states).map(text).collect::<String>();
    let rows_of = |state, text: &dyn Fn(&str, usize) -> String| {
        let rows = targets(state).map(|(event, target)| text(event, target));
        rows.collect::<String>()
    };
    let events = EVENTS.join(", ");

    match library {
        Library::Ours => {
            let names = each_state(&|state| format!("S{state}, "));
            let rows = each_state(&|from| {
                rows_of(from, &|event, to| format!("S{from} + {event} => S{to},\n"))
            });
            format!(
                "fsm_runtime::fsm! {{ states {{ {names} }} events {{ {events} }} transitions {{\n{rows}}} }}
                fn main() {{
                    let mut machine = Machine::new();
                    for event in [Event::Next, Event::Skip, Event::Jump] {{ machine.send(event); }}
                }}"
            )
        }
        Library::RustFsm => {
            let rows = each_state(&|from| {
                rows_of(from, &|event, to| format!("S{from}({event}) => S{to},\n"))
            });
            format!(
                "rust_fsm::state_machine! {{ machine(S0)\n{rows}}}
                fn main() {{
                    use machine::Input::*;
                    let mut machine = machine::StateMachine::new();
                    for event in [{events}] {{ let _ = machine.consume(&event); }}
                }}"
            )
        }
        Library::Smlang => {
            let rows = each_state(&|from| {
                rows_of(from, &|event, to| format!("S{from} + {event} = S{to},\n"))
            });
            format!(
                "smlang::statemachine! {{ transitions: {{ *{rows}}} }}
                struct Game;
                impl StateMachineContext for Game {{}}
                fn main() {{
                    use Events::*;
                    let mut machine = StateMachine::new(Game);
                    for event in [{events}] {{ let _ = machine.process_event(event); }}
                }}"
            )
        }
        Library::Statig => {
            let handlers = each_state(&|from| {
                let arms = rows_of(from, &|event, to| {
                    format!("Event::{event} => Transition(State::s{to}()), ")
                });
                format!(
                    "#[state] fn s{from}(event: &Event) -> Outcome<State> {{ match event {{ {arms} }} }}\n"
                )
            });
            format!(
                "use statig::prelude::*;
                pub enum Event {{ {events} }}
                pub struct Game;
                #[state_machine(initial = \"State::s0()\")]
                impl Game {{\n{handlers}}}
                fn main() {{
                    let mut machine = Game.state_machine();
                    for event in [Event::Next, Event::Skip, Event::Jump] {{ machine.handle(&event); }}
                }}"
            )
        }
    }
}
