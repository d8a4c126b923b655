//! The rows: their sources, triggers, guards and bodies.

use super::code::Scope;
use super::{Generator, event};
use crate::spec::*;

impl Generator {
    pub(super) fn add_rows(&mut self) {
        for _ in 0..self.rng.usize(7..=28) {
            let source = self.source();
            let trigger = self.trigger(&source);
            let row = self.row(source, trigger);
            self.spec.rows.push(row);
        }
        for state in 0..self.spec.states.len() {
            if self.spec.can_finish(state) && self.chance(self.eagerness_for_done(state)) {
                let row = self.row(vec![alone(state)], Trigger::Done);
                self.spec.rows.push(row);
            }
        }
        for _ in 0..self.rng.usize(..8) {
            self.add_rows_for_one_event();
        }
        for _ in 0..self.rng.usize(..6) {
            self.add_row_into_another_region();
        }
        self.add_join();
        self.add_failed_rows();
        self.rng.shuffle(&mut self.spec.rows);
        self.add_choice();
    }

    fn eagerness_for_done(&self, state: StateIndex) -> u8 {
        let has_more = self.spec.states[state].script.is_some() || !self.spec.is_leaf(state);
        if has_more { 75 } else { 10 }
    }

    fn add_failed_rows(&mut self) {
        if self.spec.fallible && self.chance(70) {
            for _ in 0..self.rng.usize(2..8) {
                let (source, before) = (
                    self.source(),
                    self.chance(30).then(|| self.rng.usize(2..12)),
                );
                let row = self.row(source, Trigger::Failed(before));
                self.spec.rows.push(row);
            }
        }
    }

    pub(super) fn row(&mut self, source: Vec<Alternative>, trigger: Trigger) -> Row {
        let per_cent = match trigger {
            Trigger::None if self.has_parallel_condition(&source) && self.chance(25) => None,
            Trigger::None => Some(self.rng.u8(5..25)),
            Trigger::For(_) => Some(self.rng.u8(75..95)),
            _ => self.chance(45).then(|| self.rng.u8(30..80)),
        };
        let priority = if self.chance(25) {
            self.rng.i32(-2..=2)
        } else {
            0
        };
        Row {
            priority,
            cfg: self.chance(8).then(|| self.rng.bool()),
            guard: per_cent.map(|per_cent| self.guard(&source, per_cent)),
            body: self.body(&source, &trigger),
            source,
            trigger,
        }
    }

    /// Chance alone would seldom bring these together.
    pub(super) fn parallel_states(&mut self) -> Option<[StateIndex; 2]> {
        let first = self.any_state();
        let second = self.state_where(|spec, state| spec.parallel(first, state))?;
        Some([first, second])
    }

    fn add_rows_for_one_event(&mut self) {
        let kind = self.rng.usize(..self.spec.event_kinds);
        let both_defer = self.features.defer && self.chance(20);
        for state in self.parallel_states().into_iter().flatten() {
            let pattern = match Event::has_tag(kind) && self.rng.bool() {
                true => EventPattern::Bind(kind),
                false => EventPattern::OneOf(vec![kind]),
            };
            let mut row = self.row(vec![alone(state)], Trigger::Event(pattern));
            if both_defer {
                row.body = self.deferral(&Scope::default());
            }
            self.spec.rows.push(row);
        }
    }

    fn add_row_into_another_region(&mut self) {
        if let Some([from, to]) = self.parallel_states() {
            let mut row = self.row(vec![alone(from)], Trigger::None);
            row.guard = Some(self.guard(&row.source, 40));
            row.body = Body::Run(Vec::new(), vec![Some(Target::Go(vec![self.place(to)]))]);
            self.spec.rows.push(row);
        }
    }

    fn add_join(&mut self) {
        if let Some([own, other]) = self.parallel_states() {
            let mut source = alone(own);
            source
                .conditions
                .extend(alone(other).own.map(Condition::Is));
            let row = self.row(vec![source], Trigger::Done);
            self.spec.rows.push(row);
        }
    }

    /// Such a condition counts as a guard, so the row is in no cycle.
    pub(super) fn has_parallel_condition(&self, source: &[Alternative]) -> bool {
        source.iter().all(|alternative| {
            let is_parallel =
                |own| (alternative.required()).any(|it| self.spec.parallel(own, it.state));
            alternative.own_state().is_some_and(is_parallel)
        })
    }

