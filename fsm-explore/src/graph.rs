//! The situations that a search has met, as numbers in the order met, and the moves between them.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::player::{Fingerprint, Play};

pub type Node = u32;

/// A move that can't be made.
pub const NOWHERE: Node = Node::MAX;
/// A move that the search didn't follow, which for all we know leads to every goal.
pub const UNKNOWN: Node = Node::MAX - 1;

/// A fingerprint is a hash already.
#[derive(Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a fingerprint is hashed as a `u64`");
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub struct Graph {
    moves: usize,
    goals: usize,
    nodes: HashMap<Fingerprint, Node, BuildHasherDefault<Unchanged>>,
    /// For each node, the one before it on a shortest play, and the move from there.
    origins: Vec<(Node, u32)>,
    /// Where each move leads from each node that has been played from. Only goals need it.
    edges: Vec<Node>,
    /// For each node, whether each goal holds.
    at_goal: Vec<bool>,
}

impl Graph {
    pub fn new(moves: usize, goals: usize) -> Self {
        Self {
            moves,
            goals,
            nodes: HashMap::default(),
            origins: Vec::new(),
            edges: Vec::new(),
            at_goal: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.origins.len()
    }

    /// Nodes and edges are numbered in 32 bits.
    pub fn most_nodes(&self) -> usize {
        UNKNOWN as usize / (self.moves + 1)
    }

    /// About how much one node takes, at most.
    pub fn bytes_for_node(&self) -> usize {
        64 + self.goals + if self.goals > 0 { 12 * self.moves } else { 0 }
    }

    pub fn find(&self, fingerprint: Fingerprint) -> Option<Node> {
        self.nodes.get(&fingerprint).copied()
    }

    pub fn add(
        &mut self,
        fingerprint: Fingerprint,
        from: Node,
        by: usize,
        at_goal: &[bool],
    ) -> Node {
        let node = self.len() as Node;
        self.nodes.insert(fingerprint, node);
        self.origins.push((from, by as u32));
        self.at_goal.extend_from_slice(at_goal);
        node
    }

    /// To be called for each move of each node, in order.
    pub fn add_edge(&mut self, to: Node) {
        if self.goals > 0 {
            self.edges.push(to);
        }
    }

    pub fn play_to(&self, mut node: Node) -> Play {
        let mut play = Vec::new();
        while node > 0 {
            let (from, by) = self.origins[node as usize];
            play.push(by as usize);
            node = from;
        }
        play.reverse();
        play
    }

    /// The first node from which some goal surely can't be reached, and that goal. No node can be found afterwards.
    pub fn first_doomed(&mut self) -> Option<(Node, usize)> {
        self.nodes = HashMap::default();
        if self.goals == 0 {
            return None;
        }
        // The edges into each node, as a list that is threaded through `earlier`.
        let mut last_into = vec![u32::MAX; self.len()];
        let mut earlier = vec![0_u32; self.edges.len()];
        let mut is_open: Vec<_> = (1..=self.len())
            .map(|count| count * self.moves > self.edges.len())
            .collect();
        for (edge, &to) in self.edges.iter().enumerate() {
            match to {
                NOWHERE => {}
                UNKNOWN => is_open[edge / self.moves] = true,
                _ => earlier[edge] = std::mem::replace(&mut last_into[to as usize], edge as u32),
            }
        }
        let first_doomed = |goal: usize| {
            let mut may_reach: Vec<_> = (0..self.len())
                .map(|node| is_open[node] || self.at_goal[node * self.goals + goal])
                .collect();
            let mut work: Vec<_> = (0..self.len() as Node)
                .filter(|&it| may_reach[it as usize])
                .collect();
            while let Some(node) = work.pop() {
                let mut edge = last_into[node as usize];
                while edge != u32::MAX {
                    let from = edge as usize / self.moves;
                    if !std::mem::replace(&mut may_reach[from], true) {
                        work.push(from as Node);
                    }
                    edge = earlier[edge as usize];
                }
            }
            Some((may_reach.iter().position(|may| !may)? as Node, goal))
        };
        (0..self.goals).filter_map(first_doomed).min()
    }
}
