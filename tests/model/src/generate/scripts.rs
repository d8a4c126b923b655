//! Scripts, with every kind of control flow around their waits.

use super::Generator;
use super::code::Scope;
use crate::spec::*;

const MAX_DEPTH: usize = 3;

/// Each type, with starts from which a span of three meets the type's ends or crosses zero.
const COUNTERS: [(&str, &[i128]); 8] = [
    ("u8", &[0, 252]),
    ("i8", &[-128, -2, 124]),
    ("i32", &[0, -1]),
    ("u32", &[0, 1]),
    ("usize", &[0, 7]),
    ("i64", &[i64::MIN as i128, i64::MAX as i128 - 3]),
    ("u64", &[u64::MAX as i128 - 3]),
    ("i128", &[i128::MIN, -1, i128::MAX - 3]),
];

struct Author<'a> {
    generator: &'a mut Generator,
    scope: Scope,
    /// How many statements have been begun. It gives each its number or label.
    written: usize,
    length: usize,
    /// Where a `break` or `continue` can go from here.
    jumps: Vec<Jump>,
}

impl Generator {
    pub(super) fn add_scripts(&mut self) {
        if !self.features.scripts {
            return;
        }
        for _ in 0..self.rng.usize(1..=4) {
            // States that come early or lie high are active for longer.
            let state = self.any_state().min(self.any_state());
            let mut author = Author {
                scope: self.scope_of(state),
                written: 0,
                length: self.pick(&[2, 6, 12, 18]),
                jumps: Vec::new(),
                generator: self,
            };
            self.spec.states[state].script = Some(author.block(0));
        }
    }
}

impl Author<'_> {
    fn block(&mut self, depth: usize) -> Vec<Statement> {
        let mut block = vec![self.statement(depth)];
        let eagerness = if depth == 0 { 85 } else { 55 };
        while self.written < self.length && self.generator.chance(eagerness) {
            block.push(self.statement(depth));
        }
        if depth > 0 && self.generator.chance(8) {
            block.push(Statement::Always(self.jump(false)));
        }
        block
    }

    fn statement(&mut self, depth: usize) -> Statement {
        self.written += 1;
        let number = self.written;
        let label = self.generator.chance(45).then_some(number);
        let can_nest = depth < MAX_DEPTH && self.written < self.length;
        match self.generator.rng.u8(..if can_nest { 100 } else { 62 }) {
            0..20 => Statement::Do(number, self.generator.actions(&self.scope)),
            20..52 => Statement::Wait(label, self.wait()),
            52..62 => Statement::Maybe(self.jump(true)),
            62..66 => self.labelled_block(label, depth),
            66..73 => {
                let branches = self.blocks(1, depth);
                let otherwise = self.generator.chance(50).then(|| self.block(depth + 1));
                Statement::If(branches, otherwise.unwrap_or_default())
            }
            73..78 => Statement::Match(self.blocks(2, depth)),
            78..83 => self.repeat(label, Repeat::Forever, depth),
            83..87 => self.repeat(label, Repeat::While, depth),
            87..92 if !self.generator.spec.by_time_alone => {
                let name = self.generator.pick(&["i", "j"]);
                self.repeat(label, Repeat::List(name), depth)
            }
            _ => {
                let counter = self.counter();
                self.repeat(label, Repeat::For(counter), depth)
            }
        }
    }

    fn blocks(&mut self, fewest: usize, depth: usize) -> Vec<Vec<Statement>> {
        let count = self.generator.rng.usize(fewest..=fewest + 1);
        (0..count).map(|_| self.block(depth + 1)).collect()
    }

    fn wait(&mut self) -> Wait {
        let has_frames = !self.generator.spec.by_time_alone;
        match self.generator.rng.u8(..100) {
            0..22 if has_frames => Wait::Update,
            22..44 if has_frames => Wait::Until,
            44..58 if self.generator.features.event_waits => {
                Wait::Event(self.generator.rng.usize(..self.generator.spec.event_kinds))
            }
            _ => Wait::Time(self.generator.delay(&self.scope)),
        }
    }

    /// A `continue` that is always taken could make a loop that never waits or ends.
    fn jump(&mut self, may_continue: bool) -> Jump {
        let mut jumps = self.jumps.clone();
        jumps.retain(|jump| may_continue || !matches!(jump, Jump::Continue(_)));
        let jump = self.generator.rng.choice(jumps);
        (jump.filter(|_| self.generator.chance(90))).unwrap_or(Jump::Return)
    }

    fn labelled_block(&mut self, label: Option<Label>, depth: usize) -> Statement {
        let outer = self.jumps.clone();
        if label.is_some() {
            // Rust wants a label on every jump out of a labelled block.
            (self.jumps).retain(|jump| !matches!(jump, Jump::Break(None) | Jump::Continue(None)));
            self.jumps.push(Jump::Break(label));
        }
        let block = self.block(depth + 1);
        self.jumps = outer;
        Statement::Block(label, block)
    }

    fn repeat(&mut self, label: Option<Label>, repeat: Repeat, depth: usize) -> Statement {
        let (outer, number) = (self.jumps.clone(), self.written);
        for to in [None, label] {
            self.jumps.extend([Jump::Break(to), Jump::Continue(to)]);
        }
        let mut body = self.block(depth + 1);
        if self.generator.chance(60) {
            let jump = Statement::Maybe(self.jump(true));
            body.insert(self.generator.rng.usize(..body.len()), jump);
        }
        self.jumps = outer;
        if !matches!(body.last(), Some(Statement::Always(_))) {
            body.push(Statement::Do(number, Vec::new()));
        }
        let waits = self.generator.chance(70);
        match repeat {
            Repeat::Forever if !waits => body.insert(0, Statement::Maybe(Jump::Break(None))),
            _ if waits => body.insert(0, Statement::Wait(None, self.wait())),
            _ => {}
        }
        Statement::Loop(label, repeat, body)
    }

    fn counter(&mut self) -> Counter {
        let generator = &mut *self.generator;
        let (integer_type, starts) = generator.pick(&COUNTERS);
        Counter {
            name: generator.pick(&["i", "i", "j", "_"]),
            integer_type,
            start: generator.pick(starts),
            span: generator.pick(&[0, 1, 2, 3, 3]),
            is_drawn: generator.chance(40),
            inclusive: generator.chance(45),
        }
    }
}
