extern crate std;

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::format;
use std::vec::Vec;

use super::construct::{edge, graph};

static COMPARISONS: AtomicUsize = AtomicUsize::new(0);

/// Any search through the states or the edges compares ids, so counting that measures the work.
#[derive(Clone, Copy)]
struct Id(usize);

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        COMPARISONS.fetch_add(1, Relaxed);
        self.0 == other.0
    }
}

fn leak<T, const N: usize>(item: impl Fn(usize) -> T) -> &'static [T; N] {
    let items: Vec<_> = (0..N).map(item).collect();
    items.leak().first_chunk().unwrap()
}

/// Every tenth state is a parent. Each state has an arrow, and two loops that are far apart in the rows.
fn work_to_draw<const STATES: usize, const EDGES: usize>() -> usize {
    let states = leak::<_, STATES>(Id);
    let edges = leak::<_, EDGES>(|index| {
        let source = index % STATES;
        let target = if index < STATES { source * 7 } else { source };
        edge(Id(source), "+ Go", "", Id(target % STATES))
    });
    let parent = |Id(id)| (id % 10 != 0).then_some(Id(id / 10 * 10));
    let graph = graph(states, |_| "A", parent, |id| id.0, edges);

    COMPARISONS.store(0, Relaxed);
    let text = format!("{}{}", graph.mermaid(), graph.dot());
    assert_eq!(text.matches("Go").count(), 2 * EDGES);
    COMPARISONS.load(Relaxed)
}

#[test]
fn drawing_takes_work_in_proportion_to_the_machine() {
    let (small, large) = (work_to_draw::<100, 300>(), work_to_draw::<1_000, 3_000>());
    assert!(large <= 11 * small, "{small} comparisons grew to {large}");
}
