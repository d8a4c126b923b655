//! A method for each script: a `match` on where it has got to. It returns whether it went on.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::emit::behaviour::code::{Site, braced, near, parenthesised};
use crate::emit::behaviour::hooks;
use crate::emit::shared::editor;
use crate::emit::{Printer, number};
use crate::plan::{Binding, Instruction, Script, ScriptSlots, Segment, Slot, Wait};
use crate::rust::token;
use crate::syntax::{Code, Until};

pub fn methods(p: &Printer) -> TokenStream {
    let method = |script: &Script| {
        let level = p.tree.level(script.state);
        let slots = p.slots.level(level);
        let (own, finished) = slots.script.zip(slots.finished)?;
        let site = Site {
            returned: Some(end(p, own, finished)),
            ..Site::new(p, level)
        };
        Some(
            Coroutine {
                p,
                script,
                own,
                site,
            }
            .method(),
        )
    };
    p.plan.scripts.iter().filter_map(method).collect()
}

fn end(p: &Printer, own: ScriptSlots, finished: Slot) -> TokenStream {
    let (slot, finished) = (p.slot(own.at), p.mark(finished));
    p.context.ok(quote!(self.scripts.end(#slot, #finished)))
}

struct Coroutine<'p> {
    p: &'p Printer<'p>,
    script: &'p Script<'p>,
    own: ScriptSlots,
    site: Site<'p>,
}

impl Coroutine<'_> {
    fn method(&self) -> TokenStream {
        let Self { p, script, .. } = self;
        let (hook, slot, waiting) = (
            script.hook,
            p.slot(self.own.at),
            p.context.ok(quote!(false)),
        );
        let fields = hooks::bind_fields(p, script.state, hook, Some(&waiting));
        let items = script.items.iter().map(|item| token::stream(item));
        let loops = (0..script.loops).map(rounds);
        let arms = script.segments.iter().map(|segment| self.arm(segment));
        let go_on_waiting = self.go_on_waiting();
        let mut code = quote! {
            #(#items)*
            #(let mut #loops = __fsm::Rounds::NONE;)*
            let mut __at = self.scripts.at[#slot];
            #go_on_waiting
            '__script: loop {
                match __at { #(#arms)* _ => return #waiting }
            }
        };
        if !hook.compiles {
            let broken = editor::broken_block(code);
            code = quote!(#broken #waiting);
        }
        let (name, lints) = (
            p.names.method("script", script.state),
            hooks::lints(p, script.state),
        );
        let (context, result) = (&p.context.user.param, p.context.result(quote!(bool)));
        let snapshot = p.take_snapshot();
        let block = hook.block.around(quote!(#snapshot #fields #code));
        quote! {
            #lints
            #[allow(unreachable_code, unused_labels)]
            #[inline(always)]
            fn #name(&mut self, #context) -> #result #block
        }
    }

    fn arm(&self, segment: &Segment) -> TokenStream {
        let scope = segment.scope.iter().map(|binding| match binding {
            Binding::Counter(name, id) => counter(*name, *id),
            // So that a later use can't pick up an outer variable of that name.
            Binding::Lost(name) => {
                quote!(#[allow(unused_variables)] let #name: __fsm::LostAtWaitSoKeepItInAField;)
            }
        });
        let scope: TokenStream = scope.collect();
        let begin = match self.script.wait_at(segment.position) {
            Some(wait) => self.resume(wait, segment.position, &scope),
            None if segment.position == 0 => self.run(&[]),
            None => scope,
        };
        let mut code = Vec::new();
        self.gather(&segment.instructions, &mut code);
        let (fsm, mut body) = (
            self.site.declare_fsm(&code),
            self.instructions(&segment.instructions),
        );
        if code.iter().any(|code| may_jump(code)) {
            body = enclosed(segment, body);
        }
        let position = number(segment.position);
        quote!(#position => { #begin #fsm #body })
    }

    /// Takes the counters out of the machine, which holds none while the script runs.
    fn run(&self, loops: &[usize]) -> TokenStream {
        let (slot, slots) = (self.p.slot(self.own.at), self.counter_slots(loops));
        let loops = loops.iter().map(|id| rounds(*id));
        quote! {
            self.scripts.run(#slot);
            #(#loops.counter = __fsm::replace(&mut #slots, __fsm::Counter::NONE);)*
        }
    }

    fn counter_slots(&self, loops: &[usize]) -> Vec<TokenStream> {
        let slots = (0..loops.len()).map(|depth| number(self.own.first_counter + depth));
        slots
            .map(|slot| quote!(self.scripts.counters[#slot]))
            .collect()
    }

    /// Returns from the method while a wait for time or for an update lasts. Most polls end here, before the loop.
    fn go_on_waiting(&self) -> Option<TokenStream> {
        let (p, waiting) = (self.p, self.p.context.ok(quote!(false)));
        let arms = self
            .script
            .waits
            .iter()
            .enumerate()
            .filter_map(|(at, wait)| {
                let (position, span) = (number(at + 1), near(Some(wait.word)));
                let is_over = match wait.until {
                    Until::Holds(_) => return None,
                    Until::Update => p.is_marked(self.own.updated?),
                    Until::Time(code) => {
                        let length = self.kept_length(wait);
                        let length = length.unwrap_or_else(|| self.site.expression(code));
                        let timer = p.clock(self.own.timer);
                        quote_spanned!(span=> __fsm::has_waited(#length, &mut #timer))
                    }
                };
                Some(quote_spanned!(span=> #position if !#is_over => return #waiting,))
            });
        let arms: TokenStream = arms.collect();
        (!arms.is_empty()).then(|| quote!(match __at { #arms _ => {} }))
    }

    fn kept_length(&self, wait: &Wait) -> Option<TokenStream> {
        let slot = self.own.length.filter(|_| wait.keeps_length())?;
        Some(self.p.clock(slot))
    }

    /// Goes on after the wait, or returns from the method if its condition fails.
    fn resume(&self, wait: &Wait, position: usize, scope: &TokenStream) -> TokenStream {
        let p = self.p;
        let (timer, zero, run) = (
            p.clock(self.own.timer),
            p.zero_time(),
            self.run(&wait.loops),
        );
        let span = near(Some(wait.word));
        match wait.until {
            Until::Update => quote_spanned!(span=> #timer = #zero; #run #scope),
            Until::Time(_) => {
                let kept = self.kept_length(wait).into_iter();
                quote_spanned!(span=> #(#kept = #zero;)* #run #scope)
            }
            Until::Holds(code) => {
                let (slot, at) = (p.slot(self.own.at), number(position));
                let condition = parenthesised(code, self.site.expression(code));
                let (stop, went_on) = (
                    self.stop_at(wait, position),
                    p.context.ok(quote!(!__was_waiting)),
                );
                quote_spanned! {span=>
                    let __was_waiting = self.scripts.at[#slot] == #at;
                    if __was_waiting { #run }
                    #scope
                    let __is_over: bool = #condition;
                    if !__is_over { #stop return #went_on; }
                    if __was_waiting { #timer = #zero; }
                }
            }
        }
    }

    fn stop_at(&self, wait: &Wait, position: usize) -> TokenStream {
        let (slot, position) = (self.p.slot(self.own.at), number(position));
        let (slots, loops) = (
            self.counter_slots(&wait.loops),
            wait.loops.iter().map(|id| rounds(*id)),
        );
        quote_spanned! {near(Some(wait.word))=>
            #(#slots = #loops.counter;)*
            self.scripts.wait(#slot, #position);
        }
    }

    fn wait(&self, position: usize) -> TokenStream {
        let (p, Some(wait)) = (self.p, self.script.wait_at(position)) else {
            return TokenStream::new();
        };
        let span = near(Some(wait.word));
        let begin = match (wait.until, self.own.updated, self.own.length) {
            (Until::Holds(_), ..) => return jump(position),
            (Until::Update, Some(updated), _) => {
                let updated = p.mark(updated);
                quote_spanned!(span=> #updated.clear();)
            }
            (Until::Time(code), _, Some(length)) if wait.keeps_length() => {
                let (length, time, code) =
                    (p.clock(length), p.time_type(), self.site.statements(code));
                quote_spanned!(span=> let __length: #time = #code; #length = __fsm::Time::as_length(__length);)
            }
            _ => TokenStream::new(),
        };
        let (stop, went_on) = (self.stop_at(wait, position), p.context.ok(quote!(true)));
        quote_spanned!(span=> #begin #stop return #went_on;)
    }

    fn instructions(&self, instructions: &[Instruction]) -> TokenStream {
        instructions.iter().map(|it| self.instruction(it)).collect()
    }

    fn instruction(&self, instruction: &Instruction) -> TokenStream {
        let headed = |(head, body): &(Code, Vec<Instruction>)| {
            let (block, head) = (
                braced(head, self.instructions(body)),
                self.site.statements(head),
            );
            quote!(#head #block)
        };
        match instruction {
            Instruction::Run(code) => {
                let is_ended = code.last().is_none_or(|last| last.is_punct(';'));
                let semicolon = (!is_ended).then(|| quote_spanned!(near(code.last())=> ;));
                let code = self.site.statements(code);
                quote!(#code #semicolon)
            }
            Instruction::Wait(position) => self.wait(*position),
            Instruction::Jump(position) => jump(*position),
            Instruction::End => {
                let ended = &self.site.returned;
                quote!(return #ended;)
            }
            Instruction::Block(label, body) => {
                let (label, body) = (labelled(label), self.instructions(body));
                quote!(#label { #body })
            }
            Instruction::If(branches) => branches.iter().map(headed).collect(),
            Instruction::Match(head, arms) => {
                let (arms, head) = (
                    braced(head, arms.iter().map(headed).collect()),
                    self.site.statements(head),
                );
                quote!(#head #arms)
            }
            Instruction::While(keyword, condition, body) => {
                let (block, condition) = (
                    braced(condition, self.instructions(body)),
                    self.site.statements(condition),
                );
                quote_spanned!(near(Some(keyword))=> if #condition #block)
            }
            Instruction::StartRounds(id, range) => {
                let (rounds, range) = (
                    rounds(*id),
                    parenthesised(range, self.site.statements(range)),
                );
                quote_spanned!(range.span()=> #rounds.start #range;)
            }
            Instruction::NextRound(id, name, body) => {
                let (rounds, counter) = (rounds(*id), name.map(|name| counter(name, *id)));
                let body = self.instructions(body);
                quote!(if #rounds.advance() { #counter #body })
            }
        }
    }

    /// Adds the user's code that these instructions run.
    fn gather<'c>(&'c self, instructions: &'c [Instruction], all: &mut Vec<Code<'c>>) {
        for instruction in instructions {
            let (code, branches, body): (Code, &[_], &[_]) = match instruction {
                Instruction::Run(code) | Instruction::StartRounds(_, code) => (code, &[], &[]),
                Instruction::Wait(position) => {
                    match self.script.wait_at(*position).map(|it| it.until) {
                        Some(Until::Time(length)) => (length, &[], &[]),
                        _ => continue,
                    }
                }
                Instruction::Jump(_) | Instruction::End => continue,
                Instruction::Block(_, body) | Instruction::NextRound(_, _, body) => {
                    (&[], &[], body)
                }
                Instruction::If(branches) => (&[], branches, &[]),
                Instruction::Match(head, arms) => (head, arms, &[]),
                Instruction::While(_, condition, body) => (condition, &[], body),
            };
            all.push(code);
            for (head, body) in branches {
                all.push(head);
                self.gather(body, all);
            }
            self.gather(body, all);
        }
    }
}

/// Whether the code has a `break` or a `continue`, or calls a macro that could hide one.
fn may_jump(code: Code) -> bool {
    let is_macro_call = |three: &[token::Token]| {
        three[0].name().is_some() && three[1].is_punct('!') && three[2].inner().is_some()
    };
    code.windows(3).any(is_macro_call)
        || (code.iter())
            .any(|it| it.is("break") || it.is("continue") || it.inner().is_some_and(may_jump))
}

/// Puts the user's loops and labels back around a segment, so that its `break` and `continue` are Rust's own.
fn enclosed(segment: &Segment, mut body: TokenStream) -> TokenStream {
    let mut is_innermost_loop = true;
    for enclosure in segment.around.iter().rev() {
        let (label, after) = (labelled(enclosure.label), jump(enclosure.after));
        match enclosure.again.map(jump) {
            None => body = quote!(#label { #body } #after),
            Some(again) if std::mem::take(&mut is_innermost_loop) || label.is_some() => {
                body = quote!(#label for __again in [false, true] { if __again { #again } #body } #after);
            }
            Some(_) => {}
        }
    }
    body
}

fn labelled(label: Code) -> Option<TokenStream> {
    (!label.is_empty()).then(|| quote!(#(#label)*:))
}

fn jump(position: usize) -> TokenStream {
    let position = number(position);
    quote!(__at = #position; continue '__script;)
}

fn rounds(id: usize) -> Ident {
    format_ident!("__rounds_{id}")
}

fn counter(name: token::Name, id: usize) -> TokenStream {
    let rounds = rounds(id);
    quote!(#[allow(unused_variables)] let #name = #rounds.value();)
}
