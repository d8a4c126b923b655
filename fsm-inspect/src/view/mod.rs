//! What the page is told. These types become JSON; `page/src/types.js` describes them to the page.

pub mod moment;
pub mod timeline;

use miniserde::Serialize;

use crate::description::Machine;
use crate::store::{Instance, InstanceKey, MachineType, Store};

/// Every type of machine, and what was dropped.
#[derive(Serialize)]
pub struct Overview {
    machines: Vec<Summary>,
    pub notices: Vec<String>,
}

#[derive(Serialize)]
struct Summary {
    name: String,
    module: String,
    live: usize,
    gone: usize,
    troubled: usize,
}

/// The instances of one type.
#[derive(Serialize)]
pub struct Crowd {
    /// For each state, how many are in it.
    counts: Vec<usize>,
    reached: Vec<bool>,
    taken: Vec<u64>,
    pub members: Vec<Member>,
    /// How many fit the filter, listed or not.
    matching: usize,
}

#[derive(Serialize)]
pub struct Member {
    pub key: InstanceKey,
    number: u32,
    label: Option<String>,
    clone_of: Option<u32>,
    leaves: Vec<u16>,
    gone: bool,
    trouble: Option<Trouble>,
}

#[derive(Serialize)]
struct Trouble {
    words: String,
    call: u32,
}

/// Which instances to count and list.
pub struct Filter<'a> {
    pub with_gone: bool,
    /// List only those in this state.
    pub state: Option<u16>,
    /// List only those with this in their label or number.
    pub search: &'a str,
    /// These come first and in this order, whether or not they fit.
    pub held: &'a [InstanceKey],
    pub most: usize,
}

pub fn overview(store: &Store) -> Overview {
    let summary = |kind: &MachineType| {
        let gone = kind
            .instances
            .iter()
            .filter(|&(&key, one)| store.is_gone(key, one))
            .count();
        Summary {
            name: kind.description.name.clone(),
            module: kind.description.module.clone(),
            live: kind.instances.len() - gone,
            gone,
            troubled: kind
                .instances
                .values()
                .filter(|one| one.trouble.last.is_some())
                .count(),
        }
    };
    let dropped = &store.dropped;
    let notices = [
        (
            dropped.calls,
            "old calls were dropped to save memory, quiet ones first",
        ),
        (
            dropped.instances,
            "instances that had gone longest without a call were dropped",
        ),
        (
            dropped.bytes >> 10,
            "KiB of calls came too fast and were dropped, so coverage may be low",
        ),
        (
            dropped.full_recordings,
            "of the recordings reached the size limit before the game ended",
        ),
        (
            dropped.cut_recordings,
            "of the recordings ended in a cut: the game was killed, crashed or is still running",
        ),
        (
            dropped.old_recordings,
            "of the recordings were left out, as they are from before the last run",
        ),
    ];
    let notices = notices.iter().filter(|(count, _)| *count > 0);
    Overview {
        machines: store.types.iter().map(summary).collect(),
        notices: notices
            .map(|(count, what)| format!("{count} {what}."))
            .collect(),
    }
}

pub fn crowd(store: &Store, kind: &MachineType, filter: &Filter<'_>) -> Crowd {
    let machine = &kind.description;
    let search = filter.search.trim().trim_start_matches('#').to_lowercase();
    let is_sought = |key: InstanceKey| {
        let has_it = |label: String| label.to_lowercase().contains(&search);
        search.is_empty()
            || (key as u32).to_string() == search
            || store.name(key).label.is_some_and(has_it)
    };
    let mut crowd = Crowd {
        counts: vec![0; machine.states.len()],
        reached: kind.reached.clone(),
        taken: kind.taken.clone(),
        members: Vec::new(),
        matching: 0,
    };
    // An instance is in a parent once, however many of its leaves are.
    let mut last_counted = vec![None; machine.states.len()];
    let (mut troubled, mut others) = (Vec::new(), Vec::new());
    for (&key, instance) in &kind.instances {
        let is_counted = filter.with_gone || !store.is_gone(key, instance);
        for &leaf in instance.leaves.iter().filter(|_| is_counted) {
            for state in machine.outwards(leaf).map(usize::from) {
                crowd.counts[state] += usize::from(last_counted[state].replace(key) != Some(key));
            }
        }
        // One that failed is often called no more.
        let is_troubled = instance.trouble.last.is_some();
        let is_in_state = filter
            .state
            .is_none_or(|state| machine.is_active(state, &instance.leaves));
        if (is_counted || is_troubled) && is_in_state && is_sought(key) {
            crowd.matching += 1;
            let list = if is_troubled {
                &mut troubled
            } else {
                &mut others
            };
            if list.len() < filter.most && !filter.held.contains(&key) {
                list.push(key);
            }
        }
    }
    let keys = filter.held.iter().chain(&troubled).chain(&others);
    let members =
        keys.filter_map(|key| Some(member(store, machine, *key, kind.instances.get(key)?)));
    crowd.members = members.take(filter.most).collect();
    crowd
}

pub fn member(store: &Store, machine: &Machine, key: InstanceKey, instance: &Instance) -> Member {
    let name = store.name(key);
    Member {
        key,
        number: key as u32,
        label: name.label,
        clone_of: name.clone_of,
        leaves: instance.leaves.clone(),
        gone: store.is_gone(key, instance),
        trouble: instance.trouble.last.map(|(kind, call)| Trouble {
            words: kind.words(machine),
            call,
        }),
    }
}
