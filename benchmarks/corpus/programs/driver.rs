// Ends every program of the corpus. The rest of it supplies `World`, `Event`, `Subject`, `start`,
// `leaves`, `draw_event`, `TICKS`, `SETTLE`, and the `Answer` that the caller takes from a call.

const SENDS: u32 = 2_000;
/// Between two events there are fewer frames than this.
const FRAMES: u32 = 24;
/// Exact in binary, so that every contender's timer ends on the same frame.
const DT: f32 = 1.0 / 64.0;
/// One frame in this many is a hitch, which may pass several moments.
const HITCHES: u32 = 100;
const LONGEST_HITCH: u32 = 32;

/// What a call returns, as the caller uses it.
trait Gives<A> {
    fn give(self) -> A;
}

impl<T> Gives<()> for T {
    #[inline(always)]
    fn give(self) {}
}

impl Gives<bool> for bool {
    #[inline(always)]
    fn give(self) -> bool {
        self
    }
}

impl<T: Gives<bool>, X> Gives<Result<bool, X>> for Result<T, X> {
    #[inline(always)]
    fn give(self) -> Result<bool, X> {
        match self {
            Ok(value) => Ok(value.give()),
            Err(error) => Err(error),
        }
    }
}

/// Of all the answers. It stays zero if they are `()`.
struct Answers(u64);

impl std::hash::Hasher for Answers {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = mix(self.0, 1 + u64::from(bytes[0]));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Whether a clock that counts down has run out. This is an instruction less than comparing floats.
#[inline(always)]
fn is_up(clock: f32) -> bool {
    unsafe { std::mem::transmute::<f32, i32>(clock) <= 0 }
}

pub struct Random(u64);

impl Random {
    fn below(&mut self, end: u32) -> u32 {
        self.0 = self.0.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (((self.0 >> 32) * end as u64) >> 32) as u32
    }
}

fn mix(sum: u64, value: u64) -> u64 {
    (sum.rotate_left(5) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

// Callgrind finds these two by name, and counts only what runs inside them.
#[unsafe(no_mangle)]
#[inline(never)]
fn counted_send(machine: &mut Subject, event: Event, world: &mut World) -> Answer {
    machine.send(event, world).give()
}

#[unsafe(no_mangle)]
#[inline(never)]
fn counted_tick(machine: &mut Subject, dt: f32, world: &mut World) -> Answer {
    machine.tick(dt, world).give()
}

fn main() {
    use std::hash::Hash;

    // Through pointers, or the optimiser would fit the functions to this one caller.
    let send = std::hint::black_box(counted_send as fn(&mut Subject, Event, &mut World) -> Answer);
    let tick = std::hint::black_box(counted_tick as fn(&mut Subject, f32, &mut World) -> Answer);
    let settle = std::hint::black_box(SETTLE);

    let (mut random, mut world) = (Random(1), World::new());
    let mut machine = start(&mut world);
    let observe = |sum, machine: &Subject, world: &World| {
        let leaves = leaves(machine).into_iter().map(|leaf| leaf as u64);
        leaves.fold(mix(sum, world.digest()), mix)
    };
    let (mut checksum, mut ticks, mut effective) = (0, 0, 0);
    let mut answers = Answers(0);
    for _ in 0..SENDS {
        world.sense(&mut random);
        let event = draw_event(&leaves(&machine), &mut world, &mut random);
        let before = observe(0, &machine, &world);
        send(&mut machine, event, &mut world).hash(&mut answers);
        effective += u32::from(observe(0, &machine, &world) != before);
        checksum = observe(checksum, &machine, &world);

        for _ in 0..if TICKS { random.below(FRAMES) } else { 0 } {
            world.sense(&mut random);
            let frames = match random.below(HITCHES) {
                0 => 1 + random.below(LONGEST_HITCH),
                _ => 1,
            };
            tick(&mut machine, frames as f32 * DT, &mut world).hash(&mut answers);
            ticks += 1;
        }
        if let Some(settle) = settle {
            world.sense(&mut random);
            settle(&mut machine, &mut world).hash(&mut answers);
        }
        checksum = observe(checksum, &machine, &world);
    }
    let bytes = size_of::<Subject>();
    println!("{checksum} {SENDS} {effective} {ticks} {bytes} {}", answers.0);
}
