//! The `machine` and `context` lines.

use super::attrs::{RawAttrs, Site};
use super::{Parser, SECTIONS, checked_type, well_formed};
use crate::syntax::{Code, Context};
use crate::token::{self, Token};

impl<'a> Parser<'a, '_> {
    pub(super) fn header(&mut self, attrs: RawAttrs<'a>, visibility: Code<'a>) {
        self.machine.attrs = attrs.read(Site::Machine, self.errors);
        let restriction = visibility.last().and_then(Token::parens);
        if restriction.is_none_or(well_formed::is_restriction) {
            self.machine.visibility = visibility;
        } else {
            let help = "write `pub`, `pub(crate)`, `pub(super)` or `pub(in path)`";
            self.errors
                .error(visibility, "this is not a visibility", help);
        }
        self.machine.name = self.input.name();
        if let Some(open) = self.input.operator("<") {
            let help = "only the context can vary: write `'_` or `impl Trait` in its type";
            self.errors.error(open, "a machine can't be generic", help);
            self.skip_section();
        } else if self.machine.name.is_some() {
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

    /// Reports a context that names a lifetime, or that another follows. True for any other.
    fn is_usable_context(&mut self, ty: Code) -> bool {
        if let Some(lifetime) = undeclared_lifetime(ty) {
            let help = "write `'_`: the context is borrowed anew for each call";
            self.errors
                .error(lifetime, "a context can't name a lifetime", help);
            return false;
        }
        match self.input.rest() {
            [comma, name, rest @ ..]
                if comma.is_punct(',')
                    && token::starts_with(rest, ":")
                    && !SECTIONS.iter().any(|section| name.is(section)) =>
            {
                let help = "put both in a struct or a tuple; its fields may borrow";
                self.errors.error(name, "a machine has one context", help);
                false
            }
            _ => true,
        }
    }
}

fn undeclared_lifetime(ty: Code<'_>) -> Option<Code<'_>> {
    // `for<'a>` declares one, and so may a macro.
    if token::any_deep(ty, &|token| token.is("for") || token.is_punct('!')) {
        return None;
    }
    (0..ty.len()).find_map(|at| match &ty[at..] {
        [quote, name, ..] if quote.is_punct('\'') && !name.is("static") && !name.is("_") => {
            Some(&ty[at..at + 2])
        }
        _ => ty[at].inner().and_then(undeclared_lifetime),
    })
}
