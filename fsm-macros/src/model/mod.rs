//! Syntax to a model: names become indices, in one tree of states and one list of rows.

mod bindings;
mod finishing;
mod hook;
mod join;
mod leaves;
mod payloads;
mod public_fields;
mod resolve;
mod row;
mod sources;
mod targets;
mod tree;
mod unknown;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use finishing::Finishing;
pub use hook::Hook;
pub use join::Finish;
pub use leaves::Leaves;
pub use public_fields::SharedField;
pub use row::{Alternative, Condition, Move, Place, Row, RowId, Target};
pub use tree::{Lane, Level, Scope, State, StateId, Tree};

use crate::diagnostics::Diagnostics;
use crate::rust::token::Name;
use crate::syntax::{self, Code, Event, EventPattern, HookKind};
use crate::{Features, calls};

pub struct Machine<'a> {
    pub syntax: &'a syntax::Machine<'a>,
    pub tree: Tree<'a>,
    /// Without repeats. Empty with `events PATH;`.
    pub events: Vec<&'a Event<'a>>,
    pub events_by_name: HashMap<&'a str, &'a Event<'a>>,
    /// In the order that they are tried: by priority, then as written.
    pub rows: Vec<Row<'a>>,
    pub on_transition: Option<Hook<'a>>,
    pub on_unhandled: Option<Hook<'a>>,
    pub on_every_state: Vec<(HookKind, Hook<'a>)>,
    /// The states that `fsm.since` is asked about.
    pub timed_since: BTreeSet<StateId>,
    /// Each state that has a `reload_as`, and its target.
    pub reloads: BTreeMap<StateId, StateId>,
    pub public_fields: Vec<SharedField<'a>>,
    pub finishing: Finishing,
    /// It has an `error` line and `failed` rows.
    pub recovers: bool,
    pub saves: bool,
    /// The runtime has its `inspect` feature on.
    pub is_inspected: bool,
    /// The same for `explore`.
    pub is_explored: bool,
    pub unresolved: Unresolved<'a>,
    /// Nothing was left out or guessed, so what seems unused really is.
    pub is_whole: bool,
}

impl<'a> Machine<'a> {
    pub fn options(&self) -> &'a syntax::Options<'a> {
        &self.syntax.attrs.options
    }

    /// Whether it has an `error` line.
    pub fn can_fail(&self) -> bool {
        self.syntax.error.is_some()
    }

    pub fn on_hooks(&self) -> impl Iterator<Item = &Hook<'a>> {
        let of_states = self.on_every_state.iter().map(|(_, hook)| hook);
        of_states
            .chain(&self.on_transition)
            .chain(&self.on_unhandled)
    }

    /// `on enter(state)`, or another of that kind.
    pub fn on_every(&self, wanted: HookKind) -> Option<&Hook<'a>> {
        let mut hooks = self.on_every_state.iter();
        hooks.find_map(|(kind, hook)| (*kind == wanted).then_some(hook))
    }

    /// Whether any state runs a hook of this kind.
    pub fn has_hook(&self, kind: HookKind) -> bool {
        let passes_on =
            kind != HookKind::Enter && self.tree.states.iter().any(State::runs_machines);
        passes_on
            || self.on_every(kind).is_some()
            || (self.tree.states.iter()).any(|it| it.hook(kind).is_some())
    }

    /// The states that this code asks `fsm.since` about.
    pub fn since_in(&self, code: Code) -> BTreeSet<StateId> {
        let asked = calls::asked_about(code, &self.syntax.edits).into_iter();
        let names = asked.filter_map(|(name, is_since)| is_since.then_some(name));
        names.filter_map(|name| self.tree.find(name.text)).collect()
    }

    /// The patterns of all the rows and waits that take an event.
    pub fn event_patterns(&self) -> impl Iterator<Item = &EventPattern<'a>> {
        let scripts = self.tree.states.iter().filter_map(|it| it.script.as_ref());
        let of_rows = self
            .rows
            .iter()
            .flat_map(|row| row.trigger.event_patterns());
        of_rows.chain(scripts.flat_map(|(script, _)| script.awaited))
    }

    /// False with `events PATH;`, whose variants are unknown.
    pub fn events_have_data(&self) -> bool {
        let mut payloads = self
            .events
            .iter()
            .filter_map(|event| event.payload?.inner());
        payloads.any(|fields| !fields.is_empty())
    }

    /// Unlike `saves`, even if the runtime lacks the feature, which is an error of its own.
    pub fn asks_for_saves(&self) -> bool {
        self.options().serde.is_some()
    }

    /// Whether this derive on the machine is serde's, and can't work because the states lack it.
    pub fn is_stray_serde_derive(&self, path: Code) -> bool {
        let is_serde = |path: &Code| {
            path.last()
                .is_some_and(|name| name.is("Serialize") || name.is("Deserialize"))
        };
        let states = &self.syntax.states_attrs;
        is_serde(&path) && !self.asks_for_saves() && !states.derives.iter().any(is_serde)
    }
}

