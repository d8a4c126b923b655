//! What is known of one live process, or of the processes in some recordings, in capped memory.

pub mod history;
mod trouble;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::coverage::Arrow;
use crate::description::Machine;
use crate::format::frame::{Cause, Frame, Header, MOST_LABEL_BYTES};
use crate::format::note::MOST_RUN_DEPTH;
use crate::format::note::{Note, Notes, Run, Verdict};
use crate::format::prefix;
use history::{History, Record};
use trouble::Trouble;

const MOST_HISTORY_BYTES: usize = 96 << 20;
/// So that a look at another instance, or a second tab, doesn't cost the first its past.
const MOST_OPEN: usize = 3;
const MOST_INSTANCES: usize = 100_000;
const MOST_DESCRIPTION_BYTES: usize = 64 << 20;
/// A machine has no destructor to say that it is gone. One that used to be ticked counts as gone
/// once it has missed this many of its own ticks and this much time.
const GONE_AFTER_TICKS: u32 = 40;
const GONE_AFTER_MILLIS: u32 = 500;

/// The process's number in the high half, and the instance's in the low.
pub type InstanceKey = u64;

#[derive(Default)]
pub struct Store {
    pub types: Vec<MachineType>,
    /// The machines that are in a program, but of which no instance has been called.
    pub uncalled: Vec<MachineType>,
    /// It is that of a game that is still running.
    pub is_live: bool,
    /// For each process, the last time that it told.
    clocks: Vec<u32>,
    /// For each process, the store's number for each of its types.
    numbers: Vec<Vec<usize>>,
    /// The time of the last call that was taken.
    last_call: u32,
    /// Those that the page showed last. Their histories aren't counted in `history_bytes`.
    open: Vec<InstanceKey>,
    names: BTreeMap<InstanceKey, Name>,
    instances: usize,
    history_bytes: usize,
    /// How many times the share of each instance has been cut, to fit them all in.
    cuts: u32,
    description_bytes: usize,
    pub dropped: Dropped,
}

pub struct MachineType {
    pub description: Arc<Machine>,
    pub instances: BTreeMap<InstanceKey, Instance>,
    /// How often each row was taken.
    pub taken: Vec<u64>,
    /// Whether each state was ever active.
    pub reached: Vec<bool>,
    /// Of the rows that fork.
    pub travelled: BTreeSet<Arrow>,
}

#[derive(Default)]
pub struct Instance {
    /// Never empty.
    pub history: History,
    pub leaves: Vec<u16>,
    /// The number and time of its last call.
    pub last: (u32, u32),
    /// The number and time of its first tick, and the number of its last.
    ticks: Option<(u32, u32, u32)>,
    is_stopped: bool,
    pub trouble: Trouble,
}

#[derive(Clone, Default)]
pub struct Name {
    pub label: Option<String>,
    pub clone_of: Option<u32>,
}

/// What there was no room for.
#[derive(Default)]
pub struct Dropped {
    /// Of frames that came faster than they could be stored.
    pub bytes: u64,
    pub calls: u64,
    pub instances: u64,
    /// Recordings that end early: because they grew too large, or their games didn't exit.
    pub full_recordings: u64,
    pub cut_recordings: u64,
    /// Those of runs before the last.
    pub old_recordings: u64,
}

/// One source of frames.
pub struct Process {
    number: usize,
    /// It is of a version that says when it ends, and has not.
    pub owes_its_end: bool,
}

impl Process {
    fn key(&self, instance: u32) -> InstanceKey {
        (self.number as u64) << 32 | u64::from(instance)
    }
}

impl Store {
    pub fn live() -> Self {
        Self {
            is_live: true,
            ..Self::default()
        }
    }

    pub fn add_process(&mut self) -> Process {
        self.clocks.push(0);
        self.numbers.push(Vec::new());
        Process {
            number: self.clocks.len() - 1,
            owes_its_end: false,
        }
    }

