//! What a machine stores, and where. It stores only what its declaration uses.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::choices::Choices;
use super::room;
use super::script::Script;
use crate::calls::Calls;
use crate::model::{Alternative, Lane, Leaves, Level, Machine, Row, RowId, Scope, StateId, Tree};
use crate::rust;
use crate::syntax::{Entry, HookKind, Op, Time, Trigger};

/// A place in one of the machine's arrays, or a bit of its marks.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot {
    pub index: usize,
    /// An index into [`Slots::named`].
    pub name: usize,
}

/// A bit that says something of a state.
#[derive(Clone, Copy, PartialEq)]
pub struct Flag {
    /// All the states of its level may share it.
    pub bit: Slot,
    /// The state, unless it is known to be active.
    pub if_active: Option<StateId>,
}

#[derive(Default)]
pub struct Slots {
    /// Every slot, with what the expansion calls it.
    pub named: Vec<(String, usize)>,
    pub lanes: Vec<LaneSlots>,
    pub levels: BTreeMap<Level, LevelSlots>,
    rows: HashMap<(RowId, Level), RowSlots>,
    /// For each state, whether it has a clock. A level's clock is zero while its state has none.
    pub is_clocked: Vec<bool>,
    /// The remembered parents, each with the first of its slots: it has one for each of its lanes.
    pub history: BTreeMap<StateId, Slot>,
    pub since: BTreeMap<StateId, Slot>,
    /// For the states of `&` conditions: it was entered or left after the moment that the call is at.
    /// No call ends with one set.
    pub changed: BTreeMap<StateId, Slot>,
    pub choices: Choices,
    pub counts: Counts,
    pub time: Option<Time>,
    /// It has something that can run out.
    pub has_moments: bool,
    /// Or it has a row that may begin at a moment of a machine that runs it.
    pub meets_moments: bool,
    /// Whether the first `enter` hooks have run.
    pub started: bool,
    /// The capacity of the queue of raised events.
    pub raised: Option<usize>,
    pub deferred: Option<usize>,
    /// How many places one deferred event may need.
    pub deferred_copies: usize,
    /// Some `defer` has a time limit.
    pub deferrals_expire: bool,
    /// Zero in a machine that only pops or resets.
    pub stack: Option<usize>,
    pub requests: bool,
}

/// The length of each array.
#[derive(Default)]
pub struct Counts {
    pub leaf_data: usize,
    pub parents: usize,
    pub clocks: usize,
    pub marks: usize,
    pub scripts: usize,
    pub counters: usize,
    pub history: usize,
    pub since: usize,
}

pub struct LaneSlots {
    /// Only with regions, as is the next.
    pub leaf: Option<Slot>,
    /// If any of its leaves has fields.
    pub data: Option<Slot>,
}

/// The storage that the states of one level share.
#[derive(Default)]
pub struct LevelSlots {
    /// Only for parents.
    pub data: Option<Slot>,
    pub clock: Option<Slot>,
    /// Some state of the level is always active, and each has the clock. So any transition may start it.
    pub is_always_clocked: bool,
    pub finished: Option<Slot>,
    /// The state finished at the moment that the call is at. No call ends with it set.
    pub finished_now: Option<Slot>,
    /// The state of a join finished in the present, and the call has yet to get there. One that
    /// `update` finishes keeps it until the next call.
    pub finished_ahead: Option<Slot>,
    /// A state with polled rows and no clock was entered after the moment that the call is at.
    /// No call ends with it set.
    pub ahead: Option<Slot>,
    pub script: Option<ScriptSlots>,
    /// All its bits, those of its rows and scripts included.
    pub marks: Range<usize>,
    pub first_mark: Option<Slot>,
    /// All its times but the clock. They are zero when a visit begins.
    pub times: Vec<Slot>,
}

