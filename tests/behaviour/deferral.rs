//! `defer` and `defer(t)`.

use fsm_runtime::{Outcome, fsm};

use crate::trace::Trace;

mod untimed {
    use super::*;

    fsm! {
        context t: Trace;
        states { Busy, Picky, Ready { enter { if t.has("raise") { fsm.raise(Job("raised".into())) } } }, Deaf }
        events { Job(String), Wait, ToBusy, ToPicky, ToReady, ToDeaf, PushBusy, PushReady, Pop, Reset }
        transitions {
            Busy + Job(name) if !t.ask(&name) => defer,
            Picky + Job(name) if name != "b" => defer,
            !Deaf + Job(name) => { t.log(name); if t.has("one at a time") { Busy } }
            _ + Wait => {}
            _ + ToBusy => Busy,
            _ + ToPicky => Picky,
            _ + ToReady => Ready,
            _ + ToDeaf => Deaf,
            _ + PushBusy => push(Busy),
            _ + PushReady => push(Ready),
            _ + Pop => pop,
            _ + Reset => reset(Ready),
        }
        on unhandled(event) { t.log(format!("{event:?}")) }
    }

    fn job(name: &str) -> Event {
        Event::Job(name.into())
    }

    fn keeping(names: &[&str]) -> (Machine, Trace) {
        let (mut m, mut t) = (Machine::new(), Trace::default());
        for name in names {
            assert_eq!(m.send(job(name), &mut t), Outcome::Deferred);
        }
        t.take();
        (m, t)
    }

    #[test]
    fn a_transition_releases_kept_events_in_order_after_raised_ones() {
        let (mut m, mut t) = keeping(&["a", "b"]);
        t.set("raise");
        m.send(Event::ToReady, &mut t);
        t.expect("a? b? raised a b");
    }

    #[test]
    fn a_tick_and_a_send_offer_them_again_and_so_does_a_transition() {
        let (mut m, mut t) = keeping(&["a"]);
        m.tick(1000.0, &mut t);
        t.expect("a?");
        m.send(Event::ToBusy, &mut t);
        t.expect("a? a?");
        m.force(State::Ready, &mut t);
        t.expect("a");
    }

    #[test]
    fn one_that_is_deferred_again_keeps_its_place() {
        let (mut m, mut t) = keeping(&["a", "b", "c"]);
        m.send(Event::ToPicky, &mut t);
        m.send(job("d"), &mut t);
        m.send(Event::ToReady, &mut t);
        t.expect("a? b? c? b a c d");
    }

    #[test]
    fn a_transition_by_a_released_event_offers_the_rest_from_the_start() {
        let (mut m, mut t) = keeping(&["a", "b", "c"]);
        t.set("one at a time");
        assert_eq!(m.send(Event::ToPicky, &mut t), Outcome::Goto(State::Busy));
        t.expect("a? b? c? b a? c?");
    }

