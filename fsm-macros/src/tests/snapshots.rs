//! The expansions of the machines in `tests/expand`.

use super::{expand, in_tests, machines_in};

fn expansion(name: &str) -> String {
    let machine = machines_in(&in_tests(&format!("expand/{name}.rs"))).remove(0);
    prettyplease::unparse(&syn::parse2(expand(machine)).unwrap())
}

#[test]
fn expansions_match_their_snapshots() {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(in_tests("expand"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for name in ["smallest", "timed", "nested", "stack"] {
        settings.bind(|| insta::assert_snapshot!(name, expansion(name)));
    }
}