impl LevelSlots {
    /// The bits that say when its state finished.
    pub fn when_finished(&self) -> [Option<Slot>; 2] {
        [self.finished_now, self.finished_ahead]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct ScriptSlots {
    pub at: Slot,
    /// How long it has been in a timed wait.
    pub timer: Slot,
    /// Of a timed wait whose length is not a constant.
    pub length: Option<Slot>,
    /// Ends a `wait;`.
    pub updated: Option<Slot>,
    /// Each `for` loop around a wait has one, from this index on, outermost first.
    pub first_counter: usize,
    pub counters: usize,
}

/// What a polled row keeps during a visit to its own state.
#[derive(Clone, Copy, Default)]
pub struct RowSlots {
    /// The bit of a row that fires once per visit, or per stretch.
    pub fired: Option<Slot>,
    /// The bit of a timer that can outlast its moment, which says that it has been due.
    pub held: Option<Slot>,
    /// The clock at the last poll, of a timer that can become due long after its time.
    pub seen: Option<Slot>,
    /// For a time that is read once: the bit that says that it has been read, and the length.
    pub drawn: Option<(Slot, Slot)>,
    /// For `for`: the bit that says that a stretch is running, and its clock.
    pub stretch: Option<(Slot, Slot)>,
}

/// The states of one level, and the rows that they are the own states of.
#[derive(Default)]
struct Tenants<'m> {
    states: Vec<StateId>,
    rows: Vec<&'m Row<'m>>,
    finishes: bool,
    /// Something waits for one of them to finish, and for more besides.
    is_joined: bool,
    /// The own states of the polled rows that must know whether those have begun.
    polled: Vec<StateId>,
}

impl Slots {
    pub fn new<'m>(machine: &'m Machine<'m>, scripts: &[Script]) -> Self {
        let (tree, options) = (&machine.tree, machine.options());
        let queue = room::in_queues(machine);
        let defers = || machine.rows.iter().filter_map(|row| row.body.defer);
        let hooks = tree.states.iter().flat_map(|state| state.all_code());
        let calls = (hooks.chain(machine.on_hooks()).map(|hook| hook.calls))
            .chain(machine.rows.iter().map(|row| row.calls))
            .fold(Calls::default(), Calls::and);
        let mut slots = Self {
            time: options.time,
            started: machine.has_hook(HookKind::Enter),
            raised: calls.raise.then_some(queue),
            deferred: defers().next().map(|_| queue),
            deferrals_expire: defers().any(|defer| defer.time.is_some()),
            deferred_copies: room::copies_of_an_event(machine),
            requests: options.requests,
            is_clocked: clocked_states(machine),
            choices: Choices::new(machine),
            ..Self::default()
        };
        slots.has_moments = slots.deferrals_expire
            || (machine.rows.iter()).any(|row| row.trigger.time().is_some())
            || scripts.iter().any(Script::has_timers);
        let timely_sources = slots.choices.timely_sources(machine);
        slots.meets_moments = slots.has_moments || !timely_sources.is_empty();
        slots.add_lanes(tree);
        for (level, tenants) in tenants(machine) {
            slots.add_level(level, &tenants, machine, scripts);
        }
        slots.add_targets(machine);
        slots.add_conditions(&timely_sources, tree);
        for state in &machine.timed_since {
            let name = format!("since_{}", tree[*state].name);
            let slot = slots.take(name, |counts| &mut counts.since);
            slots.since.insert(*state, slot);
        }
        let mut taken = HashSet::new();
        for (name, _) in &mut slots.named {
            *name = rust::text::snake_case(name).to_uppercase();
            while !taken.insert(name.clone()) {
                name.push('_');
            }
        }
        slots
    }

    fn name(&mut self, name: String, index: usize) -> Slot {
        self.named.push((name, index));
        let name = self.named.len() - 1;
        Slot { index, name }
    }

    /// The next free slot of an array.
    fn take(&mut self, name: String, count: impl Fn(&mut Counts) -> &mut usize) -> Slot {
        let count = count(&mut self.counts);
        *count += 1;
        let index = *count - 1;
        self.name(name, index)
    }

