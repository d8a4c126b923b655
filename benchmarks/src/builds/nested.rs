//! Programs with a nested machine of any size: hooks on every state, and two rows for each.

use super::project::Library;

/// What every program has besides its machine.
pub const WITHOUT_A_MACHINE: &str = "fn main() { std::hint::black_box(std::env::args().count()); }";

/// The states come in blocks of ten, in four levels. This is each one's parent in its block.
const PARENTS: [Option<usize>; 10] = {
    let (top, upper, lower) = (Some(0), Some(1), Some(2));
    [
        None, top, upper, lower, lower, lower, upper, upper, top, top,
    ]
};
const FIRST_LEAF: usize = 3;

const SHARED: &str = "
    pub struct Trace(u32);
    pub enum Event { Next, Jump, Up0, Up1, Up2, Out0, Out1, Out2 }
    fn events() -> impl Iterator<Item = Event> {
        use Event::*;
        std::env::args().map(|_| std::hint::black_box(Next))
            .chain(std::hint::black_box([Jump, Up0, Up1, Up2, Out0, Out1, Out2]))
    }";

fn parent(state: usize) -> Option<usize> {
    PARENTS[state % 10].map(|parent| state / 10 * 10 + parent)
}

fn is_leaf(state: usize) -> bool {
    state % 10 >= FIRST_LEAF
}

/// The code of a state's `enter` and `exit`. It is irregular, as are the targets of the rows,
/// or the optimiser would fold the whole machine into arithmetic.
fn hooks(state: usize, trace: &str) -> (String, String) {
    let mut random = fastrand::Rng::with_seed(state as u64);
    let mut hook = || {
        let steps = [
            "rotate_left(3)",
            "swap_bytes()",
            "wrapping_mul(5)",
            "rotate_right(7)",
        ];
        let (step, salt) = (steps[random.usize(..steps.len())], random.u16(..));
        format!("{trace}.0 = {trace}.0.{step} ^ {salt};")
    };
    (hook(), hook())
}

/// Where a state's first row leads. Its second may lead anywhere.
#[derive(Clone, Copy)]
pub enum Reach {
    OwnBlock,
    Anywhere,
}

/// The events that a state takes, with their targets.
fn rows(state: usize, states: usize, reach: Reach) -> [(String, usize); 2] {
    let place = state % 10;
    let mut random = fastrand::Rng::with_seed(!(state as u64));
    let far_block = random.usize(..states / 10);
    let block = match reach {
        Reach::OwnBlock => state / 10,
        Reach::Anywhere => random.usize(..states / 10),
    };
    let mut leaf = |block: usize| 10 * block + random.usize(FIRST_LEAF..10);
    let (near, far) = if is_leaf(state) {
        ("Next".to_owned(), "Jump".to_owned())
    } else {
        (format!("Up{place}"), format!("Out{place}"))
    };
    [(near, leaf(block)), (far, leaf(far_block))]
}

pub fn program(library: Library, states: usize, reach: Reach) -> String {
    match library {
        Library::Ours => in_a_program(&machine(states, false, reach), ""),
        Library::Statig => with_statig(states, reach),
        Library::RustFsm | Library::Smlang => panic!("{} can't nest states", library.name()),
    }
}

/// With a field and a timer for three states in ten. If it `saves`, it goes through JSON and back.
pub fn with_data(states: usize, saves: bool) -> String {
    let machine = machine(states, true, Reach::OwnBlock);
    let tick = "machine.tick(std::hint::black_box(0.1), &mut trace);";
    if !saves {
        return in_a_program(&machine, tick);
    }
    let round_trip = "let save = std::hint::black_box(serde_json::to_string(&machine).unwrap());
        machine = serde_json::from_str(&save).unwrap();";
    in_a_program(
        &format!("#[fsm(serde)] machine Machine; {machine}"),
        &format!("{tick} {round_trip}"),
    )
}

/// Draws the machine in both languages, ten times.
pub fn with_diagrams(states: usize) -> String {
    let draw =
        "for _ in 0..10 { print!(\"{}{}\", Machine::GRAPH.mermaid(), Machine::GRAPH.dot()); }";
    in_a_program(&machine(states, false, Reach::OwnBlock), draw)
}

fn has_data(state: usize) -> bool {
    matches!(state % 10, 3 | 6 | 9)
}

fn machine(states: usize, with_data: bool, reach: Reach) -> String {
    fn declare(within: Option<usize>, states: usize, with_data: bool) -> String {
        let children = (0..states).filter(|&state| parent(state) == within);
        let declarations = children.map(|state| {
            let (enter, exit) = hooks(state, "trace");
            let inner = if with_data && has_data(state) {
                "count: u32 = 0, update { *count += trace.0 }".to_owned()
            } else if is_leaf(state) {
                String::new()
            } else {
                declare(Some(state), states, with_data)
            };
            format!("S{state} {{ enter {{ {enter} }} exit {{ {exit} }} {inner} }},\n")
        });
        format!("states {{\n{}}}", declarations.collect::<String>())
    }

    let declarations = declare(None, states, with_data);
    let timed = (0..states).filter(|&state| with_data && has_data(state));
    let timers = timed.map(|from| format!("S{from} after 0.5 => S{},\n", (from + 1) % states));
    let rows: String = (0..states)
        .flat_map(|from| {
            rows(from, states, reach).map(|(event, to)| format!("S{from} + {event} => S{to},\n"))
        })
        .chain(timers)
        .collect();
    format!("context trace: Trace; {declarations} events Event; transitions {{\n{rows}}}")
}

fn in_a_program(machine: &str, after_sending: &str) -> String {
    format!(
        "{SHARED}
        fsm_runtime::fsm! {{ {machine} }}
        fn main() {{
            let (mut machine, mut trace) = (Machine::new(), Trace(0));
            for event in events() {{ std::hint::black_box(&mut machine).send(event, &mut trace); }}
            {after_sending}
            std::hint::black_box((machine, trace.0));
        }}"
    )
}

fn with_statig(states: usize, reach: Reach) -> String {
    let handler = |state: usize| {
        let (enter, exit) = hooks(state, "self");
        let kind = if is_leaf(state) {
            "state"
        } else {
            "superstate"
        };
        let within = parent(state).map_or(String::new(), |id| format!("superstate = \"s{id}\","));
        let arms = rows(state, states, reach)
            .map(|(event, to)| format!("Event::{event} => Transition(State::s{to}()),"))
            .concat();
        format!(
            "#[{kind}({within} entry_action = \"enter{state}\", exit_action = \"exit{state}\")]
            fn s{state}(event: &Event) -> Outcome<State> {{ match event {{ {arms} _ => Super }} }}
            #[action] fn enter{state}(&mut self) {{ {enter} }}
            #[action] fn exit{state}(&mut self) {{ {exit} }}\n"
        )
    };
    let handlers: String = (0..states).map(handler).collect();
    format!(
        "use statig::prelude::*;
        {SHARED}
        #[state_machine(initial = \"State::s{FIRST_LEAF}()\")]
        impl Trace {{\n{handlers}}}
        fn main() {{
            let mut machine = Trace(0).state_machine();
            for event in events() {{ std::hint::black_box(&mut machine).handle(&event); }}
            std::hint::black_box(machine.inner().0);
        }}"
    )
}
