//! Machines with every feature, among items that shadow the names they would like to use.
#![no_implicit_prelude]

#[allow(dead_code, non_camel_case_types, non_upper_case_globals)]
mod decoys {
    pub struct Option;
    pub struct Some;
    pub struct None;
    pub struct Result;
    pub struct Ok;
    pub struct Err;
    pub struct Outcome;
    pub struct Report;
    pub struct Default;
    pub struct Duration;
    pub struct Goto;
    pub struct Next;
    pub struct Frame;
    pub struct Regions;
    pub struct From;
    pub struct Into;
    pub struct Iterator;
    pub struct PhantomData;
    pub struct Sized;
    pub struct Clone;
    pub struct StateMachine;
    pub struct Drive;
    pub struct state;
    pub const event: u8 = 0;
    pub static next: u8 = 0;
    pub const id: u8 = 0;
    pub const priority: u8 = 0;
    pub const events: u8 = 0;
    pub const machines: u8 = 0;
    pub const contexts: u8 = 0;
    pub const f: u8 = 0;
    pub const error: u8 = 0;
    pub const result: u8 = 0;
    pub const context: u8 = 0;
    pub const poll: u8 = 0;
    pub const taken: u8 = 0;
    pub const leaf: u8 = 0;
    pub const overshoot: u8 = 0;
    pub const length: u8 = 0;
    pub const value: u8 = 0;
    pub mod core {}
    pub mod std {}
    pub mod fsm_runtime {}
}
#[allow(unused_imports, clippy::wildcard_imports)]
use self::decoys::*;

/// What the machine acts on.
#[derive(::core::fmt::Debug)]
pub struct Body<'a> {
    /// Health.
    pub hp: u32,
    /// How many hooks have run.
    pub hooks: &'a mut u32,
}

::machines::fsm! {
    #[derive(::core::marker::Copy, ::core::cmp::Eq, ::core::hash::Hash)]
    #[fsm(time = u32, limit = 8, queue = 2, stack = 2, requests, serde)]
    pub machine Knight;
    context body: Body<'_>;
    states {
        Patrol { update(frames) { *body.hooks += frames } pause { *body.hooks += 1 } resume { fsm.finish() } },
        #[fsm(reload_as = Patrol)]
        #[serde(rename_all = "camelCase")]
        Combat {
            target: u32 = 0,
            #[serde(skip_serializing_if = "::core::option::Option::is_none")]
            last_blow: ::core::option::Option<u32> = ::core::option::Option::None,
            enter(from) { if from.is_some() { *body.hooks += 1 } }
            exit(to) { if to == KnightStateId::Dead { return; } *body.hooks += fsm.elapsed() }
            states { Chase, Attack { swings: u8 = 0, enter { fsm.raise(Hit(*target)) } } }
        },
        Stunned,
        Dead,
    }
    events { Hit(u32), Noise { from: u32 }, Stun, Recall }
    transitions {
        #[fsm(priority = 1)]
        #[fsm(allow(stack_leak))]
        _ if body.hp == 0 => Dead,
        _ if body.hp == 1 || body.hp == 2 => push(Stunned),
        Patrol + Noise { from } => Combat { target: from },
        Patrol + Recall => history(Combat),
        Patrol done => deep_history(Combat),
        Chase { target } if *target > 0 => Attack,
        Attack { swings } after 4 => if *swings < 2 { Attack { swings: *swings + 1 } } else { Chase },
        Combat & !Attack after 30 => Patrol,
        Combat + Noise { from } if from > 0 => defer(from),
        Stunned + Noise => defer,
        Stunned after 2 => { if body.hp > 9 { return; } pop }
        Dead + Recall => reset(Patrol),
        #[cfg(any())]
        Dead + Stun => nothing_of_this_name(),
        !Dead + Stun => push(Stunned),
        !Dead + Hit(damage) => body.hp = body.hp.saturating_sub(damage),
    }
    on transition(from, to) { if from != to { *body.hooks += 1 } }
    on unhandled(other) { if *other == KnightEvent::Stun { *body.hooks += 1 } }
}

::machines::fsm! {
    #[fsm(time = Duration)]
    pub machine Lamp;
    states { Off, On }
    events { Flip }
    transitions {
        Off + Flip => On,
        On after ::core::time::Duration::from_secs(1) => Off,
    }
}

