//! The scripts that are refused because they wouldn't do what plain Rust does.

use super::{errors_in, expand};

fn expansion(script: &str) -> proc_macro2::TokenStream {
    let machine = format!("states {{ A {{ script {{ {script} }} }} }} transitions {{}}");
    expand(machine.parse().unwrap())
}

fn assert_refused(script: &str, message: &str) {
    let errors = errors_in(&expansion(script));
    let is_refused = matches!(&errors[..], [only] if only.contains(message));
    assert!(is_refused, "{script}: {errors:?}");
}

fn assert_sound(script: &str) {
    assert_eq!(errors_in(&expansion(script)), [""; 0], "{script}");
}

#[test]
fn a_local_is_reported_only_where_it_is_surely_lost() {
    for script in [
        "wait; f(x);",
        "wait until x;",
        "loop { f(x); wait; }",
        "while x { wait; }",
        "if a { wait; } f(S { x });",
        "wait; let x = x + 1;",
        "wait; { let x = 2; } println!(\"{}\", x);",
        "wait; f(|y| y + x);",
        "wait; if let Some(x) = x { }",
        "wait; if let Some(x) = x { wait; }",
        "if let Some(y) = a { wait; f(y); }",
        "wait; f(0..x);",
        "wait; f(a as u8 + x, a < x, a << x);",
        "for N in 0..2 { let N = N + 50; wait; f(N); }",
        "for N in 0..2 { let (N, _) = g(); wait; f(N); }",
        "for item in &x { wait; }",
    ] {
        assert_refused(&format!("let x = 1; {script}"), "keep it in a field");
    }
    for script in [
        "wait x;",
        "for i in 0..x { wait; f(i); }",
        "for x in 0..3 { wait; f(x); }",
        "for (x, _) in &list { wait; f(x); }",
        "wait; let x = 2; f(x);",
        "wait; f(a.x, S { x: 1 }, x::y, x!(), |x| x);",
        "wait; match a { Some(x) if x > 0 => f(x), _ => {} }",
        "wait; match a { Some(x) if x > 0 => wait x, _ => {} }",
        "wait; if let Some(x) = a && x > 0 { f(x) }",
        "wait; while let Some(x) = a && x > 0 { wait x }",
        "wait; for x in a { f(x) }",
        "wait; f(matches!(a, Some(x)));",
        "wait; { fn f(x: u8) -> u8 { x } 'x: loop { break 'x } }",
        "if a { wait; } else { f(x); }",
        "wait; println!(\"{x}\", x = 1);",
        "wait; f(a as x, size_of::<x>(), <x>::from(a), |a: x| -> x { a });",
    ] {
        assert_sound(&format!("let x = 1; {script}"));
    }
}

#[test]
fn a_jump_needs_a_loop() {
    for script in [
        "if c { continue; } wait;",
        "wait; break;",
        "loop { wait; } continue;",
        "wait until match a { 1 => continue, _ => true };",
        "'a: { wait; break; }",
    ] {
        assert_refused(script, "outside of a loop");
    }
    for script in [
        "loop { if c { continue; } wait; }",
        "wait; for i in a { continue; } while a { break; } 'a: { break 'a; }",
        "wait; each!(i in a => { continue; });",
    ] {
        assert_sound(script);
    }
}

#[test]
fn a_macro_is_refused_only_if_its_place_matters() {
    let rules = "macro_rules! m { ($y:expr) => { x + $y } }";
    for script in [
        format!("{rules} m!(1); wait; {rules} m!(1);"),
        format!("m!(1); wait; {rules}"),
        format!("let x = 1; {rules} m!(1); wait;"),
    ] {
        assert_refused(&script, "is seen by the whole script");
    }
    assert_sound(&format!("let y = 1; wait; {rules} let x = 2; m!(x);"));
}

#[test]
fn the_expansion_grows_in_step_with_the_script() {
    let length = |lines: usize| {
        let line = |at| format!("let v{at} = f(C{at}); m!(v{at}); if v{at}.ok() {{ wait 1.0; }}");
        let script: String = (1000..1000 + lines).map(line).collect();
        expansion(&script).to_string().len()
    };
    assert!(length(400) < 5 * length(100));
}
