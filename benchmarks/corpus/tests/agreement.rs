//! A baseline means something only while it behaves as the machine does.

use fsm_corpus::{Profile, Workshop, cases, run_all};

/// A small machine of each family, and the examples.
const SAMPLE: [&str; 16] = [
    "flat-12",
    "settle-24",
    "raise-18",
    "defer-10",
    "stack-8",
    "regions-15",
    "script-14",
    "run-5",
    "error-8",
    "idle-defer-6",
    "example-cannon",
    "example-plane",
    "example-menus",
    "example-platformer",
    "example-boss",
    "example-soldier",
];

#[test]
fn the_contenders_agree_and_most_events_have_an_effect() -> anyhow::Result<()> {
    let cases = cases(1, |name| SAMPLE.contains(&name));
    assert_eq!(cases.len(), SAMPLE.len());
    let workshop = Workshop::new(1, Profile::Release)?;
    workshop.build(&cases)?;
    for case in &cases {
        let (_, run) = run_all(&workshop, case)?[0];
        // Most of the hero's presses come in mid-air, where they are only kept.
        let share = if case.name == "example-platformer" {
            6
        } else {
            2
        };
        assert!(share * run.effective > run.sends, "{} is idle", case.name);
    }
    Ok(())
}
