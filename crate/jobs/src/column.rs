//! A column of the table: one way of judging the payloads.

use ajar_engine::mode::{Conversions, Keys, Mode, Types};
use ajar_input::workspace::SchemaSource;
use serde::{Deserialize, Serialize};

use crate::export::provider::{Profile, Provider, decodings};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged, try_from = "Fields")]
pub enum Column {
    Mode(Mode),
    /// A library, by the name of a [`Runtime`](crate::predict::Runtime). Under any other name, its cells are `unknown`.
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

    /// The column for code to enforce. For a provider's, that is `closed`, undoing only what its copy had to encode.
    pub fn for_validator(&self, source: &SchemaSource) -> Self {
        let Self::Provider(profile) = self else { return self.clone() };
        let convert = source.compile().map(|schema| decodings(&schema, profile)).unwrap_or_default();
        Self::Mode(match convert == Conversions::default() {
            true => Mode::new(Keys::Closed, Types::Strict),
            false => Mode { convert, ..Mode::new(Keys::Closed, Types::Controlled) },
        })
    }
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
