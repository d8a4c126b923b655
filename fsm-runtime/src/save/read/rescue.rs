//! `reload_as`: leaving the states of a path that can't go on, for one that begins anew.

use super::Reader;
use super::input::Input;
use super::path::Named;
use super::store::Store;
use crate::engine::marks;
use crate::engine::script::Counter;
use crate::save::schema::Schema;
use crate::save::set::Set;
use crate::save::time::Reading;

impl Reader {
    /// Takes out of `named.loaded` the states that are left, and returns those that are to be active.
    pub(super) fn rescue(&self, named: &mut Named, input: &mut dyn Input) -> Set {
        let (schema, mut wanted) = (self.schema, named.loaded.clone());
        let broken = named.lost_script.iter().map(|state| (state, true));
        for (state, is_script) in broken.chain(named.lost_child.iter().map(|state| (state, false)))
        {
            // An earlier rescue may have left it already.
            let rescuer = schema
                .rescuer(state)
                .filter(|_| named.loaded.contains(state));
            let Some((rescuer, target)) = rescuer else {
                continue;
            };
            // As in a transition, a parent of the target stays, unless its own script is at fault.
            let outermost_left = match schema.holds(rescuer, target) {
                true => is_script.then_some(state),
                false => Some(rescuer),
            };
            for other in wanted.clone().iter() {
                let is_left = schema.holds(target, other)
                    || !schema.can_be_active_together(target, other)
                    || outermost_left.is_some_and(|outer| schema.holds(outer, other));
                if is_left && wanted.remove(other) && named.loaded.remove(other) {
                    forget(schema, other, input.store());
                }
            }
            wanted.insert(target);
            // Some of them have lost the child that the save had.
            named.parents = Set::default();
        }
        wanted
    }
}

/// Empties the slots of a state, which others share.
fn forget(schema: &Schema, id: usize, store: &mut dyn Store) {
    let state = &schema.states[id];
    let mut clear = |bits: &[Option<usize>], clocks: &[Option<usize>]| {
        for bit in bits.iter().flatten() {
            marks::at(store.marks(), *bit).clear();
        }
        for slot in clocks.iter().flatten() {
            store.set_clock(*slot, Reading::ZERO);
        }
    };
    clear(&[state.finished, state.finished_ahead], &[state.clock]);
    for row in schema.rows_of(id) {
        let bits = [row.fired, row.held, row.drawn, row.running];
        clear(&bits, &[row.length, row.seen, row.stretch]);
    }
    if let Some(script) = state.script {
        clear(&[script.updated], &[script.timer, script.length]);
        let (places, counters) = store.scripts();
        places[script.slot] = 0;
        counters[script.first_counter..][..script.counters()].fill(Counter::NONE);
    }
    store.deactivate(id);
}
