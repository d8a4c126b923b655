//! Ticks that each go through many moments: a lamp that blinks, under frames of a given length.

use std::hint::black_box;

use crate::callgrind::CountedWork;
use crate::contender::{BY_HAND, Contender, Contenders, OURS};

const HALF_PERIOD: f32 = 1.0 / 64.0;
const CALLS: usize = 50;

pub const WORKS: [CountedWork; 3] = [
    work::<1>("A tick with 1 moment"),
    work::<100>("A tick with 100 moments"),
    work::<10_000>("A tick with 10,000 moments"),
];

const fn work<const MOMENTS: u16>(title: &'static str) -> CountedWork {
    CountedWork {
        title,
        calls: CALLS,
        target: None,
        contenders: || contenders(f32::from(MOMENTS) * HALF_PERIOD),
    }
}

fsm_runtime::fsm! {
    machine Lamp;
    context trace: u32;
    states {
        Dark { enter { *trace = super::hook_work(*trace, 1) } },
        Lit { enter { *trace = super::hook_work(*trace, 2) } },
    }
    transitions { Dark after HALF_PERIOD => Lit, Lit after HALF_PERIOD => Dark }
}

fn tick_by_hand((is_lit, clock): &mut (bool, f32), dt: f32, trace: &mut u32) {
    while *clock >= HALF_PERIOD {
        (*is_lit, *clock) = (!*is_lit, *clock - HALF_PERIOD);
        *trace = match is_lit {
            false => super::hook_work(*trace, 1),
            true => super::hook_work(*trace, 2),
        };
    }
    *clock += dt;
}

fn contenders(dt: f32) -> Contenders {
    let tick = |lamp: &mut Lamp, dt, trace: &mut u32| {
        lamp.tick(dt, trace);
    };
    vec![
        Blinking::start(OURS, Lamp::new(), 0, dt, tick),
        Blinking::start(
            BY_HAND,
            (false, 0.0),
            super::hook_work(0, 1),
            dt,
            tick_by_hand,
        ),
    ]
}

struct Blinking<M> {
    name: &'static str,
    lamp: M,
    trace: u32,
    dt: f32,
    tick: fn(&mut M, f32, &mut u32),
}

impl<M: 'static> Blinking<M> {
    /// Takes the first tick, which has no moment yet.
    fn start(
        name: &'static str,
        mut lamp: M,
        mut trace: u32,
        dt: f32,
        tick: fn(&mut M, f32, &mut u32),
    ) -> Box<dyn Contender> {
        tick(&mut lamp, dt, &mut trace);
        Box::new(Self {
            name,
            lamp,
            trace,
            dt,
            tick,
        })
    }

    /// Callgrind finds this function by name, and counts only what runs inside it.
    #[inline(never)]
    fn counted_tick(&mut self) {
        (self.tick)(&mut self.lamp, self.dt, &mut self.trace);
    }
}

impl<M: 'static> Contender for Blinking<M> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn run(&mut self) {
        for _ in 0..CALLS {
            black_box(&mut *self).counted_tick();
        }
    }

    fn checksum(&mut self) -> u64 {
        self.run();
        self.trace.into()
    }
}
