//! The calls of `async` machines.

use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use fsm_runtime::fsm;

use crate::support::replay;

async fn after_a_turn(answer: bool) -> bool {
    let mut has_waited = false;
    poll_fn(|_| {
        if std::mem::replace(&mut has_waited, true) {
            Poll::Ready(answer)
        } else {
            Poll::Pending
        }
    })
    .await
}

#[test]
fn calls_that_interleave_or_are_dropped_keep_their_own_notes() {
    fsm! {
        async machine Gate;
        states { Shut, Open }
        events { Knock(bool) }
        transitions { Shut + Knock(is_friend) if after_a_turn(is_friend).await => Open }
    }
    let page = replay(|| {
        let context = &mut Context::from_waker(Waker::noop());
        let (mut one, mut other) = (Gate::new(), Gate::new());
        {
            let mut foe = pin!(one.send(GateEvent::Knock(false)));
            let mut friend = pin!(other.send(GateEvent::Knock(true)));
            assert!(
                foe.as_mut().poll(context).is_pending()
                    && friend.as_mut().poll(context).is_pending()
            );
            assert!(foe.poll(context).is_ready() && friend.poll(context).is_ready());
        }
        assert!(
            pin!(one.send(GateEvent::Knock(true)))
                .poll(context)
                .is_pending()
        );
    });
    let row =
        |verdict| format!("  Shut + Knock(is_friend) if after_a_turn(is_friend).await: {verdict}");
    assert_eq!(
        page.why(1),
        ["Knock(false): unhandled in Shut".into(), row("guard false")]
    );
    assert_eq!(
        page.why(2)[1..],
        [
            row("no verdict before the call ended"),
            "was dropped half-way".into()
        ]
    );
    assert_eq!(
        page.get("view?machine=0&instance=2")["moment"]["steps"][0]["result"],
        "Shut -> Open"
    );
}
