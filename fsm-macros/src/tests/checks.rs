//! What the checks find, and what they must leave alone.

use super::{errors_in, expand, warnings_in};

const SOLDIER: &str = "
    #[fsm(allow(unreachable_state, unused_event))] machine Soldier;
    states {
        Alive { regions {
            Legs { states { Standing, Running, Swimming } },
            Arms { states { Lowered, Aiming { states { Steady, Shaky } } } },
        } },
        Dead,
    }
    events { Go, Key(Key) }";

const FLAT: &str = "
    #[fsm(allow(unreachable_state, unused_event))] machine Fighter;
    states { Rest { key: Key = up }, Fight { states { Windup, Swing } }, Fleeing, Dead }
    events { Go, Key(Key), Noise { from: u8 } }";

/// Each error as `hidden` or `cycle`, and each warning by its name.
fn findings(machine: &str) -> String {
    let expansion = expand(machine.parse().unwrap());
    let name = |note: String| {
        note.rsplit_once("allow(")
            .unwrap()
            .1
            .trim_end_matches([')', ']', '`'])
            .to_owned()
    };
    let errors = errors_in(&expansion).into_iter().map(|error| match () {
        () if error.starts_with("this row can never run") => "hidden".to_owned(),
        () if error.contains("for ever") => "cycle".to_owned(),
        () if error.contains("allow(") => name(error),
        () => error,
    });
    errors
        .chain(warnings_in(&expansion).into_iter().map(name))
        .collect::<Vec<_>>()
        .join(" ")
}

