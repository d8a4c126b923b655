//! Which row fires, for an event or in a poll.

use super::{Fallible, Interpreter, Rule, Verdict, Visit};
use crate::spec::*;

impl Interpreter<'_> {
    pub(super) fn dispatch(&mut self, event: Event) -> Fallible<Verdict> {
        for index in self.spec.row_order() {
            let row = &self.spec.rows[index];
            let wanted = matches!(&row.trigger, Trigger::Event(pattern) if pattern.matches(event));
            if wanted && self.source_matches(row) && self.guard_holds(index)? {
                return self.run_body(index, Some(event));
            }
        }
        Ok(Verdict::Unhandled)
    }

    /// Returns whether it took a transition.
    pub(super) fn poll(&mut self) -> Fallible<bool> {
        let request = self.request.take();
        let mut interrupts_held = false;
        let mut moved = false;
        for index in self.spec.row_order() {
            let row = &self.spec.rows[index];
            let outranks_request = request.is_none_or(|(_, priority)| row.priority > priority);
            if moved || (!outranks_request && !interrupts_held) {
                break;
            }
            moved = match row.trigger {
                Trigger::Event(_) => false,
                Trigger::None => self.poll_untriggered(index, &mut interrupts_held)?,
                Trigger::After(_) | Trigger::Done => self.poll_triggered(index)?,
            };
        }
        match request {
            None => {}
            Some(_) if moved || interrupts_held => self.reach(Rule::RequestDropped),
            Some((leaf, _)) => {
                self.reach(Rule::RequestTaken);
                self.take(Target::Go(leaf.into()), 0)?;
                moved = true;
            }
        }
        Ok(moved)
    }

    fn poll_untriggered(&mut self, index: usize, interrupts_held: &mut bool) -> Fallible<bool> {
        let row = &self.spec.rows[index];
        if !self.source_matches(row) {
            return Ok(false);
        }
        let interrupting: Vec<_> = (row.targets())
            .filter(|&target| self.interrupts(&row.source, target))
            .collect();
        if !interrupting.is_empty() && *interrupts_held {
            self.reach(Rule::InterruptHeldBack);
            return Ok(false);
        }
        if !self.guard_holds(index)? {
            return Ok(false);
        }
        if interrupting.iter().any(|&target| self.has_arrived(target)) {
            *interrupts_held = true;
            return Ok(false);
        }
        if !interrupting.is_empty() {
            self.reach(Rule::InterruptFires);
        }
        let verdict = self.run_body(index, None)?;
        self.follow(verdict)?;
        Ok(matches!(verdict, Verdict::Take(_)))
    }

    /// Whether this target makes an interrupt of a row with this source and no trigger.
    fn interrupts(&self, source: &Source, target: Target) -> bool {
        let spec = self.spec;
        let (Target::Go(place) | Target::Push(place) | Target::Reset(place)) = target else {
            return false;
        };
        let mut target_leaves = spec
            .leaves()
            .filter(|&leaf| spec.contains(place.state, leaf));
        match source {
            Source::OneOf(states) if states.contains(&place.state) => false,
            Source::Within(parent, _) if *parent == place.state => false,
            Source::OneOf(states) => target_leaves.any(|leaf| {
                (states.iter()).any(|&state| !spec.is_leaf(state) && spec.contains(state, leaf))
            }),
            _ => target_leaves.any(|leaf| spec.includes(source, leaf)),
        }
    }

    fn has_arrived(&mut self, target: Target) -> bool {
        let is_in = |path: &[Visit], place: Place| path.iter().any(|it| it.state == place.state);
        match target {
            Target::Push(place) if self.suspended.iter().any(|path| is_in(path, place)) => {
                self.reach(Rule::InterruptTargetSuspended);
                true
            }
            Target::Go(place) | Target::Push(place) | Target::Reset(place) => {
                is_in(&self.active, place)
            }
            Target::Pop => false,
        }
    }

    fn poll_triggered(&mut self, index: usize) -> Fallible<bool> {
        let row = &self.spec.rows[index];
        let Some(level) = self.source_level(&row.source) else {
            return Ok(false);
        };
        let clock = self.active[level].clock;
        let seen = self.active[level].seen_clocks.insert(index, clock);
        let Some(overshoot) = self.due_since(&row.trigger, level) else {
            return Ok(false);
        };
        if !self.field_matches(row) {
            self.active[level].held_back_rows.insert(index);
            return Ok(false);
        }
        if self.active[level].used_up_rows.contains(&index) {
            self.reach(Rule::OncePerVisitUsedUp);
            return Ok(false);
        }

        let fires = self.spec.includes(&row.source, self.leaf()) && self.guard_holds(index)?;
        let verdict = if fires {
            self.run_body(index, None)?
        } else {
            Verdict::Unhandled
        };
        let Verdict::Take(target) = verdict else {
            self.active[level].held_back_rows.insert(index);
            if fires && row.targets().next().is_none() {
                self.active[level].used_up_rows.insert(index);
            }
            return Ok(false);
        };

        // If the transition leaves the state, the mark goes with the visit.
        self.active[level].used_up_rows.insert(index);
        let was_past = seen.is_some_and(|seen| seen > 0 && seen >= clock - overshoot);
        let held_back = was_past || self.active[level].held_back_rows.contains(&index);
        match (overshoot, held_back) {
            _ if matches!(row.trigger, Trigger::Done) => self.reach(Rule::DoneFires),
            (0, _) => {}
            (_, true) => self.reach(Rule::OvershootHeldBack),
            (_, false) => self.reach(Rule::OvershootHandedOn),
        }
        self.take(target, if held_back { 0 } else { overshoot })?;
        Ok(true)
    }

    fn due_since(&mut self, trigger: &Trigger, level: usize) -> Option<Ticks> {
        let delay = match *trigger {
            Trigger::After(Delay::Fixed(ticks)) => ticks,
            Trigger::After(Delay::Field(owner)) => Ticks::from(*self.field(owner)),
            _ => return self.active[level].finished.then_some(0),
        };
        self.active[level].clock.checked_sub(delay)
    }

    /// The level of the state whose clock and marks the row uses, if that state is active.
    fn source_level(&self, source: &Source) -> Option<usize> {
        match source {
            Source::OneOf(states) => states.iter().find_map(|&state| self.level_of(state)),
            Source::Within(parent, _) => self.level_of(*parent),
            Source::Any | Source::AnyBut(_) => Some(self.leaf_level()),
        }
    }

    fn source_matches(&mut self, row: &Row) -> bool {
        self.spec.includes(&row.source, self.leaf()) && self.field_matches(row)
    }

    fn field_matches(&mut self, row: &Row) -> bool {
        match row.field {
            Some(FieldPattern::AtMost(owner, most)) if *self.field(owner) > most => {
                self.reach(Rule::FieldPatternFails);
                false
            }
            _ => true,
        }
    }

    fn guard_holds(&mut self, index: usize) -> Fallible<bool> {
        let row = &self.spec.rows[index];
        let Some(guard) = &row.guard else {
            return Ok(true);
        };
        self.run_row_actions(row, &guard.actions)?;
        Ok(self.world.guard(index, guard.per_cent))
    }

    fn run_row_actions(&mut self, row: &Row, actions: &[Action]) -> Fallible {
        let level = self.source_level(&row.source).expect("the source matched");
        self.run_actions(actions, level)
    }

    fn run_body(&mut self, index: usize, event: Option<Event>) -> Fallible<Verdict> {
        let row = &self.spec.rows[index];
        self.note_firing(row);
        let (actions, endings) = match &row.body {
            Body::Defer(lifetime) => return Ok(Verdict::Defer(*lifetime)),
            Body::Run(actions, endings) => (actions, endings),
        };
        self.world.log(&format!("row {index}"));
        if let (Trigger::Event(EventPattern::Bind(_)), Some(event)) = (&row.trigger, event) {
            self.world.log(&format!("Tag({})", event.tag));
        }
        self.run_row_actions(row, actions)?;

        let refusal = match endings[self.world.pick(endings.len())] {
            None => return Ok(Verdict::Stay),
            Some(Target::Push(_)) if self.suspended.len() == self.spec.stack => Rule::PushRefused,
            Some(Target::Pop) if self.suspended.is_empty() => Rule::PopRefused,
            Some(target) => return Ok(Verdict::Take(target)),
        };
        self.reach(refusal);
        self.tally.refused = true;
        Ok(Verdict::Refused)
    }

    fn note_firing(&mut self, row: &Row) {
        self.reach(match row.source {
            Source::Any => Rule::SourceAny,
            Source::OneOf(_) => Rule::SourceOneOf,
            Source::AnyBut(_) => Rule::SourceAnyBut,
            Source::Within(..) => Rule::SourceWithin,
        });
        if row.priority != 0 {
            self.reach(Rule::PriorityRowFires);
        }
    }
}
