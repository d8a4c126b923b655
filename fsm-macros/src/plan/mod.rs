//! What a machine does, as data: its slots, the rows to try, and each transition as a list of steps.
//!
//! The rules of the language are decided here. The emitter only prints them, and the checks read them.

mod arm;
mod choices;
mod destination;

mod events;
mod failures;
mod holds;
mod moments;
mod polls;
mod refusals;
#[cfg(feature = "inspect")]
mod rivals;
mod room;
mod routes;
mod script;
mod slots;
mod step;
mod steps;
mod store;
mod table;
mod walks;

pub use arm::{Arm, Begins, Birth, Length, Pass, Test};
pub use destination::{Destination, DestinationId, Destinations, Leaving, Part, Shift, To, mask};

pub use holds::Hold;

pub use polls::{PollStep, Polls};
pub use refusals::Refusal;
#[cfg(feature = "inspect")]
pub use rivals::rivals;
pub use routes::{Branch, Routes};
pub use script::{Check, Instruction, Mistake, Script, Segment, Wait};
pub use slots::{Flag, LevelSlots, ScriptSlots, Slot, Slots};
pub use step::{Action, Step};
pub use steps::{Stage, entering, exiting, stages};
pub use store::{Reset, SUSPENDED_FIELDS};
pub use table::Table;
pub use walks::{Running, Walk, Walks, own_code};

use std::collections::BTreeSet;

use crate::model::Machine;
use crate::syntax::HookKind;

/// The default step limit, for each leaf that can be active at once.
pub const STEPS_PER_LEAF: u32 = 32;

pub struct Plan<'m> {
    pub machine: &'m Machine<'m>,
    pub slots: Slots,
    pub scripts: Vec<Script<'m>>,
    pub destinations: Destinations,
    pub refusals: Vec<Refusal>,
    /// The `match`es of `handle_event`, in order.
    pub events: Vec<Pass<'m>>,
    pub polls: Polls<'m>,
    pub failures: Option<failures::Failures<'m>>,
    pub walks: Walks,
    /// Any transition but a `pop`, from wherever the machine is.
    pub transition: Vec<Step>,
    pub pop: Vec<Step>,
    /// The same steps, worked out for each target from the sources of its rows.
    pub routes: Vec<Routes>,
    /// It has too many for routes, and finds the states that a transition moves by climbing its tree.
    pub climbs: bool,
    /// Those whose routes may have to be taken together.
    pub shared_destinations: BTreeSet<DestinationId>,
    pub start: Vec<Step>,
    pub update: Vec<Step>,
    pub stop: Vec<Step>,
    /// The clocks that `push` stops, each with the leaves that it runs in.
    pub running: Vec<Running>,
    pub table: Option<Table>,
    /// The most steps of one moment.
    pub limit: u32,
    /// Some hook is told the leaf that a transition comes from.
    pub tells_from: bool,
}

impl Plan<'_> {
    /// Whether one event may take several routes at once.
    pub fn shares_routes(&self) -> bool {
        (self.routes.iter()).any(|it| self.shared_destinations.contains(&it.destination))
    }
}

pub fn machine<'m>(machine: &'m Machine<'m>) -> Plan<'m> {
    let scripts = script::all(machine);
    let slots = Slots::new(machine, &scripts);
    let mut destinations = Destinations::new(machine);
    let events = events::passes(machine, &slots, &mut destinations);
    let polls = Polls::new(machine, &slots, &mut destinations);
    let failures = failures::of(machine, slots.stack.unwrap_or(0), &mut destinations);

    let mut walker = walks::Walker::new(machine, &slots, &scripts);
    let passes = events.iter().chain(polls.passes());
    let arms = (passes.chain(failures.iter().map(|it| &it.pass))).flat_map(|it| &it.arms);
    let mut routes = routes::all(&mut walker, &destinations, arms);
    let climbs = routes::are_past_budget(&routes, &walker);
    // In an `async` machine each route would add to the size of a future.
    if climbs || machine.syntax.is_async {
        routes.clear();
        walker = walks::Walker::new(machine, &slots, &scripts);
        walker.climbs = climbs;
    }
    let transition = steps::any_transition(&mut walker, &destinations);
    let pop = steps::pop(&mut walker, &destinations);
    let start = match slots.started {
        true => walker.whole_machine(HookKind::Enter),
        false => Vec::new(),
    };
    let update = steps::update(&mut walker);

    let stop = steps::stop(&mut walker);
    let enters = machine
        .tree
        .states
        .iter()
        .filter_map(|it| it.hook(HookKind::Enter));
    Plan {
        machine,
        limit: (machine.options().limit)
            .unwrap_or(STEPS_PER_LEAF * machine.tree.lanes.len() as u32),
        table: table::of(machine, &events, &destinations),
        tells_from: (enters.chain(&machine.on_transition)).any(|hook| !hook.params.is_empty()),
        shared_destinations: routes::shared(&events, &machine.tree),
        running: walker.running(),
        walks: walker.finish(),
        refusals: refusals::all(&machine.tree, &destinations),
        slots,
        scripts,
        destinations,
        events,
        polls,
        failures,
        transition,
        pop,
        routes,
        climbs,
        start,
        update,
        stop,
    }
}
