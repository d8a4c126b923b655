//! What a save calls a field or a row: its text, or in a binary format a short hash of that.

use super::format::BEFORE_HASH;

/// As many as postcard writes in four bytes.
const BITS: u32 = 28;

/// FNV-1a. Spacing is left out, because a later release may print the same tokens differently.
pub const fn code(mut text: &[u8]) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    while let [byte, rest @ ..] = text {
        if !byte.is_ascii_whitespace() {
            hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        }
        text = rest;
    }
    (hash ^ (hash >> BITS)) % (1 << BITS)
}

#[derive(Clone, Copy)]
pub struct FieldName {
    pub text: &'static str,
    pub code: u32,
}

impl FieldName {
    pub const fn new(text: &'static str) -> Self {
        let code = code(text.as_bytes());
        Self { text, code }
    }
}

/// The two halves of `after 1.0:9f3a1c0`. A row that keeps either is the same row.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RowCodes {
    pub trigger: u32,
    pub body: u32,
}

impl RowCodes {
    pub const fn of(key: &str) -> Option<Self> {
        let (key, mut at) = (key.as_bytes(), key.len());
        while at > 0 {
            at -= 1;
            if key[at] == BEFORE_HASH as u8 {
                let (trigger, body) = key.split_at(at);
                let (trigger, body) = (code(trigger), code(body));
                return Some(Self { trigger, body });
            }
        }
        None
    }

    pub fn to_number(self) -> i64 {
        i64::from(self.trigger) << BITS | i64::from(self.body)
    }

    pub fn from_number(number: u64) -> Option<Self> {
        let (trigger, body) = ((number >> BITS) as u32, (number % (1 << BITS)) as u32);
        (number >> (2 * BITS) == 0).then_some(Self { trigger, body })
    }
}
