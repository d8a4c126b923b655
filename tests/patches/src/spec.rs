//! A machine as data. Whatever has an `id` keeps it through a patch, though its text may change.
//!
//! Its leaves lie in the parent `Top`, which defers every event but `Leave`. That leads to `Rest`,
//! which logs them.

/// The words that the machine logs are those of its scripts and rows, `s1` and `r2`, those of its
/// fields as their state is left, `f3=103`, and those of its events, `e4`.
#[derive(Clone, Debug)]
pub struct Machine {
    pub leaves: Vec<Leaf>,
    pub events: Vec<Event>,
    /// Whether `Top` has `reload_as = Rest`.
    pub reloads_as_rest: bool,
}

#[derive(Clone, Debug)]
pub struct Leaf {
    pub id: u32,
    /// With an alias.
    pub is_renamed: bool,
    pub has_children: bool,
    pub reloads_as_itself: bool,
    pub fields: Vec<Field>,
    pub script: Vec<Step>,
    pub rows: Vec<Row>,
}

/// Its default is its id, and a save has `SAVED` more.
#[derive(Clone, Debug)]
pub struct Field {
    pub id: u32,
    /// With an alias. A field that is renamed without one gets a new id.
    pub is_renamed: bool,
}

pub const SAVED: u32 = 1000;

#[derive(Clone, Debug)]
pub enum Step {
    Say(u32),
    Wait {
        label: Option<u32>,
        length: u32,
    },
    /// The start of a `for`, whose counter is named after the id. Loops don't nest.
    For {
        id: u32,
        rounds: u32,
    },
    EndFor,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub id: u32,
    pub time: u32,
    pub word: u32,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub id: u32,
    /// The ids of its fields, which are also the values that it is sent with.
    pub fields: Vec<u32>,
}