    fn add_lanes(&mut self, tree: &Tree) {
        for (lane, leaves) in tree.lanes.iter().enumerate() {
            let name = lane_name(lane, tree);
            let has_data = (tree.states_of(leaves)).any(|leaf| !tree[leaf].fields.is_empty());
            let slots = LaneSlots {
                leaf: tree.has_regions.then(|| self.name(name.clone(), lane)),
                data: (tree.has_regions && has_data)
                    .then(|| self.take(format!("{name}_data"), |counts| &mut counts.leaf_data)),
            };
            self.lanes.push(slots);
        }
    }

    fn add_level(
        &mut self,
        level: Level,
        tenants: &Tenants,
        machine: &Machine,
        scripts: &[Script],
    ) {
        let tree = &machine.tree;
        let states = &tenants.states;
        let stem = match states[..] {
            [only] if !level.is_of_leaves() => tree[only].name.to_string(),
            _ => {
                let lane = tree.has_regions.then(|| lane_name(level.lane, tree) + "_");
                let rest = match level.is_of_leaves() {
                    true => "leaf".to_owned(),
                    false => format!("depth_{}", level.depth),
                };
                lane.unwrap_or_default() + &rest
            }
        };
        let first_mark = self.counts.marks;
        let has_data = states.iter().any(|state| !tree[*state].fields.is_empty());
        let has_clock = states.iter().any(|state| self.is_clocked[*state]);
        let mut slots = LevelSlots {
            data: (has_data && !level.is_of_leaves())
                .then(|| self.take(format!("{stem}_data"), |counts| &mut counts.parents)),
            clock: has_clock
                .then(|| self.take(format!("{stem}_clock"), |counts| &mut counts.clocks)),
            is_always_clocked: has_clock && level.is_of_leaves() && !tree.has_regions,
            finished: (tenants.finishes)
                .then(|| self.take(format!("{stem}_finished"), |counts| &mut counts.marks)),
            ..LevelSlots::default()
        };
        let lacks_clock = tenants.polled.iter().any(|state| !self.is_clocked[*state]);
        slots.finished_now = (self.meets_moments && tenants.finishes)
            .then(|| self.take(format!("{stem}_finished_now"), |counts| &mut counts.marks));
        slots.finished_ahead = (self.meets_moments && tenants.is_joined)
            .then(|| self.take(format!("{stem}_finished_ahead"), |counts| &mut counts.marks));
        slots.ahead = (self.meets_moments && lacks_clock)
            .then(|| self.take(format!("{stem}_ahead"), |counts| &mut counts.marks));
        let scripts: Vec<_> = (scripts.iter())
            .filter(|script| tree.level(script.state) == level)
            .collect();
        slots.script = (!scripts.is_empty()).then(|| self.add_script(&stem, &scripts));
        let script_times = slots
            .script
            .iter()
            .flat_map(|it| [Some(it.timer), it.length]);
        slots.times.extend(script_times.flatten());
        self.add_rows(level, &tenants.rows, &mut slots, machine);
        slots.marks = first_mark..self.counts.marks;
        slots.first_mark =
            (!slots.marks.is_empty()).then(|| self.name(format!("{stem}_marks"), first_mark));
        self.levels.insert(level, slots);
    }

    fn add_script(&mut self, stem: &str, scripts: &[&Script]) -> ScriptSlots {
        let counters = scripts.iter().map(|it| it.counters()).max().unwrap_or(0);
        self.counts.counters += counters;
        ScriptSlots {
            at: self.take(format!("{stem}_script"), |counts| &mut counts.scripts),
            timer: self.take(format!("{stem}_script_timer"), |counts| &mut counts.clocks),
            length: (scripts.iter().any(|script| script.keeps_lengths()))
                .then(|| self.take(format!("{stem}_wait_length"), |counts| &mut counts.clocks)),
            updated: (scripts.iter().any(|script| script.waits_for_updates()))
                .then(|| self.take(format!("{stem}_updated"), |counts| &mut counts.marks)),
            first_counter: self.counts.counters - counters,
            counters,
        }
    }

