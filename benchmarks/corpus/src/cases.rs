//! The machines of the corpus.

use crate::forms::{self, by_hand, by_hand::Style, with_fsm, with_statig};
use crate::generate::{Feature, Feature::*, Shape};
use crate::machine::{Machine, Row, State, Target, Trigger};
use crate::work::Work;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Contender {
    Fsm,
    ByHand,
    /// A second way to write it by hand.
    ByHandToo,
    Statig,
}

/// Decides which targets a machine is held to.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    /// Raises events, defers them, or has a stack.
    Queues,
    Regions,
    Scripts,
    Runs,
    Errors,
    Example,
    /// Has a queue or a stack that it never uses, and that its baseline lacks.
    Idle,
}

pub struct Case {
    pub name: String,
    pub kind: Kind,
    /// A whole program for each contender that can express the machine.
    pub programs: Vec<(Contender, String)>,
}

/// Each has a name, its states, its levels, its percentage of hooks, and its features.
#[rustfmt::skip]
const SHAPES: [(&str, usize, usize, u32, &[Feature]); 36] = [
    ("flat", 4, 1, 0, &[Guards]),
    ("flat", 6, 1, 100, &[Guards, SharedEvents]),
    ("flat", 8, 1, 40, &[Guards, Time]),
    ("flat", 12, 1, 50, &[Guards, Payloads, Fields, Time, Interrupt]),
    ("flat", 20, 1, 50, &[Guards, Payloads]),
    ("flat", 40, 1, 30, &[Guards, Time, SharedEvents]),
    ("flat", 100, 1, 60, &[Guards, Fields]),
    ("flat", 200, 1, 40, &[Guards, Payloads, Time]),
    ("nested", 7, 2, 50, &[Guards, Time]),
    ("nested", 12, 4, 100, &[]),
    ("nested", 16, 3, 60, &[Guards, Time, Interrupt]),
    ("nested", 24, 3, 50, &[Guards, Payloads, Fields, SharedEvents]),
    ("nested", 40, 4, 50, &[Guards, Payloads, Fields, Time, Interrupt]),
    ("nested", 64, 3, 100, &[Guards]),
    ("nested", 120, 4, 40, &[Guards, Time]),
    ("nested", 200, 5, 60, &[Guards, Payloads, Time]),
    ("raise", 6, 1, 50, &[Guards, Raise]),
    ("raise", 18, 3, 50, &[Guards, Payloads, Time, Raise]),
    ("defer", 10, 1, 50, &[Guards, Time, Defer]),
    ("defer", 30, 3, 50, &[Guards, Payloads, Defer]),
    ("stack", 8, 1, 50, &[Guards, Fields, Stack]),
    ("stack", 25, 3, 50, &[Guards, Time, Stack]),
    ("regions", 12, 2, 0, &[Guards, Time, Regions(3)]),
    ("regions", 15, 2, 60, &[Guards, Time, Regions(3)]),
    ("regions", 30, 3, 50, &[Guards, Payloads, Fields, Time, Regions(3)]),
    ("regions", 60, 4, 50, &[Guards, Regions(2)]),
    ("script", 4, 1, 0, &[Scripts(100)]),
    ("script", 14, 2, 50, &[Guards, Time, Interrupt, Scripts(50)]),
    ("script", 18, 2, 40, &[Guards, Time, Regions(2), Scripts(30)]),
    ("script", 36, 3, 50, &[Guards, Payloads, Time, Scripts(30)]),
    ("error", 8, 1, 50, &[Guards, Errors]),
    ("error", 20, 3, 50, &[Guards, Payloads, Time, Errors]),
    ("settle", 10, 1, 50, &[Guards, Time, Settled]),
    ("settle", 24, 3, 50, &[Guards, Time, Interrupt, Settled]),
    ("run", 5, 1, 50, &[Scripts(100), Runs]),
    ("run", 14, 2, 50, &[Guards, Time, Scripts(40), Runs]),
];

const IDLE_ROWS: [(&str, &str); 3] = [
    ("raise", "S0 + Never => fsm.raise(Event::E0),"),
    ("defer", "S0 + Never => defer,"),
    (
        "stack",
        "S0 + Never if world.health > 0 => push(S0), S0 + Never => pop,",
    ),
];

/// A machine from `examples/`, with a baseline that was written for it.
macro_rules! example {
    ($name:literal $(, $file:literal)?) => {{
        let scene = include_str!(concat!("../programs/", $name, "/scene.rs"));
        let scene = &format!("{scene}\ntype Answer = ();\n{}", forms::NEVER_SETTLED);
        let ours = include_str!(concat!("../programs/", $name, "/with_fsm.rs"));
        $(let ours = &with_rows_of(include_str!(concat!("../../../examples/", $file)), ours);)?
        let by_hand = include_str!(concat!("../programs/", $name, "/by_hand.rs"));
        Case {
            name: concat!("example-", $name).to_owned(),
            kind: Kind::Example,
            programs: vec![
                (Contender::Fsm, program(ours, scene)),
                (Contender::ByHand, program(by_hand, scene)),
            ],
        }
    }};
}

