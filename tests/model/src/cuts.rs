//! A machine that time alone drives does the same, however that time is cut into frames.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice::from_mut;

use fastrand::Rng;

use crate::call::{Call, Frame, Reply, Ticker};
use crate::compiled::Compiled;
use crate::generate;
use crate::runs::assert_same_trace;
use crate::spec::{Event, Spec, Ticks, Trigger};
use crate::world::World;

/// As many as the batch ticks need to take them state by state.
const CROWD: usize = 64;
/// Short frames are many, so fewer machines get them.
const FEW: usize = 6;
const GAPS: usize = 8;

/// How the time between two events is cut.
#[derive(Clone, Copy, Debug)]
enum Cut {
    Even(Ticks),
    Whole,
    /// Some of its frames are empty.
    Uneven,
    /// Each tick into so many frames, which don't add up exactly.
    Finer(u8),
}

impl Cut {
    fn frames(self, mut left: Ticks, rng: &mut Rng) -> Vec<Frame> {
        let mut frames = Vec::new();
        while left > 0 {
            let ticks = left.min(match self {
                Self::Even(ticks) => ticks,
                Self::Whole => left,
                Self::Uneven => rng.u32(..8),
                Self::Finer(parts) => {
                    return vec![Frame::PartOfTick(parts); left as usize * usize::from(parts)];
                }
            });
            frames.push(Frame::Ticks(ticks));
            left -= ticks;
        }
        frames
    }
}

/// One machine's dice, and the events that it gets after each gap.
struct Player {
    world: World,
    events: Vec<Vec<Event>>,
}

/// Returns how many entries the traces had that it compared.
pub fn compare<M: Compiled>(spec: &Spec, mut rng: Rng) -> usize {
    let gaps: Vec<Ticks> = (0..GAPS).map(|_| rng.u32(1..20)).collect();
    let (mut players, mut expected) = (Vec::new(), Vec::new());
    for _ in 0..CROWD {
        let world = World::new(rng.u64(..));
        let mut events = || {
            (0..rng.u8(..3))
                .map(|_| generate::event(&mut rng, spec))
                .collect()
        };
        let events = gaps.iter().map(|_| events()).collect();
        let player = Player { world, events };
        // At the step limit or with a full queue, nothing is promised.
        let play = || play::<M>(&[&player], &gaps, Cut::Even(1), Ticker::Tick);
        if let Ok(Some(traces)) = catch_unwind(AssertUnwindSafe(play)) {
            players.push(player);
            expected.extend(traces);
        }
    }
    for player in players.iter().take(FEW) {
        sleep::<M>(spec, player, &gaps);
    }
    let players: Vec<_> = players.iter().cycle().take(CROWD).collect();
    let mut cuts = vec![
        (Cut::Even(2), Ticker::Tick, CROWD),
        (Cut::Even(3), Ticker::All, CROWD),
        (Cut::Uneven, Ticker::Each, CROWD),
        (Cut::Whole, Ticker::Tick, CROWD),
        (Cut::Whole, Ticker::All, CROWD),
    ];
    if spec.has_parts_of_ticks() {
        // A tick is a quarter of a second, so these are 20, 60 and 144 Hz.
        cuts.extend([5, 15, 36].map(|parts| (Cut::Finer(parts), Ticker::Tick, FEW)));
    }
    for (cut, ticker, count) in cuts {
        println!("{}, cut as {cut:?} for {ticker:?}", M::FILE);
        let traces = play::<M>(&players[..count.min(players.len())], &gaps, cut, ticker);
        let traces = traces.expect("it stayed below the limit in ticks of one");
        for (trace, expected) in traces.iter().zip(expected.iter().cycle()) {
            assert_same_trace(trace, expected, "this cut (left) and ticks of one differ");
        }
    }
    expected.iter().map(Vec::len).sum()
}

