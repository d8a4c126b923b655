//! The notes of the calls that are open on this thread.

use std::cell::RefCell;
use std::fmt::Debug;
use std::mem::{self, ManuallyDrop};

use super::snapshot::{Snapshot, with_text};
use super::{Order, Probed, Tag, declared};
use crate::format::frame::{Cause, Flags, Frame, Header, MOST_LABEL_BYTES};
use crate::format::note::{Incident, Note, Notes, Origin, Run, Verdict};
use crate::format::prefix;
use crate::live::outbox::{self, Outbox};
use crate::live::{control, halts, pace, steps, switches};

/// A machine with a huge step limit, or with many moments, could otherwise fill the memory in one call.
const MOST_NOTE_BYTES: usize = 1 << 20;
/// In place of the number of a call, for what a machine that is run does.
const PART_OF_A_CALL: u32 = 0;

thread_local! {
    /// It must have no destructor, which would keep a library from being unloaded.
    static THREAD: RefCell<Thread> = const {
        RefCell::new(Thread {
            notes: ManuallyDrop::new(Vec::new()),
            summary: Summary::CLOSED,
            outbox: None,
        })
    };
}

struct Thread {
    /// A hook may call another machine, whose notes then stand at the end until its call is over.
    /// The room for them is borrowed from the outbox, and goes back when the outermost call ends.
    notes: ManuallyDrop<Vec<u8>>,
    /// Of the innermost open call.
    summary: Summary,
    outbox: Option<&'static Outbox>,
}

#[derive(Clone, Copy)]
struct Summary {
    /// Notes are taken while there are fewer bytes of them than this.
    end: usize,
    flags: Flags,
    verdicts: u32,
    /// Whether the last moment noted was before the present.
    is_in_past: bool,
    /// The last hook or script to begin, unless a row has been tried since.
    running: Option<&'static declared::Place>,
}

impl Summary {
    const CLOSED: Self = Self {
        end: 0,
        flags: Flags::NONE,
        verdicts: 0,
        is_in_past: false,
        running: None,
    };
}

/// `work` must run none of the user's code.
#[inline(always)]
fn with_thread<T>(work: impl FnOnce(&mut Thread) -> T) -> T {
    THREAD.with(
        #[inline(always)]
        |thread| work(&mut thread.borrow_mut()),
    )
}

/// The notes of calls that are open, but on no thread.
pub(super) struct Parked {
    notes: Vec<u8>,
    summary: Summary,
}

impl Parked {
    pub const EMPTY: Self = Self {
        notes: Vec::new(),
        summary: Summary::CLOSED,
    };

    /// Changes places with this thread's notes.
    pub fn swap(&mut self) {
        with_thread(|thread| {
            mem::swap(&mut *thread.notes, &mut self.notes);
            mem::swap(&mut thread.summary, &mut self.summary);
        });
    }
}

/// An open call of one of a machine's methods. Dropping it without `end` records a panic, or a future that was given up.
#[must_use]
pub struct Call {
    declared: &'static declared::Machine,
    header: Header,
    /// Where its notes start.
    start: usize,
    outer: Summary,
    outbox: &'static Outbox,
}

impl Call {
    /// Opens a call, if the inspector is on. Waits here while the game is halted.
    #[inline(always)]
    pub fn begin<M: Probed>(machine: &mut M, cause: Cause, dt: f64) -> Option<Self> {
        if !switches::is_on() {
            return None;
        }
        // A row may send an event to a machine that is run.
        if machine.with_tag(|tag| tag.verdicts == Tag::IS_RUN) {
            if let Some(call) = Self::begin_run(machine, cause) {
                return Some(call);
            }
        }
        control::wait_if_halted();
        let numbers = machine.with_tag(|tag| (tag.identify(), tag.count_call()));
        Some(Self::open(machine, numbers, cause, dt))
    }

    /// Opens a part of the open call, for a machine that is run.
    #[inline(never)]
    pub fn begin_run<M: Probed>(machine: &mut M, cause: Cause) -> Option<Self> {
        with_thread(|thread| !thread.notes.is_empty()).then(|| {
            machine.with_tag(|tag| tag.verdicts = Tag::IS_RUN);
            let address = std::ptr::from_mut(machine).addr() as u32;
            Self::open(machine, (address, PART_OF_A_CALL), cause, 0.0)
        })
    }

