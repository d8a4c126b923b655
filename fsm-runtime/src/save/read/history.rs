//! Reading the leaf that each parent was last left from.

use core::fmt;

use serde::de::{MapAccess, Visitor};

use super::access::refuse;
use super::values::{self, AnyState};
use crate::save::shape::{Shape, Slots};

/// Fills a machine's history. An entry for a parent that no row returns to any more is dropped.
pub struct History<'a, M: Shape>(pub &'a mut M::History);

impl<'de, M: Shape> Visitor<'de> for History<'_, M> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from parents to leaves")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let schema = M::SCHEMA;
        while let Some((parent, leaf)) = map.next_entry_seed(AnyState(schema), AnyState(schema))? {
            values::require_leaf(schema, leaf)?;
            values::require_inside(schema, leaf, parent)?;
            let Some(slot) = schema.history.iter().position(|owner| *owner == parent) else {
                continue;
            };
            if self.0.slots_mut()[slot].replace(M::IDS[leaf]).is_some() {
                refuse!("`{}` is named twice", schema.name(parent));
            }
        }
        Ok(())
    }
}
