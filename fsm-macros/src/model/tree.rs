//! The states, flattened in declaration order, under a root that is always active.

use std::collections::HashMap;
use std::ops::{Index, Range};

use super::hook::Hook;
use super::leaves::Leaves;
use crate::diagnostics::Diagnostics;
use crate::rust::token::Name;
use crate::syntax::{self, Attrs, Block, Field, HookKind};

/// An index into [`Tree::states`].
pub type StateId = usize;

/// A state, or with `None` the root.
pub type Scope = Option<StateId>;

/// A lane holds one active leaf. A parent's first region goes on in the parent's lane and each later
/// one starts a new lane. So the active states, in declaration order, are those of each lane in turn.
pub type Lane = usize;

/// The runtime has a bit for each in a `u64`.
const MOST_LANES: usize = 64;

/// The states of one level are never active together, so they share their storage.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level {
    pub lane: Lane,
    /// How many parents are outside a parent. All of a lane's leaves have one level, below the rest.
    pub depth: usize,
}

impl Level {
    pub fn of_leaves(lane: Lane) -> Self {
        let depth = usize::MAX;
        Self { lane, depth }
    }

    pub fn is_of_leaves(self) -> bool {
        self == Self::of_leaves(self.lane)
    }
}

pub struct State<'a> {
    pub name: Name<'a>,
    pub attrs: &'a Attrs<'a>,
    pub is_final: bool,
    pub parent: Scope,
    /// How many parents are outside it.
    pub depth: usize,
    pub children: Vec<StateId>,
    /// Its children are all active together.
    pub has_regions: bool,
    /// The innermost region that holds it or is it.
    pub region: Scope,
    pub lanes: Range<Lane>,
    pub leaves: Leaves,
    /// Its own, without repeats.
    pub fields: Vec<&'a Field<'a>>,
    /// Some of them couldn't be read.
    pub has_broken_fields: bool,
    pub hooks: Vec<(HookKind, Hook<'a>)>,
    pub script: Option<(Hook<'a>, &'a Block<'a>)>,
}

impl<'a> State<'a> {
    pub fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }

    pub fn lane(&self) -> Lane {
        self.lanes.start
    }

    pub fn field(&self, name: &str) -> Option<&'a Field<'a>> {
        self.fields
            .iter()
            .copied()
            .find(|field| field.name.text == name)
    }

    /// Its first field that has no default.
    pub fn required_field(&self) -> Option<&'a Field<'a>> {
        let mut fields = self.fields.iter().copied();
        fields.find(|field| field.lacks_default())
    }

    pub fn hook(&self, wanted: HookKind) -> Option<&Hook<'a>> {
        let mut hooks = self.hooks.iter();
        hooks.find_map(|(kind, hook)| (*kind == wanted).then_some(hook))
    }

    /// Its hooks and its script.
    pub fn runs_machines(&self) -> bool {
        self.all_code().any(|code| code.runs)
    }

    pub fn all_code(&self) -> impl Iterator<Item = &Hook<'a>> {
        let hooks = self.hooks.iter().map(|(_, hook)| hook);
        hooks.chain(self.script.iter().map(|(script, _)| script))
    }
}

#[derive(Default)]
pub struct Tree<'a> {
    pub states: Vec<State<'a>>,
    pub leaves: Vec<StateId>,
    /// The leaves that each lane can hold.
    pub lanes: Vec<Leaves>,
    /// There is a `regions` block somewhere.
    pub has_regions: bool,
    pub leaves_have_data: bool,
    top: Vec<StateId>,
    top_has_regions: bool,
    by_name: HashMap<&'a str, StateId>,
}

impl<'a> Index<StateId> for Tree<'a> {
    type Output = State<'a>;

    fn index(&self, id: StateId) -> &State<'a> {
        &self.states[id]
    }
}

impl<'a> Tree<'a> {
    pub fn new(machine: &'a syntax::Machine<'a>, errors: &mut Diagnostics) -> Self {
        let mut tree = Self {
            top_has_regions: machine.has_regions,
            has_regions: machine.has_regions,
            ..Self::default()
        };
        tree.add_children(&machine.states, None, 0, machine, errors);
        tree.leaves_have_data = (tree.leaves.iter()).any(|leaf| !tree[*leaf].fields.is_empty());
        let crowded = tree.states.iter().find(|state| state.lane() >= MOST_LANES);
        if let Some(state) = crowded {
            let wrong = format!("this is past the limit of {MOST_LANES} regions active at once");
            errors.past_limit(state.name, wrong, "split it into several machines");
        }
        tree
    }