    /// At most one, whose unguarded row leads out of it, so that there is no cycle.
    fn add_choice(&mut self) {
        let from = self.state_where(Spec::is_leaf).expect("there are leaves");
        let to = self.state_where(|spec, state| spec.exclusive(from, state));
        let Some(to) = to.filter(|_| self.chance(60)) else {
            return;
        };
        for _ in 0..self.rng.usize(..3) {
            let mut row = self.row(vec![alone(from)], Trigger::None);
            (row.priority, row.guard) = (0, Some(self.guard(&row.source, 40)));
            self.spec.rows.push(row);
        }
        let target = Target::Go(vec![self.place(to)]);
        self.spec.rows.push(Row {
            priority: 0,
            cfg: None,
            source: vec![alone(from)],
            trigger: Trigger::None,
            guard: None,
            body: Body::Bare(Some(target)),
        });
    }

    fn source(&mut self) -> Vec<Alternative> {
        let anywhere = |conditions| {
            vec![Alternative {
                own: None,
                conditions,
            }]
        };
        // These rows take every leaf, and so keep an event from reaching several regions.
        let rarity = if self.spec.has_regions() { 160 } else { 100 };
        let states = match (self.rng.u8(..rarity), self.any_parent()) {
            (0..13, _) => return anywhere(Vec::new()),
            (13..26, _) => {
                let mut source: Vec<_> = anywhere(vec![none_of(self.few_states(|_, _| true))]);
                if self.features.conditions && self.chance(25) {
                    let condition = self.condition(&source[0], true);
                    source[0].conditions.extend(condition);
                }
                return source;
            }
            (26..48, Some(parent)) => vec![parent],
            _ => self.few_states(|_, _| true),
        };
        let mut source: Vec<_> = states.iter().map(|&state| alone(state)).collect();
        // The reference doesn't say which of two such states counts if only the second one fits.
        if matches!(*states, [first, second] if self.spec.nested(first, second)) {
            return source;
        }
        let field = self.field_pattern(&states, true);
        for (alternative, &state) in source.iter_mut().zip(&states) {
            alternative.own = Some(StatePattern { state, field });
            while alternative.conditions.len() < 2 && self.chance(30) {
                let Some(condition) = self.condition(alternative, states.len() == 1) else {
                    break;
                };
                alternative.conditions.push(condition);
            }
        }
        source
    }

    fn condition(&mut self, so_far: &Alternative, may_bind: bool) -> Option<Condition> {
        let required: Vec<_> = so_far.required().map(|it| it.state).collect();
        let excluded: Vec<_> = so_far.excluded().map(|it| it.state).collect();
        let is_open = |spec: &Spec, state| {
            let is_decided =
                |&it: &StateIndex| spec.exclusive(it, state) || spec.contains(state, it);
            !required.iter().any(is_decided) && !excluded.iter().any(|&it| spec.nested(it, state))
        };
        if !self.features.conditions || self.chance(30) {
            let states = self.few_states(is_open);
            return (!states.is_empty()).then(|| none_of(states));
        }
        let state = self.state_where(is_open)?;
        if self.spec.states[state].number.is_some() && self.chance(50) {
            let field = Some(FieldPattern::AtMost(state, self.rng.u8(..3)));
            return Some(Condition::Not(vec![StatePattern { state, field }]));
        }
        let field = self.field_pattern(&[state], false).filter(|&field| {
            let mut earlier = so_far.required().filter_map(|it| it.field);
            let is_named_twice = earlier.any(|it| it.number_owner() == field.number_owner());
            !is_named_twice && (may_bind || !matches!(field, FieldPattern::Bind(_)))
        });
        Some(Condition::Is(StatePattern { state, field }))
    }

    /// One that each of the states can have.
    fn field_pattern(&mut self, states: &[StateIndex], is_own: bool) -> Option<FieldPattern> {
        let name = self.pick(&CARGO_NAMES);
        let all_see_cargo = (states.iter()).all(|&it| self.spec.cargo_owner(it, name).is_some());
        if is_own && all_see_cargo && self.chance(35) {
            return Some(FieldPattern::BindCargo(name));
        }
        let owner = self.state_where(|spec, owner| {
            spec.states[owner].number.is_some()
                && states.iter().all(|&state| spec.contains(owner, state))
        })?;
        match self.rng.u8(..100) {
            0..40 => Some(FieldPattern::Bind(owner)),
            40..70 => Some(FieldPattern::AtMost(owner, self.rng.u8(1..3))),
            _ => None,
        }
    }

