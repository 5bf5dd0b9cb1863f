//! What each provider accepts, as dated data. It comes from the vendors' documentation, their SDKs' source and public
//! error reports, and none of it was tried against a live API. docs/export.md names the sources.

use ajar_engine::report::plain_data;

use super::{Measure, Profile, Provider};

/// When these rules were last compared with their sources.
const RECORDED: &str = "2027-01-02";

plain_data! {
    #[derive(Copy)]
    pub enum Support {
        Enforced,
        /// The request is accepted. Whether the model is held to it is unconfirmed.
        Accepted,
        /// The request is accepted, and the model is not held to it.
        Ignored,
        /// There is no direct evidence, or the sources conflict. A copy does without it.
        Unconfirmed,
        /// The whole request fails.
        Refused,
    }

    /// A provider's rules, for reading.
    pub struct RuleSheet {
        pub recorded: &'static str,
        pub keywords: Vec<KeywordRule>,
        formats: Vec<&'static str>,
        pub limits: Vec<LimitRule>,
    }

    pub struct KeywordRule { pub keyword: &'static str, pub support: Support }

    pub struct LimitRule { pub measure: Measure, pub limit: usize, pub support: Support }
}

// One letter for each kind of support keeps the tables readable.
const Y: Support = Support::Enforced;
const A: Support = Support::Accepted;
const I: Support = Support::Ignored;
const U: Support = Support::Unconfirmed;
const N: Support = Support::Refused;

/// Keywords, and their support by OpenAI, Anthropic, Gemini's JSON Schema and Gemini's `parameters`.
const KEYWORDS: &[(&str, [Support; 4])] = &[
    ("type properties required items enum anyOf title description", [Y, Y, Y, Y]),
    ("additionalProperties $ref $defs", [Y, Y, Y, N]),
    ("definitions", [Y, Y, U, N]),
    ("const", [Y, Y, I, N]),
    // Gemini reads it as `anyOf`.
    ("oneOf", [N, N, A, U]),
    ("allOf", [N, Y, I, U]),
    ("not uniqueItems contains minContains maxContains", [N, N, I, N]),
    ("if then else dependencies dependentRequired dependentSchemas", [N, U, I, N]),
    ("minimum maximum maxItems", [Y, N, Y, A]),
    ("exclusiveMinimum exclusiveMaximum multipleOf", [Y, N, I, N]),
    ("minLength maxLength", [U, N, I, A]),
    ("pattern", [Y, Y, I, A]),
    ("format", [Y, Y, Y, A]),
    ("minItems", [Y, Y, Y, A]),
    ("prefixItems", [U, U, Y, N]),
    ("minProperties maxProperties", [N, U, I, A]),
    ("propertyNames additionalItems unevaluatedProperties unevaluatedItems", [N, U, I, N]),
    ("patternProperties", [U, U, I, N]),
    ("default", [U, Y, I, I]),
    ("$schema $comment examples readOnly writeOnly deprecated", [U, U, U, N]),
    ("$id $anchor", [U, U, Y, N]),
    ("nullable", [U, U, U, Y]),
    ("propertyOrdering", [U, U, Y, Y]),
    ("example", [U, U, U, I]),
];
const UNLISTED: [Support; 4] = [U, U, I, N];

/// Letters and digits, with some punctuation.
#[derive(Clone, Copy)]
pub struct Names {
    pub punctuation: &'static str,
    pub length: usize,
    /// The first character is a letter or `_`.
    pub starts_as_word: bool,
    pub otherwise: Support,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recursion {
    Anywhere,
    UnderOptionalKeys,
    Nowhere,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Literals {
    Any,
    Scalars,
    StringsAndNumbers,
    NonEmptyStrings,
}

pub struct Rules {
    /// Its column in [`KEYWORDS`].
    column: usize,
    /// Every object has `additionalProperties: false`.
    pub closes_objects: bool,
    /// `required` lists every property.
    pub requires_every_key: bool,
    pub undeclared_required: Support,
    pub empty_objects: Support,
    pub untyped: Support,
    pub arrays_without_items: Support,
    pub type_lists: Support,
    /// Types are written in capitals.
    pub capitalises_types: bool,
    pub enum_beside_type_list: Support,
    pub literals: Literals,
    /// JSON output that is not an object.
    pub output_roots: Support,
    pub refused_at_root: &'static [&'static str],
    /// A keyword that asserts, beside `anyOf`.
    pub union_siblings: Support,
    pub description_beside_reference: Support,
    pub others_beside_reference: Support,
    pub recursion: Recursion,
    formats: &'static str,
    other_formats: Support,
    /// What a pattern may not contain.
    refused_in_patterns: &'static [&'static str],
    /// From here up, a count in `{n,m}` is unconfirmed.
    large_repeat: Option<usize>,
    pub largest_min_items: usize,
    pub tool_names: Names,
    pub key_names: Option<Names>,
    pub limits: &'static [LimitRule],
    /// The limits are summed over all the tools of a request.
    pub limits_are_shared: bool,
}

const fn limit(measure: Measure, limit: usize, support: Support) -> LimitRule {
    LimitRule { measure, limit, support }
}

const OPENAI: Rules = Rules {
    column: 0,
    closes_objects: true,
    requires_every_key: true,
    undeclared_required: U,
    empty_objects: Y,
    untyped: N,
    arrays_without_items: N,
    type_lists: Y,
    capitalises_types: false,
    enum_beside_type_list: Y,
    literals: Literals::Any,
    output_roots: N,
    refused_at_root: &["anyOf", "oneOf", "allOf", "enum", "not"],
    union_siblings: Y,
    description_beside_reference: N,
    others_beside_reference: N,
    recursion: Recursion::Anywhere,
    formats: "date-time time date duration email hostname ipv4 ipv6 uuid",
    other_formats: N,
    refused_in_patterns: &["(?=", "(?!", "(?<=", "(?<!"],
    large_repeat: None,
    largest_min_items: usize::MAX,
    tool_names: Names { punctuation: "_-", length: 64, starts_as_word: false, otherwise: N },
    key_names: None,
    limits: &[
        limit(Measure::Properties, 5000, N),
        limit(Measure::ObjectDepth, 10, N),
        limit(Measure::EnumValues, 1000, N),
        limit(Measure::Characters, 120_000, N),
        limit(Measure::LongEnum, 15_000, N),
    ],
    limits_are_shared: false,
};

/// A string enum of more values than this is held to [`Measure::LongEnum`].
pub const LONG_ENUM: usize = 250;

const ANTHROPIC: Rules = Rules {
    column: 1,
    requires_every_key: false,
    untyped: U,
    arrays_without_items: U,
    enum_beside_type_list: N,
    literals: Literals::Scalars,
    output_roots: U,
    refused_at_root: &["anyOf", "oneOf", "allOf"],
    union_siblings: N,
    description_beside_reference: Y,
    others_beside_reference: U,
    recursion: Recursion::Nowhere,
    formats: "date-time time date duration email hostname ipv4 ipv6 uuid uri",
    refused_in_patterns: &[
        "(?=", "(?!", "(?<=", "(?<!", r"\b", r"\B", r"\k", r"\1", r"\2", r"\3", r"\4", r"\5", r"\6", r"\7",
        r"\8", r"\9",
    ],
    // Anthropic refuses "large" counts and does not say how large.
    large_repeat: Some(256),
    largest_min_items: 1,
    tool_names: Names { otherwise: U, ..OPENAI.tool_names },
    key_names: Some(Names { punctuation: "_.-", length: 64, starts_as_word: false, otherwise: U }),
    limits: &[
        limit(Measure::Tools, 20, N),
        limit(Measure::OptionalKeys, 24, N),
        limit(Measure::Unions, 16, N),
    ],
    limits_are_shared: true,
    ..OPENAI
};

const GEMINI: Rules = Rules {
    column: 2,
    closes_objects: false,
    requires_every_key: false,
    empty_objects: U,
    untyped: U,
    arrays_without_items: Y,
    literals: Literals::StringsAndNumbers,
    output_roots: Y,
    refused_at_root: &[],
    recursion: Recursion::UnderOptionalKeys,
    formats: "date-time date time",
    other_formats: I,
    refused_in_patterns: &[],
    tool_names: Names { punctuation: "_-.:", length: 128, starts_as_word: true, otherwise: N },
    // Only Vertex publishes a depth.
    limits: &[limit(Measure::Tools, 512, N), limit(Measure::SchemaDepth, 32, U)],
    ..OPENAI
};

const GEMINI_OPENAPI: Rules = Rules {
    column: 3,
    undeclared_required: N,
    untyped: N,
    arrays_without_items: N,
    type_lists: N,
    capitalises_types: true,
    literals: Literals::NonEmptyStrings,
    recursion: Recursion::Nowhere,
    formats: "date-time enum",
    other_formats: U,
    key_names: Some(Names { punctuation: "_", length: 64, starts_as_word: true, otherwise: N }),
    ..GEMINI
};

impl Provider {
    /// The generic profile has no rules but its list. It borrows the most permissive ones for a tool's name and form.
    pub(super) fn rules(self) -> &'static Rules {
        match self {
            Self::Openai => &OPENAI,
            Self::Anthropic => &ANTHROPIC,
            Self::Gemini | Self::Generic => &GEMINI,
            Self::GeminiOpenapi => &GEMINI_OPENAPI,
        }
    }

    pub fn rule_sheet(self) -> RuleSheet {
        let rules = self.rules();
        let (keywords, formats) = (rules.keywords().collect(), rules.formats.split(' ').collect());
        RuleSheet { recorded: RECORDED, keywords, formats, limits: rules.limits.to_vec() }
    }
}

