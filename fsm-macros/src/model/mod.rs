//! Syntax to a model: names become indices, and the machine's storage is worked out.

mod layout;
mod leaves;
mod patterns;
mod payloads;
mod resolve;
mod row;
mod tree;
mod unknown;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

pub use crate::rust::patterns::is_irrefutable;
pub use layout::Layout;
pub use leaves::Leaves;
pub use row::{Arm, Part, Row, Target};
pub use tree::{Level, State, StateId, Tree};

use crate::Features;
use crate::diagnostics::Diagnostics;
use crate::rust::token::Name;
use crate::syntax::{self, Event};

pub struct Machine<'a> {
    pub syntax: &'a syntax::Machine<'a>,
    pub tree: Tree<'a>,
    /// Without repeats. Empty with `events PATH;`.
    pub events: Vec<&'a Event<'a>>,
    pub events_by_name: HashMap<&'a str, &'a Event<'a>>,
    /// In the order that they are tried: by priority, then as written.
    pub rows: Vec<Row<'a>>,
    pub layout: Layout,
    pub saves: bool,
    pub unresolved: Unresolved<'a>,
    /// Nothing was left out or guessed, so what seems unused really is.
    pub is_whole: bool,
}

impl Machine<'_> {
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
        self.syntax.attrs.options.serde.is_some()
    }

    /// Whether this derive on the machine is serde's, and can't work because the states lack it.
    pub fn is_stray_serde_derive(&self, path: syntax::Code) -> bool {
        let is_serde = |path: &syntax::Code| {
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
        errors,
    };
    let mut rows: Vec<_> = syntax.rows.iter().map(|row| resolver.row(row)).collect();
    let unresolved = resolver.unresolved;
    rows.sort_by_key(|row| Reverse(row.priority()));
    let layout = Layout::new(syntax, &tree, &mut rows);

    let serde = syntax.attrs.options.serde;
    if let Some(option) = serde.filter(|_| !features.serde) {
        let help = "in Cargo.toml, add `features = [\"serde\"]` to `fsm-runtime`";
        errors.error(option, "saves need the runtime's `serde` feature", help);
    }
    let saves = serde.is_some() && features.serde;
    let is_whole = errors.error_count() == 0;
    Machine {
        syntax,
        tree,
        events,
        events_by_name,
        rows,
        layout,
        saves,
        unresolved,
        is_whole,
    }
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
