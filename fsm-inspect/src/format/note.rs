//! What happened in one call, in order, and then what the machine held at its end.

use super::{Reader, byte_enum, put, put_text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note<'a> {
    /// An active leaf. They are listed at the start of a call, and after each `Moved`.
    Leaf(u16),
    /// The steps from here on belong to a moment that was this long ago, or for 0 to the present.
    Moment {
        lag: f64,
    },
    /// The polled rows are about to be tried.
    Poll,
    /// The rows are about to be offered an event. `event` is `None` if no row names it.
    Event {
        origin: Origin,
        event: Option<u16>,
        text: &'a str,
    },
    Row {
        row: u16,
        verdict: Verdict,
    },
    /// A row whose `after` or `for` has not run out.
    NotDue {
        row: u16,
        clock: f64,
        length: f64,
    },
    /// The body of a row that was taken chose this one of its branches.
    Branch {
        row: u16,
        branch: u16,
    },
    /// Where the script or the failure in the next note is written.
    Place {
        file: &'a str,
        line: u32,
    },
    /// The `dt` that the game gave was longer by this halt.
    HaltTakenOff {
        seconds: f64,
    },
    /// A transition was taken.
    Moved,
    /// A state's script ran, up to its next wait.
    Script {
        state: u16,
    },
    /// A state's script was waiting for the event, and took it.
    Heard {
        state: u16,
    },
    /// Something that was done by a machine that this one runs.
    Run(Run<'a>),
    /// A deferred event ran out of time.
    Expired {
        text: &'a str,
    },
    Incident(Incident),
    Clock {
        state: u16,
        time: f64,
    },
    /// Where a script rests. `length` is NaN unless the wait is a timed one.
    Wait {
        state: u16,
        wait: u16,
        clock: f64,
        length: f64,
    },
    Field {
        state: u16,
        name: &'a str,
        text: &'a str,
    },
    Waiting {
        queue: Queue,
        text: &'a str,
    },
}

/// How deep machines may run each other, so that a damaged recording can't use up the stack.
pub const MOST_RUN_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run<'a> {
    pub machine: u16,
    /// Tells it from others of its type in the same call.
    pub address: u32,
    /// As those of a call, without fields or queues.
    pub notes: &'a [u8],
}

byte_enum! {
    /// Where an event came from.
    Origin { Sent, Raised, Released, Page, }
}

byte_enum! {
    /// What a row's own tests found. The verdicts of rows that weren't reached are worked out later.
    Verdict {
        Taken,
        GuardFalse,
        /// It fires once in a visit, and has.
        Spent,
        /// A `done` row whose state hasn't finished.
        Unfinished,
        /// An interrupt whose guard holds and whose target is active.
        Resting,
        /// As `Resting`, where later interrupts give way to it.
        Holding,
        HeldBack,
        /// Its transition would collide with that of an earlier row.
        Lost,
        /// The event was deferred by another region, and is released only to that one.
        NotOffered,
    }
}

byte_enum! {
    /// Something that befell an event or a call.
    Incident {
        Unhandled,
        Deferred,
        Refused,
        RequestTaken,
        RequestDropped,
        StepLimit,
        Failed,
        Panicked,
        /// The call made too many notes, and the later ones were left out.
        Abridged,
        /// The transition that follows made the machine equal to another.
        Synced,
        /// The future of an `async` call was dropped.
        Abandoned,
        /// Some of the user's code gave an error, which a row may yet take.
        Error,
        /// The oldest such error is about to be offered to the `failed` rows.
        Recovering,
    }
}

byte_enum! {
    /// A place in which a machine keeps things for later.
    Queue { Stack, Raised, Deferred, Request, }
}

const LEAF: u8 = 0;
const POLL: u8 = 1;
const EVENT: u8 = 2;
const ROW: u8 = 3;
const NOT_DUE: u8 = 4;
const MOVED: u8 = 5;
const SCRIPT: u8 = 6;
const EXPIRED: u8 = 7;
const INCIDENT: u8 = 8;
const CLOCK: u8 = 9;
const WAIT: u8 = 10;
const FIELD: u8 = 11;
const WAITING: u8 = 12;
const MOMENT: u8 = 13;
const BRANCH: u8 = 14;
const PLACE: u8 = 15;
const HALT_TAKEN_OFF: u8 = 16;
const HEARD: u8 = 17;
const RUN: u8 = 18;

const UNNAMED_EVENT: u16 = u16::MAX;

