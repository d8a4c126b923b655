//! The steps of the plan as statements.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::behaviour::moving::change;
use crate::emit::behaviour::moving::store::{self, Entering};
use crate::emit::behaviour::{blame, hooks, runs};
use crate::emit::shared::pieces::Match;
use crate::emit::shared::printer::{Printer, number};
use crate::model::{Lane, Level};
use crate::plan::{Action, Step, Walk};
use crate::syntax::{HookKind, Op};
use crate::threshold::MOST_COPIED_PATHS;

/// What the hooks are told.
#[derive(Clone)]
pub enum Ends {
    /// One transition, or none: then `from` is `None`.
    One {
        from: Option<TokenStream>,
        to: TokenStream,
    },
    /// Each lane has its own, in `__change`.
    ByLane,
    /// The hook's argument is in this variable.
    Given(TokenStream),
}

pub struct Steps<'p> {
    pub p: &'p Printer<'p>,
    pub ends: Ends,

    /// For the steps that change the states.
    pub entering: Option<Entering<'p>>,
}

impl<'p> Steps<'p> {
    /// For steps that only run hooks.
    pub fn of_hooks(p: &'p Printer<'p>, ends: Ends) -> Self {
        Self {
            p,
            ends,

            entering: None,
        }
    }

    pub fn of_transition(p: &'p Printer<'p>, ends: Ends, entering: Entering<'p>) -> Self {
        Self {
            entering: Some(entering),
            ..Self::of_hooks(p, ends)
        }
    }

    pub fn of_update(p: &'p Printer<'p>) -> Self {
        Self::of_hooks(p, Ends::Given(quote!(__dt.length())))
    }

