//! Traps and loot: two small machines that need no system of their own to tick them.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use fsm_runtime::fsm;

use crate::enemy::{self, Chasing, Hit, Position};
use crate::machines::{self, Leaf, Marking};

const TRAP_RADIUS: f32 = 0.5;

fsm! {
    /// Spikes that come out of the floor, and go back.
    #[derive(Component)]
    #[require(Position)]
    pub machine Trap;

    #[fsm(id(derive(Reflect)))]
    states {
        Sunk,
        Out { states { Rising, Raised } },
    }

    transitions {
        Sunk after 1.0 => Out,
        Rising after 0.1 => Raised,
        Raised after 0.3 => Sunk,
    }
}

fsm! {
    /// What an enemy leaves behind.
    #[derive(Component)]
    pub machine Loot;
    states { Bouncing, Lying }
    transitions { Bouncing after 0.5 => Lying }
}

/// On each trap while its spikes are out.
#[derive(Component, Default)]
pub struct Out;

pub fn plugin(app: &mut App) {
    let ticks = (machines::tick::<Trap, _>, machines::tick::<Loot, _>);
    app.register_type::<Leaf<TrapStateId>>()
        .add_plugins(machines::marker::<Trap, Out>(TrapStateId::Out))
        .add_systems(Update, ticks.after(enemy::tick_enemies).before(Marking))
        .add_systems(Update, spike_chasers.after(Marking))
        .add_systems(PostUpdate, machines::reflect_leaf::<Trap>);
}

/// An enemy that stands still can see the spikes coming.
fn spike_chasers(
    traps: Query<&Position, With<Out>>,
    chasers: Query<(Entity, &Position), With<Chasing>>,
    mut commands: Commands,
) {
    for trap in &traps {
        for (entity, enemy) in &chasers {
            if (trap.0 - enemy.0).abs() <= TRAP_RADIUS {
                commands.trigger(Hit { entity, damage: 1 });
            }
        }
    }
}
