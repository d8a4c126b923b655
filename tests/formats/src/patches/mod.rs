//! A save from before a patch loads as what it was, or is refused, in every format.

mod events;
mod fields;
mod rows;
mod scripts;
mod states;

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::format::Format;

/// A machine's save in each format.
struct Saves(Vec<(Format, Vec<u8>)>);

impl Saves {
    fn of(machine: &impl Serialize) -> Self {
        let save = |format: Format| (format, format.save(machine).unwrap());
        Self(Format::ALL.map(save).into())
    }

    fn with_names(&self, has_names: bool) -> Self {
        let saves = self.0.iter().filter(|(it, _)| it.has_names() == has_names);
        Self(saves.cloned().collect())
    }

    #[track_caller]
    fn load<M: DeserializeOwned + PartialEq + Debug>(&self) -> M {
        let mut all = Vec::new();
        for (format, save) in &self.0 {
            match format.load::<M>(save) {
                Ok(machine) => all.push(machine),
                Err(error) => panic!("{format:?}: {error}"),
            }
            assert_eq!(all.first(), all.last(), "{format:?}");
        }
        all.remove(0)
    }

    #[track_caller]
    fn assert_refused<M: DeserializeOwned + Debug>(&self, causes: &[&str]) {
        for (format, save) in &self.0 {
            let error = match format.load::<M>(save) {
                Ok(machine) => panic!("{format:?} loaded {machine:?}"),
                Err(error) => error,
            };
            let has_causes = causes.iter().all(|cause| error.contains(cause));
            assert!(has_causes || !format.explains(), "{format:?}: {error}");
        }
    }
}

/// Plays a machine that counts frames for this many, and gives what it logs.
macro_rules! played {
    ($machine:expr, $frames:expr) => {{
        let (machine, mut t) = (&mut $machine, crate::trace::Trace::default());
        for dt in std::iter::repeat_n(1, $frames) {
            machine.tick(dt, &mut t);
        }
        machine.settle(&mut t);
        t.take()
    }};
}
use played;
