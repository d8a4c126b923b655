//! Events that change while some are queued.

use fsm_runtime::fsm;

use super::Saves;
use crate::trace::Trace;

macro_rules! inbox {
    ($name:ident, $($events:tt)*) => {
        fsm! {
            #[fsm(serde, queue = 5)]
            machine $name;
            context t: Trace;
            states { Busy, Free }
            events { $($events)* }
            transitions {
                Busy + _ => defer,
                Busy if t.has("free") => Free,
                #[allow(clippy::redundant_pattern)]
                Free + event @ _ => t.log(format!("{event:?}")),
            }
        }
    };
}

inbox!(
    Old,
    Pay,
    Hit(u8),
    Walk(i8, i8),
    Trade { give: u8, take: u8 }
);

fn saves() -> Saves {
    use OldEvent::*;
    let mut old = Old::new();
    for event in [Hit(3), Pay, Trade { give: 1, take: 2 }, Walk(4, 5), Hit(6)] {
        old.send(event, &mut Trace::default());
    }
    Saves::of(&old)
}

#[test]
fn events_and_their_fields_may_be_inserted_reordered_and_renamed_with_an_alias() {
    inbox!(
        Patched,
        Rob,
        Trade {
            #[serde(default)]
            tax: u8,
            take: u8,
            give: u8
        },
        Heal(u8),
        Walk(i8, i8),
        #[serde(alias = "Hit")]
        Hurt(u8),
        Pay,
    );
    let (mut new, mut t) = (saves().load::<Patched>(), Trace::default());
    t.set("free");
    new.settle(&mut t);
    t.expect("Hurt(3) Pay Trade { tax: 0, take: 2, give: 1 } Walk(4, 5) Hurt(6)");
}

#[test]
fn a_queued_event_that_is_gone_is_refused() {
    inbox!(
        Patched,
        Rob,
        Hit(u8),
        Walk(i8, i8),
        Trade { give: u8, take: u8 }
    );
    saves().assert_refused::<Patched>(&["Pay"]);
}

#[test]
fn so_is_one_that_has_lost_a_field_without_a_name() {
    inbox!(
        Patched,
        Pay,
        Hit(u8),
        Walk(i8),
        Trade { give: u8, take: u8 }
    );
    saves().assert_refused::<Patched>(&[]);
}