    /// False if the frames make no sense.
    pub fn take_frames(&mut self, process: &mut Process, mut frames: &[u8]) -> bool {
        while !frames.is_empty() {
            let taken = Frame::take(&mut frames).and_then(|frame| self.take_frame(process, frame));
            if taken.is_none() {
                return false;
            }
        }
        true
    }

    pub fn name(&self, key: InstanceKey) -> Name {
        self.names.get(&key).cloned().unwrap_or_default()
    }

    /// The time of a running game up to which its calls have been taken.
    pub fn millis(&self) -> u32 {
        self.clocks.first().copied().unwrap_or(0)
    }

    /// For how long a running game has called no machine.
    pub fn silent_millis(&self) -> u32 {
        self.millis().saturating_sub(self.last_call)
    }

    /// Lets an instance keep more of its past from now on. `fuller` may give more than is here.
    pub fn open(&mut self, key: InstanceKey, fuller: impl FnOnce(&Instance) -> Option<History>) {
        if let Some(at) = self.open.iter().position(|&other| other == key) {
            return self.open[at..].rotate_left(1);
        }
        let share = self.share();
        let Some(instance) = instance_mut(&mut self.types, key) else {
            return;
        };
        self.history_bytes -= instance.history.bytes();
        if let Some(history) = fuller(instance) {
            instance.history = history;
        }
        self.open.push(key);
        if self.open.len() > MOST_OPEN {
            if let Some(closed) = instance_mut(&mut self.types, self.open.remove(0)) {
                self.dropped.calls += closed.history.trim(share);
                self.history_bytes += closed.history.bytes();
            }
        }
    }

    /// Whether the instance seems to have been dropped.
    pub fn is_gone(&self, key: InstanceKey, instance: &Instance) -> bool {
        let silence = self.clocks[(key >> 32) as usize].saturating_sub(instance.last.1);
        let has_missed_ticks = |(first, since, last): (u32, u32, u32)| {
            let period = instance.last.1.saturating_sub(since) / last.saturating_sub(first).max(1);
            silence
                > period
                    .saturating_mul(GONE_AFTER_TICKS)
                    .max(GONE_AFTER_MILLIS)
        };
        instance.is_stopped || instance.ticks.is_some_and(has_missed_ticks)
    }

    fn take_frame(&mut self, process: &mut Process, frame: Frame<'_>) -> Option<()> {
        match frame {
            Frame::Machine(json) => self.add_type(process, json)?,
            Frame::Call(header, notes) => self.add_call(process, header, notes)?,
            Frame::Label { instance, text } => {
                let label = Some(prefix(text, MOST_LABEL_BYTES).into());
                let key = process.key(instance);
                self.set_name(
                    key,
                    Name {
                        label,
                        ..self.name(key)
                    },
                );
            }
            Frame::Clone { instance, of } => {
                let name = Name {
                    clone_of: Some(of),
                    ..self.name(process.key(of))
                };
                self.set_name(process.key(instance), name);
            }
            Frame::Full => {
                process.owes_its_end = false;
                self.dropped.full_recordings += 1;
            }
            Frame::Provenance(_) => process.owes_its_end = true,
            Frame::Linked(json) => self.add_linked(json)?,
            Frame::Time { millis } if self.is_live => self.clocks[process.number] = millis,
            Frame::Time { .. } => {}
            Frame::End => (process.owes_its_end, self.is_live) = (false, false),
        }
        Some(())
    }

    fn set_name(&mut self, key: InstanceKey, name: Name) {
        self.names.insert(key, name);
        if self.names.len() > 2 * MOST_INSTANCES {
            let types = &self.types;
            self.names.retain(|other, _| {
                *other == key || types.iter().any(|kind| kind.instances.contains_key(other))
            });
        }
    }

    fn describe(&mut self, json: &str) -> Option<Machine> {
        let machine = miniserde::json::from_str(json)
            .ok()
            .filter(Machine::is_sound)?;
        let mut known = self.types.iter().chain(&self.uncalled);
        if !known.any(|kind| kind.description.is_same_source(&machine)) {
            self.description_bytes += json.len();
        }
        (self.description_bytes <= MOST_DESCRIPTION_BYTES).then_some(machine)
    }

