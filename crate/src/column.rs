//! A column of the table: one way of judging the payloads.

use serde::{Deserialize, Serialize};

use crate::export::provider::{Profile, Provider};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged, try_from = "Fields")]
pub enum Column {
    Mode(Mode),
    /// A library, by the name of a [`Runtime`](crate::runtime::Runtime). Under any other name, its cells are `unknown`.
    Runtime {
        runtime: String,
    },
    /// A provider's copy of the schema.
    Provider(Profile),
}

impl Column {
    /// Whether they differ at most in switches that do nothing.
    pub fn judges_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Mode(a), Self::Mode(b)) if a.types != Types::Controlled => {
                Mode { convert: b.convert, ..*a } == *b
            }
            _ => self == other,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Mode {
    pub keys: Keys,
    pub types: Types,
    /// Which conversions `controlled` makes.
    pub convert: Conversions,
    pub assert_format: bool,
    /// Refuses `1.0` for `integer`.
    pub strict_integers: bool,
}

impl Mode {
    pub fn new(keys: Keys, types: Types) -> Self {
        Self { keys, types, convert: Conversions::ALL, assert_format: false, strict_integers: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Keys {
    AsWritten,
    Open,
    ClosedRoot,
    Closed,
    Strip,
}

impl Keys {
    pub const ALL: [Self; 5] = [Self::AsWritten, Self::Open, Self::ClosedRoot, Self::Closed, Self::Strip];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Types {
    Strict,
    Controlled,
    Loose,
    Unchecked,
}

impl Types {
    pub const ALL: [Self; 4] = [Self::Strict, Self::Controlled, Self::Loose, Self::Unchecked];
}

/// The conversions that lose nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Conversions {
    /// A string that is exactly a JSON number.
    #[serde(default = "on")]
    pub numbers: bool,
    /// `"true"` and `"false"`.
    #[serde(default = "on")]
    pub booleans: bool,
    /// A string that holds a JSON object or array.
    #[serde(default = "on")]
    pub json: bool,
    /// `null` for a declared optional key that cannot be null.
    #[serde(default = "on")]
    pub nulls: bool,
}

impl Conversions {
    pub const ALL: Self = Self { numbers: true, booleans: true, json: true, nulls: true };
}

fn on() -> bool {
    true
}

/// A column as written. Reading it field by field lets an error name the field.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fields {
    runtime: Option<String>,
    provider: Option<Provider>,
    #[serde(default)]
    drop: Vec<String>,
    keys: Option<Keys>,
    types: Option<Types>,
    convert: Option<Conversions>,
    #[serde(default)]
    assert_format: bool,
    #[serde(default)]
    strict_integers: bool,
}

impl TryFrom<Fields> for Column {
    type Error = &'static str;

    fn try_from(fields: Fields) -> Result<Self, Self::Error> {
        match (fields.runtime, fields.provider, fields.keys, fields.types) {
            (Some(runtime), None, None, None) => Ok(Self::Runtime { runtime }),
            (None, Some(provider), None, None) => Ok(Self::Provider(Profile { provider, drop: fields.drop })),
            (None, None, Some(keys), Some(types)) => Ok(Self::Mode(Mode {
                keys,
                types,
                convert: fields.convert.unwrap_or(Conversions::ALL),
                assert_format: fields.assert_format,
                strict_integers: fields.strict_integers,
            })),
            _ => Err("a column needs either `keys` and `types`, or `runtime`, or `provider`"),
        }
    }
}
