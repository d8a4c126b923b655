//! The states' fields as saves see them.
//!
//! Each has a *cell*: its place in the draft that a state is loaded into. Fields of one type share
//! a cell unless they are in the same state, so the code for a format grows with the types alone.

use std::collections::HashMap;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use super::containers::Container;
use super::options::Options;
use crate::diagnostics::Diagnostics;
use crate::emit::behaviour::code::near;
use crate::emit::shared::printer::{Printer, number};
use crate::model::StateId;
use crate::rust::token;
use crate::syntax::Field;

pub struct SavedState<'a> {
    /// Its variant of the id enum.
    pub id: TokenStream,
    /// Its variant of the state enum, or of the parents'.
    pub variant: TokenStream,
    pub is_leaf: bool,
    pub denies_unknown_fields: bool,
    pub fields: Vec<SavedField<'a>>,
}

pub struct SavedField<'a> {
    pub syntax: &'a Field<'a>,
    pub options: Options,
    /// The function that gives its declared default.
    pub declared_default: Option<TokenStream>,
    /// `None` with `skip`.
    pub cell: Option<usize>,
}

/// The states and fields that use a cell, by their positions.
pub struct Cell(Vec<(usize, usize)>);

pub struct Cells<'a> {
    pub states: Vec<SavedState<'a>>,
    cells: Vec<Cell>,
}

impl SavedField<'_> {
    pub fn name(&self) -> Ident {
        self.syntax.name.generated()
    }

    /// Where to report a type that lacks one of serde's traits.
    pub fn span(&self) -> Span {
        near(Some(self.syntax.name.token))
    }

    /// The function that gives its value if the save has none.
    pub fn fallback(&self) -> Option<&TokenStream> {
        (self.options.default.as_ref()).or(self.declared_default.as_ref())
    }

    /// The runtime's `Blank` for its type, if that is what stands for it when it is skipped.
    pub fn blank(&self) -> Option<TokenStream> {
        let ty = token::stream(self.syntax.ty);
        (self.options.skip_if.as_ref()).map(|_| quote!((&&&__save::blank::Blank::<#ty>::NEW)))
    }

    pub fn needs_default_trait(&self) -> bool {
        let options = &self.options;
        options.uses_default_trait || options.reading.is_skipped && self.fallback().is_none()
    }
}

impl<'a> SavedState<'a> {
    fn new(p: &Printer<'a>, state: StateId, outer: Container, errors: &mut Diagnostics) -> Self {
        let container = outer.of_state(p, &p.tree[state], errors);
        let (machine, owner, variant) = (&p.types.machine, p.enum_of(state), p.variant(state));
        let fields = p.tree[state].fields.iter().map(|syntax| {
            let method = p.names.default_method(state, syntax.name.text);
            SavedField {
                syntax,
                options: Options::of(syntax, container, errors),
                declared_default: syntax.default.map(|_| quote!(<#machine>::#method)),
                cell: None,
            }
        });
        Self {
            id: p.id(state),
            variant: quote!(#owner::#variant),
            is_leaf: p.tree[state].is_leaf(),
            denies_unknown_fields: container.denies_unknown_fields,
            fields: fields.collect(),
        }
    }

    /// The state as the runtime's `Data`, in a pattern or an expression.
    pub fn data(&self, fields: TokenStream) -> TokenStream {
        let variant = &self.variant;
        let fields = (!self.fields.is_empty()).then(|| quote!({ #fields }));
        if self.is_leaf {
            quote!(__save::Data::Leaf(#variant #fields))
        } else {
            quote!(__save::Data::Parent(#variant #fields))
        }
    }

    /// The fields that have a cell, with it.
    pub fn saved_fields(&self) -> impl Iterator<Item = (&SavedField<'_>, Literal)> {
        let fields = self.fields.iter();
        fields.filter_map(|field| Some((field, number(field.cell?))))
    }

    fn has_flattened_field(&self) -> bool {
        (self.saved_fields()).any(|(field, _)| field.options.is_flattened)
    }
}

impl<'a> Cells<'a> {
    pub fn new(p: &Printer<'a>, errors: &mut Diagnostics) -> Self {
        let outer = Container::of_machine(p, errors);
        let states = (0..p.tree.states.len()).map(|state| SavedState::new(p, state, outer, errors));
        let mut states: Vec<_> = states.collect();
        let mut cells: Vec<Cell> = Vec::new();
        let mut shared: HashMap<(String, usize), usize> = HashMap::new();
        for (state, SavedState { fields, .. }) in states.iter_mut().enumerate() {
            let mut repeats: HashMap<String, usize> = HashMap::new();
            for (position, field) in fields.iter_mut().enumerate() {
                if field.options.writing.is_skipped && field.options.reading.is_skipped {
                    continue;
                }
                let mut cell = cells.len();
                if field.options.is_like_its_type() {
                    let ty = token::stream(field.syntax.ty).to_string();
                    let nth = repeats.entry(ty.clone()).or_default();
                    *nth += 1;
                    cell = *shared.entry((ty, *nth)).or_insert(cell);
                }
                if cell == cells.len() {
                    cells.push(Cell(Vec::new()));
                }
                cells[cell].0.push((state, position));
                field.cell = Some(cell);
            }
        }
        Self { states, cells }
    }

    /// Each cell's number, the first field that uses it, and the cell itself.
    pub fn iter(&self) -> impl Iterator<Item = (Literal, &SavedField<'a>, &Cell)> {
        self.cells.iter().enumerate().map(|(index, cell)| {
            let (state, field) = cell.0[0];
            (number(index), &self.states[state].fields[field], cell)
        })
    }

    /// The head of an arm for the cell's number and the `Data` of any state that uses it, which binds its field.
    pub fn arm_head(&self, number: &Literal, cell: &Cell, binding: &Ident) -> TokenStream {
        let patterns = cell.0.iter().map(|(state, field)| {
            let state = &self.states[*state];
            let name = state.fields[*field].name();
            state.data(quote!(#name: #binding, ..))
        });
        let lint = (cell.0.len() > 1).then(|| quote!(#[allow(clippy::unnested_or_patterns)]));
        quote!(#lint (#number, #(#patterns)|*))
    }

    /// An arm of a `match` on the state's number, for each that has a flattened field.
    pub fn flattened_arms(&self, body: fn(&SavedState) -> TokenStream) -> Vec<TokenStream> {
        let states = self.states.iter().enumerate();
        let states = states.filter(|(_, state)| state.has_flattened_field());
        let arms = states.map(|(index, state)| (number(index), body(state)));
        arms.map(|(number, body)| quote!(#number => { #body }))
            .collect()
    }
}
