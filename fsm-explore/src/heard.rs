//! What the machines' notes add up to: the rows and states reached, and which clocks can be told apart.
//!
//! Each clock has a *horizon*: the longest time that it has been compared with. All readings past
//! that count as equal. Horizons are learnt in play, so a search that has merged readings which
//! turn out to matter is *stale*, and begins again.

use std::ptr;

use fsm_runtime::__private::explore::{self, Note, Outline, Watch};

/// Sums of the same times in another order differ in their last digits, so clocks are rounded to at most this.
const COARSEST_GRAIN: f64 = 5e-6;
/// After so many searches, a clock that makes another one stale is never merged again.
const MOST_SEARCHES: u32 = 32;

pub struct Heard {
    pub machines: Vec<Machine>,
    deferred: Horizon,
    /// `None` where time is counted in whole frames.
    grain: Option<f64>,
    searches: u32,
    pub is_stale: bool,
    was_listening: bool,
}

pub struct Machine {
    pub outline: &'static Outline,
    /// It is the one that is explored, or one that a script runs.
    pub is_played: bool,
    pub reached: Vec<bool>,
    pub taken: Vec<bool>,
    clocks: Vec<Horizon>,
    since: Vec<Horizon>,
}

#[derive(Clone, Default)]
struct Horizon {
    time: Option<f64>,
    /// The user's code looks at the clock, and has no slack as a timer has.
    is_exact: bool,
    has_been_wrong: bool,
    /// In this search, as is the next.
    least_merged: Option<f64>,
    was_rounded: bool,
}

impl Horizon {
    /// The margin is for an `f32` reading, which may round down to the horizon.
    fn is_past(&self, reading: f64) -> bool {
        self.time.is_none_or(|time| reading > time * (1.0 + 1e-6))
    }

    /// False if this search has merged readings that can now be told apart.
    fn widen(&mut self, time: f64, is_exact: bool, is_last_chance: bool) -> bool {
        let was_too_coarse = is_exact && !self.is_exact && self.was_rounded;
        self.is_exact |= is_exact;
        if self.time.is_some_and(|known| known >= time) {
            return !was_too_coarse;
        }
        self.time = Some(time);
        if self.least_merged.is_none_or(|least| self.is_past(least)) {
            return !was_too_coarse;
        }
        // A time that keeps growing must not cost a search for each step.
        if is_last_chance {
            self.time = Some(f64::INFINITY);
        } else if std::mem::replace(&mut self.has_been_wrong, true) {
            self.time = Some(2.0 * time);
        }
        false
    }
}

/// What the notes of one move say.
#[derive(Default)]
pub struct Happened {
    pub hit_limit: bool,
    pub was_refused: bool,
    /// Differs between moves that took different rows, or met different states.
    pub kind: u64,
}

impl Heard {
    /// `frame` is `None` where time is counted in whole frames.
    pub fn new(outline: &'static Outline, frame: Option<f64>) -> Self {
        // A whole number of grains to a frame keeps the usual readings away from the edges.
        let grain = frame.map(|frame| {
            let grains = (frame / COARSEST_GRAIN).ceil();
            frame / grains.max(4096.0)
        });
        let mut heard = Self {
            machines: Vec::new(),
            deferred: Horizon::default(),
            grain,
            searches: 0,
            is_stale: false,
            was_listening: explore::listen(true),
        };
        heard.machine(outline).is_played = true;
        heard
    }

    pub fn begin_search(&mut self) {
        (self.searches, self.is_stale) = (self.searches + 1, false);
        let machines = self.machines.iter_mut();
        let horizons = machines.flat_map(|it| it.clocks.iter_mut().chain(&mut it.since));
        for horizon in horizons.chain([&mut self.deferred]) {
            (horizon.least_merged, horizon.was_rounded) = (None, false);
        }
    }

    /// Takes in the notes so far. Each clock that has been taken goes into `clocks`, as what it counts as.
    pub fn listen(&mut self, clocks: &mut Vec<u8>) -> Happened {
        let mut happened = Happened::default();
        let mut mix = |number: usize| {
            happened.kind = (happened.kind.wrapping_mul(1_000_003)).wrapping_add(number as u64);
        };
        explore::drain(|note| match note {
            Note::Run(outline) => self.machine(outline).is_played = true,
            Note::Active(outline, state) => {
                self.machine(outline).reached[state] = true;
                mix(2 * state + 1);
            }
            Note::Taken(outline, row) => {
                self.machine(outline).taken[row] = true;
                mix(2 * row + 2);
            }
            Note::HitLimit => happened.hit_limit = true,
            Note::Refused => happened.was_refused = true,
            Note::Timer(watch, length) => self.widen(watch, length, false),
            Note::Compared(watch, time) => self.widen(watch, time, true),
            Note::Clock(watch, reading, bits) => self.count(watch, reading, bits, clocks),
        });
        happened
    }

    fn widen(&mut self, watch: Watch, time: f64, is_exact: bool) {
        let is_last_chance = self.searches >= MOST_SEARCHES;
        self.is_stale |= !self.horizon(watch).widen(time, is_exact, is_last_chance);
    }

    fn count(&mut self, watch: Option<Watch>, reading: f64, bits: u128, clocks: &mut Vec<u8>) {
        let mut grain = self.grain;
        if let Some(horizon) = watch.map(|watch| self.horizon(watch)) {
            if horizon.is_past(reading) {
                horizon.least_merged = Some(reading.min(horizon.least_merged.unwrap_or(reading)));
                return clocks.push(b'>');
            }
            grain = grain.filter(|_| !horizon.is_exact);
            horizon.was_rounded |= grain.is_some();
        }
        let rounded = grain.map(|grain| (reading / grain).round());
        match rounded.filter(|grains| grains.is_finite()) {
            Some(0.0) => clocks.push(b'0'),
            Some(grains) => {
                clocks.push(b'~');
                clocks.extend_from_slice(&grains.to_le_bytes());
            }
            None => {
                clocks.push(b'=');
                clocks.extend_from_slice(&bits.to_le_bytes());
            }
        }
    }

    fn horizon(&mut self, watch: Watch) -> &mut Horizon {
        match watch {
            Watch::In(outline, state) => &mut self.machine(outline).clocks[state],
            Watch::Since(outline, state) => &mut self.machine(outline).since[state],
            Watch::Deferred => &mut self.deferred,
        }
    }

    fn machine(&mut self, outline: &'static Outline) -> &mut Machine {
        let known = (self.machines.iter()).position(|it| ptr::eq(it.outline, outline));
        let at = known.unwrap_or_else(|| {
            let states = outline.states.len();
            self.machines.push(Machine {
                outline,
                is_played: false,
                reached: vec![false; states],
                taken: vec![false; outline.rows.len()],
                clocks: vec![Horizon::default(); states],
                since: vec![Horizon::default(); states],
            });
            self.machines.len() - 1
        });
        &mut self.machines[at]
    }
}

impl Drop for Heard {
    fn drop(&mut self) {
        explore::drain(drop);
        explore::listen(self.was_listening);
    }
}