impl Profile {
    pub(super) fn support(&self, keyword: &str) -> Support {
        match self.provider {
            Provider::Generic if self.drop.iter().any(|dropped| dropped == keyword) => N,
            Provider::Generic => Y,
            provider => provider.rules().support(keyword),
        }
    }
}

impl Rules {
    fn keywords(&self) -> impl Iterator<Item = KeywordRule> {
        KEYWORDS.iter().flat_map(|(keywords, columns)| {
            keywords.split(' ').map(|keyword| KeywordRule { keyword, support: columns[self.column] })
        })
    }

    pub fn support(&self, keyword: &str) -> Support {
        self.keywords()
            .find(|rule| rule.keyword == keyword)
            .map_or(UNLISTED[self.column], |rule| rule.support)
    }

    /// Whether a copy may have this keyword.
    pub fn keeps(&self, keyword: &str) -> bool {
        self.support(keyword).is_kept()
    }

    pub fn format(&self, name: &str) -> Support {
        if self.formats.split(' ').any(|known| known == name) { Y } else { self.other_formats }
    }

    /// The first thing in a pattern that stands in the way, and how surely.
    pub fn pattern_obstacle<'text>(&self, pattern: &'text str) -> Option<(&'text str, Support)> {
        let (mut characters, mut in_class) = (pattern.char_indices(), false);
        while let Some((at, character)) = characters.next() {
            let rest = &pattern[at..];
            if let Some(found) =
                self.refused_in_patterns.iter().find(|&found| !in_class && rest.starts_with(found))
            {
                return Some((&rest[..found.len()], N));
            }
            match character {
                '\\' => drop(characters.next()),
                '[' | ']' => in_class = character == '[',
                '{' if !in_class => {
                    let Some(large) = self.large_repeat else { continue };
                    let counts = rest.split_inclusive('}').next().unwrap_or(rest);
                    if counts.split(['{', ',', '}']).any(|count| count.parse().unwrap_or(0) >= large) {
                        return Some((counts, U));
                    }
                }
                _ => {}
            }
        }
        None
    }
}

impl Support {
    pub(super) fn is_kept(self) -> bool {
        matches!(self, Self::Enforced | Self::Accepted)
    }
}

impl Names {
    pub fn allows(&self, character: char) -> bool {
        character.is_ascii_alphanumeric() || self.punctuation.contains(character)
    }

    pub fn fits(&self, name: &str) -> bool {
        (1..=self.length).contains(&name.len())
            && name.chars().all(|character| self.allows(character))
            && (!self.starts_as_word
                || name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_'))
    }
}

impl Literals {
    /// Whether this value, given as JSON, may stand in an `enum` or `const`.
    pub fn allow(self, json: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Scalars => !json.starts_with(['{', '[']),
            Self::StringsAndNumbers => !json.starts_with(['{', '[', 't', 'f', 'n']),
            Self::NonEmptyStrings => json.starts_with('"') && json.len() > 2,
        }
    }
}
