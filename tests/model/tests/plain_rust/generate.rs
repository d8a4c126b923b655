//! Writes a random script twice: for `fsm!`, and as a plain function in which a wait moves the frame on.

use fastrand::Rng;

/// Few, so that they hide each other, the state's field `f` and the type `char`.
const NAMES: [&str; 4] = ["a", "f", "N", "char"];

pub fn case(seed: u64) -> String {
    let [script, plain] = [false, true].map(|is_plain| {
        let mut author = Author {
            rng: Rng::with_seed(seed),
            is_plain,
            statements: 0,
            loops: Vec::new(),
        };
        author.block(vec![("f", Kind::Field)], 0)
    });
    format!(
        "mod case_{seed} {{
            use super::*;
            fsm! {{
                #[fsm(time = u32, limit = 1000)]
                machine Script;
                context w: World;
                states {{ Playing {{ f: u32 = 5, script {script} }}, Over }}
                transitions {{ Playing done => Over }}
            }}
            fn plain(f: &mut u32, w: &mut World) {plain}
            #[test]
            fn agrees() {{ compare(plain, Script::new(), |m| m.is(ScriptStateId::Over)); }}
        }}\n"
    )
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Field,
    Counter,
    Item,
    Local,
    Lost,
}

/// Innermost last.
type Scope = Vec<(&'static str, Kind)>;

fn meaning(scope: &Scope, name: &str) -> Option<Kind> {
    scope.iter().rfind(|it| it.0 == name).map(|it| it.1)
}

fn lose_locals(scope: &mut Scope) {
    for (_, kind) in scope.iter_mut().filter(|it| it.1 == Kind::Local) {
        *kind = Kind::Lost;
    }
}

fn with(scope: &Scope, name: &'static str, kind: Kind) -> Scope {
    [&scope[..], &[(name, kind)]].concat()
}

struct Author {
    rng: Rng,
    is_plain: bool,
    statements: usize,
    /// The labels of those around.
    loops: Vec<usize>,
}

impl Author {
    /// Every block has a wait.
    fn block(&mut self, mut scope: Scope, depth: usize) -> String {
        let length = self.rng.usize(if depth == 0 { 6..10 } else { 1..5 });
        let wait_at = self.rng.usize(..length);
        let statements = (0..length).map(|at| {
            self.statements += 1;
            if at != wait_at && self.rng.u8(..3) > 0 {
                return self.plain(&mut scope);
            }
            let text = match depth < 3 && self.statements < 40 && self.rng.bool() {
                true => self.compound(&scope, depth + 1),
                false => self.wait(&scope),
            };
            lose_locals(&mut scope);
            text
        });
        format!("{{\n{}\n}}", statements.collect::<Vec<_>>().join("\n"))
    }

    fn name(&mut self) -> &'static str {
        NAMES[self.rng.usize(..NAMES.len())]
    }

    /// A pattern that can fail takes a name in capitals for a constant.
    fn small_name(&mut self) -> &'static str {
        Some(self.name()).filter(|name| *name != "N").unwrap_or("a")
    }

    fn value(&mut self, scope: &Scope) -> String {
        let name = self.name();
        match meaning(scope, name) {
            Some(Kind::Counter | Kind::Local) => name.into(),
            Some(Kind::Field | Kind::Item) => format!("*{name}"),
            _ if self.rng.bool() => "K".into(),
            _ => "(65_u8 as char as u32 % 3)".into(),
        }
    }

    fn plain(&mut self, scope: &mut Scope) -> String {
        let (name, value, id) = (self.name(), self.value(scope), self.statements);
        let mut declare = |text| {
            scope.push((name, Kind::Local));
            text
        };
        match self.rng.u8(..12) {
            0 | 1 => declare(format!("let {name} = {value} + 1;")),
            2 => declare(format!("let ({name}, _) = (w.draw(), {value});")),
            3 => format!("{{ declare!({name} = {value} + 7); w.log({name}); }}"),
            4 => format!("{{ let _guard = w.guard({id}); w.log({value}); }}"),
            5 if meaning(scope, "f") == Some(Kind::Field) => format!("*f = ({value} + *f) % 9;"),
            6 | 7 => format!("if w.draw() == 0 {{ {}; }}", self.jump()),
            8 => format!("show!(w, {value});"),
            _ => format!("w.log({id}00 + {value});"),
        }
    }

    /// In the plain function a `wait until` is a loop, so there every jump has its label.
    fn jump(&mut self) -> String {
        let word = if self.rng.bool() { "break" } else { "continue" };
        match (self.rng.u8(..12), self.loops.last()) {
            (0, _) => "return w.log(1)".into(),
            (1, _) => "give_up!()".into(),
            (_, None) => "w.log(2)".into(),
            (2..6, _) => format!(
                "{word} 'l{}",
                self.loops[self.rng.usize(..self.loops.len())]
            ),
            (_, Some(label)) if self.is_plain => format!("{word} 'l{label}"),
            (6 | 7, _) => format!("jump!({word})"),
            _ => word.into(),
        }
    }

    fn wait(&mut self, scope: &Scope) -> String {
        let (script, plain) = match self.rng.u8(..4) {
            0 => ("wait;".into(), "w.frame += 1;".into()),
            1 => {
                let length = self.value(scope);
                (format!("wait {length};"), format!("w.frame += {length};"))
            }
            _ => {
                let mut scope = scope.clone();
                lose_locals(&mut scope);
                // A script may ask twice in a frame, so only a jump has an effect.
                let (value, jump) = (self.value(&scope), self.jump());
                let jump = jump.replace("w.log(2)", "()");
                let condition = format!(
                    "match (w.frame + {value}) % 5 {{ 0 => {{ {jump}; true }} 1 | 2 => false, _ => true }}"
                );
                let plain = format!("loop {{ if {condition} {{ break; }} w.frame += 1; }}");
                (format!("wait until {condition};"), plain)
            }
        };
        if self.is_plain { plain } else { script }
    }

    fn compound(&mut self, scope: &Scope, depth: usize) -> String {
        let (name, value, pick) = (self.small_name(), self.value(scope), self.rng.u8(..7));
        let mut block = |scope: &Scope| self.block(scope.clone(), depth);
        let bound = with(scope, name, Kind::Local);
        match pick {
            0 => block(scope),
            1 => {
                let (first, second) = (block(&bound), block(scope));
                format!(
                    "if let Some({name}) = w.draw().checked_sub(2) {first} else if {value} > 1 {second}"
                )
            }
            2 => format!(
                "match w.draw() {{ #[cfg(any())] 0 => {{ {} absent(); }} {name} if {name} > 1 => {} _ => {{}} }}",
                block(scope),
                block(&bound)
            ),
            _ => self.repeat(scope, depth),
        }
    }

    fn repeat(&mut self, scope: &Scope, depth: usize) -> String {
        let (name, value, label) = (self.name(), self.value(scope), self.statements);
        let mut inner = scope.clone();
        lose_locals(&mut inner);
        let head = match self.rng.u8(..4) {
            0 => "while w.draw() > 0".into(),
            1 => {
                let first = self.value(&inner);
                // The list is looked up again, so it mustn't depend on what changes.
                let first = if first == "*f" { "1" } else { &first };
                inner.push((name, Kind::Item));
                format!("for {name} in &LIST[({first}) as usize % 4..]")
            }
            _ => {
                inner.push((name, Kind::Counter));
                format!("for {name} in {value} % 3..3")
            }
        };
        self.loops.push(label);
        let body = self.block(inner, depth);
        self.loops.pop();
        format!("'l{label}: {head} {body}")
    }
}
