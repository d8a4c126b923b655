//! A script goes on from its wait only if that is still the same wait.

use fsm_runtime::fsm;

use super::{Saves, played};
use crate::trace::Trace;

macro_rules! scripted {
    ($name:ident, $t:ident, $($script:tt)*) => {
        fsm! {
            #[fsm(serde, time = u32)]
            machine $name;
            context $t: Trace;
            states { Act { script { $($script)* } } }
            transitions {}
        }
    };
}

scripted!(Plain, t, t.log((-1, 2).0); wait 2; t.log("pay"); wait 2; t.log("bow"); wait 1;);

/// At the second wait.
fn plain() -> Saves {
    let mut old = Plain::new();
    assert_eq!(played!(old, 3), "-1 pay");
    Saves::of(&old)
}

scripted!(Looped, t, for x in 0..2 { for y in 0..2 { 'step: wait 2; t.log(10 * x + y); } });

/// In the second round.
fn looped() -> Saves {
    let mut old = Looped::new();
    assert_eq!(played!(old, 3), "0");
    Saves::of(&old)
}

macro_rules! patches {
    ($t:ident; $($name:ident: $saves:ident { $($script:tt)* } => $outcome:tt;)*) => {$(
        #[test]
        fn $name() {
            scripted!(Patched, $t, $($script)*);
            patches!(@ $saves, $outcome);
        }
    )*};
    (@ $saves:ident, refused) => {
        $saves().assert_refused::<Patched>(&["Act", "script"])
    };
    (@ $saves:ident, $rest:literal) => {
        assert_eq!(played!($saves().load::<Patched>(), 20), $rest)
    };
}

patches! { t;
    numbers_and_the_text_after_the_wait_may_change: plain {
        t.log((1.5, -2).0); wait 9; t.log("pay"); wait 3; t.log("wave"); wait 1; t.log("bow"); wait;
    } => "wave bow";
    a_wait_put_in_front_is_refused: plain {
        t.log((-1, 2).0); wait 1; t.log("fade"); wait 2; t.log("pay"); wait 2;
    } => refused;
    the_field_of_a_tuple_is_no_number: plain {
        t.log((-1, 2).1); wait 2; t.log("pay"); wait 2; t.log("bow"); wait 1;
    } => refused;
    the_wait_itself_may_not_change: plain {
        t.log((-1, 2).0); wait 2; t.log("pay"); wait until t.has("ready"); t.log("bow"); wait 1;
    } => refused;
    a_wait_with_a_label_is_found_in_any_text: looped {
        wait 1;
        for x in 0..9 { t.log("row"); for y in 0..2 { wait; 'step: wait 1; t.log(10 * x + y); } }
    } => "1 row 10 11";
    but_not_as_another_kind: looped {
        for x in 0..2 { for y in 0..2 { 'step: wait; t.log(10 * x + y); } }
    } => refused;
    nor_with_its_loops_swapped: looped {
        for y in 0..2 { for x in 0..2 { 'step: wait 2; t.log(10 * x + y); } }
    } => refused;
    nor_over_a_list: looped {
        for x in 0..2 { for y in &[0, 1] { 'step: wait 2; t.log(10 * x + y); } }
    } => refused;
    nor_inside_another_loop: looped {
        loop { for x in 0..2 { for y in 0..2 { 'step: wait 2; t.log(10 * x + y); } } }
    } => refused;
}
