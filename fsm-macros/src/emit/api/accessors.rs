//! The methods for the fields that are declared `pub`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use crate::emit::behaviour::code::near;
use crate::emit::behaviour::patterns::Scrutinee;
use crate::emit::shared::attrs;
use crate::emit::shared::printer::Printer;
use crate::model::SharedField;
use crate::rust::token;

pub fn methods(p: &Printer) -> TokenStream {
    p.machine
        .public_fields
        .iter()
        .map(|field| pair(p, field))
        .collect()
}

fn pair(p: &Printer, SharedField { first, owners }: &SharedField) -> TokenStream {
    let (name, ty, visibility) = (
        first.name,
        p.field_type(first.ty),
        token::stream(first.visibility),
    );
    let name_mut = format_ident!("{}_mut", name.text, span = name.token.span());
    let scrutinee = Scrutinee::new(p, &[], owners.iter().copied());
    let find = |owner: TokenStream, borrow: &TokenStream| {
        let arms = owners.iter().filter_map(|owner| {
            // At its own declaration, where a type that differs from the first one's is reported.
            let own = p.tree[*owner].field(name.text)?.name;
            let (field, value) = (
                own.generated(),
                quote_spanned!(near(Some(own.token))=> __value),
            );
            let pattern =
                scrutinee.pattern(None, None, &vec![(*owner, quote!(#field: #value, ..))]);
            Some(quote!(#pattern => __fsm::Some::<#borrow #ty>(#value),))
        });
        let value = scrutinee.expression(&owner, borrow);
        quote!(match #value { #(#arms)* _ => __fsm::None })
    };
    let body = |borrow: TokenStream, newest: TokenStream| {
        let (active, suspended) = (find(quote!(self), &borrow), find(quote!(__frame), &borrow));
        match p.slots.stack {
            Some(_) => {
                quote!(let __active = #active; __active.or_else(|| self.stack.#newest(|__frame| #suspended)))
            }
            None => active,
        }
    };
    let (shared, exclusive) = (
        body(quote!(&), quote!(newest)),
        body(quote!(&mut), quote!(newest_mut)),
    );
    let own_docs = attrs::passed(&first.attrs, |attr| attr.word == "doc");
    let docs = attrs::docs_or(
        &first.attrs,
        &format!(" The field `{name}`, while a state that has it is active or suspended."),
    );
    let docs_mut = format!(" As `{name}`, to change it.");
    quote! {
        #own_docs #docs
        #[allow(unreachable_patterns)]
        #[inline]
        #visibility fn #name(&self) -> __fsm::Option<&#ty> { #shared }

        #[doc = #docs_mut]
        #[allow(unreachable_patterns)]
        #[inline]
        #visibility fn #name_mut(&mut self) -> __fsm::Option<&mut #ty> { #exclusive }
    }
}