impl<'a> Note<'a> {
    /// Always inline, so that only the caller's own arm is left.
    #[inline(always)]
    pub fn write(self, out: &mut Vec<u8>) {
        let (short, float) = (u16::to_le_bytes, f64::to_le_bytes);
        match self {
            Self::Leaf(state) => put::<3>(out, &[&[LEAF], &short(state)]),
            Self::Moment { lag } => put::<9>(out, &[&[MOMENT], &float(lag)]),
            Self::Poll => out.push(POLL),
            Self::Event {
                origin,
                event,
                text,
            } => {
                let event = event.unwrap_or(UNNAMED_EVENT);
                put::<4>(out, &[&[EVENT, origin as u8], &short(event)]);
                put_text(out, text);
            }
            Self::Row { row, verdict } => put::<4>(out, &[&[ROW, verdict as u8], &short(row)]),
            Self::NotDue { row, clock, length } => {
                put::<19>(
                    out,
                    &[&[NOT_DUE], &short(row), &float(clock), &float(length)],
                );
            }
            Self::Branch { row, branch } => {
                put::<5>(out, &[&[BRANCH], &short(row), &short(branch)])
            }
            Self::Place { file, line } => {
                put::<5>(out, &[&[PLACE], &line.to_le_bytes()]);
                put_text(out, file);
            }
            Self::HaltTakenOff { seconds } => put::<9>(out, &[&[HALT_TAKEN_OFF], &float(seconds)]),
            Self::Moved => out.push(MOVED),
            Self::Script { state } => put::<3>(out, &[&[SCRIPT], &short(state)]),
            Self::Heard { state } => put::<3>(out, &[&[HEARD], &short(state)]),
            Self::Run(Run {
                machine,
                address,
                notes,
            }) => {
                let length = (notes.len() as u32).to_le_bytes();
                put::<11>(
                    out,
                    &[&[RUN], &short(machine), &address.to_le_bytes(), &length],
                );
                out.extend_from_slice(notes);
            }
            Self::Expired { text } => {
                out.push(EXPIRED);
                put_text(out, text);
            }
            Self::Incident(incident) => put::<2>(out, &[&[INCIDENT, incident as u8]]),
            Self::Clock { state, time } => put::<11>(out, &[&[CLOCK], &short(state), &float(time)]),
            Self::Wait {
                state,
                wait,
                clock,
                length,
            } => {
                put::<5>(out, &[&[WAIT], &short(state), &short(wait)]);
                put::<16>(out, &[&float(clock), &float(length)]);
            }
            Self::Field { state, name, text } => {
                put::<3>(out, &[&[FIELD], &short(state)]);
                put_text(out, name);
                put_text(out, text);
            }
            Self::Waiting { queue, text } => {
                put::<2>(out, &[&[WAITING, queue as u8]]);
                put_text(out, text);
            }
        }
    }

    fn read(from: &mut Reader<'a>) -> Option<Self> {
        Some(match from.u8()? {
            LEAF => Self::Leaf(from.u16()?),
            MOMENT => Self::Moment { lag: from.f64()? },
            POLL => Self::Poll,
            EVENT => Self::Event {
                origin: from.one_of(Origin::ALL)?,
                event: Some(from.u16()?).filter(|&event| event != UNNAMED_EVENT),
                text: from.text()?,
            },
            ROW => Self::Row {
                verdict: from.one_of(Verdict::ALL)?,
                row: from.u16()?,
            },
            NOT_DUE => Self::NotDue {
                row: from.u16()?,
                clock: from.f64()?,
                length: from.f64()?,
            },
            BRANCH => Self::Branch {
                row: from.u16()?,
                branch: from.u16()?,
            },
            PLACE => Self::Place {
                line: from.u32()?,
                file: from.text()?,
            },
            HALT_TAKEN_OFF => Self::HaltTakenOff {
                seconds: from.f64()?,
            },
            MOVED => Self::Moved,
            SCRIPT => Self::Script { state: from.u16()? },
            HEARD => Self::Heard { state: from.u16()? },
            RUN => Self::Run(Run {
                machine: from.u16()?,
                address: from.u32()?,
                notes: from.u32().and_then(|length| from.bytes(length as usize))?,
            }),
            EXPIRED => Self::Expired { text: from.text()? },
            INCIDENT => Self::Incident(from.one_of(Incident::ALL)?),
            CLOCK => Self::Clock {
                state: from.u16()?,
                time: from.f64()?,
            },
            WAIT => Self::Wait {
                state: from.u16()?,
                wait: from.u16()?,
                clock: from.f64()?,
                length: from.f64()?,
            },
            FIELD => Self::Field {
                state: from.u16()?,
                name: from.text()?,
                text: from.text()?,
            },
            WAITING => Self::Waiting {
                queue: from.one_of(Queue::ALL)?,
                text: from.text()?,
            },
            _ => return None,
        })
    }
}

/// The notes in some bytes, up to the first that can't be read.
#[derive(Clone)]
pub struct Notes<'a>(Reader<'a>);

impl<'a> Notes<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Reader(bytes))
    }

    /// Whether every byte has been read.
    pub fn is_finished(&self) -> bool {
        self.0.0.is_empty()
    }

    /// The leaves that are active at the end.
    pub fn last_leaves(self) -> Vec<u16> {
        let mut leaves = Vec::new();
        for note in self {
            match note {
                Note::Moved => leaves.clear(),
                Note::Leaf(leaf) => leaves.push(leaf),
                _ => {}
            }
        }
        leaves
    }
}

impl<'a> Iterator for Notes<'a> {
    type Item = Note<'a>;

    fn next(&mut self) -> Option<Note<'a>> {
        let mut rest = self.0.clone();
        let note = Note::read(&mut rest)?;
        self.0 = rest;
        Some(note)
    }
}
