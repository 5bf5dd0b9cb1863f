//! The libraries that a column can stand for. This module knows what each makes of a schema, a pattern and a scalar;
//! `eval/runtime` applies that as the evaluator walks. `tests/runtimes` holds it all against the real libraries.

pub mod formats;
pub mod javascript;
pub mod patterns;
pub mod pydantic;

use serde::{Deserialize, Serialize};

use crate::{report::plain_data, schema::Flavour};

pub use patterns::predict_match;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Runtime {
    Ajv,
    AjvCoerce,
    AjvStrip,
    Zod,
    ZodStrict,
    ZodCoerce,
    Pydantic,
    PydanticForbid,
    PydanticStrict,
    PythonJsonschema,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Ajv,
    Zod,
    Pydantic,
    PythonJsonschema,
}

plain_data! {
    /// Why a library does something that the schema would not lead one to expect.
    #[derive(Copy)]
    pub enum Surprise {
        Double,
        FloatMultiple,
        PythonDollar,
        UnicodeDigits,
        AjvCoerces,
        AjvCoercesNull,
        AjvKeepsFailedBranch,
        AjvStripsMap,
        AjvStripsInBranch,
        ZodStrips,
        ZodStripsClosed,
        ZodFirstBranch,
        ZodSafeInteger,
        ZodCoerceString,
        ZodCoerceNumber,
        ZodCoerceBoolean,
        PydanticIgnores,
        PydanticLax,
PydanticFactory,
        PydanticBoolean,
        PydanticStrictInteger,
        ChecksFormat,
    }
}

impl Runtime {
    pub fn named(name: &str) -> Option<Self> {
        Self::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name)).ok()
    }

    pub fn library(self) -> Library {
        match self {
            Self::Ajv | Self::AjvCoerce | Self::AjvStrip => Library::Ajv,
            Self::Zod | Self::ZodStrict | Self::ZodCoerce => Library::Zod,
            Self::Pydantic | Self::PydanticForbid | Self::PydanticStrict => Library::Pydantic,
            Self::PythonJsonschema => Library::PythonJsonschema,
        }
    }

    /// Whether it changes the value as it goes, so that its verdict and its value come from one walk.
    pub fn edits(self) -> bool {
        !matches!(self, Self::Ajv | Self::PythonJsonschema)
    }

    /// How it reads a schema, if not as Ajar does.
    pub fn flavour(self) -> Option<Flavour> {
        match self.library() {
            Library::Ajv => Some(Flavour::Ajv),
            Library::PythonJsonschema => Some(Flavour::PythonJsonschema),
            Library::Zod | Library::Pydantic => None,
        }
    }
}

impl Library {
    pub fn is_javascript(self) -> bool {
        matches!(self, Self::Ajv | Self::Zod)
    }

    /// Whether it takes `value` for a multiple of `divisor`, in its own floating-point arithmetic.
    pub fn is_multiple(self, value: f64, divisor: f64) -> bool {
        let quotient = value / divisor;
        match self {
            // Ajv compares with `parseInt`, which reads 1e21 as 1.
            Self::Ajv => quotient.fract() == 0.0 && quotient.abs() < 1e21,
            Self::Zod => {
                (quotient - (quotient + 0.5).floor()).abs() < 4.0 * f64::EPSILON * quotient.abs().max(1.0)
            }
            Self::Pydantic => (value - quotient.round() * divisor).abs() <= 1e-9,
            Self::PythonJsonschema => quotient.fract() == 0.0,
        }
    }
}
