//! Compile errors, as users see them. `TRYBUILD=overwrite cargo test --test ui` records them anew.

#[test]
fn mistakes_give_their_recorded_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/errors/*.rs");
}

/// The text of our own warnings is tested on every compiler, in `fsm-macros`.
#[rustversion::attr(
    not(stable(1.95)),
    ignore = "tests/ui/rustc holds the compiler's own wording, as of Rust 1.95"
)]
#[test]
fn the_compilers_own_errors_land_on_the_users_tokens() {
    trybuild::TestCases::new().compile_fail("tests/ui/rustc/*.rs");
}
