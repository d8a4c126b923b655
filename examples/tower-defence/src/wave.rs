//! Which creeps come, and when.

pub const WAVES: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breed {
    Grunt,
    Runner,
    Brute,
}

impl Breed {
    /// Cells a second.
    pub fn speed(self) -> f32 {
        match self {
            Self::Grunt => 1.5,
            Self::Runner => 2.3,
            Self::Brute => 1.1,
        }
    }

    pub fn health(self, wave: u32) -> u32 {
        let base = match self {
            Self::Grunt => 10,
            Self::Runner => 6,
            Self::Brute => 26,
        };
        base * (8 + wave + wave * wave / 3) / 4
    }

    pub fn bounty(self) -> u32 {
        match self {
            Self::Grunt | Self::Runner => 8,
            Self::Brute => 20,
        }
    }
}

/// The creeps of a wave, counted from 1, in order of arrival.
pub fn line_up(wave: u32) -> impl Iterator<Item = Breed> {
    (1..=5 + 3 * wave).map(move |place| match place {
        _ if wave >= 3 && place % 6 == 1 => Breed::Brute,
        _ if wave >= 2 && place % 3 == 0 => Breed::Runner,
        _ => Breed::Grunt,
    })
}

/// The seconds between two creeps.
pub fn spacing(wave: u32) -> f32 {
    1.0 - 0.05 * wave as f32
}
