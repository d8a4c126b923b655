//! The generated types with their parameters. Each enum takes only those that it uses.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use crate::emit::shared::names::Names;
use crate::emit::shared::variants::Variants;
use crate::plan::Plan;
use crate::rust::token::{self, Token};
use crate::syntax::{Code, Generics, Param, ParamKind};

pub struct Types<'m> {
    pub machine: Type<'m>,
    pub state: Type<'m>,
    pub parent: Type<'m>,
    pub event: Type<'m>,
    /// What one target is: the hidden enum, or just the state enum.
    pub target: Type<'m>,
}

/// Prints as the type with its arguments.
#[derive(Clone)]
pub struct Type<'m> {
    pub name: Ident,
    generics: &'m Generics<'m>,
    /// For each of the machine's parameters.
    is_used: Vec<bool>,
}

impl<'m> Types<'m> {
    pub fn new(plan: &'m Plan<'m>, names: &Names, variants: &Variants) -> Self {
        let (machine, tree) = (plan.machine, &plan.machine.tree);
        let generics = &machine.syntax.generics;
        let field_types = |of_leaves: bool| {
            let states = (tree.states.iter()).filter(move |state| state.is_leaf() == of_leaves);
            states.flat_map(|state| &state.fields).map(|field| field.ty)
        };
        let payloads = (machine.events.iter()).filter(|event| event.guessed_fields.is_none());
        let payloads = payloads.filter_map(|event| event.payload?.inner());
        let carried = variants
            .carried()
            .map(|(state, at)| tree[state].fields[at].ty);
        let state = Type::using(&names.state, generics, field_types(true));
        Self {
            machine: Type {
                name: names.machine.clone(),
                generics,
                is_used: vec![true; generics.params.len()],
            },
            parent: Type::using(&names.parent, generics, field_types(false)),
            event: Type::using(
                &names.event,
                generics,
                payloads.chain(machine.syntax.shared_events),
            ),
            target: match plan.destinations.are_just_states() {
                true => state.clone(),
                false => Type::using(&names.target, generics, field_types(true).chain(carried)),
            },
            state,
        }
    }
}

impl<'m> Type<'m> {
    fn using(
        name: &Ident,
        generics: &'m Generics<'m>,
        types: impl Iterator<Item = Code<'m>>,
    ) -> Self {
        let params = &generics.params;
        let types: Vec<_> = types.filter(|_| !params.is_empty()).collect();
        let is_in = |param: &Param| types.iter().any(|ty| mentions(ty, param));
        let mut is_used: Vec<_> = params.iter().map(is_in).collect();
        // `T::Socket` stands for `<T as Transport<U>>::Socket`, and so uses all that the bounds of `T` name.
        for param in params
            .iter()
            .filter(|param| types.iter().any(|ty| projects(ty, param)))
        {
            let predicates = generics.predicates.iter();
            let predicates =
                predicates.filter(|it| it.first().and_then(Token::word) == word(param));
            for bound in param.bounds.iter().chain(predicates) {
                for (other, is_used) in params.iter().zip(&mut is_used) {
                    *is_used |= other.kind != ParamKind::Lifetime && mentions(bound, other)
                        || is_in_arguments(bound, other);
                }
            }
        }
        Self {
            name: name.clone(),
            generics,
            is_used,
        }
    }

    /// Another type, which has none.
    pub fn without_params(&self, name: &Ident) -> Self {
        Self::using(name, self.generics, std::iter::empty())
    }

