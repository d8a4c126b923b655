//! The text of every warning. `tests/ui/rustc` shows where they point, but runs on one compiler.

use super::{errors_in, expand, in_tests, machines_in, warnings_in};
use crate::syntax::Lint;

#[test]
fn the_warnings_say_what_is_recorded() {
    let mut notes = Vec::new();
    for machine in machines_in(&in_tests("ui/rustc/warnings.rs")) {
        let expansion = expand(machine);
        assert_eq!(errors_in(&expansion), [""; 0]);
        notes.extend(warnings_in(&expansion));
    }
    let text = notes.join("\n\n");
    for lint in Lint::ALL.into_iter().filter(|lint| !lint.is_error()) {
        assert!(text.contains(lint.name()), "{} is not shown", lint.name());
    }
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(in_tests("ui"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!("warnings", text));
}
