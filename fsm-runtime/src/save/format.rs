//! The keys that a save is made of.

pub const VERSION: u32 = 3;

/// The struct around a save. Its keys are `version` and [`BODY_KEY`], whatever the format, since a
/// wrapper such as `flatten` hides the format from it.
pub const SAVE: &str = "Save";

/// A later version must rename this key, as `version` may be the last thing that is read.
pub const BODY_KEY: &str = "fsm";

/// A record has only the keys that hold something. As text it is a map. In a binary format, which
/// may go by position, it is a list of an enum's variants.
pub struct Record {
    pub name: &'static str,
    /// For errors.
    pub expected: &'static str,
    /// In the order that they are written. The place of each is the number of its variant.
    pub keys: &'static [&'static str],
    /// The one key that is always there, if any is.
    pub required: Option<&'static str>,
}

pub static BODY: Record = Record {
    name: "Machine",
    expected: "the parts of a state machine",
    keys: &[
        "time",
        "started",
        "active",
        "suspended",
        "history",
        "named_events",
        "raised",
        "deferred",
        "request",
        "since_left",
    ],
    required: Some("active"),
};

pub static VISIT: Record = Record {
    name: "Visit",
    expected: "a state's fields, clock and marks",
    keys: &[
        "fields", "packed", "own", "skipped", "none", "in", "children", "clock", "finished",
        "rows", "script", "ahead",
    ],
    required: None,
};

pub static REQUEST: Record = Record {
    name: "Request",
    expected: "a state's fields and a priority",
    keys: &["fields", "packed", "own", "skipped", "none", "priority"],
    required: None,
};

pub static ROW: Record = Record {
    name: "Row",
    expected: "a row with its marks and times",
    keys: &[
        "row", "fired", "held", "length", "endless", "seen", "running", "stretch",
    ],
    required: Some("row"),
};

pub static SCRIPT: Record = Record {
    name: "Script",
    expected: "a script's place, timer and counters",
    keys: &["at", "timer", "length", "endless", "updated", "counters"],
    required: Some("at"),
};

pub static COUNTER: Record = Record {
    name: "Counter",
    expected: "a loop's counter and the rounds that are left",
    keys: &["value", "left"],
    required: Some("value"),
};

pub static DEFERRED: Record = Record {
    name: "Deferred",
    expected: "a deferred event with its age, limit and depth",
    keys: &[
        "event", "age", "limit", "depth", "released", "retry", "region", "copy",
    ],
    required: Some("event"),
};

/// The name of an enum, and of each of its variants, that is only there for bitcode. That format
/// lets the items of one list differ in type only under different variants.
pub const WRAPPER: &str = "_";

/// The type of the clocks in a binary save that names none.
pub const USUAL_TIME: &str = "f32";

/// Stands between the leaves that one parent remembers.
pub const LEAF_SEPARATOR: &str = ", ";

/// The places in a script that are no `wait`. A binary save has their positions in this list.
pub const SCRIPT_PLACES: [(&str, u16); 3] = [
    ("start", 0),
    ("end", crate::engine::script::ENDED),
    ("failed", crate::engine::script::STOPPED),
];

/// Stands between a wait or a row's trigger, and a hash.
pub const BEFORE_HASH: char = ':';
