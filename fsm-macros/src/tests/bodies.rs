//! The parser cuts the user's Rust up without parsing it. These are the shapes that could mislead it.

use crate::diagnostics::Diagnostics;
use crate::parse;
use crate::rust::{text, token};

/// The targets that are found in a body, and `stay` if some way through it names none.
fn tails(body: &str) -> String {
    let machine = format!("states {{ A, B, C }} transitions {{ A + Go => {body}, B + Go => C }}");
    let tokens = token::read(
        machine
            .parse::<proc_macro2::TokenStream>()
            .unwrap()
            .into_iter(),
    );
    let mut errors = Diagnostics::default();
    let machine = parse::machine(&tokens, &[], &mut errors);
    assert_eq!((errors.error_count(), machine.rows.len()), (0, 2), "{body}");
    let body = &machine.rows[0].body;
    let names = body.targets.iter().map(|target| {
        target
            .places
            .first()
            .map_or("pop", |place| place.state.text)
    });
    names
        .chain(body.can_stay.then_some("stay"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn targets_are_found_in_every_tail_position() {
    for (body, expected) in [
        ("(B)", "B"),
        ("{ { B } }", "B"),
        ("if a { B }", "B stay"),
        ("if a { B } else if b { C } else { pop }", "B C pop"),
        ("if let Foo { a } = b { B } else { C }", "B C"),
        (
            "if let Foo { a: 1..=2 } | Bar { .. } = b && let X { c } = d { B } else { C }",
            "B C",
        ),
        ("if match a { _ => true } { B } else { C }", "B C"),
        ("if { a } { B } else { C }", "B C"),
        ("if m! { a } { B } else { C }", "B C"),
        ("if a as usize > b { B } else { C }", "B C"),
        ("if a.0.1 < b && c > d { B } else { C }", "B C"),
        (
            "match a { 0 | 1 if b => B, X { .. } => { C } _ => f::<u8, u8>() }",
            "B C stay",
        ),
        ("match a { | 0 | 1 => return B, _ => unreachable!() }", "B"),
        ("{ if a { f() } B }", "B"),
        (
            "{ for X { a } in 0.. { f() } while let Y { b } = c { } 'x: loop { break 'x } B }",
            "B",
        ),
        ("{ match a { _ => f() } B { x: 1 } }", "B"),
        ("{ m! { a } B }", "B"),
        ("{ fn f() -> u8 { return 1 } B }", "B"),
        ("{ const fn f() -> u8 { return 1 } pub struct S {} B }", "B"),
        ("{ unsafe impl S for T {} union U { a: u8 } B }", "B"),
        ("{ let a = b as &dyn T; if c { B } else { C } }", "B C"),
        ("{ let Some(a) = b else { return }; B }", "B stay"),
        ("{ if a { return B; } return C; }", "B C"),
        ("{ loop { if a { return B } } }", "B"),
        ("B { x: match a { Some(a) => a, None => return C } }", "C B"),
        (
            "{ a.map(|b, c| return b); d(move || { return e }); async { return f }; B }",
            "B",
        ),
        ("{ if a || return B { } if a | b { return C } }", "B C stay"),
        ("unsafe { B }", "B"),
        ("'done: { B }", "B stay"),
    ] {
        assert_eq!(tails(body), expected, "{body}");
    }
}

#[test]
fn other_code_stays_and_ends_at_its_own_comma() {
    for body in [
        "f::<A, B>()",
        "<A as B<C, C>>::f()",
        "a = |b, c| b + c",
        "a = b as Pair<A, B>",
        "a = Foo::<A, B> { b }",
        "a = b < c",
        "*a.b().c[1] -= -1",
        "match a { _ => b }.c()",
        "PlaySound(a)",
        "攻撃()",
        "{ B::f(); }",
        "{ a = B }",
        "()",
    ] {
        assert_eq!(tails(body), "stay", "{body}");
    }
}

#[test]
fn code_is_printed_as_a_person_writes_it() {
    for code in [
        "!body.near(*target, -1.5) && a[0] - b >= 2 * c",
        "let Some(Foo { a: 1..=2, .. }) = f::<Vec<u8>>(&mut b)?",
        "matches!(a, B::C | D) || a != b",
        "Chase { target } | Idle + Hit(n)",
    ] {
        let tokens = token::read(
            code.parse::<proc_macro2::TokenStream>()
                .unwrap()
                .into_iter(),
        );
        assert_eq!(text::line(&tokens), code);
    }
}