    pub fn print(&self, steps: &[Step]) -> TokenStream {
        let all = |steps: &[Step]| {
            steps
                .iter()
                .map(|step| self.step(step))
                .collect::<TokenStream>()
        };
        // What is left of a state after a `move` is dropped at the end of a block, before any `enter`.
        let stores = |step: &Step| matches!(step, Step::Store | Step::IfOp { op: Op::Push, .. });
        let has_moves = matches!(self.entering, Some(Entering::Any))
            && (self.p.plan.destinations.all.iter()).any(|it| !it.moves.is_empty());
        match steps
            .iter()
            .position(|it| *it == Step::Unpack)
            .zip(steps.iter().rposition(stores))
        {
            Some((first, last)) if has_moves => {
                let [before, within, after] =
                    [&steps[..first], &steps[first..=last], &steps[last + 1..]].map(all);
                quote!(#before { #within } #after)
            }
            _ => all(steps),
        }
    }

    fn step(&self, step: &Step) -> TokenStream {
        let p = self.p;
        match (step, &self.entering) {
            (Step::MakeLeaves, Some(entering)) => entering.make_leaves(p),
            (Step::MakeParents, Some(entering)) => entering.make_parents(p),
            (Step::Unpack, Some(entering)) => entering.unpack(p),
            (Step::Store, Some(entering)) => store::store(p, entering, false),
            (Step::Suspend, Some(entering)) => store::store(p, entering, true),
            (
                Step::MakeLeaves | Step::MakeParents | Step::Unpack | Step::Store | Step::Suspend,
                None,
            ) => quote!(),
            (Step::Act(lane, action), _) => self.action(*lane, *action),
            (Step::Walk(index), _) => self.walk(&p.plan.walks[*index], None),
            (Step::WalkMoving(index), _) => {
                let walk = &p.plan.walks[*index];
                let (lane, code) = (
                    p.lane(walk.lane),
                    self.walk(walk, Some(change::kept(p, walk.lane))),
                );
                if p.tree.has_regions {
                    quote!(if __change.moves(#lane) { #code })
                } else {
                    code
                }
            }
            (Step::Unwind(steps), _) => {
                let steps = self.print(steps);
                quote!(while self.__restore(__moment) { #steps })
            }
            (Step::Restore, _) => quote!(self.__restore(__moment);),
            (Step::Age, _) => quote!(self.__age(__dt);),
            (Step::Announce, _) => self.announce(),
            (
                Step::IfOp {
                    op,
                    then,
                    otherwise,
                },
                _,
            ) => {
                let (is_op, then) = (op_variable(*op), self.print(then));
                let otherwise = (!otherwise.is_empty())
                    .then(|| self.print(otherwise))
                    .into_iter();
                quote!(if #is_op { #then } #(else { #otherwise })*)
            }
        }
    }

    fn announce(&self) -> TokenStream {
        let p = self.p;
        let Some(hook) = &p.machine.on_transition else {
            return TokenStream::new();
        };
        let call = |ends: [TokenStream; 2]| {
            blame::call_for(
                p,
                blame::nobody(),
                &hooks::on_transition(),
                &hooks::arguments(p, hook, &ends),
            )
        };
        let calls = match &self.ends {
            Ends::One { from, to } => vec![call([quote!(#from), to.clone()])],
            Ends::Given(_) => Vec::new(),
            Ends::ByLane => (p.tree.lanes_in(None).map(|lane| p.lane(lane)))
                .map(|lane| {
                    let call = call([
                        quote!(__change.ends[#lane].0),
                        quote!(__change.ends[#lane].1),
                    ]);
                    quote!(if __change.leads[#lane] { #call; })
                })
                .collect(),
        };
        match self.ends {
            Ends::ByLane => quote!(#(#calls)*),
            _ => quote!(#(#calls;)*),
        }
    }

    fn argument(&self, kind: HookKind, lane: Lane) -> TokenStream {
        let lane = self.p.lane(lane);
        match (&self.ends, kind) {
            (Ends::Given(argument), _) => argument.clone(),
            (Ends::One { from: None, .. }, HookKind::Enter) => quote!(__fsm::None),
            (Ends::One { from, .. }, HookKind::Enter) => quote!(__fsm::Some(#from)),
            (Ends::One { to, .. }, _) => to.clone(),
            (Ends::ByLane, HookKind::Enter) => quote!(__fsm::Some(__change.ends[#lane].0)),
            (Ends::ByLane, _) => quote!(__change.ends[#lane].1),
        }
    }

    fn action(&self, lane: Lane, action: Action) -> TokenStream {
        let p = self.p;
        match action {
            Action::Hook(kind, state) => {
                let (hook, offered) = (p.tree[state].hook(kind), [self.argument(kind, lane)]);
                let method = p.names.method(kind.name(), state);
                let call = hook.map(|hook| {
                    blame::call_for(
                        p,
                        blame::state(p.id(state)),
                        &method,
                        &hooks::arguments(p, hook, &offered),
                    )
                });
                quote!(#call;)
            }
            Action::InRun(kind, state) => runs::hook(p, kind, state),
            Action::OnEvery(kind, parent) => {
                let id = parent.map_or_else(|| p.now().leaf(lane), |parent| p.id(parent));
                let level = parent.map_or(Level::of_leaves(lane), |parent| p.tree.level(parent));
                let clock = p.slots.level(level).clock.map(|slot| p.clock(slot));
                hooks::call_on_every(p, kind, id, quote!(__moment.elapsed(#clock)))
            }
            Action::Remember(parent) => {
                let first = p.slots.history.get(&parent).map(|slot| p.slot(*slot));
                let remember = |(at, lane): (usize, Lane)| {
                    let (offset, leaf) =
                        ((at > 0).then(|| number(at)).into_iter(), p.now().leaf(lane));
                    quote!(self.history[#first #(+ #offset)*] = __fsm::Some(#leaf);)
                };
                p.tree[parent]
                    .lanes
                    .clone()
                    .enumerate()
                    .map(remember)
                    .collect()
            }
            Action::NoteLeft(slot) => {
                let slot = p.slot(slot);
                quote!(self.since[#slot] = __moment.start();)
            }
            Action::Start(slot) => {
                let clock = p.clock(slot);
                quote!(#clock = __moment.start();)
            }
            Action::NoteFinal(bits) => {
                let [now, ahead] = bits.map(|bit| p.optional_slot(bit));
                quote!(__moment.note_finish(&mut self.marks, #now, #ahead);)
            }
            Action::NoteChange(slot) => {
                let changed = p.mark(slot);
                quote!(__moment.note_ahead(#changed);)
            }
            Action::Clear(slot) => {
                let bit = p.slot(slot);
                quote!(self.marks.put(#bit, false);)
            }
            Action::Advance(slot) => advance(&p.clock(slot)),
            Action::AdvanceScript(script) => {
                let (slot, advance) = (p.slot(script.at), advance(&p.clock(script.timer)));
                quote!(if self.scripts.is_live(#slot) { #advance })
            }
            Action::NoteUpdate(slot) => {
                let updated = p.slot(slot);
                quote!(self.marks.set(#updated);)
            }
        }
    }

    /// A walk that is taken once is written in place.
    fn walk(&self, walk: &Walk, kept: Option<TokenStream>) -> TokenStream {
        let p = self.p;
        if walk.uses == 1 {
            return self.paths(walk, kept.as_ref());
        }
        let arguments = [
            walk.spares_parents.then(|| kept.unwrap_or(quote!(0))),
            any_action(walk, |it| takes_argument(p, it))
                .then(|| self.argument(walk.kind, walk.lane)),
            any_action(walk, |it| needs_moment(p, it)).then(|| quote!(__moment)),
        ];
        let (method, arguments, context) = (
            walk_name(p, walk),
            arguments.iter().flatten(),
            &p.context.inner.arg,
        );
        let awaited = &p.context.awaited;
        quote!(self.#method(#(#arguments,)* #context) #awaited;)
    }

    fn paths(&self, walk: &Walk, kept: Option<&TokenStream>) -> TokenStream {
        let p = self.p;
        if walk.climbs {
            return self.climb(walk, kept);
        }
        let arms = walk.paths.iter().map(|(leaves, actions)| {
            let leaves = p.now().pattern(leaves.iter().copied());
            let states = actions.chunk_by(|a, b| a.0 == b.0).map(|actions| {
                let state = &p.tree[actions[0].0];
                let actions = actions
                    .iter()
                    .map(|(_, action)| self.action(walk.lane, *action));
                match kept
                    .filter(|_| !state.is_leaf())
                    .map(|kept| change::enters(kept, state.depth))
                {
                    Some(is_moved) => quote!(if #is_moved { #(#actions)* }),
                    None => quote!(#(#actions)*),
                }
            });
            quote!(#leaves => { #(#states)* })
        });
        let listed: usize = walk.paths.iter().map(|(leaves, _)| leaves.len()).sum();
        let choice = Match {
            subject: &p.now().scrutinee(walk.lane),
            others: quote!(_),
            otherwise: (!p.now().is_exhausted_by(listed)).then(|| quote!({})),
        };
        choice.of_steps(&p.context, arms)
    }

    fn climb(&self, walk: &Walk, kept: Option<&TokenStream>) -> TokenStream {
        let p = self.p;
        let arms = walk.paths.iter().map(|(states, actions)| {
            let ids = states.iter().map(|state| p.id(*state));
            let actions = actions
                .iter()
                .map(|(_, action)| self.action(walk.lane, *action));
            quote!(#(#ids)|* => { #(#actions)* })
        });
        let choice = Match {
            subject: &quote!(__state),
            others: quote!(_),
            otherwise: Some(quote!({})),
        };
        let (leaf, lane, kept) = (
            p.now().leaf(walk.lane),
            p.lane(walk.lane),
            kept.cloned().unwrap_or(quote!(0)),
        );
        let way = match walk.runs_outwards() {
            true => quote!(path_out),
            false => quote!(path_in),
        };
        let choice = choice.of_steps(&p.context, arms);
        quote!(#[allow(unreachable_patterns, clippy::single_match)] for __state in __fsm::#way(#leaf, #lane, #kept) { #choice })
    }
}

fn advance(clock: &TokenStream) -> TokenStream {
    quote!(__dt.advance(&mut #clock);)
}

fn age_method(p: &Printer) -> Option<TokenStream> {
    let (time, depth) = (p.time_type(), p.stack_depth());
    let since = p.slots.since.values().map(|slot| p.slot(*slot));
    let since = since.map(|slot| advance(&quote!(self.since[#slot])));
    let deferred = (p.slots.deferrals_expire).then(|| quote!(self.deferred.age(__dt, #depth);));
    p.plan.update.contains(&Step::Age).then(|| {
        quote!(#[inline(always)] fn __age(&mut self, __dt: __fsm::Dt<#time>) { #(#since)* #deferred })
    })
}

/// The variable that says whether the target is of this kind.
pub fn op_variable(op: Op) -> Ident {
    match op {
        Op::Goto => format_ident!("__goes"),
        Op::Push => format_ident!("__pushes"),
        Op::Pop => format_ident!("__pops"),
        Op::Reset => format_ident!("__resets"),
    }
}

fn takes_argument(p: &Printer, action: Action) -> bool {
    matches!(action, Action::Hook(kind, state) if p.tree[state].hook(kind).is_some_and(|it| !it.params.is_empty()))
}

fn needs_moment(p: &Printer, action: Action) -> bool {
    match action {
        Action::Hook(kind, state) => {
            (p.tree[state].hook(kind)).is_some_and(|it| p.needs_moment(it.calls))
        }
        Action::OnEvery(kind, _) => {
            (p.machine.on_every(kind)).is_some_and(|it| p.needs_moment(it.calls))
        }
        _ => matches!(
            action,
            Action::InRun(..)
                | Action::Start(_)
                | Action::NoteLeft(_)
                | Action::NoteFinal(_)
                | Action::NoteChange(_)
        ),
    }
}

fn any_action(walk: &Walk, test: impl Fn(Action) -> bool) -> bool {
    let mut actions = walk.paths.iter().flat_map(|(_, actions)| actions);
    actions.any(|(_, action)| test(*action))
}

fn walk_name(p: &Printer, walk: &Walk) -> Ident {
    let within = walk
        .within
        .map(|state| format!("_in_{}", p.names.stem(state)));
    let lane = p.slots.lanes[walk.lane]
        .leaf
        .map(|slot| p.slot(slot).to_string().to_lowercase());
    format_ident!(
        "__{}s{}{}",
        walk.kind.name(),
        within.unwrap_or_default(),
        lane.unwrap_or_default()
    )
}

/// One for each walk that several steps take, and for the other steps that are written once.
pub fn methods(p: &Printer) -> TokenStream {
    let steps = Steps::of_hooks(p, Ends::Given(quote!(__other)));
    let method = |walk: &Walk| {
        let argument = hooks::argument_type(p, walk.kind);
        let params = [
            walk.spares_parents.then(|| quote!(__kept: usize)),
            any_action(walk, |it| takes_argument(p, it)).then(|| quote!(__other: #argument)),
            any_action(walk, |it| needs_moment(p, it)).then(|| p.moment_param()),
        ];
        let (name, params, context) = (
            walk_name(p, walk),
            params.iter().flatten(),
            &p.context.inner.param,
        );
        let paths = steps.paths(walk, walk.spares_parents.then_some(&quote!(__kept)));
        let is_small = !walk.climbs && walk.uses * walk.paths.len() <= MOST_COPIED_PATHS;
        let inline = if is_small {
            quote!(inline(always))
        } else {
            quote!(inline)
        };
        let function = p.function();
        quote!(#[#inline] #function #name(&mut self, #(#params,)* #context) { #paths })
    };
    let shared = p
        .plan
        .walks
        .iter()
        .filter(|walk| walk.uses > 1 && !walk.paths.is_empty());
    let others = store::restore_method(p).into_iter().chain(age_method(p));
    shared.map(method).chain(others).collect()
}
