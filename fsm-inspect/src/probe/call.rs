//! The notes of the calls that are open on this thread.

use std::cell::RefCell;
use std::fmt::Debug;
use std::mem;

use super::snapshot::{Snapshot, with_text};
use super::{Order, Probed, Tag, declared};
use crate::format::frame::{Cause, Flags, Frame, Header, MOST_LABEL_BYTES};
use crate::format::note::{Incident, Note, Origin, Verdict};
use crate::format::prefix;
use crate::live::outbox::{self, Outbox};
use crate::live::{control, pace, steps, switches};

/// A machine with a huge step limit could otherwise fill the memory in one call.
const MOST_NOTE_BYTES: usize = 1 << 20;

thread_local! {
    static THREAD: RefCell<Thread> = const {
        RefCell::new(Thread { notes: Vec::new(), summary: Summary::CLOSED, outbox: None })
    };
}

struct Thread {
    /// A hook may call another machine, whose notes then stand at the end until its call is over.
    notes: Vec<u8>,
    /// Of the innermost open call.
    summary: Summary,
    outbox: Option<Outbox>,
}

#[derive(Clone, Copy)]
struct Summary {
    /// Notes are taken while there are fewer bytes of them than this.
    end: usize,
    flags: Flags,
    verdicts: u32,
}

impl Summary {
    const CLOSED: Self = Self {
        end: 0,
        flags: Flags::NONE,
        verdicts: 0,
    };
}

/// `None` while the thread is being torn down. `work` must run none of the user's code.
#[inline(always)]
fn with_thread<T>(work: impl FnOnce(&mut Thread) -> T) -> Option<T> {
    THREAD
        .try_with(|thread| work(&mut thread.borrow_mut()))
        .ok()
}

/// An open call of one of a machine's methods. Dropping it without `end` records a panic.
#[must_use]
pub struct Call {
    declared: &'static declared::Machine,
    header: Header,
    /// Where its notes start.
    start: usize,
    outer: Summary,
}

impl Call {
    /// Opens a call, if the inspector is on. Waits here while the game is halted.
    #[inline]
    pub fn begin<M: Probed>(machine: &mut M, cause: Cause, dt: f64) -> Option<Self> {
        if !switches::is_on() {
            return None;
        }
        control::wait_if_halted();
        let declared = M::declared();
        let (instance, call) = machine.with_tag(|tag| (tag.identify(), tag.count_call()));
        let header = Header {
            machine: declared.registered().0,
            instance,
            call,
            millis: pace::millis(),
            cause,
            flags: Flags::NONE,
            dt,
        };
        with_thread(|thread| {
            let start = thread.notes.len();
            let summary = Summary {
                end: start + MOST_NOTE_BYTES,
                ..Summary::CLOSED
            };
            let outer = mem::replace(&mut thread.summary, summary);
            machine.leaves(|leaf| Note::Leaf(leaf).write(&mut thread.notes));
            Self {
                declared,
                header,
                start,
                outer,
            }
        })
    }

    /// Closes the call and hands it in. Waits here if it hit a breakpoint.
    #[inline]
    pub fn end<M: Probed>(self, machine: &mut M) {
        let mut call = mem::ManuallyDrop::new(self);
        let Some((mut notes, summary)) = call.close() else {
            return;
        };
        let Header {
            instance, cause, ..
        } = call.header;
        let mut flags = summary.flags;
        if notes.len() >= summary.end {
            Note::Incident(Incident::Abridged).write(&mut notes);
            Note::Moved.write(&mut notes);
            machine.leaves(|leaf| Note::Leaf(leaf).write(&mut notes));
        }
        if let Cause::Tick | Cause::Settle = cause {
            let before = machine.with_tag(|tag| mem::replace(&mut tag.verdicts, summary.verdicts));
            if before != summary.verdicts {
                flags.add(Flags::NEW_VERDICTS);
            }
        } else {
            flags.add(Flags::ACTED);
        }

        let matters =
            flags.any(Flags::NOTABLE) || call.header.call == 1 || control::watches(instance);
        let is_kept = matters || pace::keeps_quiet_call(instance, call.header.call);
        if is_kept {
            machine.times(&mut Snapshot(&mut notes));
            if matters || pace::affords_text() {
                flags.add(Flags::HAS_TEXT);
                machine.texts(&mut Snapshot(&mut notes));
            }
        }
        call.header.flags = flags;
        call.hand_in(notes, is_kept, matters);
    }

