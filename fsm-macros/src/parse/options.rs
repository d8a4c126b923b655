//! The options in `#[fsm(..)]`.

use crate::diagnostics::Diagnostics;
use crate::rust::text;
use crate::rust::token::{self, Name, Token};
use crate::syntax::{Code, Lint, Options, Time, limit};

const OPTIONS: [&str; 13] = [
    "time",
    "limit",
    "queue",
    "stack",
    "requests",
    "serde",
    "accepts",
    "clock",
    "reload_as",
    "id",
    "priority",
    "allow",
    "skip_derive",
];
const TIMES: [(&str, Time); 5] = [
    ("f32", Time::F32),
    ("f64", Time::F64),
    ("u32", Time::U32),
    ("u64", Time::U64),
    ("Duration", Time::Duration),
];
const DEFAULT_DERIVES: [&str; 6] = ["Debug", "Clone", "PartialEq", "Copy", "Eq", "Hash"];

/// Reads one option into `options`. `seen` has those that stand before it on the same item.
pub fn read<'a>(
    option: Code<'a>,
    site: Site,
    seen: &mut Vec<&'static str>,
    options: &mut Options<'a>,
    errors: &mut Diagnostics,
) {
    let Some((key, rest)) = token::unwrap_fragment(option).split_first() else {
        return;
    };
    // A misspelt option still takes effect, so that code which relies on it compiles.
    let (name, mut unheard) = (
        OPTIONS.into_iter().find(|name| key.is(name)),
        Diagnostics::default(),
    );
    let (name, errors) = match name {
        Some(name) => (name, errors),
        None => match errors.unknown_word(key, "option", &OPTIONS) {
            Some(meant) => (meant, &mut unheard),
            None => return,
        },
    };
    if let Some(home) = proper_site(name, site) {
        let wrong = format!("the option `{name}` can't stand here");
        return errors.error(key, wrong, format!("put it on {home}"));
    }
    if seen.contains(&name) && !matches!(name, "allow" | "skip_derive" | "id") {
        return errors.error(key, format!("`{name}` is set twice"), "remove one");
    }
    seen.push(name);

    if let Some([last, next]) = rest
        .windows(2)
        .find(|pair| pair[0].ends_operand() && OPTIONS.iter().any(|name| pair[1].is(name)))
    {
        errors.error(
            last,
            "missing comma after this option",
            format!("add `,` before `{}`", next.tree),
        );
        options.time = options.time.or((name == "time").then(|| likely_time(rest)));
        return;
    }

    let value = Value { option, rest, name };
    match name {
        "time" => options.time = value.time(errors).or(Some(likely_time(rest))),
        "limit" => options.limit = value.number(1, u32::MAX, errors),
        "queue" => options.queue = value.number(1, limit::CAPACITY, errors),
        "stack" => options.stack = value.number(1, limit::CAPACITY, errors),
        "priority" => options.priority = value.number(i32::MIN, i32::MAX, errors).unwrap_or(0),
        "allow" => {
            let names = value.words("warning", &Lint::ALL.map(Lint::name), errors);
            let is_named = |lint: &Lint| names.contains(&lint.name());
            options
                .allowed
                .extend(Lint::ALL.into_iter().filter(is_named));
        }
        "skip_derive" => {
            let names = value.words("default derive", &DEFAULT_DERIVES, errors);
            options.skipped_derives.extend(names);
        }
        "reload_as" => options.reload_as = value.state(errors),
        "id" => options.id_attrs.extend(value.attributes(errors)),
        _ => {
            if !rest.is_empty() {
                let help = format!("write `{name}` alone");
                errors.error(rest, format!("`{name}` takes no value"), help);
            }
            match name {
                "serde" => options.serde = Some(key),
                "accepts" => options.accepts = Some(key),
                "clock" => options.clock = true,
                _ => options.requests = true,
            }
        }
    }
}

/// What a broken `time` option most likely means, so that the user's clocks keep their type.
fn likely_time(value: Code) -> Time {
    let mut written = TIMES
        .into_iter()
        .filter(|(name, _)| value.iter().any(|token| token.is(name)));
    written.next().map_or(Time::F32, |(_, time)| time)
}

/// Where the option belongs, if not at `site`.
fn proper_site(option: &str, site: Site) -> Option<&'static str> {
    let (sites, home): (&[Site], _) = match option {
        "priority" => (&[Site::Row], "a row"),
        "clock" | "reload_as" => (&[Site::State], "a state"),
        "id" => (&[Site::States], "the outer `states`"),
        "skip_derive" => (
            &[Site::States, Site::Events],
            "the outer `states` or on `events`",
        ),
        "allow" => (
            &[Site::Machine, Site::State, Site::Event, Site::Row],
            "the `machine` line, a state, an event or a row",
        ),
        _ => (
            &[Site::Machine],
            "the `machine` line: `#[fsm(..)] machine Name;`",
        ),
    };
    (!sites.contains(&site)).then_some(home)
}

