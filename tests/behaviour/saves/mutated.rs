//! Whatever is done to a save, loading it gives an error or a sound machine.

use std::fmt::Debug;

use fastrand::Rng;
use fsm_runtime::prelude::StateMachine;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::formats::Format;
use super::hero::{self, Hero};
use super::knight::{self, Knight};
use super::ranger::{self, Ranger};
use crate::trace::Trace;

const ROUNDS: usize = 1000;

type Play<M> = fn(&mut M, &mut Rng, &mut Trace);

/// Loads saves that `mutate` has changed, and runs the machines that come of them.
fn check<M>(format: Format, mut running: M, play: Play<M>, mutate: fn(&mut Vec<u8>, &mut Rng))
where
    M: StateMachine<Time = f32> + Serialize + DeserializeOwned + Debug,
{
    let (mut dice, mut t) = (Rng::with_seed(4), Trace::default());
    let mut refused = 0;
    for _ in 0..ROUNDS {
        let mut save = format.save(&running);
        play(&mut running, &mut dice, &mut t);
        mutate(&mut save, &mut dice);
        let Ok(mut loaded) = format.load::<M>(&save) else {
            refused += 1;
            continue;
        };
        for _ in 0..8 {
            let mut clocks = loaded.active().filter_map(|id| loaded.elapsed_in(id));
            assert!(clocks.all(|clock| (0.0..=f32::MAX).contains(&clock)));
            drop(clocks);
            // As text, since a damaged field may be NaN.
            let again: M = Format::Postcard.carry(&loaded);
            assert_eq!(format!("{again:?}"), format!("{loaded:?}"));
            play(&mut loaded, &mut dice, &mut t);
        }
    }
    let loaded = ROUNDS - refused;
    assert!(
        refused > 20 && loaded > 20,
        "{refused} refused, {loaded} loaded"
    );
}

fn mutate_bytes(save: &mut Vec<u8>, dice: &mut Rng) {
    let (at, other) = (dice.usize(..save.len()), dice.usize(..save.len()));
    match dice.u8(..6) {
        0 => save[at] = dice.u8(..),
        1 => save[at] ^= 1 << dice.u8(..8),
        2 => save.insert(at, dice.choice(*b"\0\x01\xff-09e,\"").unwrap()),
        3 => save.swap(at, other),
        4 => drop(save.drain(at..save.len().min(at + dice.usize(1..12)))),
        _ => {
            let piece = save[other..save.len().min(other + dice.usize(1..40))].to_vec();
            save.splice(at..at, piece);
        }
    }
}

/// Some value at any depth.
fn pick<'a>(value: &'a mut Value, dice: &mut Rng) -> &'a mut Value {
    let count = match value {
        Value::Array(items) => items.len(),
        Value::Object(entries) => entries.len(),
        _ => 0,
    };
    if count == 0 || dice.u8(..5) == 0 {
        return value;
    }
    let nth = dice.usize(..count);
    match value {
        Value::Object(entries) => pick(entries.values_mut().nth(nth).unwrap(), dice),
        items => pick(&mut items[nth], dice),
    }
}

/// Keeps the JSON well formed, so that the change gets past the parser.
fn mutate_values<M: StateMachine>(text: &mut Vec<u8>, dice: &mut Rng) {
    let mut save: Value = serde_json::from_slice(text).unwrap();
    let borrowed = pick(&mut save, dice).clone();
    let name = dice.choice(M::GRAPH.states()).unwrap().to_string();
    match pick(&mut save, dice) {
        other if dice.u8(..5) == 0 => *other = borrowed,
        Value::Bool(flag) => *flag = !*flag,
        Value::String(text) => *text = name,
        Value::Array(items) => match items.pop() {
            Some(last) => items.extend(vec![last; dice.usize(..5)]),
            None => items.push(borrowed),
        },
        Value::Object(entries) if !entries.is_empty() => {
            let (key, value) = dice.choice(entries.clone()).unwrap();
            if dice.bool() {
                entries.remove(&key);
            }
            if dice.bool() {
                entries.insert(name, value);
            }
        }
        other => {
            *other = dice
                .choice([json!(-1), json!(0), json!(2), json!(3e38), json!(1e39)])
                .unwrap()
        }
    }
    *text = save.to_string().into();
}

#[test]
fn changed_bytes_never_give_an_unsound_machine() {
    for format in [Format::Json, Format::Ron, Format::Postcard] {
        check(format, hero::busy(), hero::play, mutate_bytes);
        check(format, knight::busy(), knight::play, mutate_bytes);
        check(format, ranger::busy(), ranger::play, mutate_bytes);
    }
}

#[test]
fn changed_values_never_give_an_unsound_machine() {
    check(
        Format::Json,
        hero::busy(),
        hero::play,
        mutate_values::<Hero>,
    );
    check(
        Format::Json,
        knight::busy(),
        knight::play,
        mutate_values::<Knight>,
    );
    check(
        Format::Json,
        ranger::busy(),
        ranger::play,
        mutate_values::<Ranger>,
    );
}
