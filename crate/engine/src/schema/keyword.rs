//! The one table of which keywords each draft knows, and which of them hold subschemas.

use crate::{
    draft::Draft,
    json::{Kind, NodeId, Tape},
};

#[derive(Debug)]
pub struct Keyword {
    pub name: &'static str,
    pub holds: Holds,
    pub(super) vocabulary: Vocabulary,
    since: Draft,
    until: Draft,
}

/// What a keyword's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// A subschema, or an array of them.
    Schemas,
    /// An object whose values are subschemas.
    SchemaMap,
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Vocabulary {
    /// This also stands for the vocabularies of annotations, which check nothing either.
    Core,
    Applicator,
    Unevaluated,
    Validation,
    Format,
}

impl Vocabulary {
    pub const COUNT: usize = 5;
}

impl Holds {
    /// The nodes of the subschemas in a keyword's value.
    pub fn subschemas(self, tape: &Tape, value: NodeId) -> impl Iterator<Item = NodeId> {
        let mut one = (self == Self::Schemas && tape.kind(value) != Kind::Array).then_some(value);
        let (has_many, mut many) = (self != Self::Data && one.is_none(), tape.children(value));
        std::iter::from_fn(move || if has_many { many.next() } else { one.take() })
    }
}

impl Keyword {
    /// Whether it gives a subschema a name, in some draft.
    pub fn identifies(&self) -> bool {
        matches!(self.name, "id" | "$id" | "$anchor" | "$dynamicAnchor" | "$recursiveAnchor")
    }

    pub(super) fn is_in(&self, draft: Draft) -> bool {
        (self.since..=self.until).contains(&draft)
    }

    /// 2019-09 split `dependencies` in two, and allows it still for compatibility.
    pub fn is_retired_in(&self, draft: Draft) -> bool {
        self.name == "dependencies" && draft >= Draft::Draft2019
    }

    /// Whether it can make a value fail, other than by being a reference.
    pub fn asserts(&self) -> bool {
        self.vocabulary != Vocabulary::Core
    }
}

macro_rules! keywords {
    ($($name:literal $holds:ident $vocabulary:ident $since:ident $until:ident,)*) => {
        impl Keyword {
            pub const ALL: &[Self] = &[$(keywords!(@one $name $holds $vocabulary $since $until)),*];

            pub fn named(name: &str) -> Option<&'static Self> {
                match name {
                    $($name => Some(&keywords!(@one $name $holds $vocabulary $since $until)),)*
                    _ => None,
                }
            }
        }
    };
    (@one $name:literal $holds:ident $vocabulary:ident $since:ident $until:ident) => {
        Keyword {
            name: $name,
            holds: Holds::$holds,
            vocabulary: Vocabulary::$vocabulary,
            since: Draft::$since,
            until: Draft::$until,
        }
    };
}

// Each row gives the name, what it holds, its vocabulary, and the first and last draft that know it.
keywords! {
    "type"                  Data      Validation  Draft4    Draft2020,
    "description"           Data      Core        Draft4    Draft2020,
    "properties"            SchemaMap Applicator  Draft4    Draft2020,
    "required"              Data      Validation  Draft4    Draft2020,
    "additionalProperties"  Schemas   Applicator  Draft4    Draft2020,
    "items"                 Schemas   Applicator  Draft4    Draft2020,
    "enum"                  Data      Validation  Draft4    Draft2020,
    "const"                 Data      Validation  Draft6    Draft2020,
    "$ref"                  Data      Core        Draft4    Draft2020,
    "title"                 Data      Core        Draft4    Draft2020,
    "default"               Data      Core        Draft4    Draft2020,
    "examples"              Data      Core        Draft6    Draft2020,
    "minimum"               Data      Validation  Draft4    Draft2020,
    "maximum"               Data      Validation  Draft4    Draft2020,
    "exclusiveMinimum"      Data      Validation  Draft4    Draft2020,
    "exclusiveMaximum"      Data      Validation  Draft4    Draft2020,
    "multipleOf"            Data      Validation  Draft4    Draft2020,
    "minLength"             Data      Validation  Draft4    Draft2020,
    "maxLength"             Data      Validation  Draft4    Draft2020,
    "pattern"               Data      Validation  Draft4    Draft2020,
    "format"                Data      Format      Draft4    Draft2020,
    "prefixItems"           Schemas   Applicator  Draft2020 Draft2020,
    "additionalItems"       Schemas   Applicator  Draft4    Draft2019,
    "unevaluatedItems"      Schemas   Unevaluated Draft2019 Draft2020,
    "contains"              Schemas   Applicator  Draft6    Draft2020,
    "minContains"           Data      Validation  Draft2019 Draft2020,
    "maxContains"           Data      Validation  Draft2019 Draft2020,
    "minItems"              Data      Validation  Draft4    Draft2020,
    "maxItems"              Data      Validation  Draft4    Draft2020,
    "uniqueItems"           Data      Validation  Draft4    Draft2020,
    "patternProperties"     SchemaMap Applicator  Draft4    Draft2020,
    "unevaluatedProperties" Schemas   Unevaluated Draft2019 Draft2020,
    "propertyNames"         Schemas   Applicator  Draft6    Draft2020,
    "minProperties"         Data      Validation  Draft4    Draft2020,
    "maxProperties"         Data      Validation  Draft4    Draft2020,
    "dependencies"          SchemaMap Applicator  Draft4    Draft2020,
    "dependentRequired"     Data      Validation  Draft2019 Draft2020,
    "dependentSchemas"      SchemaMap Applicator  Draft2019 Draft2020,
    "allOf"                 Schemas   Applicator  Draft4    Draft2020,
    "anyOf"                 Schemas   Applicator  Draft4    Draft2020,
    "oneOf"                 Schemas   Applicator  Draft4    Draft2020,
    "not"                   Schemas   Applicator  Draft4    Draft2020,
    "if"                    Schemas   Applicator  Draft7    Draft2020,
    "then"                  Schemas   Applicator  Draft7    Draft2020,
    "else"                  Schemas   Applicator  Draft7    Draft2020,
    "$schema"               Data      Core        Draft4    Draft2020,
    "id"                    Data      Core        Draft4    Draft4,
    "$id"                   Data      Core        Draft6    Draft2020,
    "$anchor"               Data      Core        Draft2019 Draft2020,
    "$defs"                 SchemaMap Core        Draft2019 Draft2020,
    "definitions"           SchemaMap Core        Draft4    Draft2020,
    "$recursiveRef"         Data      Core        Draft2019 Draft2019,
    "$recursiveAnchor"      Data      Core        Draft2019 Draft2019,
    "$dynamicRef"           Data      Core        Draft2020 Draft2020,
    "$dynamicAnchor"        Data      Core        Draft2020 Draft2020,
    "$comment"              Data      Core        Draft7    Draft2020,
    "contentSchema"         Schemas   Core        Draft2019 Draft2020,
}