fn check(head: &str, cases: &[(&str, &str)]) {
    let found = |rows: &str| findings(&format!("{head} transitions {{ {rows} }}"));
    let wrong = cases
        .iter()
        .map(|(rows, expected)| (rows, expected, found(rows)));
    let wrong: Vec<_> = wrong
        .filter(|(_, expected, found)| *expected != found)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_row_is_hidden_only_where_one_of_its_leaves_is_always_taken() {
    check(
        SOLDIER,
        &[
            ("Legs + Go => {}, Arms + Go => {}", ""),
            (
                "Standing + Go => {}, Lowered + Go => {}, Alive + Go => {}",
                "",
            ),
            ("Legs + Go => {}, Alive + Go => {}", "hidden"),
            ("Legs + Go => {}, Dead + Go => {}, _ + Go => {}", "hidden"),
            ("Alive + Go => {}, Lowered + Go => {}", "hidden"),
            (
                "Standing + Go if a => {}, Alive + Go => {}, Lowered + Go => {}",
                "",
            ),
            (
                "Standing + Go if a => {}, Alive + Go => {}, Running + Go => {}",
                "hidden",
            ),
            (
                "Standing + Go if a => {}, Lowered + Go if a => {}, _ + Go => {}, _ + Go => {}",
                "hidden",
            ),
            ("Standing & Lowered + Go => {}, Standing + Go => {}", ""),
            ("Alive & !Swimming + Go => {}, Lowered + Go => {}", ""),
            ("!Swimming + Go => {}, Lowered + Go => {}", ""),
            (
                "Standing + Go => {}, Standing & Lowered + Go => {}",
                "hidden",
            ),
            ("Standing | Lowered + Go => {}, Lowered + Go => {}", ""),
            (
                "Standing | Running + Go => {}, Running + Go => {}",
                "hidden",
            ),
            (
                "Lowered + Go if a => defer, Legs + Go => {}, Alive + Go => {}",
                "",
            ),
            (
                "Alive & !(Standing | Running | Swimming) + Go => {}",
                "hidden",
            ),
            (
                "Standing => Running, Standing after 1.0 => Swimming",
                "hidden",
            ),
            ("Standing => Running, Lowered after 1.0 => Aiming", ""),
            ("_ => Lowered, _ if a => Running", ""),
            ("_ => Lowered, _ if a => Aiming", "hidden"),
        ],
    );
}

#[test]
fn a_cycle_is_found_in_any_region() {
    check(
        SOLDIER,
        &[
            ("Lowered => Aiming, Steady => Lowered", "cycle"),
            ("Dead => Alive, Lowered => Dead", "cycle"),
            ("Dead => (Running, Shaky), Shaky => Dead", "cycle"),
            ("Dead => (Running, Shaky), Lowered => Dead", ""),
            (
                "Standing => Running, Lowered => Aiming, Running & Steady => Standing",
                "",
            ),
            (
                "Dead => Alive, Lowered => Aiming, Standing => Dead",
                "cycle",
            ),
            ("Lowered => Dead, Standing => Alive", ""),
            ("Standing => Lowered, Lowered => Standing", ""),
        ],
    );
}

#[test]
fn a_state_is_reached_only_through_rows_whose_conditions_can_hold() {
    let head = SOLDIER.replace("unreachable_state, ", "");
    let rest =
        "Standing after 1.0 => Running, Running after 1.0 => Dead, Steady after 1.0 => Shaky";
    check(
        &head,
        &[
            (&format!("{rest}, Dead + Go => (Swimming, Aiming)"), ""),
            (
                &format!("{rest}, Standing + Go => Aiming, Standing & Shaky + Key => Swimming"),
                "",
            ),
            (
                &format!("{rest}, Standing + Go => Aiming, Lowered & Swimming + Key => Swimming"),
                "unreachable_state",
            ),
            (
                &format!(
                    "{rest}, Lowered & Swimming + Go => Aiming, Legs & Aiming + Key => Swimming"
                ),
                "unreachable_state unreachable_state",
            ),
        ],
    );
}

#[test]
fn a_row_conflicts_only_with_one_that_can_beat_it() {
    check(
        SOLDIER,
        &[
            ("Standing + Go => Running, Lowered + Go => Aiming", ""),
            (
                "Standing + Go => Running, Lowered + Go => Dead",
                "region_conflict",
            ),
            (
                "Standing + Go => Dead, Lowered + _ => Aiming",
                "region_conflict",
            ),
            (
                "Standing + Go => Aiming, Lowered + Go => Shaky",
                "region_conflict",
            ),
            (
                "Standing + Go => Running, Lowered + Go => push(Dead)",
                "region_conflict",
            ),
            ("Standing + Go => Dead, Lowered + Go => {}", ""),
            (
                "Standing + Go => Dead, Lowered & !Standing + Go => Aiming",
                "",
            ),
            ("Standing + Go => Running, Alive + Go => Dead", ""),
            ("Standing | Lowered + Go => Dead", ""),
            (
                "Standing + Key(Key::Up) => Dead, Lowered + Key(Key::Down) => Aiming",
                "",
            ),
            (
                "Standing + Key(Key::Up) => Dead, Lowered + Key(Up) => Aiming",
                "region_conflict",
            ),
            (
                "Standing + Key(Key::Up) => Dead, Lowered + Key(_) => Aiming",
                "region_conflict",
            ),
            (
                "Standing + Go => Dead, #[fsm(allow(region_conflict))] Lowered + Go => Aiming",
                "",
            ),
        ],
    );
}

#[test]
fn an_interrupt_should_hold_back_only_those_that_stay_in_its_source() {
    check(
        FLAT,
        &[
            ("Fight if a => Windup, _ if b => Dead", ""),
            ("!Dead if a => Fleeing, _ if b => Dead", "holds_back"),
            ("Fight if a => push(Windup), _ if b => Dead", ""),
            (
                "Fight & !Swing if a => Windup, _ if b => Swing",
                "never_fires holds_back",
            ),
            ("_ if b => Dead, Fight if a => Windup", ""),
            (
                "Fight if a => Windup, #[fsm(priority = 1)] _ if b => Dead",
                "",
            ),
            ("Fight & !Windup if a => Windup, _ if b => Dead", ""),
            ("Fight if a => Windup, !Dead if b => Dead", ""),
            ("Fight if a => Windup, Fight if b => Swing", ""),
            ("Fight if a => Windup, !Fight if b => Dead", ""),
            ("_ if a => Dead, _ if b => Fleeing", ""),
            (
                "!Dead if a => Fleeing, #[fsm(allow(holds_back))] _ if b => Dead",
                "",
            ),
        ],
    );
    check(
        SOLDIER,
        &[
            ("Aiming if a => Steady, _ if b => Dead", ""),
            ("Swimming => Lowered, _ if b => Dead", ""),
            ("Swimming => Lowered, _ if b => Aiming", "holds_back"),
            ("Aiming if a => Steady, Legs if b => Running", ""),
            ("Swimming if a => Lowered, Running if b => Aiming", ""),
            ("Swimming if a => Lowered", ""),
            ("Swimming if a => Arms", "never_fires"),
        ],
    );
}

#[test]
fn a_timer_is_never_due_only_if_its_state_is_always_left_first() {
    check(
        FLAT,
        &[
            (
                "Swing after 0.25 => Rest, Swing after 0.5 => hit()",
                "never_due",
            ),
            (
                "Swing after 1 => Swing, Swing after once 1 => hit()",
                "never_due",
            ),
            (
                "Fight after 0.25 => Rest, Swing after 0.5 => hit()",
                "never_due",
            ),
            (
                "_ after 0.25 => Rest, Swing | Dead after 0.5 => hit()",
                "never_due",
            ),
            (
                "Swing after Duration::from_millis(250) => Rest, Swing after Duration::from_secs(1) => hit()",
                "never_due",
            ),
            ("Swing after 0.5 => Rest, Swing after 0.25 => hit()", ""),
            ("Swing after 0.25 => hit(), Swing after 0.25 => Rest", ""),
            (
                "Swing after 0.25 if a => Rest, Swing after 0.5 => hit()",
                "",
            ),
            (
                "Swing after 0.25 => if a { Rest }, Swing after 0.5 => hit()",
                "",
            ),
            (
                "Swing after 0.25 => push(Rest), Swing after 0.5 => hit()",
                "",
            ),
            (
                "Swing after 0.25 => Windup, Windup after 0.25 => Swing, Fight after 0.5 => hit()",
                "",
            ),
            ("Fight after 0.25 => Swing, Fight after 0.5 => hit()", ""),
            (
                "Swing after 0.25 => Rest, Swing | Dead after 0.5 => hit()",
                "",
            ),
            ("Swing after T => Rest, Swing after 0.5 => hit()", ""),
            (
                "Rest { key: Up } after 0.25 => Dead, Rest after 0.5 => hit()",
                "",
            ),
        ],
    );
    check(
        SOLDIER,
        &[
            (
                "Standing after 0.25 => Lowered, Standing after 0.5 => hit()",
                "",
            ),
            (
                "Standing & Lowered after 0.25 => Running, Standing after 0.5 => hit()",
                "",
            ),
            (
                "Alive after 0.25 => Dead, Lowered after 0.5 => hit()",
                "never_due",
            ),
        ],
    );
}

#[test]
fn letter_case_alone_is_never_an_error() {
    check(
        FLAT,
        &[
            ("Rest + Key(up) => Dead, Rest + Key(down) => Fight", ""),
            ("Rest + Key(up) | Key(down) => Dead", ""),
            (
                "Rest { key: up } => Dead, Dead => Rest, Rest + Go => Dead, Rest after 1.0 => Fight",
                "",
            ),
            (
                "Rest + Key(key) => log(key), Rest + Key(Up) => Dead",
                "never_fires",
            ),
            ("Rest + Key(_key) => {}, Rest + Key(Up) => Dead", "hidden"),
            (
                "Rest + Key(ref key) => {}, Rest + Key(Up) => Dead",
                "hidden",
            ),
            (
                "Rest + Noise { from } => {}, Rest + Noise { from: 1 } => Dead",
                "hidden",
            ),
            ("Rest + Key(up) => {}, Rest + Key(up) => Dead", "hidden"),
        ],
    );
}

#[test]
fn a_script_finishes_its_state_if_it_can_end() {
    for (script, expected) in [
        ("wait;", ""),
        ("loop { wait; }", "never_finishes"),
        ("loop { wait; if a { break } }", ""),
    ] {
        check(
            &format!("states {{ A {{ script {{ {script} }} }}, B }}"),
            &[("A done => B", expected)],
        );
    }
}

#[test]
fn a_join_is_checked_by_the_states_that_it_waits_for() {
    check(
        "#[fsm(allow(dead_end, unreachable_state))] machine Ship;
        states {
            Launching { regions {
                Engine { states { Warming { script { wait 2.0; } }, Hot } },
                Hatch { states { Closing { script { wait 0.5; } }, Shut } },
            } },
            Flying,
        }",
        &[
            ("Warming & Closing done => Flying", ""),
            ("Hot & Closing done => Flying", ""),
            ("Hot & Shut done => Flying", "never_finishes"),
            ("Hot & !Closing done => Flying", "never_finishes"),
            (
                "Warming done => Hot, Warming & Closing done => Flying",
                "hidden",
            ),
            (
                "Hot done => Warming, Hot & Closing done => Flying",
                "never_finishes",
            ),
            (
                "Engine & Warming done => Flying, Engine & Warming & Shut done => Flying",
                "",
            ),
        ],
    );
}

#[test]
fn an_interrupt_of_a_parent_hides_only_those_that_stay_inside() {
    check(
        FLAT,
        &[
            ("Fight => Windup, Fight if a => Swing", "hidden"),
            (
                "Fight => Windup, Fight if a => if b { Swing } else { Dead }",
                "",
            ),
        ],
    );
}

#[test]
fn an_interrupt_repeats_where_only_its_own_target_leads_and_nothing_else_leaves() {
    let head = "#[fsm(allow(unreachable_state, unused_event, dead_end))] machine Orc;
        states { Idle, Walk, Dying { script { wait 1.0; } }, Fading, Dead { states { Lying, Gone } } }
        events { Go }";
    let cases = [
        ("Dying after 1.0 => Dead", true),
        ("Dying done => reset(Dead)", true),
        ("Dying done => Fading, Fading after 1.0 => Dead", true),
        ("Dying done => Dead, Lying if b => Gone", true),
        ("Dying done => Dead, Dead + Go => Idle", true),
        ("Dying done => Dead, Dead + Go => Dead", true),
        ("Dying done => Dead, Idle + Go => Dying", true),
        ("Dying done => Dead, Dead after 1.0 => rot()", true),
        ("Dying after 1.0 => Idle", false),
        ("Dying after 1.0 if b => Dead", false),
        ("Dying + Go => Dead", false),
        ("Dying done => Walk, Idle + Go => Walk", false),
        ("Dying | Idle after 1.0 => Walk", false),
        (
            "Dying done => Fading, Idle + Go => Fading, Fading after 1.0 => Walk",
            false,
        ),
        ("Dying done => Fading, Fading after 1.0 => Idle", false),
        ("Dying done => Dead, Dead if b => Idle", false),
        ("Dying done => Dead, _ if b => Walk", false),
        ("#[fsm(allow(interrupt_repeats))] Dying done => Dead", false),
    ];
    for (rows, repeats) in cases {
        let expected = if repeats { "interrupt_repeats" } else { "" };
        check(head, &[(&format!("_ if a => Dying, {rows}"), expected)]);
    }
    check(
        head,
        &[
            (
                "!Idle if a => Dying, Dying done => Dead",
                "interrupt_repeats",
            ),
            ("!Dead if a => Dying, Dying done => Dead", ""),
            ("!(Dying | Dead) if a => Dying, Dying done => Dead", ""),
            ("_ if a => Dead, Lying after 1.0 => Gone", ""),
            (
                "_ if a => if b { Dying } else { Dead }, Dying done => Dead",
                "",
            ),
            ("_ if a => push(Dying), Dying done => push(Dead)", ""),
            (
                "#[fsm(allow(interrupt_repeats))] _ if a => Dying, Dying done => Dead",
                "",
            ),
        ],
    );
    check(
        SOLDIER,
        &[
            (
                "Legs if a => Running, Running after 1.0 => Swimming, Lowered if b => Aiming",
                "interrupt_repeats",
            ),
            (
                "Legs if a => Running, Running after 1.0 => Swimming, Lowered if b => Dead",
                "",
            ),
            ("Legs if a => Running, Running after 1.0 => Aiming", ""),
            ("Alive if a => Running, Running after 1.0 => Dead", ""),
        ],
    );
}

#[test]
fn the_stack_leaks_where_no_pop_follows_but_a_push_does() {
    let rest = "Swing + Hit => push(Frozen), Frozen after 1.0 => Thawing, Thawing after 1.0 => pop,
        Reeling after 1.0 => Swing, Lowered + Hit => Aiming";
    let cases = [
        ("_ + Struck => Reeling", "stack_leak"),
        ("Thawing + Struck => Reeling", "stack_leak"),
        ("Frozen if a => Swing", "stack_leak"),
        ("Frozen + Struck => {}, _ + Struck => Reeling", "stack_leak"),
        (
            "Frozen | Thawing + Struck if a => {}, _ + Struck => Reeling",
            "stack_leak",
        ),
        ("Frozen | Thawing + Struck => {}, _ + Struck => Reeling", ""),
        ("!(Frozen | Thawing) + Struck => Reeling", ""),
        ("_ + Struck => reset(Reeling)", ""),
        ("_ + Struck => Dead", ""),
        ("Frozen + Struck => Dead, Dead + Struck => reset(Swing)", ""),
        ("Frozen + Struck => Reeling, Swing + Struck => pop", ""),
        ("#[fsm(allow(stack_leak))] _ + Struck => Reeling", ""),
    ];
    for states in [
        "states { Swing, Frozen, Thawing, Reeling, Dead, Lowered, Aiming }",
        "regions { Legs { states { Swing, Frozen, Thawing, Reeling, Dead } }, Arms { states { Lowered, Aiming } } }",
    ] {
        let head = format!(
            "#[fsm(allow(unreachable_state, unused_event, region_conflict))] machine Boss; {states} events {{ Hit, Struck }}"
        );
        for (rows, expected) in cases {
            check(&head, &[(&format!("{rows}, {rest}"), expected)]);
        }
    }
}

#[test]
fn a_state_that_finishes_needs_something_to_follow() {
    const ENDS: &str = "B { script { wait; } }";
    for (states, rows, expected) in [
        (format!("A, {ENDS}"), "", "dead_end"),
        (format!("A, {ENDS}"), "_ if x => A, P if y => A", "dead_end"),
        (
            format!("A, {ENDS}"),
            "P done => P",
            "dead_end never_finishes",
        ),
        ("A, B { states { final C } }".into(), "", "dead_end"),
        (format!("A, final {ENDS}"), "P done => P", ""),
        (format!("A, {ENDS}"), "B done => f()", ""),
        (format!("A, {ENDS}"), "!A done => A", ""),
        (format!("A, {ENDS}"), "B if x => A", ""),
        (format!("A, #[fsm(allow(dead_end))] {ENDS}"), "", ""),
        (format!("A {{ regions {{ {ENDS}, C }} }}"), "", ""),
        (
            format!("A {{ regions {{ {ENDS}, C }} }}"),
            "A done => A",
            "never_finishes",
        ),
        (ENDS.into(), "", ""),
    ] {
        let machine = format!(
            "#[fsm(allow(unreachable_state, never_fires, holds_back))] machine M;
            states {{ P {{ states {{ {states} }} }} }} transitions {{ {rows} }}"
        );
        assert_eq!(findings(&machine), expected, "{states}: {rows}");
    }
}

#[test]
fn a_failed_row_is_hidden_only_by_one_that_is_offered_the_same_errors() {
    check(
        "#[fsm(allow(unreachable_state))] machine M; error E; states { P { states { A } }, B }",
        &[
            ("P failed => B, A failed(1) => B", "hidden"),
            ("_ failed => {}, P failed => B", "hidden"),
            ("A failed(1) => B, A failed(1) => A", "hidden"),
            ("A failed => B, P failed => B", ""),
            ("P failed(1) => B, A failed => B", ""),
            ("P failed if a => B, A failed => B", ""),
            ("A => B, A failed => B", ""),
        ],
    );
}

#[test]
fn a_script_that_can_fail_needs_a_row_that_leads_on() {
    for (script, rows, is_refused) in [
        ("f()?;", "", true),
        ("wait; return Err(1);", "", true),
        ("f()?;", "A failed => {}", true),
        ("f()?;", "B failed => A, !A failed => A", true),
        ("f()?;", "A failed(1) if a => B", false),
        ("f()?;", "P failed => B", false),
        ("f()?;", "_ failed => B", false),
        ("g(|| f()?); m!(); return Ok(());", "", false),
    ] {
        let found = findings(&format!(
            "#[fsm(allow(unreachable_state, dead_end))] machine M; error E;
            states {{ P {{ states {{ A {{ script {{ {script} }} }} }} }}, B }} transitions {{ {rows} }}"
        ));
        assert_eq!(
            found.contains("the script stops"),
            is_refused,
            "{script} {rows}: {found}"
        );
    }
}
