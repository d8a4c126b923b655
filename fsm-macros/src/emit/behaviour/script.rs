//! A method for each script: a `match` on where it has got to. It returns whether it went on.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::emit::behaviour::code::{Site, braced, near, parenthesised};
use crate::emit::behaviour::{hooks, runs, script_checks};
use crate::emit::describe::inspect::probes;
use crate::emit::shared::attrs::cfgs;
use crate::emit::shared::editor;
use crate::emit::shared::printer::{Printer, number};
use crate::plan::{Instruction, Script, ScriptSlots, Segment, Wait};
use crate::rust::token;
use crate::syntax::{Code, Rounds, Run, Until};

pub fn methods(p: &Printer) -> TokenStream {
    let method = |script: &Script| {
        let level = p.tree.level(script.state);
        let slots = p.slots.level(level);
        let (own, finisher) = slots.script.zip(p.finisher(slots))?;
        let site = Site {
            returned: p.machine.can_fail().then(|| p.context.ok(quote!(()))),
            ..Site::new(p, level)
        };
        Some(
            Coroutine {
                p,
                script,
                own,
                site,
            }
            .method(&finisher),
        )
    };
    p.plan.scripts.iter().filter_map(method).collect()
}

struct Coroutine<'p> {
    p: &'p Printer<'p>,
    script: &'p Script<'p>,
    own: ScriptSlots,
    site: Site<'p>,
}

