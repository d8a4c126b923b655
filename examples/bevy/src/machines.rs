//! Systems and a plugin that work for any machine, through the traits of the prelude.

use bevy_app::prelude::*;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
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

/// Where markers catch up with their machines. Tick before it, and filter by markers after it.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Marking;

/// Keeps `Marker` on each entity whose machine is in `state`, which may be a leaf or a parent.
///
/// It looks only at machines that have changed, and asks where they are rather than how they got
/// there. So it is right after `sync` or a load too.
pub fn marker<M, Marker>(state: M::Id) -> impl Plugin
where
    M: StateMachine + Component,
    Marker: Component + Default,
{
    let mark = move |machines: Query<(Entity, &M, Has<Marker>), Changed<M>>,
                     mut commands: Commands| {
        for (entity, machine, is_marked) in &machines {
            match (machine.is(state), is_marked) {
                (true, false) => _ = commands.entity(entity).try_insert(Marker::default()),
                (false, true) => _ = commands.entity(entity).try_remove::<Marker>(),
                _ => {}
            }
        }
    };
    let unmark = |removal: On<Remove<M>>, mut commands: Commands| {
        commands.entity(removal.entity).try_remove::<Marker>();
    };
    move |app: &mut App| {
        // Once more at the end of the frame, for what has moved a machine since.
        app.add_systems(Update, mark.in_set(Marking))
            .add_systems(Last, mark)
            .add_observer(unmark);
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
