//! Every form of context.

use fsm_runtime::{Outcome, fsm};

use crate::trace::Trace;

trait Speaker {
    fn say(&mut self, word: &str);
}

impl Speaker for Trace {
    fn say(&mut self, word: &str) {
        self.log(word);
    }
}

impl Speaker for String {
    fn say(&mut self, word: &str) {
        self.push_str(word);
    }
}

#[test]
fn all_user_code_sees_the_context() {
    fsm! {
        context t: Trace;
        states {
            A {
                enter { t.log("enter") }
                update { t.log("update") }
                pause { t.log("pause") }
                resume { t.log("resume") }
            },
            B { exit { t.log("exit") } },
        }
        events { Go }
        transitions {
            A + Go if !t.ask("guard") => { t.log("body"); push(B) }
            B after (if t.has("slow") { 1.0 } else { 0.0 }) => pop,
        }
        on transition(from, to) { t.moved(from, to) }
        on unhandled(_event) { t.log("unhandled") }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.send(Event::Go, t);
    m.send(Event::Go, t);
    m.tick(0.5, t);
    t.expect("enter guard? body pause A>B unhandled exit resume B>A update");
}

#[test]
fn a_context_may_borrow_with_several_lifetimes() {
    struct Body<'a, 'b> {
        position: &'a mut f32,
        speed: &'b f32,
    }
    fsm! {
        context body: Body<'_, '_>;
        states { Walking { update(dt) { *body.position += body.speed * dt } }, Arrived }
        transitions { Walking if *body.position >= 3.0 => Arrived }
    }
    let (mut m, mut position) = (Machine::new(), 0.0);
    for speed in [2.0, 4.0, 8.0] {
        let position = &mut position;
        m.tick(
            0.5,
            &mut Body {
                position,
                speed: &speed,
            },
        );
    }
    assert_eq!((m.id(), position), (State::Arrived, 3.0));
}

#[test]
fn a_context_may_be_a_tuple_of_references() {
    fsm! {
        context pair: (&'_ mut u32, &mut Vec<&'_ str>);
        states { Counting }
        events { Count }
        transitions { Counting + Count => { *pair.0 += 1; pair.1.pop(); } }
    }
    let word = String::from("short-lived");
    let (mut count, mut words) = (0, vec!["kept", word.as_str()]);
    let outcome = Machine::new().send(Event::Count, &mut (&mut count, &mut words));
    assert_eq!((outcome, count, words), (Outcome::Stay, 1, vec!["kept"]));
}

#[test]
fn a_context_may_be_a_trait_object_that_borrows() {
    struct Borrowed<'a>(&'a mut Trace);
    impl Speaker for Borrowed<'_> {
        fn say(&mut self, word: &str) {
            self.0.log(word);
        }
    }
    fsm! {
        context speaker: dyn Speaker;
        states { A { update { speaker.say("update") } } }
        events { Go }
        transitions { A + Go => speaker.say("body") }
    }
    let (mut m, t, mut text) = (Machine::new(), &mut Trace::default(), String::new());
    m.send(Event::Go, &mut Borrowed(t));
    m.tick(0.5, &mut text);
    t.expect("body");
    assert_eq!(text, "update");
}

#[test]
fn an_impl_trait_context_is_sized_and_may_differ_from_call_to_call() {
    fn greet<S: Speaker>(speaker: &mut S) {
        speaker.say("hello");
    }
    fsm! {
        context speaker: impl Speaker + Send;
        states { A { enter { greet(speaker) } } }
        events { Again }
        transitions { A + Again => A }
    }
    let (mut m, t, mut text) = (Machine::new(), &mut Trace::default(), String::new());
    m.start(t);
    m.send(Event::Again, &mut text);
    t.expect("hello");
    assert_eq!(text, "hello");
}

#[test]
fn a_context_may_be_a_slice() {
    fsm! {
        context scores: [u32];
        states { Sorting { update { scores.sort_unstable() } } }
        transitions {}
    }
    let mut scores = [3, 1, 2];
    Machine::new().tick(0.5, &mut scores);
    assert_eq!(scores, [1, 2, 3]);
}

#[test]
fn a_context_may_have_lifetimes_that_it_declares_itself() {
    fsm! {
        context tools: (&'static str, for<'a> fn(&'a str) -> &'a str);
        states { Trimming { update { tools.0 = tools.1(tools.0) } } }
        transitions {}
    }
    let mut tools: (_, fn(&str) -> &str) = (" word ", str::trim);
    Machine::new().tick(0.1, &mut tools);
    assert_eq!(tools.0, "word");
}

#[test]
fn a_variable_named_fsm_can_drive_other_machines() {
    fsm! {
        machine Leg;
        states { Down, Up }
        events { Lift }
        transitions { Down + Lift => Up }
    }
    fsm! {
        machine Spider;
        context legs: [Leg; 2];
        states { Rearing { enter { for fsm in legs { fsm.send(LegEvent::Lift); } } } }
        transitions {}
    }
    let mut legs = [Leg::new(), Leg::new()];
    Spider::new().start(&mut legs);
    assert_eq!(legs.map(|leg| leg.id()), [LegState::Up; 2]);
}