    /// Takes the notes out of the thread, so that the user's `Debug` and subscriber can call machines.
    #[inline(always)]
    fn close(&self) -> Option<(Vec<u8>, Summary)> {
        with_thread(|thread| {
            let summary = mem::replace(&mut thread.summary, self.outer);
            (mem::take(&mut thread.notes), summary)
        })
    }

    #[inline(always)]
    fn hand_in(&self, mut notes: Vec<u8>, is_kept: bool, matters: bool) {
        if is_kept {
            let frame = Frame::Call(self.header, &notes[self.start..]);
            with_thread(|thread| thread.outbox.get_or_insert_with(Outbox::new).post(frame));
        }
        if matters {
            self.react(&notes[self.start..]);
        }
        notes.truncate(self.start);
        with_thread(|thread| thread.notes = notes);
    }

    #[inline(never)]
    fn react(&self, notes: &[u8]) {
        let machine = self.declared.registered().1;
        steps::report(machine, &self.header, notes);
        control::check_breaks(machine, &self.header, notes);
    }
}

impl Drop for Call {
    #[cold]
    fn drop(&mut self) {
        if let Some((mut notes, summary)) = self.close() {
            Note::Incident(Incident::Panicked).write(&mut notes);
            self.header.flags = summary.flags;
            self.header.flags.add(Flags::TROUBLE);
            self.hand_in(notes, true, true);
        }
    }
}

#[inline(always)]
fn note(note: Note<'_>, flags: Flags, verdict: Option<u32>) {
    with_thread(|Thread { notes, summary, .. }| {
        if notes.len() < summary.end {
            note.write(notes);
            summary.flags.add(flags);
            summary.verdicts = match (note, verdict) {
                (Note::Poll, _) => 0,
                (_, Some(verdict)) => (summary.verdicts ^ (verdict + 1)).wrapping_mul(0x0100_0193),
                (_, None) => summary.verdicts,
            };
        }
    });
}

/// The polled rows are about to be tried.
#[inline]
pub fn poll() {
    note(Note::Poll, Flags::NONE, None);
}

/// The rows are about to be offered `value`, which is the machine's event of that number.
pub fn event(origin: Origin, event: Option<u16>, value: &dyn Debug) {
    with_text(value, |text| {
        note(
            Note::Event {
                origin,
                event,
                text,
            },
            Flags::ACTED,
            None,
        )
    });
}

/// What a row's tests found.
#[inline(never)]
pub fn verdict(row: u16, verdict: Verdict) {
    let flags = if verdict == Verdict::Taken {
        Flags::ACTED
    } else {
        Flags::NONE
    };
    let code = u32::from(row) << 8 | verdict as u32;
    note(Note::Row { row, verdict }, flags, Some(code));
}

/// A row's `after` or `for` has not run out.
#[inline(never)]
pub fn not_due(row: u16, clock: f64, length: f64) {
    let code = u32::from(row) << 8 | 0xff;
    note(Note::NotDue { row, clock, length }, Flags::NONE, Some(code));
}

/// The machine has taken a transition.
pub fn moved(machine: &impl Probed) {
    note(Note::Moved, Flags::MOVED, None);
    machine.leaves(|leaf| note(Note::Leaf(leaf), Flags::NONE, None));
}

/// A state's script is about to run.
pub fn script(state: u16) {
    note(Note::Script { state }, Flags::ACTED, None);
}

/// A deferred event has run out of time.
pub fn expired(value: &dyn Debug) {
    with_text(value, |text| {
        note(Note::Expired { text }, Flags::TROUBLE, None)
    });
}

/// Something befell the last event, or the call.
pub fn incident(incident: Incident) {
    let flags = match incident {
        Incident::Deferred | Incident::RequestTaken => Flags::ACTED,
        _ => Flags::TROUBLE,
    };
    note(Note::Incident(incident), flags, None);
}

/// The next thing that the page has asked this instance to do. Waits here while the game is halted,
/// so that what was asked during the halt comes before the call.
#[inline]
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
