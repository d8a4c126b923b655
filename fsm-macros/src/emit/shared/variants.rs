//! The names of the variants of the hidden enum of targets, and of their fields.

use std::collections::HashSet;

use proc_macro2::Ident;
use quote::format_ident;

use crate::emit::shared::names::Names;
use crate::model::StateId;
use crate::plan::{Destination, DestinationId, Plan};
use crate::syntax::{Entry, Op};

/// For each destination; `None` for a leaf alone.
pub struct Variants(Vec<Option<Variant>>);

pub struct Variant {
    pub name: Ident,
    /// The fields of the states that it names, but for those that are moved.
    pub fields: Vec<Carried>,
}

pub struct Carried {
    pub state: StateId,
    /// Its position among the state's fields.
    pub at: usize,
    pub name: Ident,
}

impl Variants {
    pub fn new(plan: &Plan, names: &Names) -> Self {
        let tree = &plan.machine.tree;
        let mut taken: HashSet<_> = ["Leaf".to_owned()].into();
        let variant = |destination: &Destination| {
            let target = &destination.target;
            let mut name = verb(target.op).to_owned();
            let mut fields = Vec::new();
            for place in &target.places {
                let state = &tree[place.state];
                name += match place.entry {
                    Entry::Initial => "",
                    Entry::History => "History",
                    Entry::DeepHistory => "DeepHistory",
                };
                name += state.name.text;
                for (at, field) in state.fields.iter().enumerate() {
                    let is_repeat = |earlier: &Carried| earlier.name == *field.name.ident;
                    let name = match fields.iter().any(is_repeat) {
                        true => format_ident!("__{}_{}", names.stem(place.state), field.name.text),
                        false => field.name.generated(),
                    };
                    if !destination
                        .moves
                        .iter()
                        .any(|it| it.to == (place.state, at))
                    {
                        let state = place.state;
                        fields.push(Carried { state, at, name });
                    }
                }
            }
            while !taken.insert(name.clone()) {
                name.push('2');
            }
            let own = target
                .states()
                .map(|it| tree[it].name)
                .find(|own| own.text == name);
            let name = own.map_or_else(|| format_ident!("{name}"), |own| own.ident.clone());
            Variant { name, fields }
        };
        let mut variant = variant;
        let all = plan.destinations.all.iter();
        Self(
            all.map(|it| it.plain_leaf(tree).is_none().then(|| variant(it)))
                .collect(),
        )
    }

    pub fn get(&self, id: DestinationId) -> Option<&Variant> {
        self.0[id].as_ref()
    }

    pub fn own(&self) -> impl Iterator<Item = (DestinationId, &Variant)> {
        let all = self.0.iter().enumerate();
        all.filter_map(|(id, variant)| Some((id, variant.as_ref()?)))
    }

    pub fn carried(&self) -> impl Iterator<Item = (StateId, usize)> {
        let fields = self.own().flat_map(|(_, variant)| &variant.fields);
        fields.map(|field| (field.state, field.at))
    }
}

fn verb(op: Op) -> &'static str {
    match op {
        Op::Goto => "",
        Op::Push => "Push",
        Op::Pop => "Pop",
        Op::Reset => "Reset",
    }
}
