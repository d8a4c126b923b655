//! Every kind of machine, and the failures that need no rule.

use std::task::Poll;
use std::time::Duration;

use fsm_explore::Explorer;
use fsm_runtime::prelude::*;

use crate::{assert_fails, assert_proven, assert_says};

#[test]
fn every_time_type() {
    macro_rules! blink {
        ($time:tt, $length:expr, $frames:expr) => {{
            fsm! {
                #[fsm(time = $time)]
                machine Toy;
                states { Off, On }
                events { Press }
                transitions { Off + Press => On, On after $length => Off }
            }
            let found = Explorer::new(Toy::new(), ()).run();
            assert_proven(&found);
            assert_eq!(found.situations(), 1 + $frames);
        }};
    }
    blink!(f32, 0.5, 30);
    blink!(f64, 0.5, 30);
    blink!(Duration, Duration::from_millis(500), 30);
    blink!(u32, 7, 7);
    blink!(u64, 7, 7);
}

#[test]
fn a_context_that_borrows_or_is_a_trait() {
    struct View<'a> {
        count: &'a mut u8,
    }
    fsm! {
        machine Borrower;
        context view: View<'_>;
        states { Counting }
        events { Add }
        transitions { Counting + Add => *view.count += 1 }
    }
    let explorer = Explorer::borrowing(Borrower::new(), 0, |count, call| {
        call.with(&mut View { count })
    });
    assert_fails(
        &explorer.always("few", |_, count| *count < 3).run(),
        3,
        "few",
    );

    fsm! {
        machine Writer;
        context out: dyn std::fmt::Write;
        error std::fmt::Error;
        states { Writing }
        events { Dot }
        transitions { Writing + Dot => out.write_char('.')? }
    }
    let explorer = Explorer::borrowing(Writer::new(), String::new(), |text, call| {
        call.with(text as &mut dyn std::fmt::Write)
    });
    assert_fails(
        &explorer.always("short", |_, text| text.len() < 2).run(),
        2,
        "short",
    );
}

#[test]
fn generics_and_errors() {
    fsm! {
        machine Parser<T: std::str::FromStr>;
        error T::Err;
        states { Empty, Full { value: T } }
        events { Text(&'static str), Clear }
        transitions { Empty + Text(text) => Full { value: text.parse()? }, Full + Clear => Empty }
    }
    let explorer = || {
        let explorer = Explorer::new(Parser::<u8>::new(), ());
        explorer
            .event(ParserEvent::Text("x"))
            .event(ParserEvent::Text("7"))
    };
    let found = explorer()
        .can_reach("a value", |it, _| it.is(ParserStateId::Full))
        .run();
    assert_proven(&found);
    assert_says(&explorer().replay(["Text(\"x\")"]).run(), "(gave an error)");
}

async fn yield_once() {
    let mut has_yielded = false;
    std::future::poll_fn(|context| {
        context.waker().wake_by_ref();
        if std::mem::replace(&mut has_yielded, true) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    })
    .await;
}

#[test]
fn async_machines() {
    fsm! {
        async machine Plain;
        context count: u8;
        states { Busy { script { loop { wait 1.0; yield_once().await; *count += 1; } } } }
        transitions {}
    }
    let explorer = Explorer::new(Plain::new(), 0).always("few", |_, count| *count < 2);
    assert_fails(&explorer.run(), 2, "few");

    fsm! {
        async machine Failing;
        error ();
        states { Up, Down }
        events { Try }
        transitions { Up + Try => { yield_once().await; Down } Down + Try => Err(())?, Down after 1.0 => Up }
    }
    let explorer =
        Explorer::new(Failing::new(), ()).can_reach("up", |it, _| it.is(FailingState::Up));
    assert_proven(&explorer.run());
}

#[test]
fn requests_and_moves_left_out() {
    fsm! {
        #[fsm(requests)]
        machine Toy;
        states { Idle, Stunned, Broken }
        events { Break }
        transitions { Stunned + Break => Broken }
    }
    let explorer = || {
        Explorer::new(Toy::new(), ())
            .call("stun", |machine, ()| machine.request(ToyState::Stunned, 0))
            .always("whole", |machine, ()| !machine.is(ToyState::Broken))
    };
    assert_fails(&explorer().run(), 2, r#".replay(["stun", "Break"])"#);
    assert_proven(&explorer().without("Break").run());
}

#[test]
fn a_machine_that_is_run_has_its_clocks_merged_and_its_rows_listed() {
    fsm! {
        machine Talk;
        states { Asking, final Agreed, final Refused }
        events { Yes, No }
        transitions { Asking + Yes => Agreed, Asking + No => Refused, Asking after 0.5 => {} }
    }
    fsm! {
        machine Scene;
        states { Talking { talk: Talk = Talk::new(), script { run talk; } }, Over }
        events { Press }
        transitions {
            Talking { talk } + Press => { talk.send(TalkEvent::Yes); }
            Talking done => Over,
        }
    }
    let found = Explorer::new(Scene::new(), ())
        .can_reach("the end", |it, ()| it.is(SceneStateId::Over))
        .run();
    assert_proven(&found);
    assert_says(&found, "the state `Refused` of Talk");
    assert_says(&found, "the row `Asking + No` of Talk");
    assert_eq!(found.to_string().matches(" of ").count(), 2, "{found}");
}

#[test]
fn the_step_limit_fails_even_where_send_cannot_report_it() {
    fsm! {
        machine Polled;
        states { Calm, Ping, Pong }
        events { Go }
        transitions { Calm + Go => Ping, Ping if true => Pong, Pong if true => Ping }
    }
    assert_fails(&Explorer::new(Polled::new(), ()).run(), 1, "step limit");

    fsm! {
        machine Raising;
        context left: u32;
        states { Echoing }
        events { Echo }
        transitions { Echoing + Echo if *left > 0 => { *left -= 1; fsm.raise(Echo) } }
    }
    assert_fails(&Explorer::new(Raising::new(), 40).run(), 1, "step limit");
    assert_proven(&Explorer::new(Raising::new(), 20).run());
}

#[test]
fn a_refused_push_or_pop_fails_even_for_a_raised_event() {
    fsm! {
        machine Pusher;
        states { Page }
        events { Open, Back }
        transitions { Page + Open => push(Page), Page + Back => pop }
    }
    assert_fails(
        &Explorer::new(Pusher::new(), ()).run(),
        1,
        "a `pop` on an empty one",
    );
    assert_fails(
        &Explorer::new(Pusher::new(), ()).without("Back").run(),
        5,
        "refused",
    );

    fsm! {
        machine Relay;
        states { Page }
        events { Open, Key, Back }
        transitions { Page + Open => push(Page), Page + Key => fsm.raise(Back), Page + Back => pop }
    }
    assert_fails(
        &Explorer::new(Relay::new(), ()).without("Back").run(),
        1,
        r#"["Key"]"#,
    );
}
