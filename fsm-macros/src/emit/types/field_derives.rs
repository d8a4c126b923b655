//! The standard derives, written out so that they ask of the fields' types. The compiler's
//! own would ask of the parameters, and so refuse a machine over a `Transport` that isn't `Clone`.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::emit::describe::inspect::tag;
use crate::emit::shared::generics::Type;

/// A variant, or the whole of a struct.
struct Shape {
    name: String,
    path: TokenStream,
    fields: syn::Fields,
}

/// Impls of the named traits for `ty`, which `item` declares.
pub fn impls(traits: &[&str], ty: &Type, item: &TokenStream, lints: &TokenStream) -> TokenStream {
    let Some(shapes) = (!traits.is_empty()).then(|| shapes(item)).flatten() else {
        return TokenStream::new();
    };
    let mut types: Vec<TokenStream> = Vec::new();
    let mut seen = std::collections::HashSet::new();
    for field in shapes.iter().flat_map(|shape| &shape.fields) {
        let ty = field.ty.to_token_stream();
        types.extend(seen.insert(ty.to_string()).then_some(ty));
    }
    let implement = |name: &&str| {
        let (path, params, own) = (standard_path(name), ty.bounded_params(), ty.predicates());
        let methods = methods(name, &shapes);
        // With `for`, a bound that names no parameter is no error where it doesn't hold.
        quote! {
            #[automatically_derived]
            #lints
            impl<#(#params),*> #path for #ty where #(#own,)* #(for<'__any> #types: #path),* {
                #methods
            }
        }
    };
    traits.iter().map(implement).collect()
}

fn shapes(item: &TokenStream) -> Option<Vec<Shape>> {
    let item: syn::DeriveInput = syn::parse2(item.clone()).ok()?;
    let own = item.ident;
    let text = |name: &syn::Ident| name.to_string().trim_start_matches("r#").to_owned();
    match item.data {
        syn::Data::Struct(data) => Some(vec![Shape {
            name: text(&own),
            path: quote!(#own),
            fields: data.fields,
        }]),
        syn::Data::Enum(data) => {
            let shape = |syn::Variant { ident, fields, .. }| Shape {
                name: text(&ident),
                path: quote!(#own::#ident),
                fields,
            };
            Some(data.variants.into_iter().map(shape).collect())
        }
        syn::Data::Union(_) => None,
    }
}

impl Shape {
    /// A pattern, and the variables that it binds.
    fn bind(&self, prefix: &str) -> (TokenStream, Vec<syn::Ident>) {
        let names: Vec<_> = (0..self.fields.len())
            .map(|at| format_ident!("__{prefix}{at}"))
            .collect();
        let (path, members) = (&self.path, self.fields.members());
        (quote!(#path { #(#members: #names),* }), names)
    }
}

fn methods(name: &str, shapes: &[Shape]) -> TokenStream {
    let each = |value: &dyn Fn(&Shape, &[syn::Ident]) -> TokenStream| {
        let arms = shapes.iter().map(|shape| {
            let (pattern, own) = shape.bind("own");
            let value = value(shape, &own);
            quote!(#pattern => #value)
        });
        quote!(match self { #(#arms),* })
    };
    let pairs = |compare: &dyn Fn(&[syn::Ident], &[syn::Ident]) -> TokenStream, otherwise| {
        let arms = shapes.iter().map(|shape| {
            let ((left, own), (right, other)) = (shape.bind("own"), shape.bind("other"));
            let value = compare(&own, &other);
            quote!((#left, #right) => #value,)
        });
        let otherwise = (shapes.len() > 1).then_some(otherwise);
        quote!(match (self, __other) { #(#arms)* #otherwise })
    };
    let order = |method: TokenStream, equal: TokenStream| {
        let ranks = shapes.iter().enumerate().map(|(rank, Shape { path, .. })| {
            let rank = Literal::usize_suffixed(rank);
            quote!(#path { .. } => #rank)
        });
        let by_rank = quote!(_ => {
            let __rank = |__value: &Self| match __value { #(#ranks),* };
            #method(&__rank(self), &__rank(__other))
        });
        let by_fields = |own: &[syn::Ident], other: &[syn::Ident]| {
            let equal = &equal;
            quote!({ #(match #method(#own, #other) { #equal => {} __order => return __order })* #equal })
        };
        pairs(&by_fields, by_rank)
    };
    let (option, ordering) = (
        quote!(::core::option::Option),
        quote!(::core::cmp::Ordering),
    );
    match name {
        "Debug" => {
            let body = each(&debug);
            quote!(fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #body })
        }
        "Clone" => {
            let body = each(&|Shape { path, fields, .. }, own| {
                let members = fields.members();
                quote!(#path { #(#members: ::core::clone::Clone::clone(#own)),* })
            });
            quote!(fn clone(&self) -> Self { #body })
        }
        "PartialEq" => {
            let equal = |own: &[_], other: &[_]| quote!(#(*#own == *#other &&)* true);
            let body = pairs(&equal, quote!(_ => false));
            quote!(fn eq(&self, __other: &Self) -> bool { #body })
        }
        "Hash" => {
            let body = each(&|_, own| quote!(::core::hash::Hash::hash(&(#(#own,)*), __hasher)));
            let variant = (shapes.len() > 1).then(
                || quote!(::core::hash::Hash::hash(&::core::mem::discriminant(self), __hasher);),
            );
            quote!(fn hash<__H: ::core::hash::Hasher>(&self, __hasher: &mut __H) { #variant #body })
        }
        "PartialOrd" => {
            let body = order(
                quote!(::core::cmp::PartialOrd::partial_cmp),
                quote!(#option::Some(#ordering::Equal)),
            );
            quote!(fn partial_cmp(&self, __other: &Self) -> #option<#ordering> { #body })
        }
        "Ord" => {
            let body = order(quote!(::core::cmp::Ord::cmp), quote!(#ordering::Equal));
            quote!(fn cmp(&self, __other: &Self) -> #ordering { #body })
        }
        _ => TokenStream::new(),
    }
}

fn debug(Shape { name, fields, .. }: &Shape, own: &[syn::Ident]) -> TokenStream {
    let syn::Fields::Named(named) = fields else {
        return quote!(__f.debug_tuple(#name) #(.field(#own))* .finish());
    };
    let names = named.named.iter().flat_map(|field| &field.ident);
    let names = names.map(|name| name.to_string().trim_start_matches("r#").to_owned());
    let shown = names.zip(own).filter(|(name, _)| name != tag::FIELD);
    let (names, own): (Vec<_>, Vec<&syn::Ident>) = shown.unzip();
    quote!(__f.debug_struct(#name) #(.field(#names, #own))* .finish())
}

pub fn standard_path(name: &str) -> TokenStream {
    let module = match name {
        "Debug" => quote!(fmt),
        "Clone" => quote!(clone),
        "Copy" => quote!(marker),
        "Hash" => quote!(hash),
        _ => quote!(cmp),
    };
    let name = quote::format_ident!("{name}");
    quote!(::core::#module::#name)
}
