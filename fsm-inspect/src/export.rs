//! A recording as one page that needs no server.

use std::io;

use miniserde::Serialize;

use crate::format::frame::Flags;
use crate::layout::Chart;
use crate::page;
use crate::store::history::History;
use crate::store::{MachineType, Store};
use crate::view::moment::{Moment, moment};
use crate::view::timeline::{Timeline, timeline};
use crate::view::{self, Crowd, Filter, Overview};

/// These keep the file to a few tens of megabytes.
const MOST_INSTANCES_PER_MACHINE: usize = 100;
const MOST_MOMENTS: usize = 20_000;

#[derive(Serialize)]
struct Export {
    overview: Overview,
    machines: Vec<Exported>,
}

#[derive(Serialize)]
struct Exported {
    chart: Chart,
    crowd: Crowd,
    /// For each member of the crowd.
    lives: Vec<Life>,
}

#[derive(Serialize)]
struct Life {
    timeline: Timeline,
    moments: Vec<Moment>,
}

pub fn html(store: &Store) -> io::Result<String> {
    let listed = |kind| listed(kind).map(History::len);
    let lengths: Vec<_> = store.types.iter().flat_map(listed).collect();
    let kept = |share: usize| {
        lengths
            .iter()
            .map(|&length| length.min(share))
            .sum::<usize>()
    };
    let mut share = MOST_MOMENTS;
    while share > 2 && kept(share) > MOST_MOMENTS {
        share = share * 3 / 4;
    }

    let mut overview = view::overview(store);
    let instances: usize = store.types.iter().map(|kind| kind.instances.len()).sum();
    let calls: usize = lengths.iter().sum();
    for (count, what) in [
        (instances - lengths.len(), "instances"),
        (calls - kept(share), "calls"),
    ] {
        if count > 0 {
            let notice =
                format!("This export leaves out {count} {what}. `fsm-inspect open` has them.");
            overview.notices.push(notice);
        }
    }
    let machines = store
        .types
        .iter()
        .map(|kind| export(store, kind, share))
        .collect();
    page::html(Some(&miniserde::json::to_string(&Export {
        overview,
        machines,
    })))
}

fn listed(kind: &MachineType) -> impl Iterator<Item = &History> {
    kind.instances
        .values()
        .take(MOST_INSTANCES_PER_MACHINE)
        .map(|instance| &instance.history)
}

fn export(store: &Store, kind: &MachineType, share: usize) -> Exported {
    let everyone = Filter {
        with_gone: true,
        state: None,
        search: "",
        most: MOST_INSTANCES_PER_MACHINE,
    };
    let life = |history: &History| {
        let places = chosen(history, share).into_iter();
        Life {
            timeline: timeline(history),
            moments: places
                .filter_map(|at| moment(&kind.description, history, at))
                .collect(),
        }
    };
    Exported {
        chart: Chart::new(&kind.description),
        crowd: view::crowd(store, kind, &everyone),
        lives: listed(kind).map(life).collect(),
    }
}

/// The places of up to `most` records: the last, then the notable ones, then the others, newest first.
fn chosen(history: &History, most: usize) -> Vec<usize> {
    let is_quiet = |at| {
        history
            .get(at)
            .is_some_and(|record| !record.header.flags.any(Flags::NOTABLE))
    };
    let mut places: Vec<_> = (0..history.len()).rev().collect();
    places[1..].sort_by_key(|&at| is_quiet(at));
    places.truncate(most);
    places.sort_unstable();
    places
}
