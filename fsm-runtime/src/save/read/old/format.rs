//! The keys of versions 1 and 2.

use crate::save::format::BODY_KEY;

/// A struct of the format.
pub struct OldRecord {
    pub name: &'static str,
    /// For errors.
    pub expected: &'static str,
    /// In the order that they are written.
    pub keys: &'static [&'static str],
    /// How many of the keys, at their end, version 1 didn't have.
    pub new_keys: usize,
    /// The keys of options, which some formats leave out when they are `None`.
    pub optional: &'static [&'static str],
}

pub const SAVE: OldRecord = OldRecord {
    name: "Save",
    expected: "a saved state machine",
    keys: &[
        "version",
        "time",
        "started",
        "active",
        "suspended",
        "history",
        "raised",
        "deferred",
        "request",
        "since_left",
    ],
    new_keys: 1,
    optional: &["time", "request"],
};

/// Those that the struct around a save has in any version. Under `flatten`, it gets no others.
pub static ALL_KEYS: [&str; 11] = {
    let mut keys = [BODY_KEY; 11];
    let mut nth = 0;
    while nth < SAVE.keys.len() {
        keys[nth] = SAVE.keys[nth];
        nth += 1;
    }
    keys
};

pub static VISIT: OldRecord = OldRecord {
    name: "Visit",
    expected: "a state's fields, clock and marks",
    keys: &[
        "fields", "clock", "finished", "fired", "held", "none", "timers", "script",
    ],
    new_keys: 3,
    optional: &["clock", "script"],
};

pub static TIMER: OldRecord = OldRecord {
    name: "Timer",
    expected: "the times that a row keeps",
    keys: &["length", "endless", "seen", "running", "stretch"],
    new_keys: 0,
    optional: &["length", "seen", "stretch"],
};

pub static SCRIPT: OldRecord = OldRecord {
    name: "Script",
    expected: "a script's place, timer and counters",
    keys: &["at", "timer", "length", "endless", "updated", "counters"],
    new_keys: 0,
    optional: &["timer", "length"],
};

pub static COUNTER: OldRecord = OldRecord {
    name: "Counter",
    expected: "a loop's counter and the rounds that are left",
    keys: &["value", "left"],
    new_keys: 0,
    optional: &[],
};

pub static DEFERRED: OldRecord = OldRecord {
    name: "Deferred",
    expected: "a deferred event with its age, limit and depth",
    keys: &[
        "event", "age", "limit", "depth", "released", "retry", "region",
    ],
    new_keys: 2,
    optional: &["age", "limit", "region"],
};

pub static REQUEST: OldRecord = OldRecord {
    name: "Request",
    expected: "a state and a priority",
    keys: &["state", "priority", "none"],
    new_keys: 1,
    optional: &[],
};

/// The name of the struct that holds a state's fields, and of the variant around it.
pub const FIELDS: &str = "Fields";

/// Stands before the name of a state whose fields are wrapped in an enum's variant.
///
/// Binary saves are written so, because bitcode lets the values of one map differ in type only
/// under different variants. The reader can't ask the format whether it is binary: inside a tagged
/// enum or under `flatten`, every format claims to be text.
pub const WRAPPED: char = '#';
