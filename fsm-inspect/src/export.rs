//! A recording as one page that needs no server.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use miniserde::Serialize;

use crate::coverage::{Coverage, Report};
use crate::format::frame::Flags;
use crate::layout::Chart;
use crate::store::history::History;
use crate::store::{InstanceKey, MachineType, Store};
use crate::view::moment::{Moment, moment};
use crate::view::timeline::{Timeline, timeline};
use crate::view::{self, Crowd, Filter, Overview};
use crate::{page, recording};

/// These keep the file to a few tens of megabytes.
const MOST_INSTANCES_PER_MACHINE: usize = 100;
const MOST_MOMENTS: usize = 20_000;
/// This many instances with trouble or a label get back the calls that the store had no room for.
const MOST_READ_AGAIN: usize = 10;

#[derive(Serialize)]
struct Export {
    overview: Overview,
    coverage: Report,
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

pub fn html(store: &Store, files: &[PathBuf]) -> io::Result<String> {
    let listed: Vec<_> = store.types.iter().map(|kind| listed(store, kind)).collect();
    let fuller = read_again(store, &listed, files)?;
    let histories = store.types.iter().zip(&listed).map(|(kind, keys)| {
        keys.iter()
            .map(|key| fuller.get(key).unwrap_or(&kind.instances[key].history))
            .collect()
    });
    let histories: Vec<Vec<_>> = histories.collect();
    let lengths: Vec<_> = histories
        .iter()
        .flatten()
        .map(|history| history.len())
        .collect();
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
    let machines = store.types.iter().zip(&listed).zip(&histories);
    let machines =
        machines.map(|((kind, keys), histories)| export(store, kind, keys, histories, share));
    page::html(Some(&miniserde::json::to_string(&Export {
        overview,
        coverage: Coverage(store).report(),
        machines: machines.collect(),
    })))
}

/// Those with trouble, then those with a label, then those that were called last.
fn listed(store: &Store, kind: &MachineType) -> Vec<InstanceKey> {
    let mut all: Vec<_> = kind.instances.iter().collect();
    all.sort_by_cached_key(|&(&key, instance)| {
        let is_labelled = store.name(key).label.is_some();
        Reverse((
            instance.trouble.last.is_some(),
            is_labelled,
            instance.last.1,
            key,
        ))
    });
    all.truncate(MOST_INSTANCES_PER_MACHINE);
    all.sort_by_key(|&(&key, instance)| (instance.trouble.last.is_none(), key));
    all.into_iter().map(|(&key, _)| key).collect()
}

fn read_again(
    store: &Store,
    listed: &[Vec<InstanceKey>],
    files: &[PathBuf],
) -> io::Result<BTreeMap<InstanceKey, History>> {
    let all = store.types.iter().zip(listed);
    let all = all.flat_map(|(kind, keys)| keys.iter().map(|&key| (key, &kind.instances[&key])));
    let wanted = all.filter(|(key, instance)| {
        instance.history.was_trimmed
            && (instance.trouble.last.is_some() || store.name(*key).label.is_some())
    });
    let mut by_process = BTreeMap::<u64, Vec<(u32, u32)>>::new();
    for (key, instance) in wanted.take(MOST_READ_AGAIN) {
        by_process
            .entry(key >> 32)
            .or_default()
            .push((key as u32, instance.last.0));
    }
    let mut fuller = BTreeMap::new();
    for (process, instances) in by_process {
        let keys = instances
            .iter()
            .map(|&(instance, _)| process << 32 | u64::from(instance));
        fuller.extend(keys.zip(recording::histories(&files[process as usize], &instances)?));
    }
    fuller.retain(|_, history| history.len() > 0);
    Ok(fuller)
}

fn export(
    store: &Store,
    kind: &MachineType,
    keys: &[InstanceKey],
    histories: &[&History],
    share: usize,
) -> Exported {
    let everyone = Filter {
        with_gone: true,
        state: None,
        search: "",
        held: keys,
        most: keys.len(),
    };
    let machine = &kind.description;
    let life = |(&key, history): (&InstanceKey, &&History)| {
        let places = chosen(history, share).into_iter();
        Life {
            timeline: timeline(store, key, history, places.clone()),
            moments: places
                .filter_map(|at| moment(store, key, history, at))
                .collect(),
        }
    };
    Exported {
        chart: Chart::new(machine, &[]),
        crowd: view::crowd(store, kind, &everyone),
        lives: keys.iter().zip(histories).map(life).collect(),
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
