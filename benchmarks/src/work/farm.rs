//! A farm whose crops do nothing for 10 to 100 seconds at a time, in frames of 60 to the second.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fsm_runtime::fsm;

use super::crowd::TICK_ALL;
use crate::contender::{Contender, Contenders, digest};

pub const HEAP: &str = "fsm! due_in, in a heap";

const SHORTEST: u32 = 10 * 60;
const LONGEST: u32 = 100 * 60;

struct Plot {
    /// How long each state lasts.
    frames: [u32; 3],
    harvests: u32,
}

fsm! {
    #[fsm(time = u32)]
    machine Crop;
    context plot: Plot;
    states { Seed, Sprout, Ripe { exit { plot.harvests += 1 } } }
    transitions {
        Seed after plot.frames[0] => Sprout,
        Sprout after plot.frames[1] => Ripe,
        Ripe after plot.frames[2] => Seed,
    }
}

struct Farm {
    crops: Vec<Crop>,
    plots: Vec<Plot>,
}

impl Farm {
    /// The crops were sown at different times, so each frame has its share of the work.
    fn new(size: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(3);
        let sow = |_| {
            let frames = [(); 3].map(|()| random.u32(SHORTEST..=LONGEST));
            let (mut crop, mut plot) = (
                Crop::new(),
                Plot {
                    frames,
                    harvests: 0,
                },
            );
            crop.tick(random.u32(..10 * LONGEST), &mut plot);
            crop.settle(&mut plot);
            (crop, plot)
        };
        let (crops, plots) = (0..size).map(sow).unzip();
        Self { crops, plots }
    }

    fn digest(&self) -> u64 {
        let crops = self.crops.iter().zip(&self.plots);
        digest(crops.flat_map(|(crop, plot)| [crop.id() as u64, plot.harvests.into()]))
    }
}

pub fn contenders(size: usize) -> Contenders {
    vec![
        Box::new(Ticked(Farm::new(size))),
        Box::new(Sleeping::new(Farm::new(size))),
    ]
}

struct Ticked(Farm);

impl Contender for Ticked {
    fn name(&self) -> &'static str {
        TICK_ALL
    }

    fn run(&mut self) {
        Crop::tick_all(
            &mut self.0.crops,
            std::hint::black_box(1),
            &mut self.0.plots,
        );
    }

    fn checksum(&mut self) -> u64 {
        (0..LONGEST).for_each(|_| self.run());
        // What ran out in the last frame would fire in the next.
        Crop::tick_all(&mut self.0.crops, 0, &mut self.0.plots);
        self.0.digest()
    }
}

/// When a crop wakes, and which. It is one number, so that the heap compares without a branch.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Alarm(Reverse<u64>);

impl Alarm {
    fn new(frame: u32, index: usize) -> Self {
        Self(Reverse(u64::from(frame) << 32 | index as u64))
    }

    fn frame(&self) -> u32 {
        (self.0.0 >> 32) as u32
    }

    fn index(&self) -> usize {
        self.0.0 as u32 as usize
    }
}

struct Sleeping {
    farm: Farm,
    frame: u32,
    /// For each crop, the frame that it has been ticked up to.
    ticked: Vec<u32>,
    alarms: BinaryHeap<Alarm>,
}

impl Sleeping {
    fn new(farm: Farm) -> Self {
        let size = farm.crops.len();
        let alarms = (0..size).map(|index| Alarm::new(0, index)).collect();
        Self {
            farm,
            frame: 0,
            ticked: vec![0; size],
            alarms,
        }
    }
}

impl Contender for Sleeping {
    fn name(&self) -> &'static str {
        HEAP
    }

    fn run(&mut self) {
        self.frame += 1;
        let frame = self.frame;
        while let Some(mut alarm) = self.alarms.peek_mut().filter(|it| it.frame() <= frame) {
            let index = alarm.index();
            let (crop, plot) = (&mut self.farm.crops[index], &mut self.farm.plots[index]);
            crop.tick(frame - self.ticked[index], plot);
            crop.settle(plot);
            self.ticked[index] = frame;
            let nap = crop.due_in(plot).expect("each state has a timer");
            *alarm = Alarm::new(frame + nap, index);
        }
    }

    fn checksum(&mut self) -> u64 {
        (0..LONGEST).for_each(|_| self.run());
        self.farm.digest()
    }
}

#[test]
fn a_farm_that_sleeps_grows_as_one_that_is_ticked() {
    crate::contender::assert_agreement(&mut contenders(100));
}
