//! What machines do when they run, with a module for each feature.
mod graph;
