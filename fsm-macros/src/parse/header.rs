//! The `machine`, `context` and `error` lines.

use super::attrs::{RawAttrs, Site};
use super::{Parser, checked_type, generics, starts_section};
use crate::diagnostics::Diagnostics;
use crate::rust::token::{self, Token};
use crate::rust::types;
use crate::syntax::{Code, Context, Generics};

impl<'a> Parser<'a, '_> {
    /// Reads any `async`, and gives the section's visibility.
    pub(super) fn pace(&mut self, mut visibility: Code<'a>) -> Code<'a> {
        let Some(word) = self.input.word("async") else {
            return visibility;
        };
        self.machine.is_async = true;
        if visibility.is_empty() {
            visibility = self.input.visibility();
            if !visibility.is_empty() {
                let help = "write `pub async machine Name;`";
                self.errors
                    .error(visibility, "the visibility comes before `async`", help);
            }
        }
        if (self.input.peek()).is_some_and(|next| starts_section(next) && !next.is("machine")) {
            let help = "write `async machine Name;` first";
            self.errors
                .error(word, "only the whole machine can be `async`", help);
        }
        visibility
    }

    pub(super) fn header(&mut self, attrs: RawAttrs<'a>, visibility: Code<'a>) {
        self.machine.attrs = attrs.read(Site::Machine, self.errors);
        self.machine.visibility = checked_visibility(visibility, self.errors);
        self.machine.name = self.input.name();
        if self.machine.name.is_some() {
            self.machine.generics = generics::read(&mut self.input, self.errors);
            self.semicolon("machine");
        } else {
            let help = "write it as in `machine Guard;`";
            self.input.expected("the machine's name", help, self.errors);
            self.skip_section();
        }
    }

    pub(super) fn context(&mut self, attrs: RawAttrs<'a>, keyword: &'a Token) {
        const HELP: &str = "write it as in `context body: Body;`";
        attrs.read(Site::Other("the `context` line"), self.errors);
        let start = self.input;
        let (name, ty) = match (self.input.name(), self.input.operator(":")) {
            (Some(name), Some(_)) => (Some(name), checked_type(&mut self.input, HELP, self.errors)),
            _ => {
                start.expected("a name, a colon and a type", HELP, self.errors);
                (keyword.name(), None)
            }
        };
        let ty = ty.filter(|ty| self.is_usable_context(ty));
        let reserved = name.filter(|name| name.text == "fsm");
        if let Some(name) = reserved {
            self.errors
                .error(name, "`fsm` is reserved", "give the context another name");
        }
        self.machine.gaps.context = ty.is_none() || reserved.is_some();
        // Even without a type, the methods take the context that their callers pass.
        self.machine.context = name.map(|name| Context {
            name,
            ty: ty.unwrap_or_default(),
        });
        match ty {
            Some(_) => self.semicolon("context"),
            None => self.skip_section(),
        }
    }

    pub(super) fn error_type(&mut self, attrs: RawAttrs<'a>) {
        attrs.read(Site::Other("the `error` line"), self.errors);
        let ty = checked_type(
            &mut self.input,
            "write it as in `error NetError;`",
            self.errors,
        );
        let lifetime = ty.and_then(|ty| undeclared_lifetime(ty, &self.machine.generics));
        if let Some(lifetime) = lifetime {
            let help = "declare it, as in `machine Name<'a>;`";
            self.errors
                .error(lifetime, "the machine has no such lifetime", help);
        }
        self.machine.error = Some(ty.filter(|_| lifetime.is_none()).unwrap_or_default());
        match ty {
            Some(_) => self.semicolon("error"),
            None => self.skip_section(),
        }
    }

    /// Reports a context that names an unknown lifetime, or that another follows. True for any other.
    fn is_usable_context(&mut self, ty: Code) -> bool {
        if let Some(lifetime) = undeclared_lifetime(ty, &self.machine.generics) {
            let help = "write `'_`: the context is borrowed anew for each call";
            self.errors
                .error(lifetime, "the machine has no such lifetime", help);
            return false;
        }
        match self.input.rest() {
            [comma, name, rest @ ..]
                if comma.is_punct(',')
                    && token::starts_with(rest, ":")
                    && !starts_section(name) =>
            {
                let help = "put both in a struct or a tuple; its fields may borrow";
                self.errors.error(name, "a machine has one context", help);
                false
            }
            _ => true,
        }
    }
}

/// The visibility, or none if it is broken.
pub fn checked_visibility<'a>(visibility: Code<'a>, errors: &mut Diagnostics) -> Code<'a> {
    if visibility.is_empty() || types::is_visibility(visibility) {
        return visibility;
    }
    let help = "write `pub`, `pub(crate)`, `pub(super)` or `pub(in path)`";
    errors.error(visibility, "this is not a visibility", help);
    &[]
}

fn undeclared_lifetime<'a>(ty: Code<'a>, generics: &Generics) -> Option<Code<'a>> {
    // `for<'a>` declares one, and so may a macro.
    if token::any_deep(ty, &|token| token.is("for") || token.is_punct('!')) {
        return None;
    }
    (0..ty.len()).find_map(|at| match &ty[at..] {
        [quote, name, ..]
            if quote.is_punct('\'') && !generics.has_lifetime(name) && !name.is("_") =>
        {
            Some(&ty[at..at + 2])
        }
        _ => ty[at]
            .inner()
            .and_then(|inner| undeclared_lifetime(inner, generics)),
    })
}
