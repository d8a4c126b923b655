//! Writes a random machine twice: with some of its parents as machines that are run, and all in place.
//!
//! A machine that is run begins in a poll, and not in the transition. So that nothing can come between the two,
//! only timers lead to a host, only timers and `done` leave one, and outer rows come first.

use fastrand::Rng;

struct State {
    name: String,
    is_final: bool,
    script: Option<String>,
    has_regions: bool,
    /// Its children are a machine of their own, in one of the two writings.
    is_host: bool,
    children: Vec<State>,
    rows: Vec<String>,
}

impl State {
    fn has_host(&self) -> bool {
        self.is_host || self.children.iter().any(Self::has_host)
    }

    /// Whether other code can run in the step between a host's entry and its first poll.
    fn has_company(&self) -> bool {
        let is_busy = self.has_regions || self.script.is_some();
        (self.children.iter()).any(|it| is_busy && it.has_host() || it.has_company())
    }
}

pub fn case(seed: u64) -> String {
    let mut author = Author {
        rng: Rng::with_seed(seed),
        states: 0,
    };
    let mut top = author.parent(0, 0, false);
    while !top.has_host() {
        author.states = 0;
        top = author.parent(0, 0, false);
    }
    let machines = [("InPlace", false), ("Run", true)].map(|(name, runs)| {
        let mut writer = Writer {
            runs,
            parts: String::new(),
        };
        let (states, rows) = writer.state(&top);
        let events = "events { Open, Close }";
        let rows = format!(
            "{} + Open => push(Menu), Menu + Close => pop, {rows}",
            top.name
        );
        let machine = machine(
            name,
            &format!("states {{ {states}, Menu }} {events}"),
            &rows,
        );
        writer.parts + &machine
    });
    format!(
        "mod case_{seed} {{
            use super::*;
            {}
            #[test]
            fn agrees() {{
                let in_place = (InPlace::new(), [InPlaceEvent::Open, InPlaceEvent::Close]);
                compare(in_place, (Run::new(), [RunEvent::Open, RunEvent::Close]), {});
            }}
        }}\n",
        machines.concat(),
        !top.has_company(),
    )
}

fn machine(name: &str, states: &str, rows: &str) -> String {
    format!(
        "fsm! {{
            #[fsm(time = u32, serde, limit = 1000)]
            #[fsm(allow(unreachable_state, never_finishes, dead_end, never_due))]
            machine {name};
            context w: World;
            {states}
            transitions {{ {rows} }}
        }}\n"
    )
}

struct Author {
    rng: Rng,
    states: usize,
}

impl Author {
    fn leaf(&mut self) -> State {
        self.states += 1;
        let name = format!("S{}", self.states);
        State {
            script: (self.rng.u8(..3) == 0).then(|| self.script(&name)),
            name,
            is_final: false,
            has_regions: false,
            is_host: false,
            children: Vec::new(),
            rows: Vec::new(),
        }
    }

    fn script(&mut self, name: &str) -> String {
        let step = |at| {
            let wait = match self.rng.u8(..6) {
                0 => "wait;".to_owned(),
                1 => format!("wait until {};", self.guard()),
                _ => format!("wait {};", self.rng.u32(..4)),
            };
            format!("w.log(\"{name} does {at}\", fsm.elapsed()); {wait}")
        };
        (0..2).map(step).collect()
    }

    fn guard(&mut self) -> String {
        format!("w.frame % {} == 0", self.rng.u32(2..5))
    }

    /// `hosts` is how many it is inside, or is.
    fn parent(&mut self, depth: usize, hosts: usize, is_host: bool) -> State {
        let mut state = self.leaf();
        state.is_host = is_host;
        state.script = state.script.filter(|_| !is_host && self.rng.bool());
        state.has_regions = depth > 0 && self.rng.u8(..4) == 0;
        let count = self.rng.usize(2..=3);
        for at in 0..count {
            let may_nest = depth < 4 && self.states < 12;
            // The last sibling is a leaf, to which a host's `done` row can lead.
            let may_host = may_nest && hosts < 2 && !state.has_regions && at + 1 < count;
            state.children.push(match self.rng.u8(..6) {
                0..3 if may_host => self.parent(depth + 1, hosts + 1, true),
                0..4 if may_nest && (state.has_regions || at == 0) => {
                    self.parent(depth + 1, hosts, false)
                }
                _ => self.leaf(),
            });
        }
        if let (true, Some(script)) = (state.has_host(), &mut state.script) {
            // Its first piece would come before the run begins, and so would its end.
            *script = format!("wait 1; {script} wait until false;");
        }
        if !state.has_regions {
            state.children[count - 1].is_final = depth > 0 && self.rng.u8(..5) > 0;
            (0..count).for_each(|at| self.add_rows(&mut state.children, at));
        }
        state
    }

    /// Only timers lead back, so that nothing goes round without time passing.
    fn add_rows(&mut self, siblings: &mut [State], at: usize) {
        let (own, mut rows) = (&siblings[at], Vec::new());
        let onward = siblings[at + 1..].iter().filter(|it| !it.has_host());
        if let Some(next) = self
            .rng
            .choice(onward.map(|it| &it.name).collect::<Vec<_>>())
        {
            rows.push(format!("{} done => {next},", own.name));
            if !own.has_host() && self.rng.u8(..3) == 0 {
                rows.push(format!("{} if {} => {next},", own.name, self.guard()));
            }
        }
        if !own.is_final {
            let to = if self.rng.u8(..4) == 0 {
                0
            } else {
                (at + 1) % siblings.len()
            };
            let time = self
                .rng
                .u32(if own.children.is_empty() { 1..5 } else { 4..25 });
            rows.push(format!(
                "{} after {time} => {},",
                own.name, siblings[to].name
            ));
        }
        siblings[at].rows = rows;
    }
}

struct Writer {
    runs: bool,
    /// The machines that are run.
    parts: String,
}

impl Writer {
    /// Its declaration, and its rows with those inside it.
    fn state(&mut self, state: &State) -> (String, String) {
        let State { name, children, .. } = state;
        let hook = |kind| format!("{kind} {{ w.log(\"{name} {kind}\", fsm.elapsed()) }}\n");
        let hooks = ["enter", "exit", "update", "pause", "resume"]
            .map(hook)
            .concat();
        let (declarations, rows): (Vec<_>, String) =
            children.iter().map(|it| self.state(it)).unzip();
        let block = if state.has_regions {
            "regions"
        } else {
            "states"
        };
        let inside = format!("{block} {{ {} }}", declarations.join(",\n"));
        let script =
            (state.script.as_ref()).map_or(String::new(), |it| format!("script {{ {it} }}"));
        let (contents, rows) = if state.is_host && self.runs {
            self.parts += &machine(&format!("{name}Part"), &inside, &rows);
            (
                format!("part: {name}Part = {name}Part::new(), script {{ run part; }}"),
                String::new(),
            )
        } else if children.is_empty() {
            (script, rows)
        } else {
            (script + &inside, rows)
        };
        let word = if state.is_final { "final " } else { "" };
        (
            format!("{word}{name} {{ {hooks} {contents} }}"),
            state.rows.join("\n") + &rows,
        )
    }
}
