//! The context and the error type, in each of the forms that signatures and calls need.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::rust::token::{self, Name, Token};
use crate::syntax::{self, Code};

/// The other parameters of generated methods.
const TAKEN_NAMES: [&str; 9] = [
    "contexts", "dt", "event", "events", "id", "machines", "next", "priority", "state",
];

/// A parameter, and the argument that passes it on. Both are empty where there is nothing to pass.
#[derive(Clone, Default)]
pub struct Passed {
    pub param: TokenStream,
    pub arg: TokenStream,
}

#[derive(Default)]
pub struct Context {
    /// For a method with the user's code in it.
    pub user: Passed,
    /// The same by `&`, for code that may only read.
    pub read_only_param: TokenStream,
    /// For a public method with only generated code.
    pub public: Passed,
    /// For a private one. With an `error` line it also carries the call's first error.
    pub inner: Passed,
    /// The same in the runtime's trait, which is always given something.
    pub rules: Passed,
    pub rules_user_param: TokenStream,
    pub rules_type: TokenStream,
    /// For a trait's impl, where each `impl Trait` must be one of the `generics`.
    pub named_type: TokenStream,
    pub named_param: TokenStream,
    pub generics: Vec<TokenStream>,
    error: Option<TokenStream>,
    /// The machine has `failed` rows.
    recovers: bool,
    /// What follows a call that may run the user's code.
    pub awaited: Option<TokenStream>,
}

