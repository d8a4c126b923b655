//! A machine to a save: what goes under each key.

mod fields;
mod output;
mod source;
mod visit;

pub use self::fields::{Fields, save_field};
use self::output::{Emit, Out, Style};
pub use self::source::Borrowed;
use self::source::{Owner, Source};
use super::format::{self, LEAF_SEPARATOR, VERSION};
use super::schema::Schema;

#[derive(Clone, Copy)]
struct Writer<'a> {
    schema: &'static Schema,
    source: &'a dyn Source,
}

impl Writer<'_> {
    #[inline(never)]
    fn save(self, emit: &mut dyn FnMut(&Out)) {
        let source = self.source;
        let time = self.has_times().then(|| Out::Text(source.time_type().name));
        let suspended = |emit: Emit| {
            for depth in (0..).take_while(|depth| source.is_suspended(*depth)) {
                emit(
                    "",
                    &Out::States(&|style, emit| self.path(Some(depth), style, emit)),
                );
            }
        };
        let raised = |emit: Emit| {
            for nth in (0..).take_while(|nth| source.is_raised(*nth)) {
                emit("", &Out::Raised(nth));
            }
        };
        self.with_request(&mut |request| {
            emit(&Out::Record(
                &format::SAVE,
                &[
                    Out::U32(VERSION),
                    Out::Maybe(time.as_ref()),
                    Out::Bool(source.started()),
                    Out::States(&|style, emit| self.path(None, style, emit)),
                    Out::List(&suspended),
                    Out::Map(&|emit| self.history(emit)),
                    Out::List(&raised),
                    Out::List(&|emit| self.deferred(emit)),
                    Out::Maybe(request),
                    Out::Map(&|emit| self.since_left(emit)),
                ],
            ));
        });
    }

    fn has_times(self) -> bool {
        let has_ages = (self.source.deferral(0)).is_some_and(|kept| kept.age.is_some());
        self.source.keeps_time() || has_ages
    }

    /// The name of a state, as the key of its fields.
    fn key(self, state: usize, style: Style) -> &'static str {
        if style == Style::Binary {
            self.schema.states[state].key
        } else {
            self.schema.name(state)
        }
    }

    fn fields(self, owner: Owner, style: Style) -> Out<'static> {
        let states = &self.schema.states[..=owner.state];
        let variant = || match states[owner.state].fields {
            [] => 0,
            _ => states.iter().filter(|one| !one.fields.is_empty()).count() as u32,
        };
        Out::Fields(owner, (style == Style::Binary).then(variant))
    }

    fn fields_that_are_none(self, owner: Owner, emit: Emit) {
        for field in self.schema.states[owner.state].fields {
            let name = field
                .written_as
                .filter(|_| field.is_read && !field.is_flattened);
            if let Some(name) = name.filter(|_| self.source.is_none(owner, field.cell)) {
                emit("", &Out::Text(name));
            }
        }
    }

    fn history(self, emit: Emit) {
        let schema = self.schema;
        for parent in 0..schema.states.len() {
            let leaf_of_lane = |lane| self.source.remembered(schema.history_slot(parent, lane)?);
            if leaf_of_lane(schema.states[parent].lane).is_none() {
                continue;
            }
            let leaves = |f: &mut core::fmt::Formatter| {
                let (mut result, mut separator) = (Ok(()), "");
                schema.visit_active(Some(parent), &leaf_of_lane, &mut |state| {
                    if schema.states[state].is_leaf() {
                        result =
                            result.and_then(|()| write!(f, "{separator}{}", schema.name(state)));
                        separator = LEAF_SEPARATOR;
                    }
                });
                result
            };
            emit(schema.name(parent), &Out::Printed(&leaves));
        }
    }

    fn deferred(self, emit: Emit) {
        for (nth, kept) in (0..).map_while(|nth| Some((nth, self.source.deferral(nth)?))) {
            let region = kept.region.map(|state| Out::Text(self.schema.name(state)));
            let values = [
                Out::Deferred(nth),
                Out::MaybeTime(kept.age),
                Out::MaybeTime(kept.limit),
                Out::U16(kept.depth),
                Out::Bool(kept.released),
                Out::Bool(kept.retry),
                Out::Maybe(region.as_ref()),
            ];
            emit("", &Out::Record(&format::DEFERRED, &values));
        }
    }

    fn with_request(self, then: &mut dyn FnMut(Option<&Out>)) {
        let Some((owner, priority)) = self.source.request() else {
            return then(None);
        };
        let none = |emit: Emit| self.fields_that_are_none(owner, emit);
        then(Some(&Out::Record(
            &format::REQUEST,
            &[
                Out::States(&|style, emit| {
                    emit(self.key(owner.state, style), &self.fields(owner, style))
                }),
                Out::I32(priority),
                Out::Map(&|emit| emit(self.schema.name(owner.state), &Out::List(&none))),
            ],
        )));
    }

    fn since_left(self, emit: Emit) {
        for state in self.schema.states {
            if let Some(time) = state.since.and_then(|slot| self.source.since(slot)) {
                emit(state.name(), &Out::Time(time));
            }
        }
    }
}
