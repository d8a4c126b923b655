//! The expansions of the machines in `tests/expand`.

use super::{expand, in_tests, machines_in};

fn expansion(name: &str) -> String {
    let machine = machines_in(&in_tests(&format!("expand/{name}.rs"))).remove(0);
    prettyplease::unparse(&syn::parse2(expand(machine)).unwrap())
}

#[test]
fn the_manual_quotes_the_real_expansion() {
    let squeeze = |code: &str| {
        code.split_whitespace()
            .collect::<String>()
            .replace(",)", ")")
    };
    let real = squeeze(&expansion("smallest"));
    let manual = std::fs::read_to_string(in_tests("../docs/expansion.md")).unwrap();
    let blocks = manual.split("```rust,ignore").skip(1);
    let quoted: Vec<_> = blocks
        .filter_map(|block| block.split("```").next())
        .collect();
    assert!(!quoted.is_empty());
    for excerpt in quoted.iter().flat_map(|block| block.split("// ..")) {
        assert!(
            real.contains(&squeeze(excerpt)),
            "not in the expansion: {excerpt}"
        );
    }
}

#[test]
fn expansions_match_their_snapshots() {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(in_tests("expand"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let files = std::fs::read_dir(in_tests("expand")).unwrap();
    let files = files.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let files: Vec<_> = files.collect();
    let names = files.iter().filter_map(|file| file.strip_suffix(".rs"));
    assert!(names.clone().count() > 1);
    for name in names {
        settings.bind(|| insta::assert_snapshot!(name, expansion(name)));
    }
}