impl Context {
    pub fn new(machine: &syntax::Machine) -> Self {
        let unknown = token::read(
            crate::emit::unknown_type(machine)
                .into_token_stream()
                .into_iter(),
        );
        let (mut context, written) = match &machine.context {
            Some(syntax::Context { name, ty }) => {
                Self::declared(*name, if ty.is_empty() { &unknown } else { ty })
            }
            None => (Self::absent(), quote!(())),
        };
        context.awaited = machine.is_async.then(|| quote!(.await));
        if let Some(error) = machine.error {
            let error = token::stream(if error.is_empty() { &unknown } else { error });
            let (named, call) = (&context.named_type, quote!(__call));
            context.rules_type = quote!(__fsm::Fallible<'_, #named, #error>);
            let rules_type = &context.rules_type;
            context.inner = Passed {
                param: quote!(#call: &mut __fsm::Fallible<'_, #written, #error>),
                arg: call.clone(),
            };
            context.rules = Passed {
                param: quote!(#call: &mut #rules_type),
                arg: call,
            };
            context.error = Some(error);
            context.recovers =
                (machine.rows.iter()).any(|row| matches!(row.trigger, syntax::Trigger::Failed(..)));
        }
        context
    }

    fn absent() -> Self {
        Self {
            rules: Passed {
                param: quote!(_: &mut ()),
                arg: quote!(&mut ()),
            },
            rules_user_param: quote!(_: &mut ()),
            rules_type: quote!(()),
            named_type: quote!(()),
            ..Self::default()
        }
    }

    /// Also returns the type as it can follow `&mut`.
    fn declared(name: Name, ty: Code) -> (Self, TokenStream) {
        let own_name = match TAKEN_NAMES.contains(&name.text) {
            true => format_ident!("context"),
            false => name.generated(),
        };
        let ty = token::unwrap_fragment(ty);
        let mut generics = Vec::new();
        let written = behind_reference(ty, token::stream(ty));
        let named = with_object_lifetime(ty, name_impl_traits(ty, &mut generics));
        let named_behind = match ty[0].is("dyn") {
            true => quote!((#named)),
            false => named.clone(),
        };
        let lint = allow_owned_buffer(ty);
        let public = Passed {
            param: quote!(#lint #own_name: &mut #written),
            arg: own_name.to_token_stream(),
        };
        let named_param = quote!(#own_name: &mut #named_behind);
        let context = Self {
            user: Passed {
                param: quote!(#lint #[allow(unused_variables)] #name: &mut #written),
                arg: name.to_token_stream(),
            },
            read_only_param: quote!(#lint #name: &#written),
            rules: Passed {
                param: named_param.clone(),
                arg: public.arg.clone(),
            },
            inner: public.clone(),
            public,
            rules_user_param: quote!(#[allow(unused_variables)] #name: &mut #named_behind),
            rules_type: named.clone(),
            named_type: named,
            named_param,
            generics,
            error: None,
            recovers: false,
            awaited: None,
        };
        (context, written)
    }

    /// The parameter of a method of the runtime's trait that runs the user's code but can't fail,
    /// and the statement that gives the context the user's name for it.
    pub fn for_reading_rules(&self) -> (&TokenStream, Option<TokenStream>) {
        let name = &self.user.arg;
        match self.error {
            Some(_) => (
                &self.rules.param,
                (!name.is_empty()).then(|| quote!(let #name = &mut *__call.context;)),
            ),
            None => (&self.rules_user_param, None),
        }
    }

    /// Runs `code` in a closure or an `async` block, whose `result` type is needed if the code has a `?`.
    pub fn apart(&self, block: &TokenStream, result: Option<&TokenStream>) -> TokenStream {
        match (self.awaited.is_some(), result) {
            (true, Some(result)) => quote!(__fsm::typed::<#result, _>(async #block).await),
            (true, None) => quote!(async #block.await),
            (false, Some(result)) => quote!(__fsm::apart(#[inline(always)] || -> #result #block)),
            (false, None) => quote!(__fsm::apart(#[inline(always)] || #block)),
        }
    }

    pub fn error_type(&self) -> TokenStream {
        self.error.clone().unwrap_or(quote!(__fsm::Infallible))
    }

    /// Runs `then` if a [`call`](Self::call) gives `true`. If it fails, `failed` is returned.
    pub fn if_true(
        &self,
        call: &TokenStream,
        then: &TokenStream,
        failed: &TokenStream,
    ) -> TokenStream {
        match self.error {
            Some(_) => {
                quote!(match #call { __fsm::Some(true) => { #then } __fsm::Some(false) => {} __fsm::None => return #failed })
            }
            None => quote!(if #call { #then }),
        }
    }

    /// The type of a call that runs the user's code and gives `ty`.
    pub fn result(&self, ty: TokenStream) -> TokenStream {
        match &self.error {
            Some(error) => quote!(__fsm::Result<#ty, #error>),
            None => ty,
        }
    }

    /// `-> Result<(), Error>`, or nothing.
    pub fn returns_nothing(&self) -> Option<TokenStream> {
        let result = self.result(quote!(()));
        self.error.as_ref().map(|_| quote!(-> #result))
    }

    pub fn ok(&self, value: TokenStream) -> TokenStream {
        match self.error {
            Some(_) => quote!(__fsm::Ok(#value)),
            None => value,
        }
    }

    /// The value of a call that runs the user's code, for a method with the user's code in it.
    pub fn unwrapped(&self, call: TokenStream) -> TokenStream {
        let question = self.error.as_ref().map(|_| quote!(?));
        quote!(#call #question)
    }

    /// Calls a method with the user's code in it from another such method.
    pub fn call_from_user(&self, method: &Ident, arguments: &[TokenStream]) -> TokenStream {
        let (context, awaited) = (&self.user.arg, &self.awaited);
        self.unwrapped(quote!(self.#method(#(#arguments,)* #context) #awaited))
    }

    /// Calls one from the machine's own code. With an `error` line, the value is `None` after a failure.
    pub fn call(&self, method: &Ident, arguments: &[TokenStream]) -> TokenStream {
        self.call_for(None, method, arguments)
    }

    /// The same, where an error waits for the `failed` rows as this owner's.
    pub fn call_for(
        &self,
        owner: Option<TokenStream>,
        method: &Ident,
        arguments: &[TokenStream],
    ) -> TokenStream {
        let awaited = &self.awaited;
        if self.error.is_none() {
            let context = &self.public.arg;
            return quote!(self.#method(#(#arguments,)* #context) #awaited);
        }
        let context = (!self.public.arg.is_empty()).then(|| quote!(__call.context));
        let result = quote!(self.#method(#(#arguments,)* #context) #awaited);
        match owner {
            Some(owner) => quote!(__fsm::noted_for(#result, #owner, __call)),
            None => quote!(__fsm::noted(#result, __call)),
        }
    }

    /// The signature and the body of a public method that hands over to this call of the loop.
    pub fn handing_over(
        &self,
        head: TokenStream,
        answer: Option<TokenStream>,
        call: &str,
        arguments: &[TokenStream],
    ) -> (TokenStream, TokenStream) {
        let (call, result) = (format_ident!("{call}"), answer.map(|it| self.result(it)));
        let result = result.or(self.error.as_ref().map(|_| self.result(quote!(()))));
        if self.awaited.is_none() {
            let (arg, result) = (&self.rules.arg, result.into_iter());
            return (
                quote!(#head #(-> #result)*),
                self.attempt(quote!(__fsm::#call(self, #(#arguments,)* #arg))),
            );
        }
        let kind = if self.error.is_some() {
            quote!(fallible)
        } else {
            quote!(plain)
        };
        let context = if self.public.arg.is_empty() {
            quote!(())
        } else {
            self.public.arg.clone()
        };
        let result = result.unwrap_or(quote!(()));
        (
            quote!(#head -> impl ::core::future::Future<Output = #result>),
            quote!(__fsm::#kind::#call(self, #(#arguments,)* #context)),
        )
    }

    /// The body of a public method, around code that uses the `inner` or the `rules` argument.
    pub fn attempt(&self, code: TokenStream) -> TokenStream {
        match self.error {
            Some(_) => self.without_failing(quote!(__fsm::answer({ #code }, __call))),
            None => code,
        }
    }

    /// The same for a method that gives no error.
    pub fn without_failing(&self, code: TokenStream) -> TokenStream {
        let context = &self.public.arg;
        if self.error.is_none() {
            return code;
        }
        let (unit, context) = match context.is_empty() {
            true => (Some(quote!(let __unit = &mut ();)), &quote!(__unit)),
            false => (None, context),
        };
        match self.recovers {
            true => quote! {
                #unit
                let __room = &mut <Self as __fsm::Chart>::room_for_errors();
                let __call = &mut __fsm::Fallible::with_room(#context, __room);
                #code
            },
            false => quote!(#unit let __call = &mut __fsm::Fallible::new(#context); #code),
        }
    }
}

/// Clippy would have a slice in each method that happens not to grow such a context.
fn allow_owned_buffer(ty: Code) -> Option<TokenStream> {
    let names = |name| ty.iter().any(|token| token.is(name));
    let is_buffer = ["Vec", "String", "PathBuf"].into_iter().any(names);
    is_buffer.then(|| quote!(#[allow(clippy::ptr_arg)]))
}

/// The type in a form that can follow `&mut`.
fn behind_reference(ty: Code, tokens: TokenStream) -> TokenStream {
    let tokens = with_object_lifetime(ty, tokens);
    let has_bounds = ty[0].is("dyn") || ty[0].is("impl") && token::find(ty, "+").is_some();
    if has_bounds {
        quote!((#tokens))
    } else {
        tokens
    }
}

/// Lets a `dyn Trait` borrow, for any lifetime, unless the user gave it one.
fn with_object_lifetime(ty: Code, tokens: TokenStream) -> TokenStream {
    let has_lifetime = ty
        .windows(2)
        .any(|pair| pair[0].is_punct('+') && pair[1].is_punct('\''));
    if ty[0].is("dyn") && !has_lifetime {
        quote!(#tokens + '_)
    } else {
        tokens
    }
}

/// The type with each `impl Trait` replaced by a parameter, which is added to `generics`.
fn name_impl_traits(ty: Code, generics: &mut Vec<TokenStream>) -> TokenStream {
    let mut output = TokenStream::new();
    let mut rest = ty;
    while let [token, after @ ..] = rest {
        rest = after;
        if token.is("impl") {
            let (bounds, after) = rest.split_at(bounds_length(rest));
            let bounds = name_impl_traits(bounds, generics);
            let name = format_ident!("__Context{}", generics.len());
            generics.push(quote!(#name: #bounds));
            name.to_tokens(&mut output);
            rest = after;
        } else if let Some(inner) = token.inner() {
            token
                .around(name_impl_traits(inner, generics))
                .to_tokens(&mut output);
        } else {
            token.to_tokens(&mut output);
        }
    }
    output
}

fn bounds_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let ends_bounds = |(at, token): (usize, &Token)| {
        let is_arrow = at > 0 && tokens[at - 1].is_punct('-');
        depth += i32::from(token.is_punct('<')) - i32::from(token.is_punct('>') && !is_arrow);
        depth < 0 || depth == 0 && (token.is_punct(',') || token.is_punct(';'))
    };
    tokens
        .iter()
        .enumerate()
        .position(ends_bounds)
        .unwrap_or(tokens.len())
}
