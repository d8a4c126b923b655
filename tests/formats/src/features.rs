//! Serde's `alloc` is there in the usual set-up, and can be left out. Features unify within this
//! workspace, so only Cargo can tell.

use std::process::Command;

fn has_alloc(options: &[&str]) -> bool {
    let output = Command::new(env!("CARGO"))
        .args("tree --offline -p fsm-runtime -F serde -e normal --depth 1 -f {p}:{f}".split(' '))
        .args(options)
        .output()
        .unwrap();
    let tree = String::from_utf8(output.stdout).unwrap();
    let serde = tree.lines().find(|line| line.contains(" serde v"));
    serde.expect("serde is a dependency").contains("alloc")
}

#[test]
fn strings_and_vectors_need_no_other_feature() {
    assert!(has_alloc(&[]));
    assert!(!has_alloc(&["--no-default-features"]));
}