/// The names that an editor may be in the middle of. `None` is one not yet begun.
pub struct Unresolved<'a> {
    pub states: Vec<Option<Name<'a>>>,
    pub events: Vec<Option<Name<'a>>>,
}

pub fn resolve<'a>(
    syntax: &'a syntax::Machine<'a>,
    features: Features,
    errors: &mut Diagnostics,
) -> Machine<'a> {
    let tree = Tree::new(syntax, errors);
    // Only the tree can tell that there are too many regions, so the parser has kept the rows.
    let is_refused = errors.is_past_a_limit() && syntax.rows.len() > syntax::limit::QUICK;
    let written = if is_refused { &[][..] } else { &syntax.rows };
    let (events, events_by_name) = distinct_events(&syntax.events, errors);
    let mut resolver = resolve::Resolver {
        syntax,
        tree: &tree,
        events: &events_by_name,
        reported: HashSet::new(),
        unresolved: Unresolved {
            states: syntax.gaps.state_names.clone(),
            events: syntax.gaps.event_names.clone(),
        },
        timed_since: BTreeSet::new(),
        errors,
    };
    for hook in tree.states.iter().flat_map(State::all_code) {
        resolver.states_asked_about(hook.code());
        resolver.awaited_events(hook.awaited);
    }
    let reloads = (tree.states.iter().enumerate())
        .filter_map(|(id, state)| {
            Some((
                id,
                resolver.state(state.attrs.options.reload_as?, resolve::Role::Target)?,
            ))
        })
        .collect();
    let [on_transition, on_unhandled] = [&syntax.on_transition, &syntax.on_unhandled]
        .map(|hook| hook.as_ref().map(|hook| resolver.on_hook(hook)));
    let on_every_state = (syntax.on_every_state.iter())
        .map(|(kind, hook)| (*kind, resolver.on_every_state(hook)))
        .collect();
    let mut rows: Vec<_> = written.iter().map(|row| resolver.row(row)).collect();
    let (unresolved, timed_since) = (resolver.unresolved, resolver.timed_since);
    rows.sort_by_key(|row| Reverse(row.priority()));
    for (id, row) in rows.iter_mut().enumerate() {
        row.id = id;
    }

    let serde = syntax.attrs.options.serde;
    if let Some(option) = serde.filter(|_| !features.serde) {
        let help = "in Cargo.toml, add `features = [\"serde\"]` to `fsm-runtime`";
        errors.error(option, "saves need the runtime's `serde` feature", help);
    }
    let mut machine = Machine {
        syntax,
        recovers: syntax.error.is_some() && rows.iter().any(Row::takes_error),
        public_fields: public_fields::gather(&tree, errors),
        tree,
        events,
        events_by_name,
        rows,
        on_transition,
        on_unhandled,
        on_every_state,
        timed_since,
        reloads,
        finishing: Finishing::default(),
        saves: serde.is_some() && features.serde,
        is_inspected: features.inspect,
        is_explored: features.explore,
        unresolved,
        is_whole: errors.error_count() == 0,
    };
    machine.finishing = Finishing::new(&machine);
    finishing::find_joins(&mut machine);
    machine
}

fn distinct_events<'a>(
    declared: &'a [Event<'a>],
    errors: &mut Diagnostics,
) -> (Vec<&'a Event<'a>>, HashMap<&'a str, &'a Event<'a>>) {
    let (mut events, mut by_name) = (Vec::new(), HashMap::new());
    for event in declared {
        let name = event.name;
        if by_name.contains_key(name.text) {
            errors.error(
                name,
                format!("the event `{name}` is declared twice"),
                "rename or remove one",
            );
        } else {
            by_name.insert(name.text, event);
            events.push(event);
        }
    }
    (events, by_name)
}
