//! Looking up the source of a row.

use super::join::Join;
use super::resolve::Role;
use super::resolve::{Faults, Resolver};
use super::row::{Alternative, Condition};
use super::tree::StateId;
use crate::rust::patterns::is_irrefutable;
use crate::syntax::{self, FieldPattern, SourcePart};

type Fields<'a> = Vec<(StateId, &'a FieldPattern<'a>)>;

impl<'a> Resolver<'a, '_> {
    pub(super) fn alternative(
        &mut self,
        syntax: &'a SourcePart<'a>,
        faults: &mut Faults,
    ) -> Alternative<'a> {
        let state = syntax.state.and_then(|name| self.state(name, Role::Source));
        let mut alternative = Alternative {
            state,
            name: syntax.state,
            fields: Vec::new(),
            conditions: Vec::new(),
            leaves: self.tree.leaves_in(state),
            moves: Vec::new(),
            join: Join::default(),
        };
        faults.any |= syntax.state.is_some() && state.is_none();
        if let Some(state) = state {
            self.refuse_tuple(state, syntax.parens);
            self.add_fields(state, &syntax.fields, &mut alternative.fields);
        }
        for condition in &syntax.conditions {
            faults.any |= self.add_condition(condition, &mut alternative).is_none();
        }
        let required = syntax.conditions.iter().filter(|it| !it.is_negated);
        let written = syntax.fields.len() + required.map(|it| it.fields.len()).sum::<usize>();
        if alternative.fields.len() < written || syntax.parens.is_some() {
            (faults.any, faults.in_code) = (true, true);
        }
        alternative
    }

    fn add_fields(
        &mut self,
        state: StateId,
        written: &'a [FieldPattern<'a>],
        all: &mut Fields<'a>,
    ) {
        for field in written {
            let name = field.name;
            match self.tree.field_owner(state, name.text) {
                Some(owner)
                    if (all.iter()).any(|(of, it)| (*of, it.name.text) == (owner, name.text)) =>
                {
                    self.repeated_field(name);
                }
                Some(owner) => all.push((owner, field)),
                None => self.unknown_field(state, name, Role::Source),
            }
        }
    }

    /// `None` if it has a mistake.
    fn add_condition(
        &mut self,
        syntax: &'a syntax::Condition<'a>,
        alternative: &mut Alternative<'a>,
    ) -> Option<()> {
        let (tree, name) = (self.tree, syntax.state);
        let state = self.state(name, Role::Source)?;
        let mut unless_fields = Vec::new();
        if syntax.is_negated {
            self.add_fields(state, &syntax.fields, &mut unless_fields);
            unless_fields.retain(|(_, field)| !is_irrefutable(field.pattern));
            self.check_exclusion(syntax, state, alternative, unless_fields.is_empty())?;
            if unless_fields.is_empty() {
                alternative.leaves = alternative.leaves.without(&tree[state].leaves);
            }
        } else {
            let required = alternative.conditions.iter().filter(|it| !it.is_negated);
            for earlier in alternative
                .state
                .into_iter()
                .chain(required.map(|it| it.state))
            {
                let help = "`&` joins states of different regions; for either of two, write `|`";
                (self.require_together(earlier, state, name, help)).then_some(())?;
            }
            self.add_fields(state, &syntax.fields, &mut alternative.fields);
            alternative.leaves = alternative.leaves.and(&tree.leaves_beside(state));
        }
        alternative.conditions.push(Condition {
            is_negated: syntax.is_negated,
            state,
            name,
            unless_fields,
        });
        Some(())
    }

    /// Reports a `& !A` that always holds, or that never does.
    fn check_exclusion(
        &mut self,
        syntax: &syntax::Condition,
        excluded: StateId,
        alternative: &Alternative,
        is_outright: bool,
    ) -> Option<()> {
        let (tree, name) = (self.tree, syntax.state);
        let own = alternative.state.filter(|own| {
            let is_beside = tree.is_inside(excluded, *own) || tree.are_parallel(excluded, *own);
            !is_beside && (is_outright || !tree.holds(excluded, *own))
        });
        if let Some(own) = own {
            let parent = tree[own].name;
            let (wrong, help) = match tree.has_regions {
                true => (
                    format!("`{name}` is neither inside `{parent}` nor in a region beside it"),
                    format!(
                        "remove this: `{parent}` being active already settles whether `{name}` is"
                    ),
                ),
                false => (
                    format!("`{name}` is not inside `{parent}`"),
                    format!("`& !` takes a state that is inside `{parent}` out of it"),
                ),
            };
            self.errors.error(name, wrong, help);
            return None;
        }
        if is_outright && tree.has_regions && tree.implies(alternative.state, excluded) {
            let wrong = format!("`{name}` is always active here, so this row can never run");
            self.errors.error(name, wrong, "name a state inside it");
            return None;
        }
        Some(())
    }
}
