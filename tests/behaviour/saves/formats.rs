//! The formats that saves are tested in, and each way of reading them.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Json,
    /// Through a `Value`, which sorts the keys and owns its strings.
    JsonValue,
    /// Strings last only until the next is read.
    JsonReader,
    Ron,
    RonWithStructNames,
    Postcard,
}

impl Format {
    pub const ALL: [Self; 6] = [
        Self::Json,
        Self::JsonValue,
        Self::JsonReader,
        Self::Ron,
        Self::RonWithStructNames,
        Self::Postcard,
    ];

    pub fn save(self, machine: &impl Serialize) -> Vec<u8> {
        let with_names = ron::ser::PrettyConfig::new().struct_names(true);
        match self {
            Self::Json | Self::JsonReader => serde_json::to_vec(machine).unwrap(),
            Self::JsonValue => serde_json::to_value(machine).unwrap().to_string().into(),
            Self::Ron => ron::to_string(machine).unwrap().into(),
            Self::RonWithStructNames => ron::ser::to_string_pretty(machine, with_names)
                .unwrap()
                .into(),
            Self::Postcard => postcard::to_allocvec(machine).unwrap(),
        }
    }

    pub fn load<M: DeserializeOwned>(self, save: &[u8]) -> Result<M, String> {
        fn text(error: impl ToString) -> String {
            error.to_string()
        }
        match self {
            Self::Json => serde_json::from_slice(save).map_err(text),
            Self::JsonValue => serde_json::from_slice(save)
                .and_then(serde_json::from_value)
                .map_err(text),
            Self::JsonReader => serde_json::from_reader(save).map_err(text),
            Self::Ron | Self::RonWithStructNames => ron::de::from_bytes(save).map_err(text),
            Self::Postcard => postcard::from_bytes(save).map_err(text),
        }
    }

    /// Saves one machine and loads the save as another, or as the same.
    #[track_caller]
    pub fn carry<M: DeserializeOwned>(self, machine: &impl Serialize) -> M {
        let save = self.save(machine);
        match self.load(&save) {
            Ok(loaded) => loaded,
            Err(error) => panic!("{self:?}: {error}\n{}", String::from_utf8_lossy(&save)),
        }
    }
}

#[track_caller]
pub fn assert_round_trips<M: Serialize + DeserializeOwned + PartialEq + Debug>(machine: &M) {
    for format in Format::ALL {
        assert_eq!(&format.carry::<M>(machine), machine, "{format:?}");
    }
}
