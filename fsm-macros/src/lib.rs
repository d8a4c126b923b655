//! The procedural macro behind `fsm!`. Use it through `fsm-runtime`.

mod calls;
mod cfg_attr;
mod check;
mod diagnostics;
mod emit;
mod model;
mod pace;
mod parse;
mod plan;
mod rust;
mod spelling;
mod syntax;
#[cfg(test)]
mod tests;
mod threshold;

use proc_macro2::TokenStream;

use diagnostics::Diagnostics;
use rust::token;

/// Declares a macro for each set of the runtime crate's features. This crate's own features can't
/// tell which are on there: a build script or another macro may have turned them on.
macro_rules! entry_points {
    ($($name:ident { $($feature:ident),* })*) => {$(
        /// Expands a machine, given the path of the runtime crate and then the user's tokens.
        #[doc(hidden)]
        #[proc_macro]
        #[allow(clippy::needless_update)]
        pub fn $name(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
            compile(input.into(), Features { $($feature: true,)* ..Features::default() }).into()
        }
    )*};
}

entry_points! {
    expand {}
    expand_with_serde { serde }
    expand_with_inspect { inspect }
    expand_with_serde_and_inspect { serde, inspect }
    explored { explore }
    explored_with_serde { explore, serde }
    explored_with_inspect { explore, inspect }
    explored_with_serde_and_inspect { explore, serde, inspect }
}

/// Takes `async` and `.await` out of an item of the runtime's loop.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn blocking(
    _: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    pace::without_async(item.into()).into()
}

/// Leaves an item of the runtime's loop as it is written.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn awaiting(
    _: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    item
}

/// The Cargo features of the runtime crate.
#[derive(Clone, Copy, Default)]
struct Features {
    explore: bool,
    serde: bool,
    inspect: bool,
}

/// No stage stops at a mistake, so that one build shows them all and the types still exist.
fn compile(input: TokenStream, features: Features) -> TokenStream {
    let mut input = input.into_iter();
    let runtime = input.next().into_iter().collect();
    let tokens = token::read(input);
    if let Some(calls) = cfg_attr::split(&runtime, &tokens) {
        return calls;
    }
    let stand_in = token::read(quote::quote!(Missing).into_iter());
    let mut diagnostics = Diagnostics::default();

    let syntax = parse::machine(&tokens, &stand_in, &mut diagnostics);
    let machine = model::resolve(&syntax, features, &mut diagnostics);
    let plan = plan::machine(&machine);
    check::machine(&plan, &mut diagnostics);
    let mut output = emit::machine(&plan, runtime, diagnostics.error_count() > 0);

    // Last, because an editor completes only where the code before the cursor is unchanged.
    output.extend(diagnostics.into_tokens(&emit::unknown_type(&syntax)));
    output
}
