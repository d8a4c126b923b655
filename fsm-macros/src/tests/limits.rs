//! The largest machines are accepted. `tests/ui` has those that are past the limits.

use super::{errors_in, expand};
use crate::syntax::limit;

fn errors(machine: &str) -> Vec<String> {
    errors_in(&expand(machine.parse().unwrap()))
}

#[test]
fn the_most_states_events_and_rows() {
    let names = |prefix, count| {
        (0..count)
            .map(|n| format!("{prefix}{n},"))
            .collect::<String>()
    };
    let (states, events) = (names("S", limit::STATES), names("E", limit::EVENTS));
    let row = |n| {
        let (state, event) = (n % limit::STATES, (n + n / limit::STATES) % limit::EVENTS);
        format!("S{state} + E{event} => S{},", (state + 1) % limit::STATES)
    };
    let rows: String = (0..limit::ROWS).map(row).collect();
    let machine = format!("states {{ {states} }} events {{ {events} }} transitions {{ {rows} }}");
    assert_eq!(errors(&machine), [""; 0]);
}

#[test]
fn the_most_levels_and_the_longest_queue_and_stack() {
    let nest = |inner, level| format!("L{level} {{ states {{ {inner} }} }}");
    let states = (1..limit::LEVELS).fold("Leaf".to_owned(), nest);
    let machine = format!(
        "#[fsm(queue = 1024, stack = 1024)] machine Deep;
        states {{ {states} }} transitions {{ Leaf after 1.0 => push(L1) }}"
    );
    assert_eq!(errors(&machine), [""; 0]);
}

#[test]
fn long_chains_in_a_body_do_not_exhaust_the_stack() {
    for word in [
        "if ",
        "return ",
        "if a { A } else ",
        "|| ",
        "- ",
        "match ",
        "return 1 + ",
    ] {
        let body = word.repeat(2000);
        let machine =
            format!("states {{ A }} events {{ Go }} transitions {{ A + Go => {body} {{ A }} }}");
        assert_eq!(errors(&machine), [""; 0], "{word}");
    }
}

#[test]
fn a_big_machine_that_is_past_a_limit_is_emitted_without_its_rows() {
    let names = |count| (0..count).map(|n| format!("S{n},")).collect::<String>();
    for (head, rows) in [
        ("states { S0 }".to_owned(), limit::ROWS + 1),
        (format!("regions {{ {} }}", names(65)), 1000),
        (
            "#[fsm(queue = 1025)] machine Long; states { S0 }".to_owned(),
            1000,
        ),
    ] {
        let rows = "S0 if is_costly() => S0,".repeat(rows);
        let expansion = expand(format!("{head} transitions {{ {rows} }}").parse().unwrap());
        assert!(
            matches!(&errors_in(&expansion)[..], [only] if only.contains("limit of")),
            "{head}"
        );
        assert!(!expansion.to_string().contains("is_costly"), "{head}");
    }
}
