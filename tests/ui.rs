//! Compile errors, as users see them. `TRYBUILD=overwrite cargo test --test ui` records them anew.

/// The text in `tests/ui/rustc` is partly the compiler's own, and changes with its version.
const IS_RECORDING_COMPILER: bool = rustversion::cfg!(stable(1.95));

#[test]
fn mistakes_give_their_recorded_errors() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/errors/*.rs");
    if IS_RECORDING_COMPILER {
        cases.compile_fail("tests/ui/rustc/*.rs");
    }
}
