//! A once-per-visit row keeps its mark among other rows with the same trigger.

use fsm_runtime::fsm;

use super::formats::Format;
use crate::trace::Trace;

fsm! {
    #[fsm(serde)]
    machine Before;
    context t: Trace;
    states { Fight }
    transitions {
        Fight after 1.0 => t.log("taunt"),
        Fight after 1.0 if t.has("late") => t.log("boast"),
    }
}

/// Loads a save in which only `taunt` has fired, and expects the rows that are still to fire.
macro_rules! change {
    ($name:ident, $t:ident, { $($rows:tt)* }, $expected:literal) => {
        #[test]
        fn $name() {
            fsm! {
                #[fsm(serde)]
                machine After;
                context $t: Trace;
                states { Fight }
                transitions { $($rows)* }
            }
            let (mut before, mut t) = (Before::new(), Trace::default());
            before.tick(1.0, &mut t);
            before.settle(&mut t);
            t.expect("taunt");
            t.set("late");
            for format in Format::ALL {
                format.carry::<After>(&before).settle(&mut t);
                t.expect($expected);
            }
        }
    };
}

change!(a_row_may_be_added_before_it, t, {
    Fight after 1.0 => t.log("new"),
    Fight after 1.0 => t.log("taunt"),
    Fight after 1.0 if t.has("late") => t.log("boast"),
}, "new boast");

change!(the_rows_may_swap, t, {
    Fight after 1.0 if t.has("late") => t.log("boast"),
    Fight after 1.0 => t.log("taunt"),
}, "boast");

change!(its_body_may_be_edited, t, {
    Fight after 1.0 => t.log("jeer"),
    Fight after 1.0 if t.has("late") => t.log("boast"),
}, "boast");

change!(a_removed_row_leaves_its_mark_to_no_other, t, {
    Fight after 1.0 if t.has("late") => t.log("boast"),
}, "boast");

change!(a_second_row_of_the_same_text_is_a_new_row, t, {
    Fight after 1.0 => t.log("taunt"),
    Fight after 1.0 => t.log("taunt"),
}, "taunt");