    /// Rows whose own states share no leaf share their slots.
    fn add_rows(
        &mut self,
        level: Level,
        rows: &[&Row],
        shared: &mut LevelSlots,
        machine: &Machine,
    ) {
        let tree = &machine.tree;
        if rows.is_empty() {
            return;
        }
        let (first_mark, first_time) = (self.counts.marks, self.counts.clocks);
        let mut free_marks = vec![first_mark; tree.leaves.len()];
        let mut free_times = vec![first_time; tree.leaves.len()];
        for row in rows {
            let alternatives: Vec<_> = (row.alternatives.iter())
                .filter(|it| it.level(tree) == level)
                .collect();
            // A parent's slots outlive a change of child, so they are taken in all its leaves.
            let owners = (alternatives.iter())
                .map(|it| it.state.map_or(&it.leaves, |state| &tree[state].leaves));
            let owners: Leaves = owners.collect();
            let needs = Needs::of(row, &alternatives, machine, self.queues_events());
            let owner = alternatives[0].name.map_or("any", |name| name.text);
            let mut take = |purpose: &str, is_time: bool| {
                let (free, first, count) = match is_time {
                    true => (&mut free_times, first_time, &mut self.counts.clocks),
                    false => (&mut free_marks, first_mark, &mut self.counts.marks),
                };
                let index = owners.highest_in(free).unwrap_or(first);
                owners.set_in(free, index + 1);
                let is_new = index == *count;
                *count = (*count).max(index + 1);
                let slot = self.name(format!("{owner}_row_{}_{purpose}", row.id + 1), index);
                shared.times.extend((is_new && is_time).then_some(slot));
                slot
            };

            let slots = RowSlots {
                fired: needs.fired.then(|| take("fired", false)),
                held: needs.held.then(|| take("held", false)),
                seen: needs.seen.then(|| take("seen", true)),
                drawn: row
                    .keeps_its_time()
                    .then(|| (take("drawn", false), take("length", true))),
                stretch: matches!(row.trigger, Trigger::For(_))
                    .then(|| (take("running", false), take("stretch", true))),
            };
            self.rows.insert((row.id, level), slots);
        }
    }

    fn add_conditions(&mut self, sources: &[&Alternative], tree: &Tree) {
        let conditions = sources.iter().flat_map(|source| &source.conditions);
        for state in BTreeSet::from_iter(conditions.map(|it| it.state)) {
            let name = format!("{}_changed", tree[state].name);
            let slot = self.take(name, |counts| &mut counts.marks);
            self.changed.insert(state, slot);
        }
    }

    fn add_targets(&mut self, machine: &Machine) {
        let room = room::in_stack(machine);
        let mut remembered = Vec::new();
        for target in machine.rows.iter().flat_map(Row::known_targets) {
            match target.op {
                Op::Goto => {}
                Op::Push => self.stack = Some(room),
                Op::Pop | Op::Reset => self.stack = self.stack.or(Some(0)),
            }
            let places = target.places.iter();
            remembered.extend(
                places
                    .filter(|it| it.entry != Entry::Initial)
                    .map(|it| it.state),
            );
        }
        remembered.sort_unstable();
        remembered.dedup();
        for parent in remembered {
            let state = &machine.tree[parent];
            let slot = self.name(format!("{}_history", state.name), self.counts.history);
            self.counts.history += state.lanes.len();
            self.history.insert(parent, slot);
        }
    }

    pub fn level(&self, level: Level) -> &LevelSlots {
        &self.levels[&level]
    }

