//! The fixtures are saves of these machines, so leave them as they are.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};

// It has no fields, as version 1 could write no others in bitcode.
fsm! {
    #[fsm(serde, requests)]
    pub machine Lamp;
    states { Off, On { states { Dim, Bright } } }
    events { Flick }
    transitions {
        Off + Flick => history(On),
        On + Flick => Off,
        Dim after 1.0 => Bright,
    }
}

pub fn lamp() -> Lamp {
    let mut lamp = Lamp::new();
    lamp.send(LampEvent::Flick);
    lamp.tick(1.0);
    lamp.tick(0.25);
    lamp.send(LampEvent::Flick);
    lamp.send(LampEvent::Flick);
    lamp.tick(0.5);
    lamp
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub x: i8,
    pub y: i8,
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(number: &u32, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(Error::custom)
    }
}

fsm! {
    #[fsm(serde)]
    pub machine Miner;
    states {
        Dig {
            #[serde(with = "as_text", rename = "ore")]
            gold: u32 = 0,
            #[serde(skip)]
            dust: u8 = 1,
            depth: Option<u8> = None,
        },
        Walk {
            speed: u8 = 0,
            #[serde(flatten)]
            to: Spot = Spot::default(),
        },
    }
    transitions { Dig if false => Walk }
}

pub fn digging() -> Miner {
    Miner::starting_in(MinerState::Dig {
        gold: 12,
        dust: 1,
        depth: Some(3),
    })
}

pub fn walking() -> Miner {
    let to = Spot { x: -1, y: 2 };
    Miner::starting_in(MinerState::Walk { speed: 4, to })
}