    /// Returns the first lane that they leave free.
    fn add_children(
        &mut self,
        children: &'a [syntax::State<'a>],
        parent: Scope,
        first_lane: Lane,
        machine: &syntax::Machine,
        errors: &mut Diagnostics,
    ) -> Lane {
        let mut end = first_lane;
        for child in children {
            let lane = if self.has_regions_in(parent) {
                end
            } else {
                first_lane
            };
            end = end.max(self.add(child, parent, lane, machine, errors));
        }
        end
    }

    fn add(
        &mut self,
        syntax: &'a syntax::State<'a>,
        parent: Scope,
        lane: Lane,
        machine: &syntax::Machine,
        errors: &mut Diagnostics,
    ) -> Lane {
        let (name, id) = (syntax.name, self.states.len());
        if self.by_name.contains_key(name.text) {
            let help =
                "rename or remove one; names are unique across the machine, whatever the nesting";
            errors.error(name, format!("the state `{name}` is declared twice"), help);
            return self.add_children(&syntax.children, parent, lane, machine, errors);
        }
        if let Some(meaning) = reserved_meaning(name) {
            errors.error(
                name,
                format!("a state can't be named `{name}`"),
                format!("rename it; `{name}` {meaning}"),
            );
        }
        self.by_name.insert(name.text, id);
        match parent {
            Some(parent) => self.states[parent].children.push(id),
            None => self.top.push(id),
        }
        let knows_variables = !machine.gaps.context
            && !syntax.has_broken_fields
            && parent.is_none_or(|parent| !self.sees_broken_fields(parent));
        let hooks = syntax.hooks.iter();
        self.has_regions |= syntax.has_regions;
        self.states.push(State {
            name,
            attrs: &syntax.attrs,
            is_final: syntax.is_final,
            parent,
            depth: self.depth_in(parent),
            children: Vec::new(),
            has_regions: syntax.has_regions,
            region: match self.has_regions_in(parent) {
                true => Some(id),
                false => parent.and_then(|parent| self[parent].region),
            },
            lanes: lane..lane + 1,
            leaves: Leaves::default(),
            fields: distinct_fields(syntax, machine, errors),
            has_broken_fields: syntax.has_broken_fields,
            hooks: (hooks.map(|(kind, hook)| (*kind, Hook::new(hook, knows_variables)))).collect(),
            script: (syntax.script.as_ref())
                .map(|script| (Hook::of_script(script, knows_variables), &script.body)),
        });

        let first_leaf = self.leaves.len();
        let end = self.add_children(&syntax.children, Some(id), lane, machine, errors);
        if self[id].is_leaf() {
            self.leaves.push(id);
            self.lanes
                .resize(self.lanes.len().max(lane + 1), Leaves::default());
            self.lanes[lane].add(&(first_leaf..first_leaf + 1).into());
        }
        let state = &mut self.states[id];
        state.leaves = (first_leaf..self.leaves.len()).into();
        state.lanes.end = end.max(lane + 1);
        state.lanes.end
    }

    pub fn find(&self, name: &str) -> Option<StateId> {
        self.by_name.get(name).copied()
    }

    pub fn is_nested(&self) -> bool {
        self.leaves.len() < self.states.len()
    }

    pub fn children_in(&self, scope: Scope) -> &[StateId] {
        scope.map_or(&self.top, |id| &self[id].children)
    }

    pub fn has_regions_in(&self, scope: Scope) -> bool {
        scope.map_or(self.top_has_regions, |id| self[id].has_regions)
    }

    /// The depth of its children.
    pub fn depth_in(&self, scope: Scope) -> usize {
        scope.map_or(0, |id| self[id].depth + 1)
    }

    pub fn lanes_in(&self, scope: Scope) -> Range<Lane> {
        scope.map_or(0..self.lanes.len(), |id| self[id].lanes.clone())
    }

    pub fn leaves_in(&self, scope: Scope) -> Leaves {
        scope.map_or((0..self.leaves.len()).into(), |id| self[id].leaves.clone())
    }

    /// The children that are entered along with it, unless a target names others.
    pub fn initial_children(&self, scope: Scope) -> &[StateId] {
        let children = self.children_in(scope);
        match self.has_regions_in(scope) {
            true => children,
            false => &children[..children.len().min(1)],
        }
    }

    pub fn is_region(&self, id: StateId) -> bool {
        self[id].region == Some(id)
    }

    pub fn states_of<'s>(&'s self, leaves: &'s Leaves) -> impl Iterator<Item = StateId> + 's {
        leaves.iter().map(|leaf| self.leaves[leaf])
    }

    pub fn parents(&self) -> impl Iterator<Item = StateId> + '_ {
        (0..self.states.len()).filter(|id| !self[*id].is_leaf())
    }

    /// The state, then its parents from the inside out.
    pub fn outwards(&self, id: StateId) -> impl Iterator<Item = StateId> + '_ {
        std::iter::successors(Some(id), |id| self[*id].parent)
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn holds(&self, outer: StateId, inner: StateId) -> bool {
        self.outwards(inner).any(|id| id == outer)
    }

    pub fn is_inside(&self, inner: StateId, outer: StateId) -> bool {
        inner != outer && self.holds(outer, inner)
    }

    /// Whether they are in different regions of one parent.
    pub fn are_parallel(&self, first: StateId, second: StateId) -> bool {
        let branch = self.outwards(first);
        let branch = branch.take_while(|id| !self.holds(*id, second)).last();
        branch.is_some_and(|branch| self.is_region(branch) && !self.holds(second, first))
    }

    pub fn can_be_active_together(&self, first: StateId, second: StateId) -> bool {
        self.holds(first, second) || self.holds(second, first) || self.are_parallel(first, second)
    }

    /// Whether `other` is active whenever `known` is.
    pub fn implies(&self, known: Scope, other: StateId) -> bool {
        let is_known = |id: &StateId| known.is_some_and(|known| self.holds(*id, known));
        let mut unknown = self.outwards(other).take_while(|id| !is_known(id));
        unknown.all(|id| self.is_region(id) || self.children_in(self[id].parent).len() == 1)
    }

    /// The leaves that can be active along with the state.
    pub fn leaves_beside(&self, id: StateId) -> Leaves {
        let mut leaves = self[id].leaves.clone();
        for region in self.outwards(id).filter(|id| self.is_region(*id)) {
            let around = self.leaves_in(self[region].parent);
            leaves.add(&around.without(&self[region].leaves));
        }
        leaves
    }

    /// The leaves of the regions beside those that hold the state.
    pub fn leaves_parallel_to(&self, id: StateId) -> Leaves {
        self.leaves_beside(id).without(&self[id].leaves)
    }

    /// Whether the scope can be active with no leaves in it but some of these.
    pub fn can_be_filled_from(&self, scope: Scope, leaves: &Leaves) -> bool {
        let has_any = self.leaves_in(scope).intersects(leaves);
        if !has_any || self.lanes_in(scope).len() == 1 {
            return has_any;
        }
        let mut children = self.children_in(scope).iter();
        let can_be_filled = |child: &StateId| self.can_be_filled_from(Some(*child), leaves);
        match self.has_regions_in(scope) {
            true => children.all(can_be_filled),
            false => children.any(can_be_filled),
        }
    }

    /// The position of the first leaf that entering the state ends in.
    pub fn first_leaf(&self, id: StateId) -> usize {
        self[id].leaves.iter().next().unwrap_or_default()
    }

    pub fn initial_leaf(&self, id: StateId) -> StateId {
        self.leaves[self.first_leaf(id)]
    }

    /// The last state inside this one, or the state itself.
    pub fn last_inside(&self, id: StateId) -> StateId {
        let last = std::iter::successors(Some(id), |id| self[*id].children.last().copied());
        last.last().unwrap_or(id)
    }

    pub fn level(&self, id: StateId) -> Level {
        let (lane, depth) = (self[id].lane(), self[id].depth);
        match self[id].is_leaf() {
            true => Level::of_leaves(lane),
            false => Level { lane, depth },
        }
    }

    /// The state whose field is meant by this name in `id`: the innermost.
    pub fn field_owner(&self, id: StateId, field: &str) -> Option<StateId> {
        self.outwards(id)
            .find(|id| self[*id].field(field).is_some())
    }

    /// Whether the fields that `id` sees are not all known.
    pub fn sees_broken_fields(&self, id: StateId) -> bool {
        self.outwards(id).any(|id| self[id].has_broken_fields)
    }
}

fn reserved_meaning(name: Name) -> Option<&'static str> {
    match name.token.word()? {
        "pop" | "defer" | "history" | "deep_history" => Some("has a meaning of its own in a row"),
        "ALL" | "r#ALL" => Some("is the array of all the states"),
        _ => None,
    }
}

fn distinct_fields<'a>(
    state: &'a syntax::State<'a>,
    machine: &syntax::Machine,
    errors: &mut Diagnostics,
) -> Vec<&'a Field<'a>> {
    let mut fields: Vec<&Field> = Vec::new();
    for field in &state.fields {
        let name = field.name;
        if fields.iter().any(|earlier| earlier.name.text == name.text) {
            let wrong = format!("`{}` has two fields named `{name}`", state.name);
            errors.error(name, wrong, "rename or remove one");
            continue;
        }
        if name.text == "fsm" {
            errors.error(name, "`fsm` is reserved", "give the field another name");
        } else if machine
            .context
            .as_ref()
            .is_some_and(|context| context.name.text == name.text)
        {
            errors.error(
                name,
                format!("the field `{name}` would hide the context"),
                "rename one of them",
            );
        }
        fields.push(field);
    }
    fields
}
