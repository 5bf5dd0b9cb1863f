//! How Ajar's own columns treat keys and types.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Conversions {
    /// A string that is exactly a JSON number.
    #[serde(default = "on")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub numbers: bool,
    /// `"true"` and `"false"`.
    #[serde(default = "on")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub booleans: bool,
    /// A string that holds a JSON object or array.
    #[serde(default = "on")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub json: bool,
    /// `null` for a declared optional key that cannot be null.
    #[serde(default = "on")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub nulls: bool,
}

impl Conversions {
    pub const ALL: Self = Self { numbers: true, booleans: true, json: true, nulls: true };
}

fn on() -> bool {
    true
}
