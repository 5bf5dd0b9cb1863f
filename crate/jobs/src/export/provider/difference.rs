//! How a copy differs from the original.

use ajar_engine::report::{SchemaPlace, plain_data};

plain_data! {
    pub struct Difference {
        pub place: SchemaPlace,
        pub kind: DifferenceKind,
        /// The copy allows something that the original rejects. Otherwise it only allows less.
        pub is_loss: bool,
        /// A payload that the copy allows and the original rejects, if one was found.
        pub witness: Option<String>,
    }

    /// Each is worded by `difference.<kind>`.
    #[serde(tag = "kind")]
    #[derive(Hash)]
    pub enum DifferenceKind {
        /// Optional keys that the model must now send, as `null` where it would have left them out.
        NullForAbsent { keys: Vec<String> },
        Dropped { keyword: String },
        /// A `oneOf` whose branches may overlap became `anyOf`.
        Overlap,
        /// A union became one schema that has the keys of all its branches.
        Flattened { keyword: &'static str },
        /// A map or free-form object is sent as a string of JSON.
        JsonText,
        /// A `format` is only described. Validators do not assert it by default, so it is no loss.
        Format { format: String },
        /// An object takes more keys than it declares, and the model can send only those.
        OtherKeys,
        /// An object declares no keys, so the model can only send `{}`.
        Empty,
        /// A value of any type can only be a scalar.
        OnlyScalars,
        /// An optional key that can have no value, as where a recursion ends.
        LeftOut { key: String },
        /// A value with no `type` gets the ones that its keywords speak of.
        AssumedType { types: Vec<&'static str> },
        /// The model can use the keys of one branch of an `anyOf`, and not of several at once.
        OneBranch,
        /// A `nullable: true` that means nothing in this schema, and so is not carried over.
        IdleNullable,
        /// Of a list, only each tool's name, description and schema are copied.
        OnlyDefinitions,
        Unrolled { levels: usize },
    }
}

impl DifferenceKind {
    /// Whether the offered validator undoes it.
    pub fn is_encoding(&self) -> bool {
        matches!(self, Self::NullForAbsent { .. } | Self::JsonText)
    }

    /// The keyword that it is about, unless it is about a whole subschema.
    pub(super) fn keyword(&self) -> Option<&str> {
        match self {
            Self::Dropped { keyword } => Some(keyword),
            Self::Flattened { keyword } => Some(keyword),
            Self::Overlap => Some("oneOf"),
            Self::OneBranch => Some("anyOf"),
            Self::Format { .. } => Some("format"),
            _ => None,
        }
    }
}