/// The trace of each player, with all that its machine shows after each event. `None` at the step limit.
fn play<M: Compiled>(
    players: &[&Player],
    gaps: &[Ticks],
    cut: Cut,
    ticker: Ticker,
) -> Option<Vec<Vec<String>>> {
    let mut crowd: Vec<_> = players.iter().map(|_| M::create(None)).collect();
    let mut worlds: Vec<_> = players.iter().map(|it| it.world.clone()).collect();
    let mut rng = Rng::with_seed(0);
    for (nth, &gap) in gaps.iter().enumerate() {
        for frame in cut.frames(gap, &mut rng) {
            if M::tick_crowd(&mut crowd, frame, ticker, &mut worlds).hit_limit() {
                return None;
            }
        }
        for ((machine, world), player) in crowd.iter_mut().zip(&mut worlds).zip(players) {
            let sends = player.events[nth].iter().map(|&event| Call::Send(event));
            for call in sends.chain((nth + 1 == gaps.len()).then_some(Call::Settle)) {
                let reply = machine.call(call, world).expect("it has no errors");
                if matches!(
                    reply,
                    Reply::Report {
                        hit_limit: true,
                        ..
                    }
                ) {
                    return None;
                }
                world.show(&(call, machine.view()));
            }
        }
    }
    Some(worlds.iter().map(without_updates).collect())
}

fn without_updates(world: &World) -> Vec<String> {
    let mut trace = world.take_trace();
    trace.retain(|entry| !entry.starts_with("Update"));
    trace
}

/// Nothing happens before the time that `due_in` gives, and a tick of that length gets there.
fn sleep<M: Compiled>(spec: &Spec, player: &Player, gaps: &[Ticks]) {
    let (mut machine, mut world) = (M::create(None), player.world.clone());
    let tick = |machine: &mut M, frame, world: &mut World| {
        M::tick_crowd(from_mut(machine), frame, Ticker::Tick, from_mut(world));
    };
    // What a `settle` does, unless that is cut short.
    let settle = |machine: &mut M, world: &mut World| {
        world.take_trace();
        let reply = machine.call(Call::Settle, world);
        let is_whole = matches!(
            reply,
            Ok(Reply::Report {
                hit_limit: false,
                ..
            })
        );
        is_whole.then(|| without_updates(world))
    };
    // An event may make one hold, which `due_in` doesn't ask.
    let has_polled_guard = (spec.rows.iter())
        .any(|row| row.guard.is_some() && !matches!(row.trigger, Trigger::Event(_)));
    let mut due = machine.ticks_until_due(&mut world);
    for (&gap, events) in gaps.iter().zip(&player.events) {
        for _ in 0..gap {
            let Some(trace) = settle(&mut machine, &mut world) else {
                return;
            };
            assert!(
                trace.is_empty() || due == Some(0),
                "{}: {trace:?} came {due:?} ticks early",
                M::FILE
            );
            due = machine.ticks_until_due(&mut world);
            assert_ne!(due, Some(0), "{}: it has just settled", M::FILE);

            let (mut sleeper, mut dream) = (machine.clone(), world.clone());
            if let (Some(nap), true) = (due, spec.has_parts_of_ticks()) {
                tick(&mut sleeper, Frame::PartOfTick(7), &mut dream);
                // This drops any event that was deferred for no time.
                settle(&mut sleeper, &mut dream);
                tick(&mut sleeper, Frame::UntilDue, &mut dream);
                let (mut ticker, mut day) = (machine.clone(), world.clone());
                tick(&mut ticker, Frame::Ticks(nap), &mut day);
                let woken =
                    |machine, world| catch_unwind(AssertUnwindSafe(|| settle(machine, world))).ok();
                assert_eq!(
                    woken(&mut sleeper, &mut dream),
                    woken(&mut ticker, &mut day),
                    "{}",
                    M::FILE
                );
            }
            tick(&mut machine, Frame::Ticks(1), &mut world);
            due = due.map(|ticks| ticks - 1);
        }
        for &event in events {
            machine
                .call(Call::Send(event), &mut world)
                .expect("it has no errors");
            due = if has_polled_guard {
                Some(0)
            } else {
                machine.ticks_until_due(&mut world)
            };
        }
    }
}