    fn params(&self) -> impl Iterator<Item = &'m Param<'m>> + '_ {
        let params = self.generics.params.iter().zip(&self.is_used);
        params.filter_map(|(param, is_used)| is_used.then_some(param))
    }

    pub fn is_generic(&self) -> bool {
        self.is_used.contains(&true)
    }

    /// Whether this type has every parameter that the code names.
    fn can_name(&self, code: Code) -> bool {
        let mut params = self.generics.params.iter().zip(&self.is_used);
        params.all(|(param, is_used)| *is_used || !mentions(code, param))
    }

    /// Whether the code names one of its types or constants.
    #[cfg(any(feature = "serde", test))]
    pub fn varies(&self, code: Code) -> bool {
        (self.params()).any(|param| param.kind != ParamKind::Lifetime && mentions(code, param))
    }

    /// Each parameter with its bounds.
    pub fn bounded_params(&self) -> impl Iterator<Item = TokenStream> + '_ {
        self.params().map(|param| {
            let name = token::stream(param.name);
            let bounds = param.bounds.iter().filter(|bound| self.can_name(bound));
            let bounds: Vec<_> = bounds.map(|bound| token::stream(bound)).collect();
            let keyword = (param.kind == ParamKind::Const).then(|| quote!(const));
            let colon = (!bounds.is_empty()).then(|| quote!(:));
            quote!(#keyword #name #colon #(#bounds)+*)
        })
    }

    pub fn predicates(&self) -> impl Iterator<Item = TokenStream> + '_ {
        let predicates = self.generics.predicates.iter();
        let own = predicates.filter(|it| self.is_generic() && self.can_name(it));
        own.map(|predicate| token::stream(predicate))
    }

    pub fn where_clause(&self) -> Option<TokenStream> {
        let predicates: Vec<_> = self.predicates().collect();
        (!predicates.is_empty()).then(|| quote!(where #(#predicates),*))
    }

    /// What follows the name where the type is declared, up to any `where`.
    pub fn declared_params(&self) -> Option<TokenStream> {
        let has_defaults = (self.params().filter_map(|it| it.default)).all(|it| self.can_name(it));
        let params = self
            .params()
            .zip(self.bounded_params())
            .map(|(param, bounded)| {
                let default = param.default.filter(|_| has_defaults).map(token::stream);
                default.map_or(bounded.clone(), |default| quote!(#bounded = #default))
            });
        self.is_generic().then(|| quote!(<#(#params),*>))
    }

    /// `impl<..> Trait for Type<..> where ..`, with any `more` parameters.
    pub fn impl_header(&self, of_trait: Option<TokenStream>, more: &[TokenStream]) -> TokenStream {
        let params: Vec<_> = self.bounded_params().chain(more.iter().cloned()).collect();
        let params = (!params.is_empty()).then(|| quote!(<#(#params),*>));
        let (of_trait, bounds) = (of_trait.map(|it| quote!(#it for)), self.where_clause());
        quote!(impl #params #of_trait #self #bounds)
    }

    /// A field's type that uses every parameter and holds nothing.
    pub fn phantom(&self) -> Option<TokenStream> {
        let uses = self.params().filter_map(|param| {
            let name = token::stream(param.name);
            match param.kind {
                ParamKind::Lifetime => Some(quote!(&#name ())),
                ParamKind::Type => Some(quote!(*const #name)),
                ParamKind::Const => None,
            }
        });
        (self.is_generic()).then(|| quote!(::core::marker::PhantomData<fn() -> (#(#uses,)*)>))
    }
}

impl ToTokens for Type<'_> {
    fn to_tokens(&self, output: &mut TokenStream) {
        self.name.to_tokens(output);
        let names = self.params().map(|param| token::stream(param.name));
        output.extend(self.is_generic().then(|| quote!(<#(#names),*>)));
    }
}

fn word<'a>(param: &Param<'a>) -> Option<&'a str> {
    param.name.last()?.word()
}

/// Whether `test` holds for the code from some mention of the parameter on.
fn any_mention(code: Code, param: &Param, test: &impl Fn(Code) -> bool) -> bool {
    (0..code.len()).any(|at| match code[at].inner() {
        Some(inner) => any_mention(inner, param, test),
        None => {
            let before = &code[at.saturating_sub(2)..at];
            let is_lifetime = before.last().is_some_and(|quote| quote.is_punct('\''));
            code[at].word() == word(param)
                && is_lifetime == (param.kind == ParamKind::Lifetime)
                && !token::starts_with(before, "::")
                && test(&code[at..])
        }
    })
}

fn mentions(code: Code, param: &Param) -> bool {
    any_mention(code, param, &|_| true)
}

fn projects(code: Code, param: &Param) -> bool {
    any_mention(code, param, &|from| token::starts_with(&from[1..], "::"))
}

/// As in `Source<'a>`, and not in `T: 'a`.
fn is_in_arguments(bound: Code, param: &Param) -> bool {
    let open = bound.iter().position(|token| token.is_punct('<'));
    open.is_some_and(|open| mentions(&bound[open..], param))
}
