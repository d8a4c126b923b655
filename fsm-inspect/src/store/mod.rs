//! What is known of one live process, or of the processes in some recordings, in capped memory.

pub mod history;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::description::Machine;
use crate::format::frame::{Cause, Frame, Header, MOST_LABEL_BYTES};
use crate::format::note::{Note, Notes, Verdict};
use crate::format::prefix;
use history::{History, Record};

const MOST_HISTORY_BYTES: usize = 96 << 20;
const MOST_BYTES_PER_INSTANCE: usize = 4 << 20;
const MOST_INSTANCES: usize = 100_000;
const MOST_DESCRIPTION_BYTES: usize = 64 << 20;
/// A machine has no destructor to say that it is gone. One that used to be ticked counts as gone
/// once it has missed this many of its own ticks and this much time, while its process made other calls.
const GONE_AFTER_TICKS: u32 = 40;
const GONE_AFTER_MILLIS: u32 = 500;

/// The process's number in the high half, and the instance's in the low.
pub type InstanceKey = u64;

#[derive(Default)]
pub struct Store {
    pub types: Vec<MachineType>,
    /// For each process, the time of its last call.
    clocks: Vec<u32>,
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
    /// Recordings that end early: because they grew too large, or in the middle of a block.
    pub full_recordings: u64,
    pub cut_recordings: u64,
}

/// One source of frames.
pub struct Process {
    number: usize,
    /// The store's number for each of its types.
    types: Vec<usize>,
}

impl Process {
    fn key(&self, instance: u32) -> InstanceKey {
        (self.number as u64) << 32 | u64::from(instance)
    }
}

impl Store {
    pub fn add_process(&mut self) -> Process {
        self.clocks.push(0);
        Process {
            number: self.clocks.len() - 1,
            types: Vec::new(),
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
            Frame::Full => self.dropped.full_recordings += 1,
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

    /// The same machine in another process shares its type, so that their coverage adds up.
    fn add_type(&mut self, process: &mut Process, json: &str) -> Option<()> {
        let machine = miniserde::json::from_str(json)
            .ok()
            .filter(Machine::is_sound)?;
        let is_same =
            |at: &usize| *self.types[*at].description == machine && !process.types.contains(at);
        let known = (0..self.types.len()).find(is_same);
        process.types.push(known.unwrap_or(self.types.len()));
        if known.is_none() {
            self.description_bytes += json.len();
            self.types.push(MachineType {
                instances: BTreeMap::new(),
                taken: vec![0; machine.rows.len()],
                reached: vec![false; machine.states.len()],
                description: Arc::new(machine),
            });
        }
        (self.description_bytes <= MOST_DESCRIPTION_BYTES).then_some(())
    }

    fn add_call(&mut self, process: &Process, header: Header, notes: &[u8]) -> Option<()> {
        let share = self.share();
        let kind = &mut self.types[*process.types.get(usize::from(header.machine))?];
        kind.cover(notes)?;
        let clock = &mut self.clocks[process.number];
        *clock = header.millis.max(*clock);

        let instance = kind
            .instances
            .entry(process.key(header.instance))
            .or_insert_with(|| {
                self.instances += 1;
                Instance::default()
            });
        self.history_bytes -= instance.history.bytes();
        instance.add(header, notes);
        self.dropped.calls += instance.history.trim(share);
        self.history_bytes += instance.history.bytes();

        if self.instances > MOST_INSTANCES {
            self.drop_oldest_instances();
        }
        while self.history_bytes > MOST_HISTORY_BYTES {
            self.make_room();
        }
        Some(())
    }

    /// The bytes that one instance may have.
    fn share(&self) -> usize {
        MOST_BYTES_PER_INSTANCE >> self.cuts
    }

    /// Halves every instance's share, or drops some instances once the shares are too small to use.
    fn make_room(&mut self) {
        const LEAST_SHARE: usize = 4 << 10;
        if self.share() <= LEAST_SHARE {
            return self.drop_oldest_instances();
        }
        self.cuts += 1;
        let share = self.share();
        for instance in self
            .types
            .iter_mut()
            .flat_map(|kind| kind.instances.values_mut())
        {
            self.history_bytes -= instance.history.bytes();
            self.dropped.calls += instance.history.trim(share);
            self.history_bytes += instance.history.bytes();
        }
    }

    /// Drops the quarter that have gone longest without a call.
    fn drop_oldest_instances(&mut self) {
        let age = |key: InstanceKey, instance: &Instance| (key >> 32, instance.last.1, key);
        let all = self.types.iter().flat_map(|kind| &kind.instances);
        let mut ages: Vec<_> = all.map(|(&key, instance)| age(key, instance)).collect();
        let quarter = ages.len() / 4;
        let newest_to_go = *ages.select_nth_unstable(quarter).1;
        for kind in &mut self.types {
            kind.instances.retain(|&key, instance| {
                let stays = age(key, instance) > newest_to_go;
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

impl MachineType {
    /// Counts a call's rows and states. `None` if a note is damaged, or names what isn't there.
    fn cover(&mut self, notes: &[u8]) -> Option<()> {
        let machine = &*self.description;
        let mut notes = Notes::new(notes);
        for note in &mut notes {
            match note {
                Note::Leaf(leaf) if !*self.reached.get(usize::from(leaf))? => {
                    machine
                        .outwards(leaf)
                        .for_each(|at| self.reached[usize::from(at)] = true);
                }
                Note::Row { row, verdict } => {
                    *self.taken.get_mut(usize::from(row))? += u64::from(verdict == Verdict::Taken);
                }
                Note::NotDue { row, .. } => _ = machine.rows.get(usize::from(row))?,
                Note::Script { state } | Note::Clock { state, .. } | Note::Field { state, .. } => {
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
        notes.is_finished().then_some(())
    }
}

impl Instance {
    fn add(&mut self, header: Header, notes: &[u8]) {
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
