//! The fields that are declared `pub`, and so get methods.

use std::cmp::Reverse;

use super::tree::{StateId, Tree};
use crate::diagnostics::Diagnostics;
use crate::rust::text;
use crate::rust::types::differ;
use crate::syntax::Field;

/// Those that a machine may have of its own.
const METHODS: [&str; 21] = [
    "accepts",
    "apply",
    "default",
    "elapsed",
    "force",
    "handle_event",
    "id",
    "is",
    "new",
    "request",
    "send",
    "send_each",
    "settle",
    "start",
    "starting_in",
    "state",
    "stop",
    "suspended",
    "tick",
    "tick_all",
    "tick_each",
];

/// The states that have a public field of one name.
pub struct SharedField<'a> {
    pub first: &'a Field<'a>,
    /// In the order that they are asked: innermost first, and then as declared.
    pub owners: Vec<StateId>,
}

pub(super) fn gather<'a>(tree: &Tree<'a>, errors: &mut Diagnostics) -> Vec<SharedField<'a>> {
    let mut all: Vec<SharedField> = Vec::new();
    for (id, state) in tree.states.iter().enumerate() {
        for field in state
            .fields
            .iter()
            .filter(|field| !field.visibility.is_empty())
        {
            let name = field.name;
            let is_twin = |other: &SharedField| {
                let other = other.first.name.text;
                name.text.strip_suffix("_mut") == Some(other)
                    || other.strip_suffix("_mut") == Some(name.text)
            };
            if let Some(shared) = all.iter_mut().find(|it| it.first.name.text == name.text) {
                match differ(shared.first.ty, field.ty) {
                    true => {
                        let wrong = format!(
                            "`pub {name}` is a `{}` in `{}`",
                            text::line(shared.first.ty),
                            tree[shared.owners[0]].name
                        );
                        errors.error(
                            field.ty,
                            wrong,
                            "they share their methods, so give both one type, or rename one",
                        );
                    }
                    false => shared.owners.push(id),
                }
            } else if METHODS.contains(&name.text) || all.iter().any(is_twin) {
                let wrong = format!(
                    "the methods of `pub {name}` would clash with another of the machine's"
                );
                errors.error(name, wrong, "rename the field, or leave out `pub`");
            } else {
                all.push(SharedField {
                    first: field,
                    owners: vec![id],
                });
            }
        }
    }
    for shared in &mut all {
        shared
            .owners
            .sort_by_key(|owner| Reverse(tree[*owner].depth));
    }
    all
}
