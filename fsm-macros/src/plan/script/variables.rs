//! What each name means as a script is read from top to bottom.

use std::collections::HashMap;

use crate::rust::token::Name;

#[derive(Clone, Copy, PartialEq)]
pub enum Variable {
    /// A field or the context, which every segment sees.
    Outer,
    /// One of the machine's generic parameters.
    Parameter,
    /// That of a `for` over a range.
    Counter,
    /// One that a `for` over a list binds.
    Item,
    /// Declared in the segment with this index.
    Local(usize),
}

#[derive(Default)]
pub struct Variables<'m> {
    /// For each name, its declarations in scope, innermost last.
    meanings: HashMap<&'m str, Vec<(Name<'m>, Variable)>>,
    declared: Vec<&'m str>,
}

impl<'m> Variables<'m> {
    pub fn declare(&mut self, names: impl IntoIterator<Item = Name<'m>>, variable: Variable) {
        for name in names {
            let meanings = self.meanings.entry(name.text).or_default();
            meanings.push((name, variable));
            self.declared.push(name.text);
        }
    }

    pub fn get(&self, name: &str) -> Option<(Name<'m>, Variable)> {
        self.meanings.get(name)?.last().copied()
    }

    /// Whether it is a variable that every segment in its scope declares again.
    pub fn lasts(&self, name: &str) -> bool {
        !matches!(
            self.get(name),
            None | Some((_, Variable::Local(_) | Variable::Parameter))
        )
    }

    pub fn count(&self) -> usize {
        self.declared.len()
    }

    /// Ends the scope that began when there were this many.
    pub fn truncate(&mut self, count: usize) {
        for name in self.declared.drain(count..) {
            self.meanings.get_mut(name).and_then(Vec::pop);
        }
    }
}
