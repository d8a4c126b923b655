//! The context that most test machines share.

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_runtime::prelude::StateMachine;

/// Records what user code ran, and holds the flags that guards read.
#[derive(Default)]
pub struct Trace {
    entries: Vec<String>,
    flags: BTreeSet<&'static str>,
    fatal_entry: Option<&'static str>,
}

impl Trace {
    pub fn log(&mut self, entry: impl Display) {
        let entry = entry.to_string();
        self.entries.push(entry.clone());
        if self.fatal_entry.take_if(|fatal| *fatal == entry).is_some() {
            panic!("{entry}");
        }
    }

    pub fn moved(&mut self, from: impl Display, to: impl Display) {
        self.log(format!("{from}>{to}"));
    }

    pub fn set(&mut self, flag: &'static str) {
        self.flags.insert(flag);
    }

    pub fn unset(&mut self, flag: &'static str) {
        self.flags.remove(flag);
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.contains(flag)
    }

    /// As [`Self::has`], but shows in the trace.
    pub fn ask(&mut self, flag: &str) -> bool {
        self.log(format!("{flag}?"));
        self.has(flag)
    }

    /// Makes the next logging of this entry panic, with the entry as its message.
    pub fn panic_at(&mut self, entry: &'static str) {
        self.fatal_entry = Some(entry);
    }

    /// Returns the entries since the last look, and forgets them.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.entries).join(" ")
    }

    #[track_caller]
    pub fn expect(&mut self, entries: &str) {
        assert_eq!(self.take(), entries);
    }
}

#[track_caller]
pub fn panic_message<T>(action: impl FnOnce() -> T) -> String {
    let Err(panic) = catch_unwind(AssertUnwindSafe(action)) else {
        panic!("it didn't panic");
    };
    match panic.downcast::<&str>() {
        Ok(message) => message.to_string(),
        Err(panic) => *panic.downcast::<String>().expect("a message"),
    }
}

/// The names of the active leaves.
pub fn leaves<M: StateMachine<State: Debug>>(machine: &M) -> String {
    let leaves = machine.active().filter(|&id| {
        let leaf = machine.leaf_in(id).expect("it is active");
        format!("{leaf:?}").split(' ').next() == Some(&id.to_string())
    });
    Vec::from_iter(leaves.map(|id| id.to_string())).join(" ")
}
