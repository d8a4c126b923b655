//! Checks that situations which look the same are the same, by playing on from both.

use std::any::type_name;
use std::collections::BTreeMap;
use std::fmt::Debug;

use fastrand::Rng;

use crate::found::cut;
use crate::graph::Node;
use crate::panics;
use crate::player::{Fault, Fingerprint, Play, Playable, Player, Situation, shown};
use crate::random::Habit;
use crate::search::Search;

const MOST_KINDS: usize = 512;
const KEPT_OF_A_KIND: usize = 4;
/// The moves that any check may take. After a long search it gets more.
const LEAST_EFFORT: usize = 2_000;

/// A move that led to a situation like one that had been met.
#[derive(Clone, Copy)]
pub struct Merge {
    pub from: Node,
    pub by: usize,
    pub to: Node,
    pub fingerprint: Fingerprint,
}

/// The first and a few more of each kind, with how many there were. Most merges are of moves that do
/// nothing, and would crowd out the one row that rolls dice.
#[derive(Default)]
pub struct Merges(BTreeMap<(usize, u64), (usize, Vec<Merge>)>);

impl Merges {
    pub fn offer(&mut self, merge: Merge, kind: u64, rng: &mut Rng) {
        let kind = (merge.by, kind);
        if self.0.len() >= MOST_KINDS && !self.0.contains_key(&kind) {
            return;
        }
        let (count, kept) = self.0.entry(kind).or_default();
        *count += 1;
        if kept.len() < KEPT_OF_A_KIND {
            kept.push(merge);
        } else if let Some(place) = kept.get_mut(rng.usize(1..*count)) {
            *place = merge;
        }
    }
}

impl<M: Playable<E>, W: Clone + Debug, E> Player<'_, '_, M, W, E> {
    /// Says why the search proves nothing, if it doesn't. It began at the end of `opening`.
    pub fn check_merges(&mut self, search: &Search, opening: &[usize]) -> Option<String> {
        let (kinds, searched) = (&search.merges.0, self.moves_tried);
        let effort = LEAST_EFFORT + search.graph.len() / 8;
        let share = effort / kinds.len().max(1);
        let play_to = |node| [opening, &search.graph.play_to(node)].concat();
        for round in 0..2 * KEPT_OF_A_KIND {
            for (_, kept) in kinds.values() {
                // In a deep search, it is getting back to the two that costs.
                if self.moves_tried - searched > searched.max(10 * effort as u64) / 2 && round > 1 {
                    return None;
                }
                let merge = kept[round.saturating_sub(1) % kept.len()];
                let plays = [
                    play_to(merge.to),
                    [play_to(merge.from), vec![merge.by]].concat(),
                ];
                let sequel: Play = if round == 0 {
                    // What changed something unseen may do so again, until that shows.
                    let shared = plays[0].iter().zip(&plays[1]).take_while(|(a, b)| a == b);
                    let detour = plays[1][shared.count()..].iter().copied();
                    detour.cycle().take((share / 2).max(16)).collect()
                } else {
                    let habit = Habit::new(self.explorer.moves.len(), &mut self.rng);
                    habit.take((share / 8).max(16)).collect()
                };
                if let Some(cause) = self.play_on(&plays, merge.fingerprint, &sequel) {
                    return Some(cause);
                }
            }
        }
        None
    }

    fn play_on(
        &mut self,
        plays: &[Play; 2],
        print: Fingerprint,
        sequel: &[usize],
    ) -> Option<String> {
        let [mut first, mut second] = [self.after(&plays[0]), self.after(&plays[1])];
        for (play, situation) in plays.iter().zip([&mut first, &mut second]) {
            if self.fingerprint(situation) != Ok(print) {
                return Some(format!(
                    "The play {} ended differently when it was played again. So a clone of `{}` or of the machine \
                     shares something with the original, or the code depends on something outside them.",
                    self.names(play),
                    type_name::<W>(),
                ));
            }
        }
        for (at, &next) in sequel.iter().enumerate() {
            let step = self.make(next, &mut first, None);
            let (dt, fault) = step.map(|it| (it.dt, it.fault)).unwrap_or_default();
            let look = self.look(&first, fault.as_ref());
            // Their clocks may differ by rounding, which must not reach an `update`.
            let other_fault = self.make(next, &mut second, dt).and_then(|it| it.fault);
            let other_look = self.look(&second, other_fault.as_ref());
            if look != other_look {
                return Some(self.parting(plays, &sequel[..=at], [look, other_look]));
            }
            if fault.is_some() {
                break;
            }
        }
        None
    }

    /// All that can be seen of a situation but its clocks, which may differ where nothing can tell.
    fn look(&mut self, situation: &Situation<M, W>, fault: Option<&Fault>) -> String {
        self.text.clear();
        let _ = panics::catch(|| self.write_key(&situation.world));
        let mut look = without_clocks(&shown(&situation.machine)) + " with " + &self.text;
        if let Some(fault) = fault {
            return format!("{} {look}", self.describe(fault));
        }
        for ((name, _), _) in self
            .explorer
            .goals
            .iter()
            .zip(&self.at_goal)
            .filter(|it| *it.1)
        {
            look = format!("at the goal {name:?}: {look}");
        }
        look
    }

    fn parting(&self, plays: &[Play; 2], sequel: &[usize], looks: [String; 2]) -> String {
        let world = type_name::<W>();
        let cause = match self.explorer.key {
            Some(_) => {
                format!("the `.key(..)` of `{world}`, or the `Debug` of a field of the machine")
            }
            None => format!("the `Debug` of `{world}`, or of a field of the machine"),
        };
        format!(
            "Two situations that looked the same went different ways. So {cause}, hides some state, \
             as that of a random generator may. Give a `.key(..)` that shows all of it.\n  \
             After {} and after {} they looked the same. After a further {} they were:\n    {}\n    {}",
            self.names(&plays[0]),
            self.names(&plays[1]),
            self.names(sequel),
            cut(&looks[0], 400),
            cut(&looks[1], 400),
        )
    }
}

/// Only the text reaches the clocks of the paths and machines that are suspended.
fn without_clocks(text: &str) -> String {
    let mut text = text.to_owned();
    for (start, end) in [
        ("clocks: [", ']'),
        ("since: [", ']'),
        ("Expiry { age: ", ','),
    ] {
        let mut from = 0;
        while let Some(at) = text[from..].find(start) {
            from += at + start.len();
            let length = text[from..].find(end).unwrap_or(0);
            text.replace_range(from..from + length, "..");
        }
    }
    text
}
