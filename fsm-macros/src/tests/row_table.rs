//! The table of rows in a machine's documentation.

use super::expand;

/// The lines of the machine's docs that belong to the table, without its header.
fn table_of(machine: &str) -> Vec<String> {
    let file = syn::parse2(expand(machine.parse().unwrap())).unwrap();
    let text = prettyplease::unparse(&file);
    let lines = text.lines().skip_while(|line| !line.contains("| --- |"));
    let rows = lines.skip(1).take_while(|line| line.ends_with('|'));
    rows.map(String::from).collect()
}

#[test]
fn rows_are_listed_as_tried_with_their_priority_and_cfg() {
    let table = table_of(
        "states { A, P { states { B } } }
        transitions {
            #[cfg(unix)] A after 1.0 => if coin() { push(history(P)) },
            #[fsm(priority = 2)] !A if late() => A,
        }",
    );
    let expected = [
        " | `!A` |  | `late()` | `A` | 2 |  |",
        " | `A` | `after 1.0` |  | `push(history(P))` or stays |  | `#[cfg(unix)]` |",
    ];
    assert_eq!(table, expected);
}

#[test]
fn timers_deferrals_and_tuples_are_listed_as_written() {
    let table = table_of(
        "regions { P { states { A, B } }, Q { states { C, D } } }
        events { Go }
        transitions {
            A & C after once roll() => (B, D),
            B if calm() for 2.0 => A,
            B + Go => defer(0.1),
        }",
    );
    let expected = [
        " | `A & C` | `after once roll()` |  | `(B, D)` |",
        " | `B` |  | `calm() for 2.0` | `A` |",
        " | `B` | `Go` |  | `defer(0.1)` |",
    ];
    assert_eq!(table, expected);
}

#[test]
fn a_guard_cannot_leave_its_code_span() {
    let guard = "a || b == \"`` <b>[Vec]\n```\"";
    let table = table_of(&format!(
        "states {{ A, B }} transitions {{ A if {guard} => B }}"
    ));
    assert_eq!(
        table,
        [r#" | `A` | ````a \|\| b == "`` <b>[Vec]\n```"```` | `B` |"#]
    );
}

#[test]
fn the_table_shares_the_margin_of_indented_docs() {
    let table = table_of(
        "#[doc = \"\n      Deep.\n\n        Deeper.\n\"] machine M;
        states { A, B } transitions { A => B }",
    );
    assert_eq!(table, ["      | `A` | `B` |"]);
}