    fn row_scope(&self, alternative: &Alternative) -> Scope {
        let numbers = alternative.required().filter_map(|it| match it.field? {
            FieldPattern::Bind(owner) => Some(owner),
            _ => None,
        });
        Scope {
            numbers: numbers.collect(),
            cargoes: Vec::from_iter(alternative.bound_cargo()),
            has_state: alternative.own.is_some() || !self.spec.has_regions(),
            only_reads: false,
        }
    }

    fn trigger(&mut self, source: &[Alternative]) -> Trigger {
        let scope = self.row_scope(&source[0]);
        let delay = self.delay(&scope);
        let uses = &self.features;
        match (self.rng.u8(..100), scope.has_state) {
            (0..6, true) if uses.drawn_once => Trigger::AfterOnce(delay),
            (0..20, true) if uses.timers => Trigger::After(delay),
            (20..27, true) if uses.stretches => Trigger::For(delay),
            (27..35, true) if uses.finish => Trigger::Done,
            (35..49, _) => Trigger::None,
            _ => Trigger::Event(self.event_pattern()),
        }
    }

    fn event_pattern(&mut self) -> EventPattern {
        let first = event(&mut self.rng, &self.spec);
        let next_kind = (first.kind + 1) % self.spec.event_kinds;
        match (self.rng.u8(..100), Event::has_tag(first.kind)) {
            (0..6, _) => EventPattern::Any,
            (6..10, _) => EventPattern::Whole,
            (10..28, _) => EventPattern::OneOf(vec![first.kind, next_kind]),
            (28..60, true) => EventPattern::Bind(first.kind),
            (60..75, true) => EventPattern::Exactly(first),
            _ => EventPattern::OneOf(vec![first.kind]),
        }
    }

    fn guard(&mut self, source: &[Alternative], per_cent: u8) -> Guard {
        let states: Vec<_> = source.iter().filter_map(Alternative::own_state).collect();
        let quiet = matches!(*states, [first, second] if !self.spec.exclusive(first, second));
        let scope = Scope {
            has_state: self.row_scope(&source[0]).has_state,
            only_reads: self.spec.accepts,
            ..Scope::default()
        };
        let actions = (!quiet && self.chance(35)).then(|| self.actions(&scope));
        Guard {
            actions: actions.unwrap_or_default(),
            per_cent,
            quiet,
            unless_in: None,
        }
    }

    fn deferral(&mut self, scope: &Scope) -> Body {
        let is_timed = self.features.timed_defer && self.chance(60);
        Body::Defer(Deferral {
            lifetime: is_timed.then(|| self.delay(scope)),
        })
    }

    fn body(&mut self, source: &[Alternative], trigger: &Trigger) -> Body {
        if matches!(trigger, Trigger::Event(_)) && self.features.defer && self.chance(27) {
            return self.deferral(&self.row_scope(&source[0]));
        }
        let (targets, can_stay) = match self.rng.u8(..100) {
            0..18 if !matches!(trigger, Trigger::None) => (0, true),
            18..32 => (1, true),
            32..40 => (2, false),
            40..44 => (2, true),
            _ => (1, false),
        };
        let mut endings: Vec<_> = (0..targets).map(|_| Some(self.target(source))).collect();
        endings.extend(can_stay.then_some(None));
        if endings.len() == 1 && self.chance(self.features.bare_rows) {
            return Body::Bare(endings.remove(0));
        }
        self.rng.shuffle(&mut endings);
        Body::Run(self.actions(&self.row_scope(&source[0])), endings)
    }
}

pub fn alone(state: StateIndex) -> Alternative {
    Alternative {
        own: Some(StatePattern { state, field: None }),
        conditions: Vec::new(),
    }
}

fn none_of(states: Vec<StateIndex>) -> Condition {
    let plain = |state| StatePattern { state, field: None };
    Condition::Not(states.into_iter().map(plain).collect())
}