    /// One kind of bit of these levels, for those that have it.
    pub fn flags(
        &self,
        levels: &[(Level, Scope)],
        bit: fn(&LevelSlots) -> Option<Slot>,
    ) -> Vec<Flag> {
        let flag = |&(level, if_active): &(Level, Scope)| {
            let bit = bit(self.level(level))?;
            Some(Flag { bit, if_active })
        };
        levels.iter().filter_map(flag).collect()
    }

    /// Whether a timer of its own can become due long after its time.
    pub fn has_seen_timers(&self) -> bool {
        self.rows.values().any(|row| row.seen.is_some())
    }

    /// For the alternatives of a row whose own states are on this level.
    pub fn row(&self, row: RowId, level: Level) -> RowSlots {
        self.rows.get(&(row, level)).copied().unwrap_or_default()
    }

    pub fn time_type(&self) -> Time {
        self.time.unwrap_or(Time::F32)
    }

    pub fn queues_events(&self) -> bool {
        self.raised.or(self.deferred).is_some()
    }

    /// Whether a float clock makes this derive impossible for the machine.
    pub fn rules_out(&self, derive: &str) -> bool {
        let keeps_time = self.counts.clocks + self.counts.since > 0 || self.deferrals_expire;
        keeps_time
            && matches!(self.time_type(), Time::F32 | Time::F64)
            && ["Eq", "Hash", "Ord"].contains(&derive)
    }
}

/// Which of the optional slots a row with a trigger needs.
struct Needs {
    fired: bool,
    held: bool,
    seen: bool,
}

impl Needs {
    fn of(row: &Row, alternatives: &[&Alternative], machine: &Machine, has_queue: bool) -> Self {
        let tree = &machine.tree;
        let any = |test: &dyn Fn(&Alternative) -> bool| alternatives.iter().any(|it| test(it));

        let has_conditions = any(&|it| it.state.is_some() && !it.conditions.is_empty())
            || any(&|it| !it.outside_conditions(tree).is_empty());
        let may_shrink = !row.keeps_its_time()
            && row
                .trigger
                .time()
                .is_some_and(|length| !rust::is_constant(length));
        let seen = match row.trigger {
            Trigger::For(_) => may_shrink || machine.can_fail(),
            _ => {
                row.is_timer()
                    && (may_shrink || any(&|it| it.can_miss(tree)) || row.can_starve_itself(tree))
            }
        };
        // Other steps may use up the limit while its state stays active.
        let can_starve = has_queue
            || tree.has_regions
            || any(&|it| it.state.is_some_and(|state| !tree[state].is_leaf()));
        let can_be_held =
            row.guard.is_some() || has_conditions || row.can_stay() && !row.targets.is_empty();
        Self {
            fired: row.targets.is_empty()
                || matches!(row.trigger, Trigger::For(_))
                || any(&|alternative| row.can_keep(alternative, tree)),
            held: !seen
                && match row.trigger {
                    Trigger::For(_) => can_starve,
                    _ => row.is_timer() && (can_be_held || can_starve || machine.can_fail()),
                },
            seen,
        }
    }
}

/// Whether a polled row sits out the moments before its own state began.
pub fn waits_for_state(row: &Row, source: &Alternative) -> bool {
    source.state.is_some() || !matches!(row.trigger, Trigger::None)
}

/// A lane is named after the first region that starts in it.
fn lane_name(lane: Lane, tree: &Tree) -> String {
    let mut regions = (0..tree.states.len()).filter(|id| tree.is_region(*id));
    let first = regions.find(|id| tree[*id].lane() == lane);
    first.map_or_else(String::new, |id| tree[id].name.to_string())
}

