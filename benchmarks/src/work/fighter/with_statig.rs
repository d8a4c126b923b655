//! The fighter in statig.

use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use super::{FighterEvent, FighterEvent::*, FighterStateId as Id, Ours, Trace};
use crate::contender::Receiver;
use crate::work::STATIG;

#[state_machine(initial = "State::idle()")]
impl Trace {
    #[superstate(entry_action = "enter_alive", exit_action = "exit_alive")]
    fn alive(event: &FighterEvent) -> Outcome<State> {
        match event {
            Stun => Transition(State::stunned()),
            Kill => Transition(State::dead()),
            _ => Handled,
        }
    }

    #[superstate(
        superstate = "alive",
        entry_action = "enter_calm",
        exit_action = "exit_calm"
    )]
    fn calm(event: &FighterEvent) -> Outcome<State> {
        match event {
            Spot => Transition(State::chase()),
            _ => Super,
        }
    }

    #[state(
        superstate = "calm",
        entry_action = "enter_idle",
        exit_action = "exit_idle"
    )]
    fn idle(event: &FighterEvent) -> Outcome<State> {
        match event {
            Timer => Transition(State::patrol()),
            _ => Super,
        }
    }

    #[state(
        superstate = "calm",
        entry_action = "enter_patrol",
        exit_action = "exit_patrol"
    )]
    fn patrol(event: &FighterEvent) -> Outcome<State> {
        match event {
            Timer => Transition(State::idle()),
            _ => Super,
        }
    }

    #[superstate(
        superstate = "alive",
        entry_action = "enter_combat",
        exit_action = "exit_combat"
    )]
    fn combat(event: &FighterEvent) -> Outcome<State> {
        match event {
            Lose => Transition(State::patrol()),
            _ => Super,
        }
    }

    #[state(
        superstate = "combat",
        entry_action = "enter_chase",
        exit_action = "exit_chase"
    )]
    fn chase(event: &FighterEvent) -> Outcome<State> {
        match event {
            Reach => Transition(State::windup()),
            _ => Super,
        }
    }

    #[superstate(
        superstate = "combat",
        entry_action = "enter_melee",
        exit_action = "exit_melee"
    )]
    fn melee(event: &FighterEvent) -> Outcome<State> {
        match event {
            Dodge => Transition(State::chase()),
            _ => Super,
        }
    }

    #[state(
        superstate = "melee",
        entry_action = "enter_windup",
        exit_action = "exit_windup"
    )]
    fn windup(event: &FighterEvent) -> Outcome<State> {
        match event {
            Timer => Transition(State::strike()),
            _ => Super,
        }
    }

    #[state(
        superstate = "melee",
        entry_action = "enter_strike",
        exit_action = "exit_strike"
    )]
    fn strike(event: &FighterEvent) -> Outcome<State> {
        match event {
            Timer => Transition(State::recover()),
            _ => Super,
        }
    }

    #[state(
        superstate = "melee",
        entry_action = "enter_recover",
        exit_action = "exit_recover"
    )]
    fn recover(event: &FighterEvent) -> Outcome<State> {
        match event {
            Timer => Transition(State::windup()),
            _ => Super,
        }
    }

    #[state(
        superstate = "alive",
        entry_action = "enter_stunned",
        exit_action = "exit_stunned"
    )]
    fn stunned(event: &FighterEvent) -> Outcome<State> {
        match event {
            Timer => Transition(State::chase()),
            _ => Super,
        }
    }

    #[state(entry_action = "enter_dead", exit_action = "exit_dead")]
    fn dead(event: &FighterEvent) -> Outcome<State> {
        match event {
            Timer => Transition(State::idle()),
            _ => Handled,
        }
    }

    #[action]
    fn enter_alive(&mut self) {
        self.enter(Id::Alive);
    }

    #[action]
    fn exit_alive(&mut self) {
        self.exit(Id::Alive);
    }

    #[action]
    fn enter_calm(&mut self) {
        self.enter(Id::Calm);
    }

    #[action]
    fn exit_calm(&mut self) {
        self.exit(Id::Calm);
    }

    #[action]
    fn enter_idle(&mut self) {
        self.enter(Id::Idle);
    }

    #[action]
    fn exit_idle(&mut self) {
        self.exit(Id::Idle);
    }

    #[action]
    fn enter_patrol(&mut self) {
        self.enter(Id::Patrol);
    }

    #[action]
    fn exit_patrol(&mut self) {
        self.exit(Id::Patrol);
    }

    #[action]
    fn enter_combat(&mut self) {
        self.enter(Id::Combat);
    }

    #[action]
    fn exit_combat(&mut self) {
        self.exit(Id::Combat);
    }

    #[action]
    fn enter_chase(&mut self) {
        self.enter(Id::Chase);
    }

    #[action]
    fn exit_chase(&mut self) {
        self.exit(Id::Chase);
    }

    #[action]
    fn enter_melee(&mut self) {
        self.enter(Id::Melee);
    }

    #[action]
    fn exit_melee(&mut self) {
        self.exit(Id::Melee);
    }

    #[action]
    fn enter_windup(&mut self) {
        self.enter(Id::Windup);
    }

    #[action]
    fn exit_windup(&mut self) {
        self.exit(Id::Windup);
    }

    #[action]
    fn enter_strike(&mut self) {
        self.enter(Id::Strike);
    }

    #[action]
    fn exit_strike(&mut self) {
        self.exit(Id::Strike);
    }

    #[action]
    fn enter_recover(&mut self) {
        self.enter(Id::Recover);
    }

    #[action]
    fn exit_recover(&mut self) {
        self.exit(Id::Recover);
    }

    #[action]
    fn enter_stunned(&mut self) {
        self.enter(Id::Stunned);
    }

    #[action]
    fn exit_stunned(&mut self) {
        self.exit(Id::Stunned);
    }

    #[action]
    fn enter_dead(&mut self) {
        self.enter(Id::Dead);
    }

    #[action]
    fn exit_dead(&mut self) {
        self.exit(Id::Dead);
    }
}

pub struct WithStatig(InitializedStateMachine<Trace>);

impl Receiver for WithStatig {
    const NAME: &'static str = STATIG;
    const EVENTS: &'static [FighterEvent] = Ours::EVENTS;
    type Event = FighterEvent;

    fn new() -> Self {
        Self(Trace::default().uninitialized_state_machine().init())
    }

    #[inline]
    fn receive(&mut self, event: FighterEvent) {
        self.0.handle(&event);
    }

    fn observe(&self) -> u64 {
        self.0.inner().observe()
    }
}
