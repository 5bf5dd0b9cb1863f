//! The drafts of JSON Schema.

use Draft::{Draft4, Draft6, Draft7, Draft2019, Draft2020};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Draft {
    #[serde(rename = "4")]
    Draft4,
    #[serde(rename = "6")]
    Draft6,
    #[serde(rename = "7")]
    Draft7,
    #[serde(rename = "2019-09")]
    Draft2019,
    #[default]
    #[serde(rename = "2020-12")]
    Draft2020,
}

impl Draft {
    pub const ALL: [Self; 5] = [Draft4, Draft6, Draft7, Draft2019, Draft2020];

    pub fn meta_uri(self) -> &'static str {
        match self {
            Draft4 => "http://json-schema.org/draft-04/schema",
            Draft6 => "http://json-schema.org/draft-06/schema",
            Draft7 => "http://json-schema.org/draft-07/schema",
            Draft2019 => "https://json-schema.org/draft/2019-09/schema",
            Draft2020 => "https://json-schema.org/draft/2020-12/schema",
        }
    }

    /// The draft that a `$schema` names. People mix up `http` and `https`, and no draft is told apart by that.
    pub fn named_by(uri: &str) -> Option<Self> {
        let uri = bare(uri);
        Self::ALL.into_iter().find(|draft| bare(draft.meta_uri()) == uri)
    }

    /// Whether a `$schema` is the old address that stood for whichever draft was current.
    pub fn is_unversioned(uri: &str) -> bool {
        bare(uri) == "json-schema.org/schema"
    }

    /// Until 2019-09, everything beside a `$ref` is ignored.
    pub fn ignores_ref_siblings(self) -> bool {
        self <= Draft7
    }
}

fn bare(uri: &str) -> &str {
    uri.strip_prefix("https://").or(uri.strip_prefix("http://")).unwrap_or(uri).trim_end_matches(['#', '/'])
}
