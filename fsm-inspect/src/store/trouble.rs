//! What is wrong with an instance, for the list of the crowd.

use crate::description::Machine;
use crate::format::frame::{Cause, Flags, Header};
use crate::format::note::Incident;
use crate::story::Story;

/// Going to and fro for this many frames in a row is no accident.
const FLIPS: u32 = 10;

#[derive(Default)]
pub struct Trouble {
    /// The last thing to go wrong, and the call in which it did.
    pub last: Option<(Kind, u32)>,
    /// While it moves in every frame.
    moving: Option<Box<Moving>>,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Incident(Incident),
    Flips(u16, u16),
}

#[derive(Default)]
struct Moving {
    /// Each leaf that was entered, with one that was left for it: in this frame and the two before.
    frames: [Vec<(u16, u16)>; 3],
    flips: u32,
}

impl Trouble {
    /// `follows` says that no call of the instance was left out before this one.
    pub fn add(&mut self, machine: &Machine, header: &Header, notes: &[u8], follows: bool) {
        if !follows {
            self.moving = None;
        }
        let story = header
            .flags
            .any(Flags::MOVED.with(Flags::TROUBLE))
            .then(|| Story::read(notes));
        for step in story.iter().flat_map(|story| &story.steps) {
            let Some(to) = &step.to else { continue };
            for &entered in to.iter().filter(|leaf| !step.from.contains(leaf)) {
                let left = step.from.iter().filter(|leaf| !to.contains(leaf));
                let nearness = |&&left: &&u16| {
                    machine
                        .outwards(left)
                        .filter(|&at| machine.is_within(entered, at))
                        .count()
                };
                let frame = &mut self.moving.get_or_insert_default().frames[0];
                if let Some(&left) = left
                    .max_by_key(nearness)
                    .filter(|&&left| !frame.contains(&(entered, left)))
                {
                    frame.push((entered, left));
                }
            }
        }
        if header.cause == Cause::Tick {
            self.end_frame(header.call);
        }
        let incidents = [Incident::Panicked, Incident::Failed, Incident::StepLimit];
        // The error of a machine that is run goes to its parent, which may take it.
        let has = |story: &Story<'_>, incident| {
            story.has(incident)
                || incident == Incident::StepLimit
                    && story.runs.iter().any(|(_, run)| run.has(incident))
        };
        if let Some(incident) =
            story.and_then(|story| incidents.into_iter().find(|&one| has(&story, one)))
        {
            self.last = Some((Kind::Incident(incident), header.call));
        }
    }

    fn end_frame(&mut self, call: u32) {
        self.moving.take_if(|moving| moving.frames[0].is_empty());
        let Some(moving) = &mut self.moving else {
            return;
        };
        let [now, before, earlier] = &moving.frames;
        let is_flip = |&&(to, from): &&(u16, u16)| {
            earlier.contains(&(to, from)) && before.contains(&(from, to))
        };
        let flip = now.iter().find(is_flip).copied();
        moving.flips = flip.map_or(0, |_| moving.flips.saturating_add(1));
        if let Some((to, from)) = flip.filter(|_| moving.flips >= FLIPS) {
            self.last = Some((Kind::Flips(to.min(from), to.max(from)), call));
        }
        moving.frames.rotate_right(1);
        moving.frames[0].clear();
    }
}

impl Kind {
    pub fn words(self, machine: &Machine) -> String {
        let name = |state| &machine.state(state).name;
        match self {
            Self::Incident(Incident::StepLimit) => "hit the step limit".into(),
            Self::Incident(Incident::Failed) => "returned an error".into(),
            Self::Incident(_) => "panicked".into(),
            Self::Flips(one, other) => format!(
                "flipped between {} and {} in every frame",
                name(one),
                name(other)
            ),
        }
    }
}