    #[inline(always)]
    fn open<M: Probed>(machine: &M, (instance, call): (u32, u32), cause: Cause, dt: f64) -> Self {
        let declared = M::declared();
        let machine_number = declared.registered().0;
        let (start, outer, outbox) = with_thread(|thread| {
            let outbox = *thread.outbox.get_or_insert_with(Outbox::next);
            let start = thread.notes.len();
            if start == 0 {
                *thread.notes = outbox.lend();
            }
            let summary = Summary {
                end: start + MOST_NOTE_BYTES,
                ..Summary::CLOSED
            };
            let outer = mem::replace(&mut thread.summary, summary);
            machine.leaves(
                #[inline(always)]
                |leaf| Note::Leaf(leaf).write(&mut thread.notes),
            );
            (start, outer, outbox)
        });
        let header = Header {
            machine: machine_number,
            instance,
            call,
            millis: pace::millis(),
            cause,
            flags: Flags::NONE,
            dt,
        };
        Self {
            declared,
            header,
            start,
            outer,
            outbox,
        }
    }

    /// For a tick in seconds: gives a shorter `dt`, if its own contains time for which the game was halted.
    #[inline(always)]
    pub fn take_off_halt(&mut self) -> Option<f64> {
        let Header { dt, instance, .. } = self.header;
        let seconds = halts::can_happen().then(|| halts::within(dt, instance, self.declared))??;
        note(Note::HaltTakenOff { seconds }, Flags::NEW_VERDICTS);
        self.header.dt -= seconds;
        Some(self.header.dt)
    }

    /// Closes the call and hands it in. Waits here if it hit a breakpoint.
    #[inline(always)]
    pub fn end<M: Probed>(self, machine: &mut M) {
        let call = ManuallyDrop::new(self);
        if !call.end_if_quiet(machine) {
            ManuallyDrop::into_inner(call).end_in_full(machine);
        }
    }

    /// Most calls only repeat the verdicts of the one before. Those need none of the user's code, so
    /// they end in one visit to the thread's notes. False for any other.
    #[inline(always)]
    fn end_if_quiet<M: Probed>(&self, machine: &mut M) -> bool {
        let Header {
            instance,
            call,
            cause,
            ..
        } = self.header;
        if !matches!(cause, Cause::Tick | Cause::Settle) || call <= 1 || control::watches(instance)
        {
            return false;
        }
        let verdicts = machine.with_tag(|tag| tag.verdicts);
        with_thread(
            #[inline(always)]
            |Thread { notes, summary, .. }| {
                if summary.flags != Flags::NONE || summary.verdicts != verdicts {
                    return false;
                }
                let is_kept = pace::keeps_quiet_call(instance, call);
                if is_kept {
                    if pace::affords_text() {
                        return false;
                    }
                    machine.times(&mut Snapshot(notes));
                }
                self.outbox
                    .post_call(is_kept.then_some(self.header), notes, self.start);
                *summary = self.outer;
                true
            },
        )
    }

    #[inline(never)]
    fn end_in_full<M: Probed>(self, machine: &mut M) {
        let mut call = ManuallyDrop::new(self);
        let (mut notes, summary) = call.close();
        let mut flags = summary.flags;
        if notes.len() >= summary.end {
            Note::Incident(Incident::Abridged).write(&mut notes);
            Note::Moved.write(&mut notes);
            machine.leaves(|leaf| Note::Leaf(leaf).write(&mut notes));
        }
        if call.header.call == PART_OF_A_CALL {
            let is_leaf = |note| matches!(note, Note::Leaf(_));
            if call.header.cause == Cause::Settle && Notes::new(&notes[call.start..]).all(is_leaf) {
                notes.truncate(call.start);
            } else {
                machine.times(&mut Snapshot(&mut notes));
            }
            return call.hand_to_parent(notes, summary);
        }
        if let Cause::Tick | Cause::Settle = call.header.cause {
            let before = machine.with_tag(|tag| mem::replace(&mut tag.verdicts, summary.verdicts));
            if before != summary.verdicts {
                flags.add(Flags::NEW_VERDICTS);
            }
        } else {
            flags.add(Flags::ACTED);
        }
        flags.add(Flags::HAS_TEXT);
        machine.times(&mut Snapshot(&mut notes));
        machine.texts(&mut Snapshot(&mut notes));
        call.header.flags = flags;
        call.hand_in(notes);
    }

