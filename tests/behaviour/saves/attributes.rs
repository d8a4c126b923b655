//! Saves beside the user's own serde attributes, derives and types.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use serde_json::{json, to_value};

use super::formats::{Format, assert_round_trips};

mod reversed {
    use serde::{Deserialize, Deserializer, Serializer};

    /// No reference implements this, so the field has to arrive as its own type.
    pub trait Reverse {
        fn reverse(&self) -> String;
    }

    impl Reverse for String {
        fn reverse(&self) -> String {
            self.chars().rev().collect()
        }
    }

    pub fn serialize<S: Serializer>(text: &impl Reverse, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&text.reverse())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
        String::deserialize(deserializer).map(|text| text.reverse())
    }
}

#[test]
fn serde_attributes_on_fields_shape_the_save() {
    #[derive(Debug, Clone, PartialEq)]
    struct Sound(u8);

    fsm! {
        #[fsm(serde)]
        machine Bard;
        states {
            Sing {
                #[serde(with = "reversed")]
                song: String = "lay".into(),
                states {
                    Verse {
                        #[serde(skip)]
                        sound: Sound = Sound(1),
                        #[serde(rename = "n")]
                        r#type: u8 = 2,
                        #[serde(default, skip_serializing_if = "Option::is_none")]
                        key: Option<u8> = Some(3),
                    },
                }
            },
        }
        transitions {}
    }
    let verse = |sound| BardState::Verse {
        sound: Sound(sound),
        r#type: 7,
        key: None,
    };
    let bard = Bard::starting_in(verse(9));
    let active = &to_value(&bard).unwrap()["fsm"]["active"];
    assert_eq!(active["Sing"]["fields"], json!({ "song": "yal" }));
    assert_eq!(active["Verse"]["fields"], json!({ "n": 7 }));
    assert_eq!(
        Format::Json.carry::<Bard>(&bard),
        Bard::starting_in(verse(1))
    );
}

#[test]
fn ids_are_saved_by_name() {
    fsm! {
        #[fsm(serde)]
        machine Tour;
        states {
            Home,
            Away { back: Option<TourStateId> = None, enter(from) { *back = from } },
        }
        transitions { Home if true => Away }
    }
    let mut tour = Tour::new();
    tour.settle();
    assert_eq!(
        to_value(&tour).unwrap()["fsm"]["active"]["Away"]["fields"],
        json!({ "back": "Home" })
    );
    assert_round_trips(&tour);
}

#[test]
fn the_users_own_derives_do_not_clash() {
    fsm! {
        #[derive(Serialize, Deserialize)]
        #[fsm(serde)]
        machine Lamp;
        #[derive(Serialize)]
        #[serde(rename_all = "lowercase")]
        states { #[serde(alias = "Dark")] Off, On }
        #[cfg_attr(test, derive(Deserialize))]
        #[serde(rename_all = "lowercase")]
        events { Flick }
        transitions { Off + Flick => defer, Off if false => On }
    }
    let mut lamp = Lamp::new();
    lamp.send(LampEvent::Flick);
    assert_eq!(to_value(LampState::Off).unwrap(), "off");
    assert_eq!(
        to_value(&lamp).unwrap()["fsm"]["deferred"][0]["event"],
        "flick"
    );
    assert_round_trips(&lamp);
}

#[test]
fn events_that_are_never_queued_need_no_serde() {
    #[derive(Debug, Clone, PartialEq)]
    struct Rope;

    fsm! {
        #[fsm(serde)]
        machine Bell;
        states { Still, Ringing }
        events { Pull(Rope) }
        transitions { Still + Pull(Rope) => Ringing }
    }
    let mut bell = Bell::new();
    bell.send(BellEvent::Pull(Rope));
    assert_round_trips(&bell);
}

#[test]
fn shared_events_may_be_more_private_than_the_machine() {
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    enum Order {
        March(u8),
    }

    fsm! {
        #[fsm(serde)]
        pub machine Soldier;
        states { Busy }
        events Order;
        transitions { Busy + March(_) => defer }
    }
    let mut soldier = Soldier::new();
    soldier.send(Order::March(2));
    assert_round_trips(&soldier);
}

#[test]
fn a_machine_can_be_part_of_a_larger_save() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct World {
        heroes: Vec<super::hero::Hero>,
        day: u8,
    }
    let heroes = vec![super::hero::busy(), Default::default()];
    assert_round_trips(&World { heroes, day: 3 });
}

#[test]
fn options_may_differ_between_writing_and_reading() {
    fn seven() -> u8 {
        7
    }

    fsm! {
        #[fsm(serde)]
        machine Scout;
        states {
            Look {
                #[serde(rename(serialize = "out", deserialize = "in"), alias = "out")]
                range: u8 = 1,
                #[serde(skip_serializing, default = "seven")]
                luck: u8 = 2,
                #[serde(skip_deserializing)]
                steps: u8 = 3,
            },
        }
        transitions {}
    }
    let look = |range, luck, steps| Scout::starting_in(ScoutState::Look { range, luck, steps });
    let mut save = to_value(look(4, 5, 6)).unwrap();
    assert_eq!(
        save["fsm"]["active"]["Look"]["fields"],
        json!({ "out": 4, "steps": 6 })
    );
    for format in Format::ALL {
        assert_eq!(format.carry::<Scout>(&look(4, 5, 6)), look(4, 7, 3));
    }
    save["fsm"]["active"]["Look"]["fields"] = json!({ "in": 8, "luck": 9 });
    assert_eq!(
        serde_json::from_value::<Scout>(save).unwrap(),
        look(8, 9, 3)
    );
}

#[test]
fn a_skipped_none_is_not_taken_for_a_new_field() {
    fsm! {
        #[fsm(serde)]
        machine Gun;
        states {
            Armed {
                #[serde(skip_serializing_if = "Option::is_none")]
                ammo: Option<u32> = Some(6),
            },
        }
        transitions {}
    }
    let gun = Gun::starting_in(GunState::Armed { ammo: None });
    let armed = &to_value(&gun).unwrap()["fsm"]["active"]["Armed"];
    assert_eq!(
        (&armed["fields"], &armed["skipped"]),
        (&json!(null), &json!(["ammo"]))
    );
    assert_round_trips(&gun);
}

#[test]
fn ids_may_have_the_users_own_derives() {
    fsm! {
        #[fsm(serde)]
        machine Door;
        #[fsm(id(derive(Serialize, Deserialize), serde(rename_all = "lowercase")))]
        states { Shut, Open { from: DoorStateId } }
        transitions { Shut if true => Open { from: DoorStateId::Shut } }
    }
    let mut door = Door::new();
    door.settle();
    assert_eq!(
        to_value(&door).unwrap()["fsm"]["active"]["Open"]["fields"]["from"],
        "shut"
    );
    assert_round_trips(&door);
}
