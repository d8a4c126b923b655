//! A once-per-visit row that has fired doesn't fire again, and its mark goes to no other.

use fsm_runtime::fsm;

use super::{Saves, played};
use crate::trace::Trace;

macro_rules! timers {
    ($name:ident, $($time:literal $word:ident),*) => {
        fsm! {
            #[fsm(serde, time = u32)]
            machine $name;
            context t: Trace;
            states { Inn }
            transitions { $(Inn after $time => t.log(stringify!($word)),)* }
        }
    };
}

timers!(Old, 2 pay, 5 bow, 7 pay);

fn saves() -> Saves {
    let mut old = Old::new();
    assert_eq!(played!(old, 3), "pay");
    Saves::of(&old)
}

macro_rules! patches {
    ($($name:ident: $($time:literal $word:ident),* => $rest:literal;)*) => {$(
        #[test]
        fn $name() {
            timers!(Patched, $($time $word),*);
            assert_eq!(played!(saves().load::<Patched>(), 9), $rest);
        }
    )*};
}

patches! {
    its_time_may_be_tuned: 4 pay, 5 bow, 7 pay => "bow pay";
    its_body_may_be_edited_while_one_like_it_is_tuned: 2 tip, 5 bow, 8 pay => "bow pay";
    it_may_be_tuned_while_one_like_it_is_edited: 6 pay, 5 bow, 7 tip => "bow tip";
    two_rows_may_swap_their_times: 5 pay, 2 bow, 7 pay => "bow pay";
    a_removed_row_leaves_its_mark_to_none_with_its_time_or_its_body: 2 bow, 7 pay => "bow pay";
    a_row_that_is_both_tuned_and_edited_is_new: 4 tip, 5 bow, 7 pay => "tip bow pay";
}

#[test]
fn a_save_is_refused_if_the_row_could_be_either_of_two() {
    timers!(Patched, 2 tip, 2 wave, 5 bow, 7 pay);
    saves().assert_refused::<Patched>(&["Inn", "a row that has fired can't be told"]);
}
