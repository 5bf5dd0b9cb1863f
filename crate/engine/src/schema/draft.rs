//! The drafts, and the one table of which keywords each knows and where subschemas live.

use std::sync::LazyLock;

use Draft::{Draft4, Draft6, Draft7, Draft2019, Draft2020};
use serde::{Deserialize, Serialize};

use crate::json::{Kind, Name, Node, NodeId, Tape, Text};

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

/// A draft, less any vocabularies that a custom meta-schema leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub draft: Draft,
    pub flavour: Flavour,
    vocabularies: u8,
}

/// Whose reading of the drafts it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flavour {
    #[default]
    Standard,
    /// `nullable` adds `null` to a `type`.
    OpenApi,
    /// `nullable` admits `null`, whatever else the subschema says.
    Gemini,
    /// As OpenAPI, and the siblings of a `$ref` always count.
    Ajv,
    /// `dependencies` ends with draft 7.
    PythonJsonschema,
}

const CORE: u8 = 1;
const APPLICATOR: u8 = 2;
const UNEVALUATED: u8 = 4;
const VALIDATION: u8 = 8;
const FORMAT: u8 = 16;
const FORMAT_ASSERTION: u8 = 32;

impl Dialect {
    pub fn standard(draft: Draft) -> Self {
        Self { draft, flavour: Flavour::Standard, vocabularies: !FORMAT_ASSERTION }
    }

    pub fn core_only(draft: Draft) -> Self {
        Self { vocabularies: CORE, ..Self::standard(draft) }
    }

    /// This dialect with one more vocabulary, or nothing if the vocabulary is not a standard one.
    pub fn with_vocabulary(self, uri: &str, required: bool) -> Option<Self> {
        let (draft, name) = uri.strip_prefix("https://json-schema.org/draft/")?.split_once("/vocab/")?;
        let added = match (draft, name) {
            ("2019-09", "applicator") => APPLICATOR | UNEVALUATED,
            ("2019-09", "format") if required => FORMAT | FORMAT_ASSERTION,
            (_, "applicator") => APPLICATOR,
            (_, "unevaluated") => UNEVALUATED,
            (_, "validation") => VALIDATION,
            (_, "format" | "format-annotation") => FORMAT,
            (_, "format-assertion") => FORMAT | FORMAT_ASSERTION,
            (_, "core" | "meta-data" | "content") => CORE,
            _ => return None,
        };
        Some(Self { vocabularies: self.vocabularies | added, ..self })
    }

    pub fn flavoured(self, flavour: Flavour) -> Self {
        Self { flavour, ..self }
    }

    pub fn asserts_format(self) -> bool {
        self.vocabularies & FORMAT_ASSERTION != 0
    }

    #[inline(always)]
    pub fn knows(self, keyword: &Keyword) -> bool {
        keyword.since <= self.draft
            && self.draft <= keyword.until
            && self.vocabularies & keyword.vocabulary != 0
            && !(self.flavour == Flavour::PythonJsonschema && keyword.is_retired_in(self.draft))
    }

    pub fn keyword(self, name: &str) -> Option<&'static Keyword> {
        Keyword::named(name).filter(|keyword| self.knows(keyword))
    }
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

impl Holds {
    /// The nodes of the subschemas in a keyword's value.
    #[inline(always)]
    pub fn subschemas(self, tape: &Tape, value: NodeId) -> impl Iterator<Item = NodeId> {
        let mut one = (self == Self::Schemas && tape.kind(value) != Kind::Array).then_some(value);
        let (has_many, mut many) = (self != Self::Data && one.is_none(), tape.children(value));
        std::iter::from_fn(
            #[inline(always)]
            move || if has_many { many.next() } else { one.take() },
        )
    }
}

#[derive(Debug)]
pub struct Keyword {
    pub name: &'static str,
    pub holds: Holds,
    since: Draft,
    until: Draft,
    vocabulary: u8,
}

/// The keywords by the top of their hashes, each in the first free slot from there on.
static BY_HASH: LazyLock<Vec<Option<(Name, &Keyword)>>> = LazyLock::new(|| {
    let mut slots = vec![None; 256 + Keyword::ALL.len()];
    for keyword in Keyword::ALL {
        let name = Text::from(keyword.name);
        let free = slots[name.hash() as usize >> 24..].iter_mut().find(|slot| slot.is_none());
        *free.expect("there are slots to spare") = Some((Name::new(name), keyword));
    }
    slots
});

impl Keyword {
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = Text::from(name);
        let mut slots = BY_HASH[name.hash() as usize >> 24..].iter().map_while(Option::as_ref);
        slots.find(|slot| slot.0.text().equals(name)).map(|slot| slot.1)
    }

    /// The one that a key is. The first slot tried mostly settles it.
    #[inline(always)]
    pub fn at(tape: &Tape, key: NodeId, node: &Node) -> Option<&'static Self> {
        let (name, keyword) = BY_HASH[node.hash() as usize >> 24].as_ref()?;
        if tape.is_plainly(node, name) { Some(keyword) } else { Self::named(tape.text(key)) }
    }

    /// Whether it gives a subschema a name, in some draft.
    #[inline(always)]
    pub fn identifies(&self) -> bool {
        self.holds == Holds::Data
            && self.vocabulary == CORE
            && matches!(self.name, "id" | "$id" | "$anchor" | "$dynamicAnchor" | "$recursiveAnchor")
    }

    /// 2019-09 split `dependencies` in two and allows it still, for compatibility. Ajv and most others honour it.
    pub fn is_retired_in(&self, draft: Draft) -> bool {
        self.name == "dependencies" && draft >= Draft2019
    }

    /// Whether it can make a value fail, other than by being a reference.
    pub fn asserts(&self) -> bool {
        self.vocabulary != CORE
    }
}