    /// Takes the notes out of the thread, so that the user's `Debug` and subscriber can call machines.
    fn close(&self) -> (Vec<u8>, Summary) {
        with_thread(|thread| {
            let summary = mem::replace(&mut thread.summary, self.outer);
            (mem::take(&mut *thread.notes), summary)
        })
    }

    fn hand_to_parent(&self, mut all: Vec<u8>, own: Summary) {
        let notes = &all.split_off(self.start);
        with_thread(|thread| *thread.notes = all);
        let (machine, address) = (self.header.machine, self.header.instance);
        with_call(|all, summary| {
            if !notes.is_empty() {
                Note::Run(Run {
                    machine,
                    address,
                    notes,
                })
                .write(all);
            }
            summary.flags.add(own.flags);
            summary.verdicts = summary.verdicts.rotate_left(1) ^ own.verdicts;
            summary.running = own.running.or(summary.running);
        });
    }

    fn hand_in(&self, mut notes: Vec<u8>) {
        let (own, machine) = (&notes[self.start..], self.declared.registered().1);
        steps::report(machine, &self.header, own);
        let halt = control::halt_after(machine, &self.header, own);
        self.outbox
            .post_call(Some(self.header), &mut notes, self.start);
        with_thread(|thread| *thread.notes = notes);
        if let Some(halt) = halt {
            control::halt(halt);
        }
    }
}

impl Drop for Call {
    #[cold]
    fn drop(&mut self) {
        let (mut notes, summary) = self.close();
        if self.header.call == PART_OF_A_CALL {
            return self.hand_to_parent(notes, summary);
        }
        summary.note_place(&mut notes);
        let incident = match std::thread::panicking() {
            true => Incident::Panicked,
            false => Incident::Abandoned,
        };
        Note::Incident(incident).write(&mut notes);
        self.header.flags = summary.flags;
        self.header.flags.add(Flags::TROUBLE);
        self.hand_in(notes);
    }
}

/// Lets `work` add to the open call, if there is one and it has room.
#[inline(always)]
fn with_call(work: impl FnOnce(&mut Vec<u8>, &mut Summary)) {
    with_thread(
        #[inline(always)]
        |Thread { notes, summary, .. }| {
            if notes.len() < summary.end {
                work(notes, summary);
            }
        },
    );
}

fn note(note: Note<'_>, flags: Flags) {
    with_call(|notes, summary| {
        note.write(notes);
        summary.flags.add(flags);
    });
}

/// Formats `value` only if there is a call to note it in.
fn note_with_text(value: &dyn Debug, flags: Flags, make: impl for<'a> FnOnce(&'a str) -> Note<'a>) {
    if switches::is_on() {
        with_text(value, |text| note(make(text), flags));
    }
}

impl Summary {
    fn note_place(&self, notes: &mut Vec<u8>) {
        if let Some(&declared::Place { file, line }) = self.running {
            Note::Place { file, line }.write(notes);
        }
    }

    #[inline(always)]
    fn add_verdict(&mut self, row: u16, code: u8) {
        self.running = None;
        self.verdicts = (self.verdicts ^ (u32::from(row) << 9 | 256 | u32::from(code)))
            .wrapping_mul(0x0100_0193);
    }
}

/// The call goes to a moment that was `lag` time units ago, or for 0 to the present, where it begins.
#[inline]
pub fn moment(lag: f64) {
    with_call(move |notes, summary| {
        let is_in_past = lag > 0.0;
        if mem::replace(&mut summary.is_in_past, is_in_past) || is_in_past {
            Note::Moment { lag }.write(notes);
            summary.flags.add(Flags::NEW_VERDICTS);
        }
    });
}

