//! Valid Rust that a scanner could misread means in a machine what it means anywhere else.

use fsm_runtime::fsm;

/// The state that this body leads to, for each of the values of `x`.
macro_rules! leads_to {
    (|$x:ident| $body:tt, $($value:literal => $state:ident),*) => {{
        fsm! {
            #[fsm(allow(unreachable_state))]
            machine Chooser;
            states { A, B, C }
            events { Go(u8) }
            transitions { A + Go($x) => $body }
        }
        $(
            let mut machine = Chooser::new();
            machine.send(ChooserEvent::Go($value));
            assert_eq!(machine.id(), ChooserState::$state, "{} in {}", $value, stringify!($body));
        )*
    }};
}

#[test]
fn a_tail_may_have_attributes() {
    leads_to!(|x| { #[allow(unused)] match x { 0 => B, _ => C } }, 0 => B, 1 => C);
    leads_to!(|x| { #[allow(unused)] if x == 0 { B } else { C } }, 0 => B, 1 => C);
    leads_to!(|_x| { #[cfg(test)] { B } #[cfg(not(test))] { C } }, 0 => B);
    leads_to!(|_x| { #[cfg(not(test))] { B } #[cfg(test)] { C } }, 0 => C);
    leads_to!(|_x| { #[cfg(not(test))] { B } }, 0 => A);
    leads_to!(|x| { #[cfg(test)] if x == 0 { return B; } #[cfg(test)] { C } }, 0 => B, 1 => C);
}

#[test]
fn the_bar_of_a_pattern_starts_no_closure() {
    leads_to!(|x| { if let 200.. | 0 = x { return B; } C }, 0 => B, 1 => C, 200 => B);
    leads_to!(|x| { if let | 0 | 2 = x { return B; } C }, 0 => B, 1 => C);
    leads_to!(|x| { match x { | 0 => return B, 1 => {} | 2.. => return } C }, 0 => B, 1 => C, 2 => A);
}

#[test]
fn a_return_in_another_scope_is_not_the_rows() {
    leads_to!(|x| {
        #[allow(clippy::needless_return)]
        async fn later() -> u8 { return 1; }
        drop(later());
        if x == 0 { return B; }
        C
    }, 0 => B, 1 => C);
    leads_to!(|x| {
        if Some(x).is_some_and(#[allow(clippy::needless_return)] |x| { return x == 0; }) { B } else { C }
    }, 0 => B, 1 => C);
    leads_to!(|_x| { if stringify!(return C) == "return C" { B } }, 0 => B);
}

macro_rules! ty {
    ($ty:ty) => {
        $ty
    };
}

fn double(n: u8) -> u8 {
    n * 2
}

static SEVEN: u8 = 7;

#[test]
fn a_type_or_a_raw_borrow_ends_nothing_early() {
    fsm! {
        #[fsm(skip_derive(PartialEq))]
        states {
            A {
                function: fn(u8) -> u8 = double as fn(u8) -> u8,
                bytes: &'static [u8] = &[1_u8, 2] as &'static [u8],
                address: *const u8 = &raw const SEVEN,
                small: ty! { u8 } = 3_u16 as ty! { u8 },
            },
            B { sum: usize },
        }
        transitions {
            A { function, bytes, address, small } if *address == &raw const SEVEN && *small == 3_u16 as ty! { u8 }
                => B { sum: usize::from(function(*small)) + bytes.len() },
        }
    }
    let mut machine = Machine::new();
    machine.settle();
    assert!(matches!(machine.state(), State::B { sum: 8 }));
}

macro_rules! key {
    (up) => {
        1
    };
}

#[test]
fn patterns_may_hold_paths_macros_and_attributes() {
    fsm! {
        context seen: Vec<u32>;
        states { A { r: Result<u8, u8> = Ok(1), v: u32 = 5 } }
        events { Hit(u32), Heal(u32), Try(Result<u8, u8>), Noise { v: u32 } }
        transitions {
            A + Hit(<u32>::MAX) | Heal(0) => seen.push(1),
            A + Hit(key!(up)) | Heal(1) => seen.push(2),
            A { r: Result::<u8, u8>::Err(_) } + Hit(_) => seen.push(3),
            A { r: Result::<u8, u8>::Ok(_), #[allow(unused)] v } + Hit(_) => seen.push(*v),
            A + Try(Result::<u8, u8>::Ok(_)) => seen.push(6),
            A + Noise { #[allow(unused)] v } => seen.push(v),
        }
    }
    use Event::{Heal, Hit, Noise, Try};
    let (mut machine, mut seen) = (Machine::new(), Vec::new());
    for event in [
        Hit(u32::MAX),
        Heal(0),
        Hit(1),
        Hit(2),
        Heal(2),
        Try(Ok(0)),
        Noise { v: 7 },
    ] {
        machine.send(event, &mut seen);
    }
    assert_eq!(seen, [1, 1, 2, 5, 6, 7]);
}
