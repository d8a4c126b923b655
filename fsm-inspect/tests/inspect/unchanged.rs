//! A watched machine is the same machine. `.ci/run` also runs the behaviour and model tests watched.

use std::hash::{DefaultHasher, Hash, Hasher};

use fsm_runtime::fsm;

use crate::support::replay;

fsm! {
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    machine Counter;
    context guards: u32;
    states { Low, High }
    events { Up }
    transitions {
        Low + Up if { *guards += 1; *guards > 2 } => High,
        _ if { *guards += 1; false } => Low,
    }
}

#[test]
fn guards_run_as_often_and_identity_is_invisible() {
    let page = replay(|| {
        let (mut counter, mut guards) = (Counter::new(), 0);
        counter.send(CounterEvent::Up, &mut guards);
        counter.settle(&mut guards);
        assert_eq!(guards, 2);

        const NEW: Counter = Counter::new();
        assert_eq!(
            (counter, counter.cmp(&NEW)),
            (NEW, std::cmp::Ordering::Equal)
        );
        assert_eq!(format!("{counter:?}"), "Counter { state: Low }");
        let hash = |value: &dyn Fn(&mut DefaultHasher)| {
            let mut hasher = DefaultHasher::new();
            value(&mut hasher);
            hasher.finish()
        };
        assert_eq!(
            hash(&|to| counter.hash(to)),
            hash(&|to| CounterState::Low.hash(to))
        );
    });
    assert_eq!(page.get("view?machine=0")["crowd"]["matching"], 1);
}

#[test]
fn a_machine_that_can_take_no_field_is_known_by_its_address() {
    fsm! {
        #[repr(transparent)]
        machine Bare;
        states { Up, Down }
        events { Drop }
        transitions { Up + Drop => Down }
    }
    let page = replay(|| {
        let mut pair = [Bare::new(), Bare::new()];
        Bare::tick_all(&mut pair, 0.1);
        pair[0].send(BareEvent::Drop);
    });
    assert_eq!(size_of::<Bare>(), 1);
    assert_eq!(page.why(2)[0], "Drop: Up -> Down");
    assert_eq!(
        page.get("view?machine=0")["crowd"]["counts"],
        serde_json::json!([1, 1])
    );
}