/// The polled rows are about to be tried.
#[inline]
pub fn poll() {
    with_call(|notes, summary| {
        Note::Poll.write(notes);
        summary.verdicts = 0;
        summary.running = None;
    });
}

/// The rows are about to be offered `value`, which is the machine's event of that number.
pub fn event(origin: Origin, event: Option<u16>, value: &dyn Debug) {
    with_call(|_, summary| summary.running = None);
    note_with_text(value, Flags::ACTED, |text| Note::Event {
        origin,
        event,
        text,
    });
}

/// What a row's tests found.
#[inline]
pub fn verdict(row: u16, verdict: Verdict) {
    with_call(move |notes, summary| {
        Note::Row { row, verdict }.write(notes);
        summary.add_verdict(row, verdict as u8);
        if verdict == Verdict::Taken {
            summary.flags.add(Flags::ACTED);
        }
    });
}

/// A row's `after` or `for` has not run out.
#[inline]
pub fn not_due(row: u16, clock: f64, length: f64) {
    with_call(move |notes, summary| {
        Note::NotDue { row, clock, length }.write(notes);
        summary.add_verdict(row, u8::MAX);
    });
}

/// The body of a row has chosen this one of its branches.
pub fn branch(row: u16, branch: u16) {
    note(Note::Branch { row, branch }, Flags::ACTED);
}

/// The hook or script that is written here is about to run.
#[inline]
pub fn running(place: &'static declared::Place) {
    with_thread(|thread| thread.summary.running = Some(place));
}

/// A script that waits for the last event has taken it.
pub fn heard(state: u16) {
    note(Note::Heard { state }, Flags::ACTED);
}

/// What a machine was before it is made equal to another.
pub struct BeforeSync {
    tag: Tag,
    leaves: Vec<u16>,
}

impl BeforeSync {
    /// That of this machine.
    pub fn of(machine: &mut impl Probed) -> Self {
        let mut leaves = Vec::new();
        machine.leaves(|leaf| leaves.push(leaf));
        let tag = machine.with_tag(|tag| *tag);
        Self { tag, leaves }
    }

    /// Has the machine stay the same instance, and notes where it has gone.
    pub fn compare(self, machine: &mut impl Probed) {
        machine.with_tag(|tag| *tag = self.tag);
        if Self::of(machine).leaves != self.leaves {
            note(Note::Incident(Incident::Synced), Flags::NONE);
            moved(machine);
        }
    }
}

/// The machine has taken a transition.
pub fn moved(machine: &impl Probed) {
    note(Note::Moved, Flags::MOVED);
    machine.leaves(|leaf| note(Note::Leaf(leaf), Flags::NONE));
}

/// A state's script has gone on.
pub fn script(state: u16) {
    with_call(|notes, summary| summary.note_place(notes));
    note(Note::Script { state }, Flags::ACTED);
}

/// A deferred event has run out of time.
pub fn expired(value: &dyn Debug) {
    note_with_text(value, Flags::TROUBLE, |text| Note::Expired { text });
}

/// Something befell the last event, or the call.
pub fn incident(incident: Incident) {
    let flags = match incident {
        Incident::Deferred | Incident::RequestTaken | Incident::Error | Incident::Recovering => {
            Flags::ACTED
        }
        _ => Flags::TROUBLE,
    };
    if incident == Incident::Error {
        with_call(|notes, summary| summary.note_place(notes));
    }
    note(Note::Incident(incident), flags);
}

/// The next thing that the page has asked this instance to do. Waits here while the game is halted,
/// so that what was asked during the halt comes before the call.
#[inline(always)]
pub fn next_order(machine: &mut impl Probed) -> Option<Order> {
    if control::is_calm() {
        return None;
    }
    control::wait_if_halted();
    control::take_order(machine.with_tag(Tag::identify))
}

/// Names an instance, if the inspector is on.
pub fn label(machine: &mut impl Probed, text: &str) {
    if switches::is_on() {
        let (instance, text) = (
            machine.with_tag(Tag::identify),
            prefix(text, MOST_LABEL_BYTES),
        );
        steps::remember_label(instance, text);
        outbox::post_shared(Frame::Label { instance, text });
    }
}
