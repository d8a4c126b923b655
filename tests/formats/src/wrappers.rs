//! The ways that a game's own save may hold a machine.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Listed<T> {
    pub all: Vec<T>,
    pub day: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum External<T> {
    Hero(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
pub enum Tagged<T> {
    Hero(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value")]
pub enum Adjacent<T> {
    Hero(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Untagged<T> {
    Nobody(u8),
    Hero(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Flattened<T> {
    pub day: u8,
    #[serde(flatten)]
    pub hero: T,
}
