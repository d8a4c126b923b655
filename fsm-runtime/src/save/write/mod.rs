//! A machine to a save: what goes under each key.

mod events;
mod fields;
mod output;
mod source;
mod visit;

pub use self::fields::{Fields, save_field};
use self::output::{Emit, Out};
pub use self::source::Borrowed;
use self::source::Source;
use super::format::{self, LEAF_SEPARATOR, USUAL_TIME};
use super::schema::Schema;
use super::time::{Reading, pack};

#[derive(Clone, Copy)]
struct Writer<'a> {
    schema: &'static Schema,
    source: &'a dyn Source,
    is_binary: bool,
}

/// How many places, from the first on, are in use.
fn used(is_used: impl Fn(usize) -> bool) -> usize {
    (0..).take_while(|nth| is_used(*nth)).count()
}

impl Writer<'_> {
    #[inline(never)]
    fn body(self, emit: &mut dyn FnMut(&Out)) {
        let source = self.source;
        let depths = used(|depth| source.is_suspended(depth));
        let raised = used(|nth| source.is_raised(nth));
        let deferred = used(|nth| source.deferral(nth).is_some());
        let suspended = |emit: Emit| {
            for path in (0..depths).map(Some) {
                let states = |emit: Emit| self.path(path, emit);
                emit("", &Out::Map(self.path_length(path), &states));
            }
        };
        let (history, since_left) = (
            |emit: Emit| self.history(emit),
            |emit: Emit| self.since_left(emit),
        );
        let (history, since_left) = match source.looks_back() {
            true => (Out::map(&history), Out::map(&since_left)),
            false => (Out::Nothing, Out::Nothing),
        };
        emit(&Out::Record(
            &format::BODY,
            &[
                self.time_type(),
                Out::Bool(false).only_if(!source.started()),
                Out::Map(self.path_length(None), &|emit| self.path(None, emit)),
                Out::List(depths, &suspended),
                history,
                Out::flag(raised + deferred > 0 && self.is_binary && source.names_events()),
                Out::List(raised, &|emit| {
                    (0..raised).for_each(|nth| emit("", &Out::Raised(nth)))
                }),
                Out::List(deferred, &|emit| self.deferred(emit)),
                Out::Map(usize::from(source.request().is_some()), &|emit| {
                    self.request(emit)
                }),
                since_left,
            ],
        ));
    }

    fn time_type(self) -> Out<'static> {
        let has_ages = (self.source.deferral(0)).is_some_and(|kept| kept.age.is_some());
        let name = self.source.time_type().name;
        let is_implied = self.is_binary && name == USUAL_TIME;
        Out::Text(name).only_if((self.source.keeps_time() || has_ages) && !is_implied)
    }

    fn time(self, time: Option<Reading>) -> Out<'static> {
        match time {
            Some(time) if self.is_binary && self.source.time_type().is_float => {
                Out::I64(pack(time.to_seconds()))
            }
            Some(time) => Out::Time(time),
            None => Out::Nothing,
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
            let values = [
                Out::Deferred(nth),
                self.time(kept.age.and_then(Reading::if_not_zero)),
                self.time(kept.limit),
                Out::U32(kept.depth.into()).only_if(kept.depth > 0),
                Out::flag(kept.released),
                Out::flag(kept.retry),
                self.state_name(kept.region),
                Out::flag(kept.copy),
            ];
            emit("", &Out::Record(&format::DEFERRED, &values));
        }
    }

    fn state_name(self, state: Option<usize>) -> Out<'static> {
        state.map_or(Out::Nothing, |state| Out::Text(self.schema.name(state)))
    }

    fn request(self, emit: Emit) {
        let Some((owner, priority)) = self.source.request() else {
            return;
        };
        self.with_fields(owner, &mut |[fields, packed, own, skipped, none]| {
            let priority = Out::I64(priority.into()).only_if(priority != 0);
            let values = [fields, packed, own, skipped, none, priority];
            let name = self.schema.name(owner.state);
            emit(name, &Out::Record(&format::REQUEST, &values));
        });
    }

    fn since_left(self, emit: Emit) {
        for state in self.schema.states {
            if let Some(time) = state.since.and_then(|slot| self.source.since(slot)) {
                emit(state.name, &self.time(Some(time)));
            }
        }
    }
}
