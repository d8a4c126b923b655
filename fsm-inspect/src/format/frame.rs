//! One message from a game: a kind byte, the length of the rest, and the rest.

use super::{Reader, byte_enum, put};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame<'a> {
    /// The next type of machine, as JSON. Types are numbered in the order of these frames.
    Machine(&'a str),
    Call(Header, &'a [u8]),
    Label {
        instance: u32,
        text: &'a str,
    },
    /// `instance` began as a clone of `of`.
    Clone {
        instance: u32,
        of: u32,
    },
    /// The recording reached its largest size, and ends here.
    Full,
    /// Which process made the recording, as JSON. It comes first, from version 2 on.
    Provenance(&'a str),
    /// A type of machine that is in the program, called or not, as JSON.
    Linked(&'a str),
    /// The inspector's clock, which runs on when no machine is called.
    Time {
        millis: u32,
    },
    /// The process ended, or shut the inspector down. One that is killed can't say so.
    End,
}

/// Which call of which instance a frame's notes are about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Header {
    pub machine: u16,
    pub instance: u32,
    /// Its number among the instance's calls, from 1.
    pub call: u32,
    /// Since the inspector started.
    pub millis: u32,
    pub cause: Cause,
    pub flags: Flags,
    pub dt: f64,
}

byte_enum! {
    /// The method that was called. `force` is an `Apply`.
    Cause { Tick, Settle, Send, HandleEvent, Apply, Start, Stop, PageForce, PageSend, Sync, }
}

/// What a call holds, so that most need not be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(u8);

impl Flags {
    pub const NONE: Self = Self(0);
    /// A row was taken, an event was offered or a script ran.
    pub const ACTED: Self = Self(1);
    pub const MOVED: Self = Self(2);
    /// An event was unhandled, refused or expired, or the call was cut short.
    pub const TROUBLE: Self = Self(4);
    /// The verdicts differ from those of the instance's last poll.
    pub const NEW_VERDICTS: Self = Self(8);
    /// Fields and queues are included.
    pub const HAS_TEXT: Self = Self(16);

    /// More than a poll that found nothing to do.
    pub const EVENTFUL: Self = Self::ACTED.with(Self::MOVED).with(Self::TROUBLE);
    /// More than a repeat of the call before.
    pub const NOTABLE: Self = Self::EVENTFUL.with(Self::NEW_VERDICTS);

    pub const fn with(self, flags: Self) -> Self {
        Self(self.0 | flags.0)
    }

    #[inline(always)]
    pub fn add(&mut self, flags: Self) {
        self.0 |= flags.0;
    }

    #[inline(always)]
    pub fn any(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }
}

const MACHINE: u8 = 0;
const CALL: u8 = 1;
const LABEL: u8 = 2;
const CLONE: u8 = 3;
const FULL: u8 = 4;
const PROVENANCE: u8 = 5;
const LINKED: u8 = 6;
const TIME: u8 = 7;
const END: u8 = 8;

pub const MOST_LABEL_BYTES: usize = 200;
const HEADER_BYTES: usize = 24;

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn write(self, out: &mut Vec<u8>) {
        let long = u32::to_le_bytes;
        let mut frame = |kind: u8, first: &[u8], second: &[u8]| {
            put::<5>(out, &[&[kind], &long((first.len() + second.len()) as u32)]);
            out.extend_from_slice(first);
            out.extend_from_slice(second);
        };
        match self {
            Self::Machine(json) => frame(MACHINE, json.as_bytes(), &[]),
            Self::Label { instance, text } => frame(LABEL, &long(instance), text.as_bytes()),
            Self::Clone { instance, of } => frame(CLONE, &long(instance), &long(of)),
            Self::Full => frame(FULL, &[], &[]),
            Self::Provenance(json) => frame(PROVENANCE, json.as_bytes(), &[]),
            Self::Linked(json) => frame(LINKED, json.as_bytes(), &[]),
            Self::Time { millis } => frame(TIME, &long(millis), &[]),
            Self::End => frame(END, &[], &[]),
            Self::Call(header, notes) => {
                let parts: [&[u8]; 8] = [
                    &[CALL],
                    &long((HEADER_BYTES + notes.len()) as u32),
                    &header.machine.to_le_bytes(),
                    &long(header.instance),
                    &long(header.call),
                    &long(header.millis),
                    &[header.cause as u8, header.flags.0],
                    &header.dt.to_le_bytes(),
                ];
                put::<{ 5 + HEADER_BYTES }>(out, &parts);
                out.extend_from_slice(notes);
            }
        }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        bytes
    }

    /// Takes the first frame off `bytes`, or gives `None` if they don't start with one.
    pub fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let mut outer = Reader(bytes);
        let (kind, length) = (outer.u8()?, outer.u32()?);
        let mut from = Reader(outer.bytes(length as usize)?);
        *bytes = outer.0;
        Some(match kind {
            MACHINE => Self::Machine(from.rest_as_text()?),
            LABEL => Self::Label {
                instance: from.u32()?,
                text: from.rest_as_text()?,
            },
            CLONE => Self::Clone {
                instance: from.u32()?,
                of: from.u32()?,
            },
            FULL => Self::Full,
            PROVENANCE => Self::Provenance(from.rest_as_text()?),
            LINKED => Self::Linked(from.rest_as_text()?),
            TIME => Self::Time {
                millis: from.u32()?,
            },
            END => Self::End,
            CALL => {
                let header = Header {
                    machine: from.u16()?,
                    instance: from.u32()?,
                    call: from.u32()?,
                    millis: from.u32()?,
                    cause: from.one_of(Cause::ALL)?,
                    flags: Flags(from.u8()?),
                    dt: from.f64()?,
                };
                Self::Call(header, from.0)
            }
            _ => return None,
        })
    }
}
