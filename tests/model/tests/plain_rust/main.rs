//! A random script must do, frame by frame, what the same text does as a plain function.
#![allow(
    unused,
    non_snake_case,
    clippy::all,
    reason = "random code has no style"
)]

use std::cell::RefCell;
use std::rc::Rc;

use fsm_runtime::prelude::*;

const K: u32 = 2;
const LIST: [u32; 3] = [3, 0, 1];

macro_rules! declare {
    ($name:ident = $value:expr) => {
        let $name = $value;
    };
}

macro_rules! show {
    ($world:ident, $value:expr) => {
        $world.log($value)
    };
}

macro_rules! jump {
    ($jump:expr) => {
        $jump
    };
}

macro_rules! give_up {
    () => {
        return
    };
}

/// Each entry is a frame and a number.
type Log = Rc<RefCell<Vec<(u32, u32)>>>;

struct World {
    frame: u32,
    rng: fastrand::Rng,
    log: Log,
}

struct Guard(Log, (u32, u32));

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.borrow_mut().push(self.1);
    }
}

impl World {
    fn new(seed: u64) -> Self {
        let (rng, log) = (fastrand::Rng::with_seed(seed), Log::default());
        Self { frame: 0, rng, log }
    }

    fn draw(&mut self) -> u32 {
        self.rng.u32(..4)
    }

    fn log(&self, number: u32) {
        self.log.borrow_mut().push((self.frame, number));
    }

    fn guard(&self, number: u32) -> Guard {
        Guard(self.log.clone(), (self.frame, number))
    }
}

fn compare<M, E>(plain: fn(&mut u32, &mut World), new: M, is_over: fn(&M) -> bool)
where
    M: Drive<World, E, Time = u32> + Clone,
{
    for seed in 0..50 {
        let (mut expected, mut world, mut machine) =
            (World::new(seed), World::new(seed), new.clone());
        plain(&mut 5, &mut expected);
        for frame in 0..=expected.frame {
            assert!(!is_over(&machine), "seed {seed} ends before frame {frame}");
            world.frame = frame;
            machine.tick(1, &mut world);
        }
        assert_eq!(world.log, expected.log, "seed {seed}");
        assert!(is_over(&machine), "seed {seed} doesn't end");
    }
}

include!(concat!(env!("OUT_DIR"), "/scripts.rs"));
