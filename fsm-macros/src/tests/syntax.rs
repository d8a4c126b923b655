//! What the parser makes of the forms that could be read in two ways.

use crate::diagnostics::Diagnostics;
use crate::parse;
use crate::rust::{has_call, is_constant, text};
use crate::syntax::{Block, Edit, LoopKind, Machine, Rounds, Statement, Trigger, Until};

fn parsed<T>(machine: &str, look: impl FnOnce(&Machine) -> T) -> (T, Vec<String>) {
    let tokens = super::tokens(machine);
    let mut errors = Diagnostics::default();
    let seen = look(&parse::machine(&tokens, &[], &mut errors));
    (seen, super::errors_in(&errors.into_errors()))
}

fn sound<T>(machine: &str, look: impl FnOnce(&Machine) -> T) -> T {
    let (seen, errors) = parsed(machine, look);
    assert_eq!(errors, [""; 0], "{machine}");
    seen
}

fn with_row(row: &str) -> String {
    format!("states {{ A, B, C }} transitions {{ {row} }}")
}

fn with_script(script: &str) -> String {
    format!("states {{ A {{ script {{ {script} }} }} }} transitions {{}}")
}

#[test]
fn once_is_a_keyword_only_where_it_could_not_be_an_expression() {
    for (row, expected) in [
        ("after once 2.0", "once: 2.0"),
        ("after once dice.roll() if ok", "once: dice.roll()"),
        (
            "after once if a { 1 } else { 2 }",
            "once: if a { 1 } else { 2 }",
        ),
        ("after once (a + b)", "once: (a + b)"),
        ("after once *delay", "once: *delay"),
        ("after once -offset", "once: -offset"),
        ("after (once) * 2.0", "after: (once) * 2.0"),
        ("if a < b as u8 for 3 * n", "for: 3 * n"),
    ] {
        let trigger = sound(
            &with_row(&format!("A {row} => B")),
            |machine| match machine.rows[0].trigger {
                Trigger::After(time) => format!("after: {}", text::line(time)),
                Trigger::AfterOnce(time) => format!("once: {}", text::line(time)),
                Trigger::For(time) => format!("for: {}", text::line(time)),
                _ => String::new(),
            },
        );
        assert_eq!(trigger, expected);
    }
}

#[test]
fn a_tuple_is_a_target_wherever_a_state_is() {
    for (body, expected) in [
        ("(A, B { x: 1 })", "(A, B)"),
        ("(A,)", "A"),
        ("push((history(A), B))", "push((history(A), B))"),
        ("reset(A, B)", "reset((A, B))"),
        ("{ return (A, B); }", "(A, B)"),
    ] {
        let machine = with_row(&format!("A + Go => {body}"));
        assert_eq!(
            sound(&machine, |it| it.rows[0].body.targets[0].text()),
            expected
        );
    }
}

#[test]
fn move_takes_a_field_unless_it_starts_a_closure() {
    let moved = sound(
        &with_row("A + Go => B { move a, b: move c, d: move || e, f }"),
        |machine| {
            let fields = machine.rows[0].body.targets[0].places[0].fields.iter();
            fields
                .map(|field| field.moved.map_or("-", |name| name.text))
                .collect::<String>()
        },
    );
    assert_eq!(moved, "ac--");
}

#[test]
fn parameters_are_cut_into_names_bounds_and_defaults() {
    let machine = "machine M<'a, 'b: 'a, T: Fn(u8) -> u8 + Into<Pair<u8, u8>>, U: Tr<X = u8> = Vec<u8>, const N: usize = 3>
        where T::Output: Clone, for<'c> &'c U: Copy; error Fault<'a>;
        regions { A { pub x: &'a T } } events { Go(&'b [u8; if N > 1 { 1 } else { 2 }]) } transitions {}";
    let seen = sound(machine, |machine| {
        let params = machine.generics.params.iter().map(|param| {
            let parts = [param.name]
                .into_iter()
                .chain(param.bounds.clone())
                .chain(param.default);
            parts.map(text::line).collect::<Vec<_>>().join(" | ")
        });
        (
            params.collect::<Vec<_>>(),
            machine.generics.predicates.len(),
        )
    });
    let expected = [
        "'a",
        "'b | 'a",
        "T | Fn(u8) -> u8 | Into<Pair<u8, u8>>",
        "U | Tr<X = u8> | Vec<u8>",
        "N | usize | 3",
    ];
    assert_eq!(seen, (expected.map(String::from).to_vec(), 2));
}

