//! Systems and a query that work for any machine, through the traits of the prelude.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_reflect::Reflect;
use bevy_time::prelude::*;
use fsm_runtime::prelude::*;

/// Ticks every machine of a type that has no context. `Changed<M>` then means a transition.
pub fn tick<M, Event>(mut machines: Query<&mut M>, time: Res<Time>)
where
    M: Drive<(), Event, Time = f32> + Component<Mutability = Mutable>,
{
    for mut machine in &mut machines {
        let unnoticed = machine.bypass_change_detection();
        if unnoticed.tick(time.delta_secs(), &mut ()).transitions() > 0 {
            machine.set_changed();
        }
    }
}

/// Finds the entities whose machine is in a given state.
#[derive(SystemParam)]
pub struct InState<'w, 's, M: StateMachine + Component> {
    machines: Query<'w, 's, (Entity, &'static M)>,
}

impl<M: StateMachine + Component> InState<'_, '_, M> {
    /// The state may be a leaf or a parent.
    pub fn iter(&self, state: M::Id) -> impl Iterator<Item = Entity> {
        let machines = self.machines.iter();
        machines.filter_map(move |(entity, machine)| machine.is(state).then_some(entity))
    }
}

/// The id of a machine's leaf, where an editor or the remote protocol can read it by reflection.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Leaf<Id: Send + Sync + 'static>(pub Id);

/// Keeps a [`Leaf`] beside every machine of a type.
pub fn reflect_leaf<M: StateMachine + Component>(
    machines: Query<(Entity, &M), Changed<M>>,
    mut commands: Commands,
) {
    for (entity, machine) in &machines {
        // Parents come before their children.
        if let Some(leaf) = machine.active().last() {
            commands.entity(entity).try_insert(Leaf(leaf));
        }
    }
}