    fn add_linked(&mut self, json: &str) -> Option<()> {
        let machine = self.describe(json)?;
        let mut known = self.types.iter_mut().chain(&mut self.uncalled);
        match known.find(|kind| kind.description.is_same_source(&machine)) {
            Some(kind) => kind.join(&machine),
            None => self.uncalled.push(MachineType::new(machine)),
        }
        Some(())
    }

    /// Machines from one source share a type, so that their coverage adds up. In a running game
    /// they don't, as the page's orders name a type by the game's number for it.
    fn add_type(&mut self, process: &Process, json: &str) -> Option<()> {
        let machine = self.describe(json)?;
        let is_same = |kind: &MachineType| kind.description.is_same_source(&machine);
        let known = self
            .types
            .iter()
            .position(is_same)
            .filter(|_| !self.is_live);
        let at = known.unwrap_or(self.types.len());
        if known.is_none() {
            let linked = self
                .uncalled
                .iter()
                .position(is_same)
                .map(|at| self.uncalled.remove(at));
            self.types.push(MachineType::new(machine.clone()));
            linked.inspect(|linked| self.types[at].join(&linked.description));
        }
        self.types[at].join(&machine);
        self.numbers[process.number].push(at);
        Some(())
    }

    fn add_call(&mut self, process: &Process, header: Header, notes: &[u8]) -> Option<()> {
        let (share, key) = (self.share(), process.key(header.instance));
        let at = self.cover(process, header.machine, notes, 0)?;
        let kind = &mut self.types[at];
        let clock = &mut self.clocks[process.number];
        *clock = header.millis.max(*clock);
        self.last_call = header.millis.max(self.last_call);

        let instance = kind.instances.entry(key).or_insert_with(|| {
            self.instances += 1;
            Instance::default()
        });
        let before = instance.history.bytes();
        instance.add(&kind.description, header, notes);
        if self.open.contains(&key) {
            self.dropped.calls += instance.history.trim_open();
        } else {
            self.dropped.calls += instance.history.trim(share);
            self.history_bytes = self.history_bytes + instance.history.bytes() - before;
        }

        if self.instances > MOST_INSTANCES {
            self.drop_oldest_instances();
        }
        while self.history_bytes > MOST_HISTORY_BYTES {
            self.make_room();
        }
        Some(())
    }

    /// Counts what these notes reached, and gives the place of their type. `None` if they make no sense.
    fn cover(
        &mut self,
        process: &Process,
        machine: u16,
        notes: &[u8],
        depth: usize,
    ) -> Option<usize> {
        let at = *self.numbers[process.number]
            .get(usize::from(machine))
            .filter(|_| depth <= MOST_RUN_DEPTH)?;
        for run in self.types[at].cover(notes)? {
            self.cover(process, run.machine, run.notes, depth + 1)?;
        }
        Some(at)
    }

    /// The type that this instance's process knows by this number, with its place.
    pub fn type_for(&self, key: InstanceKey, number: u16) -> Option<(usize, &Machine)> {
        let at = *self
            .numbers
            .get((key >> 32) as usize)?
            .get(usize::from(number))?;
        Some((at, &self.types[at].description))
    }

    /// The bytes that one instance may have.
    fn share(&self) -> usize {
        history::MOST_BYTES >> self.cuts
    }

    /// Halves every instance's share, or drops some instances once the shares are too small to use.
    fn make_room(&mut self) {
        const LEAST_SHARE: usize = 4 << 10;
        if self.share() <= LEAST_SHARE {
            return self.drop_oldest_instances();
        }
        self.cuts += 1;
        let share = self.share();
        let all = self.types.iter_mut().flat_map(|kind| &mut kind.instances);
        for (_, instance) in all.filter(|(key, _)| !self.open.contains(key)) {
            self.history_bytes -= instance.history.bytes();
            self.dropped.calls += instance.history.trim(share);
            self.history_bytes += instance.history.bytes();
        }
    }