fn outline(block: &Block) -> String {
    let statement = |statement: &Statement| match statement {
        Statement::Item(_) => "item".to_owned(),
        Statement::Plain { binds, .. } => format!("plain{}", binds.len()),
        Statement::Wait {
            until: Until::Update,
            ..
        } => "wait".to_owned(),
        Statement::Wait {
            until: Until::Time(time),
            ..
        } => format!("time({})", text::line(time)),
        Statement::Wait {
            until: Until::Holds(it),
            ..
        } => format!("until({})", text::line(it)),
        Statement::Wait { .. } => "event".to_owned(),
        Statement::Block { body, .. } => format!("[{}]", outline(body)),
        Statement::If(branches) | Statement::Match { arms: branches, .. } => {
            let each = branches
                .iter()
                .map(|it| format!("{} [{}]", text::line(it.head), outline(&it.body)));
            each.collect::<Vec<_>>().join(" ")
        }
        Statement::Loop {
            kind: LoopKind::For(Rounds::Range { range, .. }),
            body,
            ..
        } => format!("{} [{}]", text::line(range), outline(body)),
        Statement::Loop { keyword, body, .. } => format!("{} [{}]", keyword.tree, outline(body)),
    };
    block.iter().map(statement).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_script_is_taken_apart_only_around_its_waits() {
    for (script, expected) in [
        (
            "f(); wait; 'aim: wait (a + b) * 2.0; wait until !x",
            "plain0 wait time((a + b) * 2.0) until(!x)",
        ),
        (
            "const N: u8 = 1; fn f() { wait(1); } let (a, b): (u8, u8) = wait(N);",
            "item item plain2",
        ),
        (
            "if a { f() } for x in list { x.wait(); } m! { wait 1; } wait;",
            "plain0 plain0 plain0 wait",
        ),
        (
            "if a { wait; } else if let B(c) = d { f(c) } else {}",
            "if a [wait] else if let B(c) = d [plain0] else []",
        ),
        (
            "match a { 0 => wait 1, n if n > 1 => { wait } _ => f() };",
            "0 => [time(1)] n if n > 1 => [wait] _ => [plain0]",
        ),
        (
            "'a: loop { for i in (0..=n) { wait i; } while x { { wait; } } }",
            "loop [0..=n [time(i)] while [[wait]]]",
        ),
    ] {
        let outline = sound(&with_script(script), |it| {
            outline(&it.states[0].script.as_ref().unwrap().body)
        });
        assert_eq!(outline, expected);
    }
}

#[test]
fn only_the_machines_own_fsm_and_returns_are_edited() {
    for (code, expected) in [
        (
            "fsm.is(A) && fsm.is(Id::A) && fsm.is(id) && fsm.since(Id::A) > fsm.since(Typo)",
            "name path name",
        ),
        ("show(&fsm); assert!(fsm.is(A));", "name"),
        (
            "for fsm in limbs { fsm.is(A); fsm.send(1); } body.fsm.is(A); f(|fsm| fsm.is(A));",
            "",
        ),
        ("fsm.is(A); let fsm = other; fsm.is(A);", "name"),
        (
            "if a { return } f(|| { return; }); match a { _ => return, }",
            "return return",
        ),
    ] {
        let edits = sound(&with_script(code), |machine| {
            let mut edits: Vec<_> = machine.edits.iter().collect();
            edits.sort_by_key(|(order, _)| **order);
            let names = edits.iter().map(|(_, edit)| match edit {
                Edit::BareReturn => "return",
                Edit::Reported(_) | Edit::StrayQuestionMark | Edit::StrayAwait => "reported",
                Edit::StateName => "name",
                Edit::SincePath => "path",
            });
            names.collect::<Vec<_>>().join(" ")
        });
        assert_eq!(edits, expected, "{code}");
    }
}

#[test]
fn only_what_can_never_change_is_constant() {
    for code in [
        "1.5",
        "-(N as f32) / 60.0",
        "times::DASH * 2",
        "std::time::Duration::from_millis(2 * N)",
    ] {
        assert!(is_constant(&super::tokens(code)), "{code}");
    }
    for code in [
        "",
        "n",
        "*N",
        "N.get()",
        "Dice::roll()",
        "Duration::from_secs(n)",
        "1 +",
        "m!()",
    ] {
        assert!(!is_constant(&super::tokens(code)), "{code}");
    }
}

#[test]
fn a_row_needs_the_cfg_of_what_it_names() {
    let errors = |row: &str| {
        let machine = format!(
            "states {{ A {{ states {{ #[cfg(a)] Only }} }}, #[cfg(a)] B {{ states {{ C }} }} }}
            events {{ Go, #[cfg(b)] Cheat }} transitions {{ A + Go => A, {row} }}"
        );
        super::errors_in(&super::expand(machine.parse().unwrap()))
    };
    assert_eq!(
        errors("#[cfg(all(a, b))] C + Cheat => Only, A after 1.0 => { #[cfg(a)] f(fsm.is(B)); }"),
        [""; 0]
    );
    assert_eq!(
        errors("A after 1.0 => C"),
        ["`C` exists only under `#[cfg(a)]`\nhelp: put `#[cfg(a)]` on this row too"]
    );
    assert_eq!(errors("A + Cheat => A").len(), 1);
}

#[test]
fn a_call_is_told_from_sums_on_values() {
    for code in [
        "roll()",
        "1.0 + dice.roll(6) as f32",
        "random::<f32>()",
        "dice.next::<Wrapping<u8>>().0",
        "roll!(dice)",
        "roll![]",
        "(dice.roll)()",
        "ROLLS[0]()",
        "LENGTHS[dice.roll()]",
        "Duration::from_millis(dice.roll())",
        "dice.roll().max(1.0)",
        "stun.min(dice.roll())",
        "if near { 1.0 } else { Dice::roll() }",
    ] {
        assert!(has_call(&super::tokens(code)), "{code}");
    }
    for code in [
        "*stun * (1.0 + body.daze)",
        "LENGTHS[body.level as usize]",
        "core::time::Duration::from_millis(*stun)",
        "stun.clamp(0.5, 2.0).min(body.most)",
        "f32::max(*stun, 1.0)",
        "if !(a > (b)) && c != (d) { 1 } else { 2 }",
        "match body.stun { Some(stun) => { stun } (None) => 0 }",
    ] {
        assert!(!has_call(&super::tokens(code)), "{code}");
    }
}
