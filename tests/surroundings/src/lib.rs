//! Generated code must be clean in any surroundings. `tests/edition_2024.rs` builds these again.
#![no_std]
#![forbid(unsafe_code)]
#![deny(
    warnings,
    missing_docs,
    missing_debug_implementations,
    clippy::pedantic
)]

pub mod cases;

#[cfg(all(feature = "bare-metal", not(test)))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
