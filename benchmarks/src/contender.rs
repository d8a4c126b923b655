//! What the harnesses need to know of a contender, and the work of sending events to one machine.

use std::hint::black_box;

pub const OURS: &str = "fsm!";
pub const BY_HAND: &str = "hand-written";

/// How many events one run of [`Sends`] delivers. Far more than a branch predictor can learn.
pub const EVENTS: usize = 200_000;

/// One way to do a piece of work, with its input ready.
pub trait Contender {
    fn name(&self) -> &'static str;

    /// The part that is measured.
    fn run(&mut self);

    /// Does some of the work and digests the results.
    fn checksum(&mut self) -> u64;
}

pub type Contenders = Vec<Box<dyn Contender>>;

/// Panics unless all contenders, which must not have run yet, give the same results.
pub fn assert_agreement(contenders: &mut Contenders) {
    let checksums: Vec<_> = contenders
        .iter_mut()
        .map(|contender| (contender.name(), contender.checksum()))
        .collect();
    assert!(
        checksums.windows(2).all(|pair| pair[0].1 == pair[1].1),
        "the contenders disagree: {checksums:x?}"
    );
}

/// Folds values into a checksum that depends on their order.
pub fn digest(values: impl IntoIterator<Item = u64>) -> u64 {
    values.into_iter().fold(0, |sum, value| {
        (sum.rotate_left(5) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

/// A machine that takes events, together with its context.
pub trait Receiver: 'static {
    const NAME: &'static str;
    /// In the same order for every contender.
    const EVENTS: &'static [Self::Event];
    type Event: Copy;

    fn new() -> Self;
    fn receive(&mut self, event: Self::Event);
    /// Digests the state and the context.
    fn observe(&self) -> u64;

    /// The same random events for every contender.
    fn draw_events(count: usize) -> Vec<Self::Event> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..count)
            .map(|_| Self::EVENTS[random.usize(..Self::EVENTS.len())])
            .collect()
    }
}

/// Sends random events to one machine, each by a call that can't be inlined.
pub struct Sends<R: Receiver> {
    machine: R,
    events: Vec<R::Event>,
}

pub fn sends<R: Receiver>() -> Box<dyn Contender> {
    Box::new(Sends {
        machine: R::new(),
        events: R::draw_events(EVENTS),
    })
}

/// Callgrind finds this function by name, and counts only what runs inside it.
#[inline(never)]
fn counted_send<R: Receiver>(machine: &mut R, event: R::Event) {
    machine.receive(event);
}

impl<R: Receiver> Contender for Sends<R> {
    fn name(&self) -> &'static str {
        R::NAME
    }

    fn run(&mut self) {
        // Through a pointer, or the optimiser would fit the function to this one caller.
        let send = black_box(counted_send::<R> as fn(&mut R, R::Event));
        for &event in &self.events {
            send(&mut self.machine, event);
        }
    }

    fn checksum(&mut self) -> u64 {
        digest(self.events.iter().map(|&event| {
            counted_send(&mut self.machine, event);
            self.machine.observe()
        }))
    }
}