impl Coroutine<'_> {
    /// The user's code stands in a closure, so that every kind of `return` is Rust's own, and ends the script.
    fn method(&self, finisher: &TokenStream) -> TokenStream {
        let Self { p, script, .. } = self;
        let (hook, slot, returned) = (script.hook, p.slot(self.own.at), &self.site.returned);
        let fields = hooks::bind_fields(p, script.state, hook, returned.as_ref());
        let items = script.items.iter().map(|item| token::stream(item));
        let loops = script.loops.iter().enumerate().map(|(id, it)| {
            let (cfgs, rounds) = (cfgs(&it.cfgs), rounds(id));
            quote!(#cfgs let mut #rounds = __fsm::Rounds::NONE;)
        });
        let arms = script.segments.iter().map(|segment| self.arm(segment));
        let (go_on_waiting, waiting) = (self.go_on_waiting(), self.idle());
        // Rust refuses a stray `break` or `continue` in a labelled block, where the loop would take it.
        let mut code = quote! {
            #(#items)*
            #(#loops)*
            let mut __at = self.scripts.at[#slot];
            #go_on_waiting
            '__script: loop {
                '__no_loop: { match __at { #(#arms)* _ => #waiting } }
            }
        };
        if !script.compiles() {
            let broken = editor::broken_block(code);
            code = quote!(#broken #waiting);
        }
        let (name, lints) = (
            p.names.method("script", script.state),
            hooks::lints(p, script.state),
        );
        let (context, result) = (&p.context.user.param, p.context.result(quote!(bool)));
        let (snapshot, nothing) = (p.take_snapshot(), p.context.result(quote!(())));
        let running = probes::running(p, hook.word);
        let block = hook.block.around(quote!(#running #snapshot #fields #code));
        let run = (p.context).unwrapped(p.context.apart(&quote!(#block), Some(&nothing)));

        let (timer, moment) = (p.clock(self.own.timer), p.moment_param());
        let function = p.function();
        let went_on = (p.context)
            .ok(quote!(!__is_idle && self.scripts.went_on(#slot, &mut #timer, #finisher)));
        let begin = p.tree[script.state].runs_machines().then(|| {
            let call = (p.context).call_from_user(
                &runs::order_method(p, script.state),
                &runs::order(&quote!(Begin)),
            );
            quote!(if !__is_idle { #call; })
        });
        quote! {
            #lints
            #[allow(unreachable_code, unused_labels)]
            #[inline(always)]
            #function #name(&mut self, #moment, #context) -> #result {
                let mut __is_idle = false;
                #run;
                #begin
                #went_on
            }
        }
    }

    /// Returns from a poll in which the script can't go on.
    fn idle(&self) -> TokenStream {
        let returned = &self.site.returned;
        quote!({ __is_idle = true; return #returned; })
    }

    fn arm(&self, segment: &Segment) -> TokenStream {
        let wait = self.script.wait_at(segment.position);
        let begin = match wait {
            Some(wait) => self.resume(wait, segment.position),
            None if segment.position == 0 => self.run(&[]),
            None => TokenStream::new(),
        };
        let is_counted =
            |id: &&usize| matches!(self.script.loops[**id].rounds, Rounds::Range { .. });
        let loops = (segment.loops.iter()).filter(|id| segment.looks_up || is_counted(id));
        let variables: TokenStream = loops.map(|id| self.loop_variables(*id)).collect();
        // So that a use can't pick up an outer variable of that name.
        let lost = segment.lost.iter().map(
            |name| quote!(#[allow(unused_variables)] let #name: __fsm::LostAtWaitSoKeepItInAField;),
        );
        let condition = wait.and_then(|wait| self.condition(wait, segment.position));
        let (fsm, instructions) = (
            self.site.declare_fsm(&segment.code),
            self.instructions(&segment.instructions),
        );
        let mut body = quote!(#condition #instructions);
        if segment.code.iter().any(|code| may_jump(code)) {
            body = enclosed(segment, body);
        }
        let (cfgs, position) = (cfgs(&segment.cfgs), number(segment.position));
        quote!(#cfgs #position => { #begin #variables #(#lost)* #fsm #body })
    }

    /// Declares what a `for` binds in this round, or leaves it if its list has no such item.
    fn loop_variables(&self, id: usize) -> TokenStream {
        let (rounds, it) = (rounds(id), &self.script.loops[id]);
        match *it.rounds {
            Rounds::Range { counter, .. } => (counter.iter())
                .map(|name| quote!(#[allow(unused_variables)] let #name = #rounds.value();))
                .collect(),
            Rounds::List { pattern, list } => {
                let span = near(list.last());
                let item = match list.get(1).is_some_and(|word| word.is("mut")) {
                    true => quote_spanned!(span=> as_mut_slice_to_wait_in().get_mut),
                    false => quote_spanned!(span=> as_slice_to_wait_in().get),
                };
                let (list, end) = (self.site.expression(list), jump(it.after));
                quote_spanned! {span=>
                    let __list = #list;
                    let __fsm::Some(__item) = ({ use __fsm::Slice as _; __list.#item(#rounds.index()) }) else { #end };
                    #[allow(unused_variables, unused_mut)]
                    let #(#pattern)* = __item;
                }
            }
        }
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
    fn go_on_waiting(&self) -> TokenStream {
        let (p, waiting) = (self.p, self.idle());
        let arms = self
            .script
            .waits
            .iter()
            .enumerate()
            .filter_map(|(at, wait)| {
                let (position, span) = (number(at + 1), near(Some(wait.word)));
                let is_over = match wait.until {
                    Until::Holds(_) | Until::Event(..) | Until::Run(_) => return None,
                    Until::Ran(_) => {
                        let timer = p.clock(self.own.timer);
                        quote!(__moment.end_run(&mut #timer))
                    }
                    Until::Heard(_) => {
                        let timer = p.clock(self.own.timer);
                        quote!(__moment.begin_script(&mut #timer))
                    }
                    Until::Update => p.is_marked(self.own.updated?),
                    Until::Time(code) => {
                        let length = self.kept_length(wait);
                        let length =
                            length.unwrap_or_else(|| p.as_time(code, self.site.expression(code)));
                        let timer = p.clock(self.own.timer);
                        quote_spanned!(span=> __moment.has_waited(#length, &mut #timer))
                    }
                };
                let cfgs = cfgs(&wait.cfgs);
                Some(quote_spanned!(span=> #cfgs #position if !#is_over => #waiting))
            });
        let timer = p.clock(self.own.timer);
        quote!(match __at { 0 if !__moment.begin_script(&mut #timer) => #waiting #(#arms)* _ => {} })
    }

    fn kept_length(&self, wait: &Wait) -> Option<TokenStream> {
        let slot = self.own.length.filter(|_| wait.keeps_length())?;
        Some(self.p.kept_length(slot))
    }

    /// Goes on after the wait.
    fn resume(&self, wait: &Wait, position: usize) -> TokenStream {
        let p = self.p;
        let (timer, zero, run) = (
            p.clock(self.own.timer),
            p.zero_clock(),
            self.run(&wait.loops),
        );
        let span = near(Some(wait.word));
        let kept = self.own.length.filter(|_| wait.keeps_length());
        let kept = kept.into_iter().map(|slot| p.clock(slot));
        let restart = wait
            .restarts_timer()
            .then(|| quote_spanned!(span=> #timer = #zero;));
        let go_on = quote_spanned!(span=> #(#kept = #zero;)* #run #restart);
        let Until::Holds(_) = wait.until else {
            return go_on;
        };
        let (slot, at) = (p.slot(self.own.at), number(position));
        // The condition may jump away, so the wait is ended first, and taken up again if it fails.
        quote_spanned! {span=>
            let (__was_waiting, __timer) = (self.scripts.at[#slot] == #at, #timer);
            if __was_waiting { #go_on }
        }
    }

    /// Returns from the method unless the condition of a `wait until` holds.
    fn condition(&self, wait: &Wait, position: usize) -> Option<TokenStream> {
        let Until::Holds(code) = wait.until else {
            return None;
        };
        let condition = parenthesised(code, self.site.statements(code));
        let (stop, returned) = (self.stop_at(wait, position), &self.site.returned);
        let timer = self.p.clock(self.own.timer);
        Some(quote_spanned! {near(Some(wait.word))=>
            let __is_over: bool = #condition;
            if !__is_over { #timer = __timer; #stop __is_idle = __was_waiting; return #returned; }
        })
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
            // For an editor to complete.
            (Until::Run(run), ..) if !self.script.compiles() => {
                let (field, context) = (run.field, run.context.map(|it| self.site.expression(it)));
                quote!(#field; #context;)
            }
            // For an editor to complete.
            (Until::Run(Run { field, .. }), ..) => quote!(let _ = &#field;),
            (Until::Update, Some(updated), _) => {
                let updated = p.mark(updated);
                quote_spanned!(span=> #updated.clear();)
            }
            (Until::Time(code), _, Some(length)) if wait.keeps_length() => {
                let (keep, time, code) = (
                    p.keep_length(length),
                    p.time_type(),
                    self.site.statements(code),
                );
                quote_spanned!(span=> let __time: #time = #code; #keep)
            }
            _ => TokenStream::new(),
        };
        let (stop, returned) = (self.stop_at(wait, position), &self.site.returned);
        quote_spanned!(span=> #begin #stop return #returned;)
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
            Instruction::StartRounds(id) => match (self.script.loops[*id].rounds, rounds(*id)) {
                (Rounds::Range { range, .. }, rounds) => {
                    let range = parenthesised(range, self.site.statements(range));
                    quote_spanned!(range.span()=> #rounds.start #range;)
                }
                (Rounds::List { .. }, rounds) => quote!(#rounds = __fsm::Rounds::BEFORE_LIST;),
            },
            Instruction::NextRound(id, body) => {
                let (rounds, variables) = (rounds(*id), self.loop_variables(*id));
                let body = self.instructions(body);
                match self.script.loops[*id].rounds {
                    Rounds::Range { .. } => quote!(if #rounds.advance() { #variables #body }),
                    Rounds::List { .. } => quote!(#rounds.next_item(); #variables #body),
                }
            }
            Instruction::Check(check) => script_checks::statement(check, &self.site),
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
                body = quote! {
                    let mut __again = false;
                    #[allow(clippy::never_loop)]
                    #label loop { if __fsm::replace(&mut __again, true) { #again } #body }
                    #after
                };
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
