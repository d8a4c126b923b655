//! Fields that are added, reordered, renamed, removed and moved.

use fsm_runtime::fsm;

use super::Saves;

macro_rules! shop {
    ($name:ident, $($state:tt)*) => {
        fsm! { #[fsm(serde, requests)] machine $name; states { $($state)* } transitions {} }
    };
}

shop!(
    Old,
    Shop {
        coins: u32 = 0,
        keys: u32 = 0
    }
);

/// Both in the shop, and with a request for it.
fn saves() -> Saves {
    let mut old = Old::starting_in(OldState::Shop { coins: 30, keys: 1 });
    old.request(OldState::Shop { coins: 30, keys: 1 }, 2);
    Saves::of(&old)
}

macro_rules! assert_loads_as {
    ($saves:expr, $machine:ident, $state:expr) => {
        let mut expected = $machine::starting_in($state);
        expected.request($state, 2);
        assert_eq!($saves.load::<$machine>(), expected);
    };
}

#[test]
fn fields_may_be_reordered_added_with_defaults_and_renamed_with_an_alias() {
    shop!(Patched, Out, Shop {
        hat: String = "felt".into(),
        keys: u32 = 0,
        #[serde(alias = "coins")]
        gold: u32 = 0,
        pet: Option<u8>,
    });
    assert_loads_as!(
        saves(),
        Patched,
        PatchedState::Shop {
            hat: "felt".into(),
            keys: 1,
            gold: 30,
            pet: None
        }
    );
}

#[test]
fn a_removed_field_is_ignored_by_name_and_refused_by_position() {
    shop!(Patched, Shop { keys: u32 = 0 });
    assert_loads_as!(
        saves().with_names(true),
        Patched,
        PatchedState::Shop { keys: 1 }
    );
    (saves().with_names(false)).assert_refused::<Patched>(&["Shop", "a field that is gone"]);
}

#[test]
fn a_state_may_deny_unknown_fields() {
    shop!(
        Patched,
        #[serde(deny_unknown_fields)]
        Shop { keys: u32 = 0 }
    );
    saves().assert_refused::<Patched>(&["Shop", "unknown field"]);
}

#[test]
fn one_field_gone_and_another_new_is_refused() {
    shop!(
        Patched,
        Shop {
            gold: u32 = 0,
            keys: u32 = 0
        }
    );
    saves().assert_refused::<Patched>(&["Shop", "is gone"]);
    (saves().with_names(true)).assert_refused::<Patched>(&["`gold` is new", "alias"]);
}

#[test]
fn so_it_is_if_the_old_field_was_left_out_or_stood_beside_a_flattened_one() {
    shop!(Bare, Shop { pet: Option<u8> = None });
    shop!(Skipped, Shop { #[serde(skip_serializing_if = "Option::is_none")] pet: Option<u8> = None });
    shop!(Renamed, Shop { mount: Option<u8> = Some(1) });
    Saves::of(&Bare::new()).assert_refused::<Renamed>(&["Shop", "is gone"]);
    Saves::of(&Skipped::new()).assert_refused::<Renamed>(&["Shop", "is gone"]);

    use crate::{format::Format, machines::Spot};
    shop!(
        Flat,
        Shop {
            coins: u8 = 0,
            #[serde(flatten)]
            at: Spot = Spot::default()
        }
    );
    shop!(
        FlatGold,
        Shop {
            gold: u8 = 0,
            #[serde(flatten)]
            at: Spot = Spot::default()
        }
    );
    for format in [Format::Json, Format::Toml, Format::Cbor] {
        let error = format.carry::<FlatGold>(&Flat::new()).unwrap_err();
        assert!(error.contains("`gold` is new"), "{format:?}: {error}");
    }
}

#[test]
fn a_field_that_has_moved_to_a_parent_is_not_reset() {
    shop!(Patched, Town { coins: u32 = 0, states { Shop { keys: u32 = 0 } } });
    (saves().with_names(true)).assert_refused::<Patched>(&["a field has moved to `Town`"]);
}

#[test]
fn a_new_field_needs_a_default() {
    shop!(
        Patched,
        Out,
        Shop {
            coins: u32 = 0,
            keys: u32 = 0,
            hats: u8
        }
    );
    saves().assert_refused::<Patched>(&["Shop", "missing field `hats`"]);
}

#[test]
fn a_changed_default_leaves_a_saved_value_alone() {
    shop!(
        Patched,
        Shop {
            coins: u32 = 5,
            keys: u32 = 5
        }
    );
    let loaded: Patched = Saves::of(&Old::new()).load();
    assert_eq!(loaded.state(), &PatchedState::Shop { coins: 0, keys: 0 });
}
