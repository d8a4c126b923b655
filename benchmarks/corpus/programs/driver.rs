// Ends every program of the corpus. The rest of it supplies `World`, `Event`, `Subject`, `start`,
// `leaves`, `draw_event` and `TICKS`.

const SENDS: u32 = 2_000;
/// Between two events there are fewer frames than this.
const FRAMES: u32 = 24;
/// Exact in binary, so that every contender's timer ends on the same frame.
const DT: f32 = 1.0 / 64.0;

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
fn counted_send(machine: &mut Subject, event: Event, world: &mut World) {
    machine.send(event, world);
}

#[unsafe(no_mangle)]
#[inline(never)]
fn counted_tick(machine: &mut Subject, dt: f32, world: &mut World) {
    machine.tick(dt, world);
}

fn main() {
    // Through pointers, or the optimiser would fit the functions to this one caller.
    let send = std::hint::black_box(counted_send as fn(&mut Subject, Event, &mut World));
    let tick = std::hint::black_box(counted_tick as fn(&mut Subject, f32, &mut World));

    let (mut random, mut world) = (Random(1), World::new());
    let mut machine = start(&mut world);
    let observe = |sum, machine: &Subject, world: &World| {
        let leaves = leaves(machine).into_iter().map(|leaf| leaf as u64);
        leaves.fold(mix(sum, world.digest()), mix)
    };
    let (mut checksum, mut ticks, mut effective) = (0, 0, 0);
    for _ in 0..SENDS {
        world.sense(&mut random);
        let event = draw_event(&leaves(&machine), &mut world, &mut random);
        let before = observe(0, &machine, &world);
        send(&mut machine, event, &mut world);
        effective += u32::from(observe(0, &machine, &world) != before);
        checksum = observe(checksum, &machine, &world);

        for _ in 0..if TICKS { random.below(FRAMES) } else { 0 } {
            world.sense(&mut random);
            tick(&mut machine, DT, &mut world);
            ticks += 1;
        }
        checksum = observe(checksum, &machine, &world);
    }
    let bytes = size_of::<Subject>();
    println!("{checksum} {SENDS} {effective} {ticks} {bytes}");
}