fn clocked_states(machine: &Machine) -> Vec<bool> {
    let tree = &machine.tree;
    let reads_clock = |state: &crate::model::State| {
        state.attrs.options.clock || state.all_code().any(|hook| hook.calls.elapsed)
    };
    let mut is_clocked: Vec<_> = tree.states.iter().map(reads_clock).collect();
    if (machine.on_every_state.iter()).any(|(_, hook)| hook.calls.elapsed) {
        is_clocked.fill(true);
    }
    let mut for_any_leaf = machine.on_hooks().any(|hook| hook.calls.elapsed);
    for row in (machine.rows.iter()).filter(|row| row.is_timer() || row.calls.elapsed) {
        for alternative in &row.alternatives {
            match alternative.state {
                Some(state) => is_clocked[state] = true,
                None => for_any_leaf = true,
            }
        }
    }
    // Such a machine has `elapsed()`.
    let has_time = machine.options().time.is_some() || is_clocked.contains(&true);
    // Code that passes `fsm` on, to a macro say, is given any clock that its level has.
    let clocked = (0..tree.states.len()).filter(|state| is_clocked[*state]);
    let levels: HashSet<_> = clocked.map(|state| tree.level(state)).collect();
    let in_hooks =
        (0..tree.states.len()).filter(|it| tree[*it].all_code().any(|hook| hook.calls.unknown));
    let rows = machine.rows.iter().filter(|row| row.calls.unknown);
    let in_rows = rows
        .flat_map(|row| &row.alternatives)
        .filter_map(|it| it.state);
    for state in in_hooks.chain(in_rows) {
        is_clocked[state] |= levels.contains(&tree.level(state));
    }
    if for_any_leaf || has_time && !tree.has_regions {
        tree.leaves.iter().for_each(|leaf| is_clocked[*leaf] = true);
    }
    is_clocked
}

fn tenants<'m>(machine: &'m Machine<'m>) -> BTreeMap<Level, Tenants<'m>> {
    let tree = &machine.tree;
    let mut all: BTreeMap<Level, Tenants> = BTreeMap::new();
    for (id, state) in tree.states.iter().enumerate() {
        let tenants = all.entry(tree.level(id)).or_default();
        tenants.states.push(id);
        tenants.finishes |= state.script.is_some() || state.all_code().any(|it| it.calls.finish);
    }
    all.entry(Level::of_leaves(0)).or_default().finishes |=
        machine.on_hooks().any(|hook| hook.calls.finish);
    for row in machine.rows.iter().filter(|row| row.is_polled()) {
        for source in row
            .alternatives
            .iter()
            .filter(|it| waits_for_state(row, it))
        {
            let polled = &mut all.entry(source.level(tree)).or_default().polled;
            match source.state {
                Some(state) => polled.push(state),
                None => polled.extend(tree.states_of(&source.leaves.and(&tree.lanes[0]))),
            }
        }
    }
    for row in machine.rows.iter().filter(|row| row.uses_own_state()) {
        let has_trigger = row.is_polled() && !matches!(row.trigger, Trigger::None);
        for alternative in &row.alternatives {
            let tenants = all.entry(alternative.level(tree)).or_default();
            tenants.finishes |= row.calls.finish || matches!(row.trigger, Trigger::Done(_));
            if has_trigger && tenants.rows.last().is_none_or(|last| last.id != row.id) {
                tenants.rows.push(row);
            }
            let join = &alternative.join;
            for other in join.others.iter().copied().chain(join.inner_causes()) {
                all.entry(tree.level(other)).or_default().finishes = true;
            }
        }
    }
    for level in joined_levels(machine) {
        all.entry(level).or_default().is_joined = true;
    }
    all
}

fn joined_levels(machine: &Machine) -> impl Iterator<Item = Level> {
    let tree = &machine.tree;
    let mut joined = machine.finishing.causes_of_end(tree);
    let rows = (machine.rows.iter()).filter(|row| matches!(row.trigger, Trigger::Done(_)));
    for source in rows.flat_map(|row| &row.alternatives) {
        let causes = source.causes_of_done(tree);
        if causes.len() > 1 || source.waits_for_more(tree) {
            joined.extend(causes);
        }
    }
    joined.into_iter().map(|(level, _)| level)
}
