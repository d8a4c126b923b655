//! Programs with a flat machine of any size.

use super::project::Library;

const EVENTS: [&str; 3] = ["Next", "Skip", "Jump"];

/// The rows of a state. Each value of `edit` gives one row of the machine another target.
fn targets(
    state: usize,
    states: usize,
    edit: usize,
) -> impl Iterator<Item = (&'static str, usize)> {
    let jump = if state == 0 { edit + 3 } else { 7 * state + 3 };
    let targets = [state + 1, state + 2, jump].map(|target| target % states);
    EVENTS.into_iter().zip(targets)
}

fn names(states: usize) -> String {
    (0..states).map(|state| format!("S{state}, ")).collect()
}

/// In `fsm!`, with a guard on the first `guarded` rows of each state.
pub fn with_guards(states: usize, guarded: usize, edit: usize) -> String {
    let rows: String = (0..states)
        .flat_map(|from| {
            let rows = targets(from, states, edit).enumerate();
            rows.map(move |(place, (event, to))| match place < guarded {
                true => format!("S{from} + {event} if game.hp > {from} => S{to},\n"),
                false => format!("S{from} + {event} => S{to},\n"),
            })
        })
        .collect();
    on_a_game(&names(states), &rows)
}

/// A ring of states, and a third as many rows of `_` that go to one of them or push it.
pub fn with_interrupts(states: usize, pushes: bool) -> String {
    let interrupts = (0..states / 3).map(|row| match pushes {
        true => format!("_ if game.hp == {row} => push(S{}),\n", 3 * row),
        false => format!("_ if game.hp == {row} => S{},\n", 3 * row),
    });
    let ring = (0..states).map(|from| format!("S{from} + Next => S{},\n", (from + 1) % states));
    let pop = pushes.then(|| "_ + Skip => pop,\n".to_owned());
    let rows: String = interrupts.chain(ring).chain(pop).collect();
    on_a_game(&names(states), &rows)
}

/// Each state has an `update`, a timer, a polled guard and a row for an event.
pub fn with_timers(states: usize) -> String {
    let declare = |state| format!("S{state} {{ update(dt) {{ game.x += {state}.5 * dt }} }},\n");
    let rows = (0..states).map(|from| {
        let [next, skip, jump] = [from + 1, from + 2, 7 * from + 3].map(|to| to % states);
        format!(
            "S{from} after 0.{} => S{next}, S{from} if game.hp == {from} => S{skip},
            S{from} + Jump => S{jump},\n",
            1 + from % 9
        )
    });
    let states: String = (0..states).map(declare).collect();
    on_a_game(&states, &rows.collect::<String>())
}

fn on_a_game(states: &str, rows: &str) -> String {
    let events = EVENTS.join(", ");
    format!(
        "use std::hint::black_box;
        pub struct Game {{ hp: u32, x: f32 }}
        fsm_runtime::fsm! {{
            context game: Game;
            states {{ {states} }} events {{ {events} }} transitions {{\n{rows}}}
        }}
        fn main() {{
            let hp = std::env::args().count() as u32;
            let (mut machine, mut game) = (Machine::new(), Game {{ hp, x: 0.0 }});
            for event in black_box([Event::Next, Event::Skip, Event::Jump]) {{
                black_box(&mut machine).send(event, black_box(&mut game));
                black_box(&mut machine).tick(black_box(0.1), black_box(&mut game));
            }}
        }}"
    )
}

/// With plain rows, which are all that rust-fsm can express.
pub fn program(library: Library, states: usize, edit: usize) -> String {
    let each_state = |text: &dyn Fn(usize) -> String| (0..states).map(text).collect::<String>();
    let rows_of = |state, text: &dyn Fn(&str, usize) -> String| {
        let rows = targets(state, states, edit).map(|(event, target)| text(event, target));
        rows.collect::<String>()
    };
    let events = EVENTS.join(", ");

    match library {
        Library::Ours => {
            let names = names(states);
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
