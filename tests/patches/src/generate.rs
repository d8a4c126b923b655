//! Random machines, and the edits that a patch makes to them.

use fastrand::Rng;

use crate::spec::{Event, Field, Leaf, Machine, Row, Step};

const PATCHES: usize = 4;

/// A machine, and several patches of it.
pub fn releases(seed: u64) -> (Machine, Vec<Machine>) {
    let mut author = Author {
        dice: Rng::with_seed(seed),
        last_id: 0,
    };
    let old = Machine {
        leaves: (0..4).map(|_| author.leaf()).collect(),
        events: (0..3).map(|_| author.event()).collect(),
        reloads_as_rest: false,
    };
    let patches = (0..PATCHES).map(|_| author.patch(old.clone())).collect();
    (old, patches)
}

struct Author {
    dice: Rng,
    last_id: u32,
}

impl Author {
    fn id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.dice.u8(..count) == 0
    }

    fn some<T>(&mut self, most: usize, make: fn(&mut Self) -> T) -> Vec<T> {
        (0..self.dice.usize(..=most)).map(|_| make(self)).collect()
    }

    fn insert<T>(&mut self, list: &mut Vec<T>, make: fn(&mut Self) -> T) {
        list.insert(self.dice.usize(..=list.len()), make(self));
    }

    fn remove<T>(&mut self, list: &mut Vec<T>) {
        if !list.is_empty() {
            list.remove(self.dice.usize(..list.len()));
        }
    }

    fn field(&mut self) -> Field {
        Field {
            id: self.id(),
            is_renamed: false,
        }
    }

    fn row(&mut self) -> Row {
        Row {
            id: self.id(),
            time: self.dice.u32(1..7),
            word: self.id(),
        }
    }

    fn event(&mut self) -> Event {
        Event {
            id: self.id(),
            fields: self.some(2, Self::id),
        }
    }

    fn wait(&mut self) -> Step {
        Step::Wait {
            label: self.one_in(3).then(|| self.id()),
            length: self.dice.u32(1..3),
        }
    }

    fn step(&mut self) -> Step {
        if self.one_in(2) {
            self.wait()
        } else {
            Step::Say(self.id())
        }
    }

    fn leaf(&mut self) -> Leaf {
        let mut script = self.some(3, Self::step);
        if self.one_in(2) {
            let head = Step::For {
                id: self.id(),
                rounds: self.dice.u32(1..4),
            };
            script.extend([
                head,
                self.step(),
                self.wait(),
                Step::Say(self.id()),
                Step::EndFor,
            ]);
        }
        script.extend([self.wait(), Step::Say(self.id())]);
        Leaf {
            id: self.id(),
            is_renamed: false,
            has_children: false,
            reloads_as_itself: false,
            fields: self.some(3, Self::field),
            script,
            rows: self.some(4, Self::row),
        }
    }

    fn patch(&mut self, mut machine: Machine) -> Machine {
        for leaf in &mut machine.leaves {
            self.edit_fields(&mut leaf.fields);
            self.edit_script(&mut leaf.script);
            leaf.rows = self.edited_rows(&leaf.rows);
            (leaf.is_renamed, leaf.has_children) = (self.one_in(4), self.one_in(4));
            leaf.reloads_as_itself = self.one_in(4);
        }
        if self.one_in(2) {
            self.remove(&mut machine.leaves);
        }
        self.dice.shuffle(&mut machine.leaves);
        self.insert(&mut machine.events, Self::event);
        self.dice.shuffle(&mut machine.events);
        for event in &mut machine.events {
            self.dice.shuffle(&mut event.fields);
        }
        machine.reloads_as_rest = self.one_in(2);
        machine
    }

    fn edit_fields(&mut self, fields: &mut Vec<Field>) {
        if self.one_in(4) {
            self.remove(fields);
        }
        for field in fields.iter_mut() {
            field.is_renamed = self.one_in(5);
        }
        if self.one_in(3) {
            fields.push(self.field());
        }
        self.dice.shuffle(fields);
    }

    fn edit_script(&mut self, script: &mut Vec<Step>) {
        for step in script.iter_mut() {
            match step {
                Step::Wait { length: number, .. } | Step::For { rounds: number, .. }
                    if self.one_in(3) =>
                {
                    *number = self.dice.u32(1..4);
                }
                Step::For { id, .. } if self.one_in(6) => *id = self.id(),
                _ => {}
            }
        }
        for _ in 0..self.dice.u8(..3) {
            let at = self.dice.usize(..script.len());
            let is_wait = |step: &Step| matches!(step, Step::Wait { .. });
            let is_loop = |step: &Step| matches!(step, Step::For { .. } | Step::EndFor);
            // A `for` keeps a wait, or it would be plain Rust.
            let is_needed = is_wait(&script[at]) && script[at..].iter().any(is_loop);
            match self.dice.u8(..3) {
                _ if is_loop(&script[at]) || is_needed && self.one_in(2) => {
                    self.insert(script, Self::step)
                }
                0 if !is_needed && script.len() > 1 => drop(script.remove(at)),
                1 if is_wait(&script[at]) => {
                    // It may move into the loop, or out of it.
                    let moved = std::mem::replace(&mut script[at], self.wait());
                    script.insert(self.dice.usize(..=script.len()), moved);
                }
                _ => self.insert(script, Self::step),
            }
        }
    }

    /// No row is both tuned and edited, and no patch is one that could be told as another: a row
    /// whose word is new never has the time of another whose word is gone.
    fn edited_rows(&mut self, old: &[Row]) -> Vec<Row> {
        let mut new = old.to_vec();
        for row in &mut new {
            match self.dice.u8(..4) {
                0 | 1 => row.time = self.dice.u32(1..7),
                2 => row.word = self.id(),
                _ => {}
            }
        }
        if self.one_in(3) {
            self.remove(&mut new);
        }
        if self.one_in(3) {
            new.push(self.row());
        }
        self.dice.shuffle(&mut new);
        let lacks = |rows: &[Row], row: &Row| rows.iter().all(|other| other.word != row.word);
        let is_ambiguous = old.iter().filter(|gone| lacks(&new, gone)).any(|gone| {
            (new.iter()).any(|row| lacks(old, row) && row.time == gone.time && row.id != gone.id)
        });
        if is_ambiguous {
            self.edited_rows(old)
        } else {
            new
        }
    }
}