/// What a ship carries.
pub trait Hold {
    /// One piece of it.
    type Crate;
    /// Why there is none.
    type Empty;

    /// Takes a piece out.
    ///
    /// # Errors
    /// If there is none.
    fn unload(&mut self) -> ::core::result::Result<Self::Crate, Self::Empty>;
}

impl Hold for u8 {
    type Crate = u8;
    type Empty = ();

    fn unload(&mut self) -> ::core::result::Result<u8, ()> {
        *self = self.checked_sub(1).ok_or(())?;
        ::core::result::Result::Ok(*self)
    }
}

::machines::fsm! {
    #[fsm(time = u32, requests, accepts, serde)]
    pub machine Ship<H: Hold, const BELLS: u32> where H::Crate: ::core::marker::Send;
    context hold: H;
    error H::Empty;
    #[fsm(id(derive(::core::cmp::PartialOrd), repr(u8)))]
    states {
        Docked,
        Loading { cargo: H::Crate, enter { if fsm.is(Docked) { return; } hold.unload()?; } },
        #[fsm(clock)]
        Sailing {
            pub cargo: H::Crate,
            regions {
                Sails { states { Furled, Set { reefs: u8 = 0 } } },
                Watch {
                    pub rung: u32 = 0,
                    states {
                        Ringing {
                            script {
                                'bells: for bell in 1..=BELLS {
                                    *rung += bell;
                                    match bell { 1 => wait, 9 => break 'bells, _ => { 'pause: wait bell; } }
                                }
                                while *rung > 100 { wait until fsm.is(Furled); hold.unload()?; }
                            }
                        },
                        Quiet,
                    }
                },
            }
        },
        #[cfg(any())]
        Sunk,
        Log,
    }
    events { Load, Wind(u8), Read, #[cfg(any())] Rock }
    transitions {
        Docked + Load => Loading { cargo: hold.unload()? },
        Loading after once BELLS => (Sailing { move cargo }, Furled),
        Furled + Wind(reefs) if reefs < 3 => Set { reefs },
        Ringing + Wind => defer(4),
        Quiet & !Set { reefs: 0 } + Wind(force) => if force > 0 { history(Watch) },
        Ringing done => Quiet,
        Ringing failed(_empty) if BELLS > 100 => Quiet,
        Set { reefs } & Quiet if *reefs > 0 for 2 => Furled,
        Furled if fsm.since(Set) == 1 => Ringing,
        Sailing + Read => push(Log),
        Log + Read => pop,
        Log + Load => reset(Docked),
        Watch + Load => defer,
        Sails + Load => {}
        Log + Wind => defer,
    }
    on transition(from, to) { if from == to { hold.unload()?; } }
    on unhandled(_other) { hold.unload()?; }
}

::machines::fsm! {
    pub machine Lights;
    regions {
        Port { states { Dark, Lit } },
        Mast { script { loop { wait 0.5; fsm.raise(Blink); } } },
    }
    events { Blink }
    transitions {
        Dark + Blink => Lit,
        Lit + Blink => Dark,
        Mast + Blink => {}
    }
}

#[cfg(test)]
#[::core::prelude::v1::test]
fn the_ship_sails() {
    let (mut ship, hold) = (Ship::<u8, 2>::new(), &mut 8);
    ship.send(ShipEvent::Load, hold).unwrap();
    for _ in 0..6 {
        ship.tick(1, hold).unwrap();
    }
    ::core::assert_eq!((ship.cargo().unwrap(), ship.rung().unwrap()), (&7, &3));
    ::core::assert!(ship.is(ShipStateId::Quiet));
}

#[cfg(test)]
#[::core::prelude::v1::test]
fn it_runs() {
    let mut body = Body {
        hp: 10,
        hooks: &mut 0,
    };
    let mut knight = Knight::new();
    knight.send(KnightEvent::Noise { from: 5 }, &mut body);
    knight.tick(1, &mut body);
    ::core::assert_eq!((knight.id(), body.hp), (KnightStateId::Attack, 5));
    knight.tick(3, &mut body);
    knight.tick(1, &mut body);
    ::core::assert_eq!((knight.id(), body.hp), (KnightStateId::Dead, 0));
}
