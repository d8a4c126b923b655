//! The macro never panics or hangs, whatever it is given.

use fastrand::Rng;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::{errors_in, expand, in_tests, machines_in};

const MUTANTS_PER_MACHINE: u64 = 20;

/// Most of its mutants have one mistake at most, so they reach every stage.
const EVERY_FORM: &str = "
    #[fsm(accepts, requests, serde)] #[serde(deny_unknown_fields)] pub machine All<'a, T: Default, const N: usize> where T: Clone;
    context body: Body<'a>;
    error Fault;
    #[fsm(id(derive(Reflect), repr(u16)))]
    states {
        Alive { pub hp: u32 = 1, regions {
            Legs { states { Standing { link: T = T::default() }, #[fsm(clock)] Running { link: T } } },
            Arms { states { Lowered, Aiming { aim: [u8; N] = [0; N], script {
                let x = 1;
                'aim: wait x;
                run aim with &mut body.arms;
                'all: for i in 0..=3 { match i { 0 => wait, _ => { wait until body.ok()?; continue 'all } } }
                while let Some(y) = body.next() { if y { wait 0.5; } else { return } }
            } } } },
        } },
        final Dead { script { loop { for (a, _) in &body.list { m!(a); wait + Go | Hit(_); } } } },
        #[cfg(test)] Debug,
    }
    events { Go, Hit(Ref<'a>), #[cfg(test)] Cheat }
    transitions {
        Standing & !Aiming { aim: [0, ..] } + Go => Running { move link },
        Lowered & Running + Go | Hit(_) if fsm.since(Aiming) > 1.0 => (Standing, history(Arms)),
        Arms + Hit(n) => defer(0.1),
        Dead + Go => push((Alive { hp: 2 }, Aiming)),
        Running after once body.roll()? => Standing,
        Legs if fsm.is(Aiming) for 2.0 => pop,
        Aiming done => Lowered,
        Aiming { hp } | Alive { hp } failed(Fault::A | _) if *hp > 0 => reset(Dead),
        #[cfg(test)] _ + Cheat => Debug,
        _ if body.hp == 0 => reset(Dead),
    }
    on transition(from, to) { body.log(from, to)? }
    on exit(state) { body.log(state, fsm.elapsed())? }";

const STRANGERS: &str = "_ if else match return let pop defer push history after done states fsm \
    regions script wait until once retry move where error pub loop while in break since is (A,B) \
    final id failed run with enter on for as r#type self fn impl dyn 状態 0 -1 1e99 \"text\" 'a 'b' + - * & | ! < > = # . , ; : @ ? \
    => -> :: .. || () [] {} (,) {;} [cfg(a)] [fsm(limit)]";

fn seeds() -> Vec<TokenStream> {
    let mut files = Vec::new();
    for folder in ["expand", "ui/errors", "../examples"] {
        let entries = std::fs::read_dir(in_tests(folder)).unwrap();
        files.extend(entries.map(|entry| entry.unwrap().path()));
    }
    files.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
    files.sort();
    files.iter().flat_map(|path| machines_in(path)).collect()
}

pub fn mutate(stream: TokenStream, strangers: &[TokenStream], rng: &mut Rng) -> TokenStream {
    let mut tokens: Vec<TokenTree> = stream.into_iter().collect();
    let groups = (0..tokens.len()).filter(|at| matches!(tokens[*at], TokenTree::Group(_)));
    let group = rng
        .choice(groups.collect::<Vec<_>>())
        .filter(|_| rng.u8(..10) < 7);
    let (at, other) = (rng.usize(..=tokens.len()), rng.usize(..=tokens.len()));
    let next = (at + 1).min(tokens.len());
    let stranger = strangers[rng.usize(..strangers.len())].clone();
    if let Some(TokenTree::Group(group)) = group.map(|at| &mut tokens[at]) {
        *group = Group::new(group.delimiter(), mutate(group.stream(), strangers, rng));
        return tokens.into_iter().collect();
    }
    let (range, replacement): (_, TokenStream) = match rng.u8(..6) {
        0 => (at..next, TokenStream::new()),
        1 => (at..at, stranger),
        2 => (at..next, stranger),
        3 => (at..next, tokens.get(other).cloned().into_iter().collect()),
        4 => (at..tokens.len(), TokenStream::new()),
        _ => {
            let range = at.min(other)..at.max(other);
            let delimiters = [Delimiter::None, Delimiter::Brace, Delimiter::Parenthesis];
            let inner = tokens[range.clone()].iter().cloned().collect();
            (
                range,
                TokenTree::from(Group::new(delimiters[rng.usize(..3)], inner)).into(),
            )
        }
    };
    tokens.splice(range, replacement);
    tokens.into_iter().collect()
}

#[test]
fn mutated_machines_still_get_their_types() {
    let strangers: Vec<TokenStream> = STRANGERS
        .split_whitespace()
        .map(|text| text.parse().unwrap())
        .collect();
    let (mut accepted, mut refused) = (0, 0);
    let every_form: TokenStream = EVERY_FORM.parse().unwrap();
    assert_eq!(errors_in(&expand(every_form.clone())), [""; 0]);
    let machines = seeds()
        .into_iter()
        .map(|machine| (machine, MUTANTS_PER_MACHINE));
    for (machine, count) in machines.chain([(every_form, 40 * MUTANTS_PER_MACHINE)]) {
        for seed in 0..count {
            let mut rng = Rng::with_seed(seed);
            let mutant = (0..rng.u8(1..4)).fold(machine.clone(), |tokens, _| {
                mutate(tokens, &strangers, &mut rng)
            });
            let Ok(expansion) =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| expand(mutant.clone())))
            else {
                panic!("the macro panicked on: {mutant}");
            };
            let is_struct =
                |token: TokenTree| matches!(token, TokenTree::Ident(word) if word == "struct");
            assert!(
                expansion.clone().into_iter().any(is_struct),
                "no machine for: {mutant}"
            );
            *if errors_in(&expansion).is_empty() {
                &mut accepted
            } else {
                &mut refused
            } += 1;
        }
    }
    // Both kinds must be common, or the later stages would hardly be tried.
    assert!(
        accepted > 20 && refused > 20,
        "{accepted} accepted, {refused} refused"
    );
}
