//! The formats that saves are tested in.

use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Json,
    Ron,
    NamedRon,
    Toml,
    Yaml,
    Postcard,
    Bincode,
    Bitcode,
    Cbor,
    /// The keys of structs are numbers.
    PackedCbor,
    MessagePack,
    NamedMessagePack,
}

fn text(error: impl ToString) -> String {
    error.to_string()
}

impl Format {
    pub const ALL: [Self; 12] = [
        Self::Json,
        Self::Ron,
        Self::NamedRon,
        Self::Toml,
        Self::Yaml,
        Self::Postcard,
        Self::Bincode,
        Self::Bitcode,
        Self::Cbor,
        Self::PackedCbor,
        Self::MessagePack,
        Self::NamedMessagePack,
    ];

    /// Whether it writes the names of a struct's fields.
    pub fn has_names(self) -> bool {
        use Format::*;
        !matches!(
            self,
            Postcard | Bincode | Bitcode | PackedCbor | MessagePack
        )
    }

    /// Whether its errors keep their messages.
    pub fn explains(self) -> bool {
        !matches!(self, Self::Postcard | Self::Bitcode)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Ron => "ron",
            Self::NamedRon => "named.ron",
            Self::Toml => "toml",
            Self::Yaml => "yaml",
            Self::Postcard => "postcard",
            Self::Bincode => "bincode",
            Self::Bitcode => "bitcode",
            Self::Cbor => "cbor",
            Self::PackedCbor => "packed.cbor",
            Self::MessagePack => "msgpack",
            Self::NamedMessagePack => "named.msgpack",
        }
    }

    pub fn save(self, value: &impl Serialize) -> Result<Vec<u8>, String> {
        let bytes = String::into_bytes;
        match self {
            Self::Json => serde_json::to_vec_pretty(value).map_err(text),
            Self::Ron | Self::NamedRon => {
                let config = ron::ser::PrettyConfig::new().struct_names(self == Self::NamedRon);
                let save = ron::ser::to_string_pretty(value, config.new_line("\n"));
                save.map(bytes).map_err(text)
            }
            Self::Toml => toml::to_string(value).map(bytes).map_err(text),
            Self::Yaml => serde_norway::to_string(value).map(bytes).map_err(text),
            Self::Postcard => postcard::to_allocvec(value).map_err(text),
            Self::Bincode => bincode::serialize(value).map_err(text),
            // It panics on what it can't write.
            Self::Bitcode => {
                let save = std::panic::AssertUnwindSafe(|| bitcode::serialize(value));
                std::panic::catch_unwind(save)
                    .or(Err("a panic"))?
                    .map_err(text)
            }
            Self::Cbor => {
                let mut save = Vec::new();
                ciborium::into_writer(value, &mut save).map_err(text)?;
                Ok(save)
            }
            Self::PackedCbor => serde_cbor::ser::to_vec_packed(value).map_err(text),
            Self::MessagePack => rmp_serde::to_vec(value).map_err(text),
            Self::NamedMessagePack => rmp_serde::to_vec_named(value).map_err(text),
        }
    }

    pub fn load<T: DeserializeOwned>(self, save: &[u8]) -> Result<T, String> {
        match self {
            Self::Json => serde_json::from_slice(save).map_err(text),
            Self::Ron | Self::NamedRon => ron::de::from_bytes(save).map_err(text),
            Self::Toml => toml::from_slice(save).map_err(text),
            Self::Yaml => serde_norway::from_slice(save).map_err(text),
            Self::Postcard => postcard::from_bytes(save).map_err(text),
            Self::Bincode => bincode::deserialize(save).map_err(text),
            Self::Bitcode => bitcode::deserialize(save).map_err(text),
            Self::Cbor => ciborium::from_reader(save).map_err(text),
            Self::PackedCbor => serde_cbor::from_slice(save).map_err(text),
            Self::MessagePack | Self::NamedMessagePack => rmp_serde::from_slice(save).map_err(text),
        }
    }

    /// Saves one value and loads the save as another, or as the same.
    pub fn carry<T: DeserializeOwned>(self, value: &impl Serialize) -> Result<T, String> {
        self.load(&self.save(value)?)
    }
}
