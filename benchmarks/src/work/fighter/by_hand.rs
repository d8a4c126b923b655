//! The fighter flattened by hand: an arm for each leaf and event, with its hooks spelt out.

use super::{FighterEvent, FighterState as Leaf, FighterStateId, Ours, Trace};
use crate::contender::{BY_HAND, Receiver};

pub struct ByHand(Leaf, Trace);

impl ByHand {
    #[inline(always)]
    fn go<const EXITS: usize, const ENTRIES: usize>(
        &mut self,
        exits: [FighterStateId; EXITS],
        next: Leaf,
        entries: [FighterStateId; ENTRIES],
    ) {
        for state in exits {
            self.1.exit(state);
        }
        self.0 = next;
        for state in entries {
            self.1.enter(state);
        }
    }
}

impl Receiver for ByHand {
    const NAME: &'static str = BY_HAND;
    const EVENTS: &'static [FighterEvent] = Ours::EVENTS;
    type Event = FighterEvent;

    fn new() -> Self {
        use FighterStateId::*;
        let mut fighter = Self(Leaf::Idle, Trace::default());
        fighter.go([], Leaf::Idle, [Alive, Calm, Idle]);
        fighter
    }

#[rustfmt::skip]
    #[inline]
    fn receive(&mut self, event: FighterEvent) {
        use {FighterEvent::*, FighterStateId::*};
        match (&self.0, event) {
            (Leaf::Idle, Timer) => self.go([Idle], Leaf::Patrol, [Patrol]),
            (Leaf::Idle, Spot) => self.go([Idle, Calm], Leaf::Chase, [Combat, Chase]),
            (Leaf::Idle, Stun) => self.go([Idle, Calm], Leaf::Stunned, [Stunned]),
            (Leaf::Idle, Kill) => self.go([Idle, Calm, Alive], Leaf::Dead, [Dead]),
            (Leaf::Patrol, Timer) => self.go([Patrol], Leaf::Idle, [Idle]),
            (Leaf::Patrol, Spot) => self.go([Patrol, Calm], Leaf::Chase, [Combat, Chase]),
            (Leaf::Patrol, Stun) => self.go([Patrol, Calm], Leaf::Stunned, [Stunned]),
            (Leaf::Patrol, Kill) => self.go([Patrol, Calm, Alive], Leaf::Dead, [Dead]),
            (Leaf::Chase, Reach) => self.go([Chase], Leaf::Windup, [Melee, Windup]),
            (Leaf::Chase, Lose) => self.go([Chase, Combat], Leaf::Patrol, [Calm, Patrol]),
            (Leaf::Chase, Stun) => self.go([Chase, Combat], Leaf::Stunned, [Stunned]),
            (Leaf::Chase, Kill) => self.go([Chase, Combat, Alive], Leaf::Dead, [Dead]),
            (Leaf::Windup, Timer) => self.go([Windup], Leaf::Strike, [Strike]),
            (Leaf::Windup, Dodge) => self.go([Windup, Melee], Leaf::Chase, [Chase]),
            (Leaf::Windup, Lose) => self.go([Windup, Melee, Combat], Leaf::Patrol, [Calm, Patrol]),
            (Leaf::Windup, Stun) => self.go([Windup, Melee, Combat], Leaf::Stunned, [Stunned]),
            (Leaf::Windup, Kill) => self.go([Windup, Melee, Combat, Alive], Leaf::Dead, [Dead]),
            (Leaf::Strike, Timer) => self.go([Strike], Leaf::Recover, [Recover]),
            (Leaf::Strike, Dodge) => self.go([Strike, Melee], Leaf::Chase, [Chase]),
            (Leaf::Strike, Lose) => self.go([Strike, Melee, Combat], Leaf::Patrol, [Calm, Patrol]),
            (Leaf::Strike, Stun) => self.go([Strike, Melee, Combat], Leaf::Stunned, [Stunned]),
            (Leaf::Strike, Kill) => self.go([Strike, Melee, Combat, Alive], Leaf::Dead, [Dead]),
            (Leaf::Recover, Timer) => self.go([Recover], Leaf::Windup, [Windup]),
            (Leaf::Recover, Dodge) => self.go([Recover, Melee], Leaf::Chase, [Chase]),
            (Leaf::Recover, Lose) => self.go([Recover, Melee, Combat], Leaf::Patrol, [Calm, Patrol]),
            (Leaf::Recover, Stun) => self.go([Recover, Melee, Combat], Leaf::Stunned, [Stunned]),
            (Leaf::Recover, Kill) => self.go([Recover, Melee, Combat, Alive], Leaf::Dead, [Dead]),
            (Leaf::Stunned, Timer) => self.go([Stunned], Leaf::Chase, [Combat, Chase]),
            (Leaf::Stunned, Stun) => self.go([Stunned], Leaf::Stunned, [Stunned]),
            (Leaf::Stunned, Kill) => self.go([Stunned, Alive], Leaf::Dead, [Dead]),
            (Leaf::Dead, Timer) => self.go([Dead], Leaf::Idle, [Alive, Calm, Idle]),
            _ => {}
        }
    }

    fn observe(&self) -> u64 {
        self.1.observe()
    }
}
