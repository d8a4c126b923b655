//! `async` machines.

use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use fsm_runtime::Outcome;
use fsm_runtime::prelude::*;

use crate::trace::Trace;

/// Gives way once, as a real transfer would.
pub async fn pause() {
    let mut has_paused = false;
    poll_fn(|_| match std::mem::replace(&mut has_paused, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await;
}

/// Polls a future at most so many times.
fn poll_times<F: Future>(times: usize, future: F) -> Option<F::Output> {
    let (mut future, mut context) = (pin!(future), Context::from_waker(Waker::noop()));
    (0..times).find_map(|_| match future.as_mut().poll(&mut context) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    })
}

pub fn wait_for<F: Future>(future: F) -> F::Output {
    poll_times(usize::MAX, future).unwrap()
}

/// Polls a future on a new thread each time.
pub fn wait_on_threads<F: Future<Output: Send> + Send>(future: F) -> F::Output {
    let mut future = pin!(future);
    loop {
        let poll = || {
            future
                .as_mut()
                .poll(&mut Context::from_waker(Waker::noop()))
        };
        if let Poll::Ready(output) = std::thread::scope(|scope| scope.spawn(poll).join().unwrap()) {
            return output;
        }
    }
}

#[derive(Default)]
struct Display {
    shown: Vec<String>,
    is_broken: bool,
}

impl Display {
    async fn show(&mut self, text: &str) -> Result<(), &'static str> {
        pause().await;
        self.shown.push(text.to_owned());
        if self.is_broken {
            Err("broken")
        } else {
            Ok(())
        }
    }

    async fn page_time(&self) -> u32 {
        pause().await;
        5
    }
}

fsm! {
    #[fsm(time = u32, accepts, serde)]
    async machine Pages;
    context display: Display;
    error &'static str;
    states {
        Clock {
            enter { display.show("clock").await? }
            exit { display.show("wipe").await? }
        },
        Note {
            text: String = String::new(),
            enter { display.show("note").await? }
            exit { display.show(text).await? }
            script { wait 2; display.show("blink").await?; }
        },
        Menu { update { pause().await } },
    }
    events { Button, Type(char), Open }
    transitions {
        Clock after display.page_time().await => Note,
        Clock + Button if display.page_time().await > 0 => Note,
        Note { text } + Type(letter) => text.push(letter),
        Note + Button => Clock,
        Note after 4 => Clock,
        Note failed if false => Clock,
        Menu + Open => pop,
        _ + Open => push(Menu),
    }
    on unhandled { display.show("?").await? }
}

#[test]
fn hooks_guards_times_and_scripts_await_and_a_call_may_change_threads() {
    let (mut pages, mut display) = (Pages::new(), Display::default());
    wait_on_threads(async {
        let display = &mut display;
        assert!(pages.accepts(PagesEvent::Button, display).await?);
        pages.send(PagesEvent::Button, display).await?;
        pages.send(PagesEvent::Type('h'), display).await?;
        pages.send(PagesEvent::Type('i'), display).await?;
        pages.tick(10, display).await?;
        pages.send(PagesEvent::Open, display).await?;
        pages.tick(10, display).await?;
        let outcome = pages.handle_event(PagesEvent::Button, display).await?;
        assert!(matches!(outcome, Outcome::Unhandled(_)));
        pages.stop(display).await
    })
    .unwrap();
    let shown = display.shown.join(" ");
    assert_eq!(shown, "clock wipe note blink hi clock wipe note ? ");
}

#[test]
fn a_task_wakes_only_when_a_page_is_due() {
    let (mut pages, display, mut naps) = (Pages::new(), &mut Display::default(), Vec::new());
    wait_for(async {
        for _ in 0..5 {
            let nap = pages.due_in(display).unwrap();
            naps.push(nap);
            pages.tick(nap, display).await.unwrap();
            pages.settle(display).await.unwrap();
        }
    });
    assert_eq!(naps, [0, 5, 2, 2, 5]);
}

#[test]
fn an_error_comes_back_through_the_await() {
    let (mut pages, display) = (Pages::new(), &mut Display::default());
    display.is_broken = true;
    assert_eq!(
        wait_for(pages.send(PagesEvent::Button, display)),
        Err("broken")
    );
    assert_eq!(pages.id(), PagesStateId::Note);
}

#[test]
fn a_dropped_call_leaves_the_machine_in_one_state_and_usable() {
    let ends = (1..5).map(|polls| {
        let (mut pages, display) = (Pages::new(), &mut Display::default());
        assert_eq!(
            poll_times(polls, pages.send(PagesEvent::Button, display)),
            None
        );
        let left_in = pages.id();
        wait_for(pages.force(PagesState::Menu, display)).unwrap();
        left_in.to_string()
    });
    assert_eq!(Vec::from_iter(ends), ["Clock", "Clock", "Clock", "Note"]);
}

#[test]
fn it_is_saved_and_synced() {
    let (mut pages, display) = (Pages::new(), &mut Display::default());
    wait_for(pages.send(PagesEvent::Button, display)).unwrap();
    let loaded: Pages = serde_json::from_str(&serde_json::to_string(&pages).unwrap()).unwrap();
    let (mut late, display) = (Pages::new(), &mut Display::default());
    wait_on_threads(late.sync(&loaded, display)).unwrap();
    assert_eq!(
        (late, &display.shown[..]),
        (pages, &["note".to_owned()][..])
    );
}

#[test]
fn generic_code_drives_one_with_regions_and_a_borrowed_context() {
    fsm! {
        async machine Pair;
        context t: &'_ mut Trace;
        regions {
            Left { states { A, B { enter { pause().await; t.log("b") } } } },
            Right { states { C, D { enter { pause().await; t.log("d") } } } },
        }
        events { Go }
        transitions { A + Go => B, C + Go => D }
    }
    async fn go<M: AsyncDrive<C, E>, C, E>(mut machine: M, event: E, mut context: C) {
        machine.send(event, &mut context).await;
    }
    let t = &mut Trace::default();
    wait_on_threads(go(Pair::new(), PairEvent::Go, &mut *t));
    t.expect("b d");
}

#[test]
fn a_future_that_holds_what_is_not_send_still_runs() {
    fsm! {
        async machine Local;
        states { A { shared: std::rc::Rc<u8> = 1.into() }, B }
        transitions { A { shared } if { pause().await; **shared == 1 } => B }
    }
    assert_eq!(wait_for(Local::new().tick(0.1)).transitions(), 1);
}
