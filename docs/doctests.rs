//! Runs the Rust examples of the README and the manual as doctests. Every page with an example
//! needs an item here, except the reference, which is tested as the documentation of `fsm!`.

#![cfg(doctest)]

#[doc = include_str!("../README.md")]
struct Readme;

#[doc = include_str!("diagrams.md")]
struct Diagrams;

#[doc = include_str!("guide.md")]
struct Guide;

#[doc = include_str!("recipes.md")]
struct Recipes;

#[doc = include_str!("saves.md")]
struct Saves;

#[doc = include_str!("surprises.md")]
struct Surprises;

#[doc = include_str!("expansion.md")]
struct Expansion;

#[doc = include_str!("performance.md")]
struct Performance;