macro_rules! keywords {
    ($($name:literal $holds:ident $vocabulary:ident $since:ident $until:ident,)*) => {
        impl Keyword {
            pub const ALL: &[Self] = &[$(
                Self { name: $name, holds: Holds::$holds, vocabulary: $vocabulary, since: $since, until: $until }
            ),*];
        }
    };
}

keywords! {
    "type"                  Data      VALIDATION  Draft4    Draft2020,
    "description"           Data      CORE        Draft4    Draft2020,
    "properties"            SchemaMap APPLICATOR  Draft4    Draft2020,
    "required"              Data      VALIDATION  Draft4    Draft2020,
    "additionalProperties"  Schemas   APPLICATOR  Draft4    Draft2020,
    "items"                 Schemas   APPLICATOR  Draft4    Draft2020,
    "enum"                  Data      VALIDATION  Draft4    Draft2020,
    "const"                 Data      VALIDATION  Draft6    Draft2020,
    "$ref"                  Data      CORE        Draft4    Draft2020,
    "title"                 Data      CORE        Draft4    Draft2020,
    "default"               Data      CORE        Draft4    Draft2020,
    "examples"              Data      CORE        Draft6    Draft2020,
    "minimum"               Data      VALIDATION  Draft4    Draft2020,
    "maximum"               Data      VALIDATION  Draft4    Draft2020,
    "exclusiveMinimum"      Data      VALIDATION  Draft4    Draft2020,
    "exclusiveMaximum"      Data      VALIDATION  Draft4    Draft2020,
    "multipleOf"            Data      VALIDATION  Draft4    Draft2020,
    "minLength"             Data      VALIDATION  Draft4    Draft2020,
    "maxLength"             Data      VALIDATION  Draft4    Draft2020,
    "pattern"               Data      VALIDATION  Draft4    Draft2020,
    "format"                Data      FORMAT      Draft4    Draft2020,
    "prefixItems"           Schemas   APPLICATOR  Draft2020 Draft2020,
    "additionalItems"       Schemas   APPLICATOR  Draft4    Draft2019,
    "unevaluatedItems"      Schemas   UNEVALUATED Draft2019 Draft2020,
    "contains"              Schemas   APPLICATOR  Draft6    Draft2020,
    "minContains"           Data      VALIDATION  Draft2019 Draft2020,
    "maxContains"           Data      VALIDATION  Draft2019 Draft2020,
    "minItems"              Data      VALIDATION  Draft4    Draft2020,
    "maxItems"              Data      VALIDATION  Draft4    Draft2020,
    "uniqueItems"           Data      VALIDATION  Draft4    Draft2020,
    "patternProperties"     SchemaMap APPLICATOR  Draft4    Draft2020,
    "unevaluatedProperties" Schemas   UNEVALUATED Draft2019 Draft2020,
    "propertyNames"         Schemas   APPLICATOR  Draft6    Draft2020,
    "minProperties"         Data      VALIDATION  Draft4    Draft2020,
    "maxProperties"         Data      VALIDATION  Draft4    Draft2020,
    "dependencies"          SchemaMap APPLICATOR  Draft4    Draft2020,
    "dependentRequired"     Data      VALIDATION  Draft2019 Draft2020,
    "dependentSchemas"      SchemaMap APPLICATOR  Draft2019 Draft2020,
    "allOf"                 Schemas   APPLICATOR  Draft4    Draft2020,
    "anyOf"                 Schemas   APPLICATOR  Draft4    Draft2020,
    "oneOf"                 Schemas   APPLICATOR  Draft4    Draft2020,
    "not"                   Schemas   APPLICATOR  Draft4    Draft2020,
    "if"                    Schemas   APPLICATOR  Draft7    Draft2020,
    "then"                  Schemas   APPLICATOR  Draft7    Draft2020,
    "else"                  Schemas   APPLICATOR  Draft7    Draft2020,
    "$schema"               Data      CORE        Draft4    Draft2020,
    "id"                    Data      CORE        Draft4    Draft4,
    "$id"                   Data      CORE        Draft6    Draft2020,
    "$anchor"               Data      CORE        Draft2019 Draft2020,
    "$defs"                 SchemaMap CORE        Draft2019 Draft2020,
    "definitions"           SchemaMap CORE        Draft4    Draft2020,
    "$recursiveRef"         Data      CORE        Draft2019 Draft2019,
    "$recursiveAnchor"      Data      CORE        Draft2019 Draft2019,
    "$dynamicRef"           Data      CORE        Draft2020 Draft2020,
    "$dynamicAnchor"        Data      CORE        Draft2020 Draft2020,
    "$comment"              Data      CORE        Draft7    Draft2020,
    "contentSchema"         Schemas   CORE        Draft2019 Draft2020,
}