/// What follows the name of an option.
struct Value<'a> {
    option: Code<'a>,
    rest: Code<'a>,
    name: &'static str,
}

impl<'a> Value<'a> {
    fn assigned(&self, example: &str, errors: &mut Diagnostics) -> Option<Code<'a>> {
        match self.rest {
            [equals, value @ ..] if equals.is_punct('=') && !value.is_empty() => {
                Some(token::unwrap_fragment(value))
            }
            _ => {
                let name = self.name;
                let help = format!("write it as in `{name} = {example}`");
                errors.error(self.option, format!("`{name}` needs a value"), help);
                None
            }
        }
    }

    fn time(&self, errors: &mut Diagnostics) -> Option<Time> {
        let last = self.assigned("u32", errors)?.last()?;
        let names = TIMES.map(|(name, _)| name);
        let name = errors.one_of(last, "time type", &names)?;
        TIMES
            .into_iter()
            .find_map(|(known, time)| (known == name).then_some(time))
    }

    fn state(&self, errors: &mut Diagnostics) -> Option<Name<'a>> {
        let value = self.assigned("Idle", errors)?;
        let name = value
            .first()
            .filter(|_| value.len() == 1)
            .and_then(Token::name);
        if name.is_none() {
            let wrong = format!("`{}` takes the name of a state", self.name);
            errors.error(
                value,
                wrong,
                "write the name alone: its fields get their defaults",
            );
        }
        name
    }

    fn number<N>(&self, least: N, most: N, errors: &mut Diagnostics) -> Option<N>
    where
        N: std::str::FromStr + PartialOrd + std::fmt::Display,
    {
        let value = self.assigned("8", errors)?;
        let name = self.name;
        let range = format!("write a whole number from {least} to {most}");
        let Ok(literal) = syn::parse2::<syn::LitInt>(token::stream(value)) else {
            let wrong = format!("`{name}` takes a number, not `{}`", text::line(value));
            errors.error(value, wrong, range);
            return None;
        };
        let digits = literal.base10_digits();
        let number = digits.parse().ok().filter(|n| least <= *n && *n <= most);
        if number.is_none() {
            let is_low = digits.starts_with('-') || digits == "0";
            match is_low {
                true => errors.error(value, format!("`{name}` must be at least {least}"), range),
                false => errors.past_limit(
                    value,
                    format!("`{name}` is past its limit of {most}"),
                    range,
                ),
            }
        }
        number
    }

    fn attributes(&self, errors: &mut Diagnostics) -> Vec<Code<'a>> {
        const HELP: &str = "write it as in `id(derive(Reflect), repr(u16))`";
        let [list] = self.rest else {
            errors.error(self.option, "`id` takes a list of attributes", HELP);
            return Vec::new();
        };
        let items = token::split_commas(list.parens().unwrap_or(self.rest));
        let mut attributes: Vec<_> = items.map(token::unwrap_fragment).collect();
        attributes.retain(|attribute| {
            let is_sound = crate::rust::types::is_attribute(attribute);
            if !is_sound {
                errors.error(*attribute, "this is not a well-formed attribute", HELP);
            }
            is_sound
        });
        attributes
    }

    fn words(
        &self,
        what: &str,
        known: &[&'static str],
        errors: &mut Diagnostics,
    ) -> Vec<&'static str> {
        let Some(list) = self
            .rest
            .first()
            .and_then(Token::parens)
            .filter(|_| self.rest.len() == 1)
        else {
            let name = self.name;
            let help = format!("write it as in `{name}({})`", known[0]);
            errors.error(self.option, format!("`{name}` takes a list"), help);
            return Vec::new();
        };
        let read = |word: &Token| {
            if self.name != "allow" || !word.is("partly_done") {
                return errors.one_of(word, what, known);
            }
            let wrong = "there is no warning `partly_done`: `A & B done` waits for both states";
            let help = "remove it; to wait for `A` alone, write `A done if fsm.is(B)`";
            errors.error(word, wrong, help);
            None
        };
        token::split_commas(list)
            .filter_map(<[_]>::last)
            .filter_map(read)
            .collect()
    }
}

/// What attributes stand on.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Machine,
    States,
    Events,
    State,
    Field,
    Event,
    Row,
    /// Something that becomes no item of its own, such as a hook.
    Other(&'static str),
}
