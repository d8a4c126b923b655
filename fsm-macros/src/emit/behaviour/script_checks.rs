//! Statements that do nothing, but compile only if a script means what it would as plain Rust.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::emit::behaviour::code::{Site, near};
use crate::plan::Check;
use crate::rust::token::Name;

pub fn statement(check: &Check, site: &Site) -> TokenStream {
    match check {
        Check::TypeOf(local) => {
            let noted = type_of(local);
            quote!(let #noted = __fsm::Local::of(&#local);)
        }
        Check::IsNoGuard { local, is_used } => {
            let (noted, span) = (type_of(local), near(Some(local.token)));
            match is_used {
                true => quote_spanned!(span=> #noted.is_used_and_no_guard();),
                false => quote_spanned!(span=> #noted.is_no_guard();),
            }
        }
        Check::Outside => quote!(let __outside;),
        // A variable declared after `__outside` would be dropped while that still borrows it.
        Check::IsOuterVariable(name) => {
            let returned = &site.returned;
            quote_spanned! {near(Some(name.token))=>
                if false { __outside = __fsm::LocalIsLostAtWaitSoKeepItInAField::of(&#name); return #returned; }
            }
        }
        // An import is ambiguous if a macro declares an item that hides another. The enum is there for it to find something.
        Check::IsOuterItem(name, token) => {
            let name = Ident::new(name, near(Some(token)));
            quote!({ enum #name {} use #name as _; })
        }
    }
}

fn type_of(local: &Name) -> Ident {
    format_ident!("__type_of_{}", local.token.order)
}
