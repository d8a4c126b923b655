//! The nodes that an edge joins in a diagram.

use super::{Edge, Effect, Entry, Graph};

/// Something that an arrow starts or ends at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Node<Id> {
    State(Id),
    /// Stands for a parent inside its own box: neither tool draws a good arrow between a box and its contents.
    StandIn(Id),
    AnyState,
    /// Where `pop` leads.
    Suspended,
    /// Where the arrows of the edge with this index meet, if it joins several states or forks to several.
    Bar(usize),
}

pub(super) enum Shape<Id> {
    Arrow {
        tail: Node<Id>,
        head: Node<Id>,
    },
    Loop(Node<Id>),
    /// Arrows to and from a bar, which is in this parent's box.
    Bar {
        parent: Option<Id>,
    },
}

impl<Id: Copy + PartialEq> Graph<Id> {
    pub(super) fn shape(&self, edge: &Edge<Id>) -> Shape<Id> {
        let tail = self.tail(edge);
        let mut heads = self.heads(edge).map(|(node, _)| node);
        let head = heads.next().unwrap_or(tail);
        if heads.next().is_some() || self.joined(edge).next().is_some() {
            Shape::Bar {
                parent: self.box_around(edge),
            }
        } else if head == tail {
            Shape::Loop(tail)
        } else {
            Shape::Arrow { tail, head }
        }
    }

    /// The state that a node is, or else the parent whose box it is in.
    pub(super) fn place(&self, node: Node<Id>) -> Option<Id> {
        match node {
            Node::State(id) | Node::StandIn(id) => Some(id),
            Node::Bar(edge) => self.box_around(&self.edges[edge]),
            Node::AnyState | Node::Suspended => None,
        }
    }

    /// The innermost parent whose box holds all the edge's ends.
    fn box_around(&self, edge: &Edge<Id>) -> Option<Id> {
        let boxes = self.ends(edge).map(|node| match node {
            Node::State(id) => self.parent(id),
            _ => self.place(node),
        });
        boxes.reduce(|a, b| self.common_state(a?, b?)).flatten()
    }

    /// The nodes that the edge's arrows touch, but for a bar.
    pub(super) fn ends(&self, edge: &Edge<Id>) -> impl Iterator<Item = Node<Id>> {
        let joined = self.joined(edge).map(|id| self.node(edge, id));
        let heads = self.heads(edge).map(|(node, _)| node);
        joined.chain(heads).chain([self.tail(edge)])
    }

    pub(super) fn tail(&self, edge: &Edge<Id>) -> Node<Id> {
        edge.source()
            .map_or(Node::AnyState, |id| self.node(edge, id))
    }

    /// Where the arrows end, each with the entry that it shows.
    pub(super) fn heads(
        &self,
        edge: &Edge<Id>,
    ) -> impl Iterator<Item = (Node<Id>, Option<Entry<Id>>)> {
        let suspended = (edge.effect() == Effect::Pop).then_some((Node::Suspended, None));
        let heads = self.innermost_entries(edge);
        let heads = heads.map(|entry| (self.node(edge, entry.state()), Some(entry)));
        heads.chain(suspended)
    }

    /// In `(Parent, Child)`, only the child gets an arrow.
    pub(super) fn innermost_entries(&self, edge: &Edge<Id>) -> impl Iterator<Item = Entry<Id>> {
        let entries = edge.entries();
        entries.filter(|entry| !self.holds_a_target(edge, entry.state()))
    }

    pub(super) fn holds_a_target(&self, edge: &Edge<Id>, id: Id) -> bool {
        edge.targets().any(|it| self.is_inside(it, Some(id)))
    }

    /// The `&` conditions that get an arrow of their own. The label names the others.
    pub(super) fn joined(&self, edge: &Edge<Id>) -> impl Iterator<Item = Id> {
        let conditions = edge.conditions().iter().copied();
        conditions.filter(|&id| self.is_joined(edge, id))
    }

    /// An arrow from a state says that the state is left, so a condition that stays active has none.
    pub(super) fn is_joined(&self, edge: &Edge<Id>, condition: Id) -> bool {
        edge.source().is_some_and(|source| {
            self.are_parallel(source, condition)
                && self.exits(edge, source)
                && self.exits(edge, condition)
        })
    }

    /// The node for `id` as one of the edge's ends.
    pub(super) fn node(&self, edge: &Edge<Id>, id: Id) -> Node<Id> {
        let tails = || edge.source().into_iter().chain(self.joined(edge));
        let heads = || self.innermost_entries(edge).map(Entry::state);
        let stays = edge.target().is_none() && edge.effect() != Effect::Pop;
        let holds_an_end = tails()
            .chain(heads())
            .any(|end| self.is_inside(end, Some(id)));
        let comes_back = stays || tails().any(|it| it == id) && heads().any(|it| it == id);
        if holds_an_end || comes_back && self.is_parent(id) {
            Node::StandIn(id)
        } else {
            Node::State(id)
        }
    }
}
