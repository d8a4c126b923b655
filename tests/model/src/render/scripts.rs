//! Writes a script.

use super::{actions, delay, join, only_if, risky_world};
use crate::spec::*;

pub fn script(spec: &Spec, state: StateIndex, statements: &[Statement]) -> String {
    let writer = Writer {
        spec,
        state,
        counters: Vec::new(),
    };
    // With a `?` in sight, the script would need a `failed` row.
    let block = writer
        .block(statements)
        .replace("w.risk()?", "unseen!(w.risk())");
    format!("script {block}")
}

#[derive(Clone)]
struct Writer<'a> {
    spec: &'a Spec,
    state: StateIndex,
    /// The names in scope, outermost first.
    counters: Vec<&'static str>,
}

impl Writer<'_> {
    fn block(&self, statements: &[Statement]) -> String {
        format!("{{ {} }}", join(statements, " ", |it| self.statement(it)))
    }

    fn statement(&self, statement: &Statement) -> String {
        let world = risky_world(self.spec);
        match statement {
            Statement::Do(number, code) => format!(
                "let note = \"S{} does {number}\"; w.log(note); {}{}",
                self.state,
                join(&self.counters, "", |name| format!("w.show(&{name}); ")),
                actions(self.spec, code),
            ),
            Statement::Wait(name, wait) => format!("{}{};", label(*name), self.wait(*wait)),
            Statement::Block(name, block) => label(*name) + &self.block(block),
            Statement::If(branches, otherwise) => {
                // The length picks the syntax, so that both are used.
                let branches = branches.iter().map(|branch| {
                    let pattern = only_if(branch.len() == 2, "let true = ");
                    format!("if {pattern}{world}.test() {}", self.block(branch))
                });
                let otherwise = (!otherwise.is_empty()).then(|| self.block(otherwise));
                join(branches.chain(otherwise), " else ", |text| text)
            }
            Statement::Match(arms) => {
                let count = arms.len();
                let arms = join(arms.iter().enumerate(), " ", |(index, arm)| {
                    let is_last = index + 1 == count;
                    let pattern = if is_last {
                        "_".into()
                    } else {
                        index.to_string()
                    };
                    match &arm[..] {
                        [Statement::Wait(None, wait)] => {
                            format!("{pattern} => {},", self.wait(*wait))
                        }
                        _ => format!("{pattern} => {}", self.block(arm)),
                    }
                });
                format!("match {world}.draw({}) {{ {arms} }}", count - 1)
            }
            Statement::Loop(name, repeat, body) => label(*name) + &self.repeat(*repeat, body),
            Statement::Maybe(to) => format!("if {world}.test() {{ {}; }}", jump(*to)),
            Statement::Always(to) => format!("{};", jump(*to)),
        }
    }

    fn wait(&self, wait: Wait) -> String {
        match wait {
            Wait::Update => "wait".into(),
            Wait::Time(length) => format!("wait {}", delay(self.spec, length)),
            Wait::Event(kind) => format!("wait + E{kind}"),
            Wait::Until => format!("wait until {}.test()", risky_world(self.spec)),
        }
    }

    fn repeat(&self, repeat: Repeat, body: &[Statement]) -> String {
        let world = risky_world(self.spec);
        let counter = match repeat {
            Repeat::Forever => return format!("loop {}", self.block(body)),
            Repeat::While => return format!("while {world}.test() {}", self.block(body)),
            Repeat::List(name) => {
                return format!(
                    "for {name} in &w.list()[..] {}",
                    self.with_counter(name).block(body)
                );
            }
            Repeat::For(counter) => counter,
        };
        let Counter {
            name,
            integer_type,
            start,
            span,
            ..
        } = counter;
        let suffix = only_if(integer_type != "i32", integer_type);
        let end = match counter.is_drawn {
            true => format!("{start}{suffix} + {world}.draw({span}) as {integer_type}"),
            false => (start + i128::from(span)).to_string(),
        };
        let equals = only_if(counter.inclusive, "=");
        format!(
            "for {name} in {start}{suffix}..{equals}{end} {}",
            self.with_counter(name).block(body)
        )
    }

    fn with_counter(&self, name: &'static str) -> Self {
        let mut inner = self.clone();
        inner.counters.retain(|&outer| outer != name);
        inner.counters.extend((name != "_").then_some(name));
        inner
    }
}

fn label(label: Option<Label>) -> String {
    label.map_or(String::new(), |label| format!("'l{label}: "))
}

fn jump(jump: Jump) -> String {
    match jump {
        Jump::Break(None) => "break".into(),
        Jump::Break(Some(label)) => format!("break 'l{label}"),
        Jump::Continue(None) => "continue".into(),
        Jump::Continue(Some(label)) => format!("continue 'l{label}"),
        Jump::Return => "return".into(),
    }
}