/// Puts the example's first machine, up to the end of its rows, in the place of `EXAMPLE`.
/// What follows the rows is left out, as most examples print there.
fn with_rows_of(example: &str, program: &str) -> String {
    let machine = || {
        let (_, rest) = example.split_once("\nfsm! {")?;
        let rows = rest.find("\n    transitions {")?;
        Some(&rest[..rows + rest[rows..].find("\n    }")?])
    };
    let machine = machine().expect("an example has a machine with rows");
    program.replace("EXAMPLE", &format!("{machine}\n    }}"))
}

/// The cases that `is_wanted` by name. The seed changes all but the examples.
pub fn cases(seed: u64, is_wanted: impl Fn(&str) -> bool) -> Vec<Case> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut machines = Vec::new();
    let mut idle = Vec::new();
    for (family, states, levels, hooks, features) in SHAPES {
        let shape = Shape {
            states,
            levels,
            hooks,
            features,
        };
        let kind = match (shape.scripts(), shape.regions()) {
            _ if shape.has(Runs) => Kind::Runs,
            _ if shape.has(Errors) => Kind::Errors,
            (Some(_), _) => Kind::Scripts,
            (None, Some(_)) => Kind::Regions,
            _ if [Raise, Defer, Stack].iter().any(|it| shape.has(*it)) => Kind::Queues,
            _ => Kind::Plain,
        };
        let machine = shape.generate(random.u64(..));
        if let ("flat", 6) | ("nested", 16) = (family, states) {
            for (part, rows) in IDLE_ROWS {
                let mut machine = machine.clone();
                machine.idle_rows = Some(rows);
                idle.push((format!("idle-{part}-{states}"), Kind::Idle, machine));
            }
        }
        machines.push((format!("{family}-{states}"), kind, machine));
    }
    machines.push(("fighter".to_owned(), Kind::Plain, fighter(random.fork())));

    let wanted = machines.into_iter().chain(idle);
    let wanted = wanted.filter(|(name, ..)| is_wanted(name));
    let examples = [
        example!("cannon", "cannon.rs"),
        example!("plane", "enemy_plane.rs"),
        example!("menus", "menus.rs"),
        example!("platformer", "platformer.rs"),
        example!("boss"),
        example!("soldier", "soldier.rs"),
    ];
    let mut cases: Vec<_> = wanted.map(generated).collect();
    cases.extend(examples.into_iter().filter(|case| is_wanted(&case.name)));
    cases.sort_by_key(|case| case.kind == Kind::Idle);
    cases
}

fn generated((name, kind, machine): (String, Kind, Machine)) -> Case {
    let by_hand = |style| Some(by_hand::program(&machine, style));
    let statig = with_statig::program(&machine).filter(|_| kind != Kind::Idle);
    let forms = [
        (Contender::Fsm, Some(with_fsm::program(&machine))),
        (Contender::ByHand, by_hand(Style::StateFirst)),
        (Contender::ByHandToo, by_hand(Style::EventFirst)),
        (Contender::Statig, statig),
    ];
    let scene = forms::scene(&machine);
    let programs = forms
        .into_iter()
        .filter_map(|(contender, form)| Some((contender, program(&form?, &scene))));
    Case {
        name,
        kind,
        programs: programs.collect(),
    }
}

fn program(machine: &str, scene: &str) -> String {
    let driver = include_str!("../programs/driver.rs");
    format!("#![allow(warnings)]\n{machine}\n{scene}\n{driver}")
}

/// The graph of the benchmarks' fighter, and two rows of parents whose guard never holds.
fn fighter(random: fastrand::Rng) -> Machine {
    let [alive, calm, idle, patrol, combat, chase] = [0, 1, 2, 3, 4, 5];
    let [melee, windup, strike, recover, stunned, dead] = [6, 7, 8, 9, 10, 11];
    let [timer, spot, reach, dodge, lose, stun, kill] = [0, 1, 2, 3, 4, 5, 6];
    let inner = [
        alive, calm, calm, alive, combat, combat, melee, melee, melee, alive,
    ];
    let parents = [None].into_iter().chain(inner.map(Some)).chain([None]);
    let mut work = Work::new(random);
    let state = |parent| State {
        parent,
        enter: work.action(0),
        exit: work.action(0),
        ..State::default()
    };

    let row = |(from, event, to)| Row::new(Some(from), Trigger::Event(event), Target::State(to));
    let rows = [
        (idle, timer, patrol),
        (patrol, timer, idle),
        (chase, reach, windup),
        (windup, timer, strike),
        (strike, timer, recover),
        (recover, timer, windup),
        (stunned, timer, chase),
        (melee, dodge, chase),
        (calm, spot, chase),
        (combat, lose, patrol),
        (alive, stun, stunned),
        (alive, kill, dead),
        (dead, timer, idle),
    ];
    let never = [(alive, dodge, idle), (alive, lose, recover)].map(|parts| Row {
        guard: Some("world.health > 100".to_owned()),
        ..row(parts)
    });
    Machine {
        states: parents.map(state).collect(),
        payloads: vec![false; 7],
        rows: rows.map(row).into_iter().chain(never).collect(),
        ..Machine::default()
    }
}
