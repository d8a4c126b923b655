//! The manual. Start with the [guide], and keep [all the syntax](crate::fsm) beside you.
//!
//! | To | Read |
//! |---|---|
//! | Learn the basics | [states], [rows], [running], [data] |
//! | Deal with time | [timers], [scripts], [deferral], [sleeping] |
//! | Shape a larger machine | [interrupts], [regions], [finishing], [reuse], [stack] |
//! | Fit it into your program | [api], [types], [generics], [errors], [saves], [recipes] |
//! | Find a fault | [exploring], [checks], [diagrams] |

// The pages are also read as plain Markdown, so each ends with links to files. Of two definitions of a
// link the first counts, so those in `manual-links.md` overrule them here.
macro_rules! pages {
    ($($(#[$only:meta])? $page:ident)*) => {$(
        $(#[$only])?
        #[cfg_attr(not(doctest), doc = include_str!("manual-links.md"))]
        #[doc = include_str!(concat!("../manual/", stringify!($page), ".md"))]
        pub mod $page {}
    )*};
}

pages! {
    guide states rows running interrupts timers scripts regions finishing reuse stack deferral data types generics
    errors api checks saves sleeping diagrams recipes
    // `fsm-explore` runs its example, since that crate changes the runtime for all that is built with it.
    #[cfg(not(doctest))] exploring
}