    #[test]
    fn one_that_no_row_takes_is_unhandled_and_gone() {
        let (mut m, mut t) = keeping(&["a"]);
        assert_eq!(m.send(Event::ToDeaf, &mut t), Outcome::Goto(State::Deaf));
        m.send(Event::ToReady, &mut t);
        t.expect(r#"a? Job("a")"#);
    }

    #[test]
    fn a_fifth_is_unhandled_and_the_four_survive() {
        let (mut m, mut t) = keeping(&["a", "b", "c", "d"]);
        assert_eq!(m.send(job("e"), &mut t), Outcome::Unhandled(job("e")));
        t.expect(r#"a? b? c? d? e? Job("e")"#);
        m.send(Event::ToBusy, &mut t);
        t.expect("a? b? c? d? a? b? c? d?");
        t.set("raise");
        m.send(Event::ToReady, &mut t);
        t.expect("a? b? c? d? raised a b c d");
    }

    #[test]
    fn handle_event_keeps_the_event_and_apply_releases_it() {
        let (mut m, mut t) = keeping(&[]);
        assert!(matches!(
            m.handle_event(job("a"), &mut t),
            Outcome::Deferred
        ));
        let next = m.handle_event(Event::ToReady, &mut t).next().unwrap();
        t.expect("a?");
        m.apply(next, &mut t);
        t.expect("a");
    }

    #[test]
    fn events_from_before_a_push_wait_for_its_pop() {
        let (mut m, mut t) = keeping(&["a"]);
        for event in [
            Event::PushReady,
            Event::ToReady,
            Event::PushReady,
            Event::Pop,
        ] {
            m.send(event, &mut t);
        }
        t.expect("a?");
        m.send(Event::Pop, &mut t);
        t.expect("a?");
    }

    #[test]
    fn waiting_events_keep_their_room_and_a_pop_releases_later_ones_too() {
        let (mut m, mut t) = keeping(&["a", "b", "c"]);
        m.send(Event::PushBusy, &mut t);
        assert_eq!(m.send(job("d"), &mut t), Outcome::Deferred);
        assert_eq!(m.send(job("e"), &mut t), Outcome::Unhandled(job("e")));
        t.take();
        m.send(Event::Pop, &mut t);
        t.expect("d? a? b? c? d?");
    }

    #[test]
    fn a_reset_releases_the_events_of_every_level() {
        let (mut m, mut t) = keeping(&["a"]);
        for event in [Event::PushBusy, job("b"), Event::PushBusy, Event::Reset] {
            m.send(event, &mut t);
        }
        t.expect("a? b? b? a b");
    }
}

mod timed {
    use super::*;

    fsm! {
        #[fsm(time = u32)]
        machine Hero;
        context t: Trace;
        states { Rising, Falling, Hanging, Ground, Paused }
        events { Jump, Fall, Hang, Land, Pause }
        transitions {
            Rising + Jump => defer(5),
            Falling + Jump => defer(8),
            Hanging + Jump => defer,
            Ground + Jump => t.log("jump"),
            #[fsm(allow(stack_leak))]
            _ + Fall => Falling,
            #[fsm(allow(stack_leak))]
            _ + Hang => Hanging,
            #[fsm(allow(stack_leak))]
            _ + Land => Ground,
            Paused + Pause => pop,
            _ + Pause => push(Paused),
            Rising if t.has("landed") => Ground,
        }
        on unhandled(_event) { t.log("unhandled") }
    }

    use HeroEvent::*;

    /// The trace of a jump pressed while rising, then of each tick and the event after it.
    fn buffered(script: &[(u32, HeroEvent)]) -> String {
        let (mut m, t) = (Hero::new(), &mut Trace::default());
        m.tick(100, t);
        m.send(Jump, t);
        for &(dt, event) in script {
            m.tick(dt, t);
            m.send(event, t);
        }
        t.take()
    }

    #[test]
    fn an_event_is_dropped_silently_once_ticks_add_up_to_its_time() {
        assert_eq!(buffered(&[(4, Land)]), "jump");
        assert_eq!(buffered(&[(5, Land)]), "");
    }

    #[test]
    fn each_event_has_its_own_age() {
        assert_eq!(buffered(&[(2, Jump), (2, Land)]), "jump jump");
        assert_eq!(buffered(&[(2, Jump), (3, Land)]), "jump");
    }

    #[test]
    fn deferred_again_it_keeps_its_age_and_takes_the_new_limit() {
        assert_eq!(buffered(&[(4, Fall), (3, Land)]), "jump");
        assert_eq!(buffered(&[(4, Fall), (4, Land)]), "");
        assert_eq!(buffered(&[(4, Hang), (1000, Land)]), "jump");
        assert_eq!(buffered(&[(0, Hang), (7, Fall), (1, Land)]), "");
    }

    #[test]
    fn it_does_not_age_under_a_push() {
        assert_eq!(buffered(&[(2, Pause), (1000, Pause), (2, Land)]), "jump");
        assert_eq!(buffered(&[(2, Pause), (1000, Pause), (3, Land)]), "");
    }

    #[test]
    fn its_age_saturates() {
        assert_eq!(buffered(&[(4, Hang), (u32::MAX - 3, Fall), (1, Land)]), "");
    }

    #[test]
    fn a_tick_offers_it_before_ageing_it() {
        let (mut m, t) = (Hero::new(), &mut Trace::default());
        m.send(Jump, t);
        t.set("landed");
        m.tick(1000, t);
        t.expect("jump");
    }
}

#[test]
fn deferring_again_costs_no_step_and_released_events_outlast_the_limit() {
    fsm! {
        #[fsm(limit = 1)]
        machine Slow;
        context t: Trace;
        states { A, B }
        events { Job(u8), Go }
        transitions {
            A + Job => defer,
            A + Go => B,
            B + Job(0) => defer,
            B + Job(n) => t.log(n),
        }
    }
    let (mut m, t) = (Slow::new(), &mut Trace::default());
    for n in [0, 0, 1, 2] {
        m.send(SlowEvent::Job(n), t);
    }
    m.send(SlowEvent::Go, t);
    t.expect("1");
    m.settle(t);
    t.expect("2");
}

#[test]
fn an_event_released_by_a_pop_waits_again_if_a_push_comes_first() {
    fsm! {
        context t: Trace;
        states { Base { resume { if t.has("reopen") { fsm.raise(Open) } } }, Top }
        events { Open, Close, Job }
        transitions {
            Base + Open => push(Top),
            Base + Job => t.log("job"),
            Top + Close => pop,
            Top + Job if !t.ask("offered") => defer,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    t.set("reopen");
    for event in [Event::Open, Event::Job, Event::Close] {
        m.send(event, t);
    }
    t.expect("offered? offered?");
    t.unset("reopen");
    m.send(Event::Close, t);
    t.expect("job");
}

mod roomy {
    use super::*;

    fsm! {
        #[fsm(queue = 20, limit = 3, time = u32, serde)]
        machine Post;
        context wanted: Wanted;
        states { Sorting }
        events { Letter(u32), Knock }
        transitions {
            Sorting + Letter(n) if n % wanted.every == 0 => wanted.delivered.push(n),
            Sorting + Letter(n) if n % 5 == 0 => defer(2),
            Sorting + Letter(_) => defer,
            Sorting + Knock => Sorting,
        }
    }

    struct Wanted {
        every: u32,
        delivered: Vec<u32>,
    }

    #[test]
    fn a_long_queue_keeps_its_order_through_releases_expiry_and_saves() {
        let (every, delivered) = (100, Vec::new());
        let (mut post, wanted) = (Post::new(), &mut Wanted { every, delivered });
        for n in 1..=20 {
            assert_eq!(post.send(PostEvent::Letter(n), wanted), Outcome::Deferred);
        }
        let late = PostEvent::Letter(21);
        assert_eq!(post.send(late.clone(), wanted), Outcome::Unhandled(late));

        wanted.every = 3;
        post.send(PostEvent::Knock, wanted);
        assert_eq!(wanted.delivered, [3, 6, 9]);
        let loaded: Post = serde_json::from_str(&serde_json::to_string(&post).unwrap()).unwrap();
        assert_eq!(loaded, post);
        post = loaded;

        // The limit leaves 19 and 20 released, and then the multiples of five run out.
        assert!(post.tick(2, wanted).hit_limit());
        assert_eq!(wanted.delivered, [3, 6, 9, 12, 15, 18]);

        wanted.every = 1;
        wanted.delivered.clear();
        while post.settle(wanted).hit_limit() {}
        assert_eq!(wanted.delivered, [1, 2, 4, 7, 8, 11, 13, 14, 16, 17, 19]);
        post.send(PostEvent::Knock, wanted);
        assert_eq!(post, Post::new());
    }
}

#[test]
fn one_that_no_row_takes_stays_until_a_transition() {
    fsm! {
        #[fsm(time = u32)]
        machine Clerk;
        context t: Trace;
        states { Counter }
        events { Job(u8), Leave }
        transitions {
            Counter + Job(n) if t.has("busy") => defer(n as u32),
            Counter + Job(n) if t.has("ready") => t.log(n),
            Counter + Leave => Counter,
        }
        on unhandled(event) { t.log(format!("{event:?}")) }
    }
    let after = |frames, flag, event: Option<ClerkEvent>| {
        let (mut m, t) = (Clerk::new(), &mut Trace::default());
        t.set("busy");
        m.send(ClerkEvent::Job(9), t);
        m.send(ClerkEvent::Job(3), t);
        t.unset("busy");
        (0..frames).for_each(|_| assert_eq!(m.tick(1, t).transitions(), 0));
        t.set(flag);
        event.map(|event| m.send(event, t));
        m.settle(t);
        t.take()
    };
    assert_eq!(after(2, "ready", None), "9 3");
    assert_eq!(after(3, "ready", None), "9");
    assert_eq!(after(2, "", Some(ClerkEvent::Leave)), "Job(9) Job(3)");
}

#[test]
fn a_limit_that_calls_is_read_again_only_after_a_transition() {
    fn draw(t: &mut Trace) -> u32 {
        t.log("draw");
        9
    }
    fsm! {
        #[fsm(time = u32)]
        machine Hero;
        context t: Trace;
        states { Rolling }
        events { Jump }
        transitions { Rolling + Jump => defer(draw(t)), Rolling if t.has("again") => { t.unset("again"); Rolling } }
    }
    let (mut m, t) = (Hero::new(), &mut Trace::default());
    m.send(HeroEvent::Jump, t);
    m.tick(1, t);
    m.tick(1, t);
    t.expect("draw");
    t.set("again");
    m.settle(t);
    t.expect("draw");
}

mod in_regions {
    use super::*;

    fsm! {
        context t: Trace;
        states {
            Open {
                regions {
                    Cook { states { Busy, Free } },
                    Waiter { states { Away, Back } },
                }
            },
            Shut,
        }
        events { Order(u8), Cooked, Return, Toggle }
        transitions {
            Busy + Order => defer,
            Free + Order(n) => t.log(format!("cook-{n}")),
            Away + Order => defer,
            Back + Order(n) => t.log(format!("note-{n}")),
            !Open + Order => defer,
            Busy + Cooked => Free,
            Away + Return => Back,
            Open + Toggle => Shut,
            Shut + Toggle => Open,
        }
        on unhandled(event) { t.log(format!("{event:?}")) }
    }

    fn with_four_orders() -> (Machine, Trace) {
        let (mut m, mut t) = (Machine::new(), Trace::default());
        for n in 1..=4 {
            assert_eq!(m.send(Event::Order(n), &mut t), Outcome::Deferred);
        }
        (m, t)
    }

    #[test]
    fn room_is_counted_in_events() {
        let (mut m, mut t) = with_four_orders();
        let fifth = Event::Order(5);
        assert_eq!(m.send(fifth.clone(), &mut t), Outcome::Unhandled(fifth));
        t.expect("Order(5)");
        m.send(Event::Cooked, &mut t);
        t.expect("cook-1 cook-2 cook-3 cook-4");
        m.send(Event::Return, &mut t);
        t.expect("note-1 note-2 note-3 note-4");
        assert_eq!(m, {
            let mut idle = Machine::starting_in(State::Free);
            idle.send(Event::Return, &mut t);
            idle
        });
    }

    #[test]
    fn a_copy_without_room_is_unhandled_though_another_region_takes_the_event() {
        for (event, trace) in [
            (Event::Cooked, "cook-5 Order(5)"),
            (Event::Return, "note-5 Order(5)"),
        ] {
            let (mut m, mut t) = with_four_orders();
            m.send(event, &mut t);
            t.take();
            assert_eq!(m.send(Event::Order(5), &mut t), Outcome::Stay);
            t.expect(trace);
        }
    }

    #[test]
    fn a_row_around_the_regions_does_not_hand_a_copy_to_one_that_took_the_event() {
        let (mut m, mut t) = (Machine::starting_in(State::Free), Trace::default());
        m.send(Event::Order(1), &mut t);
        t.expect("cook-1");
        for event in [Event::Toggle, Event::Toggle, Event::Cooked, Event::Return] {
            m.send(event, &mut t);
        }
        t.expect("note-1");
    }

    #[test]
    fn copies_do_not_multiply_outside_their_regions() {
        let (mut m, mut t) = with_four_orders();
        for _ in 0..6 {
            m.send(Event::Toggle, &mut t);
        }
        m.send(Event::Return, &mut t);
        m.send(Event::Cooked, &mut t);
        t.expect("note-1 note-2 note-3 note-4 cook-1 cook-2 cook-3 cook-4");
    }
}
