//! Catches the panics of the user's code, and keeps them off the terminal: the report tells of them once.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// The error is the panic's message, and its place.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    install_hook();
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    result.map_err(|payload| {
        let message = (payload.downcast_ref::<&str>().copied())
            .or(payload.downcast_ref::<String>().map(String::as_str))
            .unwrap_or("no message");
        match PLACE.take() {
            Some(place) => format!("{message} (at {place})"),
            None => message.to_owned(),
        }
    })
}

/// The hook is the whole program's, and other tests run meanwhile. So it stays, and passes their panics on.
fn install_hook() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| match IS_CATCHING.get() {
            true => PLACE.set(info.location().map(ToString::to_string)),
            false => earlier(info),
        }));
    });
}