    /// Drops the quarter that have gone longest without a call.
    fn drop_oldest_instances(&mut self) {
        let age = |key: InstanceKey, instance: &Instance| (key >> 32, instance.last.1, key);
        let all = self.types.iter().flat_map(|kind| &kind.instances);
        let all = all.filter(|(key, _)| !self.open.contains(key));
        let mut ages: Vec<_> = all.map(|(&key, instance)| age(key, instance)).collect();
        let quarter = ages.len() / 4;
        let newest_to_go = *ages.select_nth_unstable(quarter).1;
        for kind in &mut self.types {
            kind.instances.retain(|&key, instance| {
                let stays = age(key, instance) > newest_to_go || self.open.contains(&key);
                if !stays {
                    self.instances -= 1;
                    self.history_bytes -= instance.history.bytes();
                    self.dropped.instances += 1;
                }
                stays
            });
        }
    }
}

fn instance_mut(types: &mut [MachineType], key: InstanceKey) -> Option<&mut Instance> {
    types
        .iter_mut()
        .find_map(|kind| kind.instances.get_mut(&key))
}

impl MachineType {
    fn new(machine: Machine) -> Self {
        Self {
            instances: BTreeMap::new(),
            taken: vec![0; machine.rows.len()],
            reached: vec![false; machine.states.len()],
            travelled: BTreeSet::new(),
            description: Arc::new(machine),
        }
    }

    /// Takes in the rows that only this other build of it has.
    fn join(&mut self, other: &Machine) {
        for (at, row) in other.rows.iter().enumerate() {
            if row.compiled && !self.description.rows[at].compiled {
                Arc::make_mut(&mut self.description).rows[at].compiled = true;
            }
        }
    }

    /// Counts a call's rows and states, and gives what machines that are run did in it. `None` if a
    /// note is damaged, or names what isn't there.
    fn cover<'a>(&mut self, bytes: &'a [u8]) -> Option<Vec<Run<'a>>> {
        let mut runs = Vec::new();
        let machine = &*self.description;
        let (mut notes, mut forks) = (Notes::new(bytes), false);
        for note in &mut notes {
            match note {
                Note::Leaf(leaf) if !*self.reached.get(usize::from(leaf))? => {
                    machine
                        .outwards(leaf)
                        .for_each(|at| self.reached[usize::from(at)] = true);
                }
                Note::Row { row, verdict } => {
                    *self.taken.get_mut(usize::from(row))? += u64::from(verdict == Verdict::Taken);
                    forks |= verdict == Verdict::Taken && Arrow::forks(machine.row(row));
                }
                Note::Branch { row, branch } => {
                    _ = machine
                        .rows
                        .get(usize::from(row))?
                        .branches()
                        .get(usize::from(branch))?
                }
                Note::Run(run) => runs.push(run),
                Note::NotDue { row, .. } => _ = machine.rows.get(usize::from(row))?,
                Note::Script { state }
                | Note::Heard { state }
                | Note::Clock { state, .. }
                | Note::Field { state, .. } => {
                    machine.states.get(usize::from(state))?;
                }
                Note::Wait { state, wait, .. } => {
                    machine
                        .states
                        .get(usize::from(state))?
                        .waits
                        .get(usize::from(wait))?;
                }
                _ => {}
            }
        }
        if forks {
            self.travelled.extend(Arrow::travelled(machine, bytes));
        }
        notes.is_finished().then_some(runs)
    }
}

impl Instance {
    fn add(&mut self, machine: &Machine, header: Header, notes: &[u8]) {
        self.trouble.add(
            machine,
            &header,
            notes,
            header.call.wrapping_sub(1) == self.last.0,
        );
        if header.call >= self.last.0 {
            self.leaves = Notes::new(notes).last_leaves();
            self.last = (header.call, header.millis);
            self.is_stopped = header.cause == Cause::Stop;
            if header.cause == Cause::Tick {
                self.ticks.get_or_insert((header.call, header.millis, 0)).2 = header.call;
            }
        }
        self.history.add(Record {
            header,
            notes: notes.into(),
        });
    }
}
