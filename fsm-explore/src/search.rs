//! Visits every situation, nearest first, and decides what that proves.

use std::collections::VecDeque;
use std::fmt::Debug;

use crate::found::{End, Found};
use crate::graph::{Graph, NOWHERE, Node, UNKNOWN};
use crate::merges::{Merge, Merges};
use crate::panics;
use crate::player::{Failure, Fault, Playable, Player, Situation, Step, shown};

pub struct Search {
    pub graph: Graph,
    pub merges: Merges,
    /// The first that a move led to.
    failure: Option<Failure>,
    end: End,
}

impl<M: Playable<E>, W: Clone + Debug, E> Player<'_, '_, M, W, E> {
    pub fn explore(mut self) -> Found {
        let mut search = self.search(&[]);
        let doomed = search.graph.first_doomed().map(|(node, goal)| Failure {
            fault: Fault::Doomed(goal),
            play: search.graph.play_to(node),
        });
        let parting = self.check_merges(&search, &[]);
        let (mut failure, mut end) = (search.failure, search.end);
        match parting {
            Some(parting) => end = End::Parted(parting),
            None => {
                failure = failure
                    .into_iter()
                    .chain(doomed)
                    .min_by_key(|it| it.play.len())
            }
        }
        let is_random = failure.is_none() && !matches!(end, End::Everywhere);
        if is_random {
            failure = self.play_at_random();
        }
        self.found(failure, end, is_random, search.graph.len())
    }

    pub fn replay(mut self, play: &[usize]) -> Found {
        let mut failure = self.first_failure(play.iter().copied());
        let failing = |fault| {
            let play = play.to_vec();
            Some(Failure { fault, play })
        };
        if failure.is_none() {
            let situation = &mut self.after(play);
            failure = self.fingerprint(situation).err().and_then(failing);
        }
        if failure.is_none() && !self.explorer.goals.is_empty() {
            let mut search = self.search(play);
            if let Some((0, goal)) = search.graph.first_doomed() {
                let is_sure = self.check_merges(&search, play).is_none();
                failure = failing(Fault::Doomed(goal)).filter(|_| is_sure);
            }
        }
        self.found(failure, End::Replayed(play.to_vec()), false, 0)
    }

    /// Searches from the end of `opening`.
    fn search(&mut self, opening: &[usize]) -> Search {
        loop {
            self.heard.begin_search();
            let search = self.search_once(opening);
            if !self.heard.is_stale {
                return search;
            }
        }
    }

    fn search_once(&mut self, opening: &[usize]) -> Search {
        let explorer = self.explorer;
        let (moves, goals) = (explorer.moves.len(), explorer.goals.len());
        let mut search = Search {
            graph: Graph::new(moves, goals),
            merges: Merges::default(),
            failure: None,
            end: End::Everywhere,
        };
        let mut frontier = Frontier::new();
        let (mut start, mut step) = self.start();
        for &next in opening {
            step = self.make(next, &mut start, None).unwrap_or(step);
        }
        self.arrive(start, step, None, &mut search, &mut frontier);

        let most_nodes = explorer.most_situations.min(search.graph.most_nodes());
        let mut from = 0;
        while let Some(situation) = frontier.waiting.pop_front() {
            // A goal may have been lost in fewer moves, which only the rest of the search can tell.
            if search.failure.is_some() && goals == 0 {
                break;
            }
            // By going on for a while, it learns of several clocks at the cost of one search.
            if self.heard.is_stale && from >= 256 && Node::is_power_of_two(from) {
                break;
            }
            if search.graph.len() > most_nodes {
                search.end = End::OutOfSituations;
                break;
            }
            if frontier.bytes() > explorer.most_bytes {
                search.end = End::OutOfMemory;
                break;
            }
            for by in 0..moves {
                let origin = Some((from, by));
                let to = match panics::catch(|| situation.clone()) {
                    Ok(mut next) => match self.make(by, &mut next, None) {
                        Some(step) => self.arrive(next, step, origin, &mut search, &mut frontier),
                        None => NOWHERE,
                    },
                    Err(message) => search.fail(Fault::Panic(message), origin),
                };
                search.graph.add_edge(to);
            }
            from += 1;
        }
        if search.failure.is_some() && matches!(search.end, End::Everywhere) {
            search.end = End::Failure;
        }
        search
    }

    /// Takes in what a move has led to. `origin` is that move's node and number, or `None` at the start.
    fn arrive(
        &mut self,
        mut situation: Situation<M, W>,
        step: Step<M::Time>,
        origin: Option<(Node, usize)>,
        search: &mut Search,
        frontier: &mut Frontier<M, W>,
    ) -> Node {
        match step.fault {
            // Play can go on from there, and may yet reach a goal.
            Some(fault @ Fault::Rule(_)) => _ = search.fail(fault, origin),
            Some(fault) => return search.fail(fault, origin),
            None => {}
        }
        let fingerprint = match self.fingerprint(&mut situation) {
            Ok(fingerprint) => fingerprint,
            Err(fault) => return search.fail(fault, origin),
        };
        let (from, by) = origin.unwrap_or_default();
        if let Some(to) = search.graph.find(fingerprint) {
            let merge = Merge {
                from,
                by,
                to,
                fingerprint,
            };
            search.merges.offer(merge, step.kind, &mut self.rng);
            return to;
        }
        frontier.spent += search.graph.bytes_for_node() + self.text.len();
        // A key may leave out most of what a situation holds, so now and then one is weighed whole.
        if search.graph.len() % 256 == 0 {
            let text = shown(&(&situation.machine, &situation.world));
            frontier.weight = size_of_val(&situation) + text.len();
        }
        frontier.waiting.push_back(situation);
        search.graph.add(fingerprint, from, by, &self.at_goal)
    }
}

impl Search {
    fn fail(&mut self, fault: Fault, origin: Option<(Node, usize)>) -> Node {
        self.failure.get_or_insert_with(|| {
            let play = origin.map(|(from, by)| [self.graph.play_to(from), vec![by]].concat());
            let play = play.unwrap_or_default();
            Failure { fault, play }
        });
        UNKNOWN
    }
}

/// The situations that have yet to be played from, which are the only ones that are kept whole.
struct Frontier<M, W> {
    waiting: VecDeque<Situation<M, W>>,
    /// About how many bytes each of those takes.
    weight: usize,
    /// On all the situations so far. It counts their text, which isn't kept, so that it bounds the time too.
    spent: usize,
}

impl<M, W> Frontier<M, W> {
    fn new() -> Self {
        Self {
            waiting: VecDeque::new(),
            weight: 0,
            spent: 0,
        }
    }

    fn bytes(&self) -> usize {
        (self.spent).saturating_add(self.weight.saturating_mul(self.waiting.len()))
    }
}
