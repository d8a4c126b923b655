//! One level past the limit.

use fsm_runtime::fsm;

fsm! {
    states {
        L1 { states {
        L2 { states {
        L3 { states {
        L4 { states {
        L5 { states {
        L6 { states {
        L7 { states {
        L8 { states {
        L9 { states {
        L10 { states {
        L11 { states {
        L12 { states {
        L13 { states {
        L14 { states {
        L15 { states {
        L16 { states {
        Leaf } } } } } } } } } } } } } } } } } } } } } } } } } } } } } } } }
    }
    transitions { Leaf after 1.0 => L1 }
}

fn main() {}
