//! A schema for a model provider's strict mode: whether it would be accepted as it is, and a copy that would be.
//!
//! The copy is built as a `model`, which `print` spells in the provider's dialect and `witness` makes payloads from.
//! `check` has the last word on it: whatever it finds in the printed copy is an obstacle.

mod check;
mod convert;
mod cycles;
mod definition;
mod generic;
mod keywords;
mod model;
mod object;
mod print;
mod rules;
mod witness;

use serde::{Deserialize, Serialize};

pub use check::{Acceptance, Cause, CauseKind, Measure, check};
pub use definition::Form;
pub use rules::Support;

use crate::{
    column::{Column, Conversions, Keys, Mode, Types},
    json::Tree,
    objects::Facts,
    read::SchemaText,
    report::{SchemaError, SchemaPlace, plain_data},
    schema::{Schema, SchemaId, SchemaSource},
};
use convert::Settings;
use model::Model;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Provider {
    Openai,
    Anthropic,
    Gemini,
    GeminiOpenapi,
    /// Any other: the schema as written, less a list of keywords.
    Generic,
}

/// A provider's dialect. It is also a column: the provider's copy, judged as written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Profile {
    pub provider: Provider,
    /// The keywords that the generic profile drops.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drop: Vec<String>,
}

plain_data! {
    /// What to send to the provider, and how it differs from the original.
    pub struct Converted {
        pub text: String,
        pub differences: Vec<Difference>,
        /// Why the provider would refuse even the copy.
        pub obstacles: Vec<Cause>,
    }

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
        Unrolled { levels: usize },
    }

    /// A provider's rules, for reading.
    pub struct RuleSheet {
        pub recorded: &'static str,
        pub keywords: Vec<KeywordRule>,
        pub formats: Vec<&'static str>,
        pub limits: Vec<LimitRule>,
    }

    pub struct KeywordRule { pub keyword: &'static str, pub support: Support }

    pub struct LimitRule { pub measure: Measure, pub limit: usize, pub support: Support }
}

impl Provider {
    pub const NAMED: [Self; 4] = [Self::Openai, Self::Anthropic, Self::Gemini, Self::GeminiOpenapi];

    pub fn rule_sheet(self) -> RuleSheet {
        let rules = self.rules();
        let limit = |&(measure, limit, support)| LimitRule { measure, limit, support };
        RuleSheet {
            recorded: rules::RECORDED,
            keywords: rules.keywords().map(|(keyword, support)| KeywordRule { keyword, support }).collect(),
            formats: rules.formats.split(' ').collect(),
            limits: rules.limits.iter().map(limit).collect(),
        }
    }
}

impl From<Provider> for Profile {
    fn from(provider: Provider) -> Self {
        Self { provider, drop: Vec::new() }
    }
}

impl DifferenceKind {
    fn is_loss(&self) -> bool {
        self.is_encoding() || matches!(self, Self::Dropped { .. } | Self::Overlap | Self::Flattened { .. })
    }

    /// Whether the offered validator undoes it.
    pub fn is_encoding(&self) -> bool {
        matches!(self, Self::NullForAbsent { .. } | Self::JsonText)
    }
}

/// One schema's copy.
struct Copy {
    tree: Tree,
    model: Model,
    /// What converting itself could not get past.
    obstacle: Option<CauseKind>,
}

/// The picked tool's schema in a provider's dialect. A form that holds definitions has every tool, unless `only_picked`.
pub fn convert(
    source: &SchemaSource,
    profile: &Profile,
    form: Form,
    only_picked: bool,
) -> Result<Converted, Vec<SchemaError>> {
    let text = SchemaText::of(source);
    let tools = text.sent_with(text.pick(source.tool.as_deref()), only_picked || !form.is_tool());
    let (mut differences, mut obstacles, mut definitions) = (Vec::new(), Vec::new(), Vec::new());
    for &tool in &tools {
        let schema = Schema::compile_tool(&text, tool, source, None)?;
        let facts = Facts::new(&schema);
        let copy = Copy::new(&facts, profile);
        let mut finder = witness::Finder::new(&facts, &copy.model, compile(&copy.tree, profile).ok());
        for (id, kind) in copy.model.differences.keys() {
            let witness = kind.is_loss().then(|| finder.witness(*id, kind)).flatten();
            differences.push(Difference {
                place: place_of(&schema, *id, kind),
                is_loss: kind.is_loss(),
                kind: kind.clone(),
                witness,
            });
        }
        obstacles.extend(copy.obstacles(&schema, profile));
        let (name, names) = (text.tools[tool].name.as_deref(), &profile.provider.rules().tool_names);
        let is_checked =
            form.is_tool() && profile.provider != Provider::Generic && names.otherwise == Support::Refused;
        obstacles.extend(name.filter(|name| is_checked && !names.fits(name)).map(|name| Cause {
            place: schema.place(Schema::ROOT, &[]),
            kind: CauseKind::of_name(name, names, true),
            support: Support::Refused,
        }));
        definitions.push(definition::wrap(copy.tree, &schema, &text.tools[tool], profile.provider, form));
    }
    let is_list = definitions.len() > 1;
    let whole = definition::list(definitions, profile.provider);
    if is_list {
        // Some limits are the request's, which no one tool shows.
        let place = Schema::compile(source)?.place(Schema::ROOT, &[]);
        let shared =
            refusals(&whole, profile).into_iter().filter(|kind| kind.is_of_the_request(profile.provider));
        obstacles.retain(|cause: &Cause| !cause.kind.is_of_the_request(profile.provider));
        obstacles.extend(shared.map(|kind| Cause { place: place.clone(), kind, support: Support::Refused }));
    }
    Ok(Converted { text: whole.pretty() + "\n", differences, obstacles })
}

/// The column for code to enforce. For a provider's, that is `closed`, undoing only what its copy had to encode.
pub fn validator_for(source: &SchemaSource, column: Column) -> Column {
    let Column::Provider(profile) = &column else { return column };
    let mut convert = Conversions::default();
    for schema in Schema::compile(source).iter() {
        for (_, kind) in Copy::new(&Facts::new(schema), profile).model.differences.keys() {
            convert.nulls |= matches!(kind, DifferenceKind::NullForAbsent { .. });
            convert.json |= *kind == DifferenceKind::JsonText;
        }
    }
    Column::Mode(match convert == Conversions::default() {
        true => Mode::new(Keys::Closed, Types::Strict),
        false => Mode { convert, ..Mode::new(Keys::Closed, Types::Controlled) },
    })
}

/// A provider's copy of a schema, compiled for a column to judge with.
pub(crate) fn compiled_copy(schema: &Schema, profile: &Profile) -> Option<Schema> {
    let copy = Copy::new(&Facts::new(schema), profile);
    copy.obstacle.is_none().then(|| compile(&copy.tree, profile).ok()).flatten()
}

impl Copy {
    /// Tries the most faithful copy first, and gives up only as much as the provider's limits ask for.
    fn new(facts: &Facts, profile: &Profile) -> Self {
        let attempt = |settings| {
            let (model, obstacle) = convert::convert(facts, profile.provider.rules(), settings);
            Self { tree: print::print(&model, profile.provider), model, obstacle }
        };
        let mut settings = Settings::faithful(profile.provider.rules());
        let mut first = attempt(settings);
        if profile.provider == Provider::Generic {
            (first.tree, first.model.differences, first.obstacle) =
                generic::copy(facts.schema, &profile.drop);
            return first;
        }
        let mut causes = first.causes(profile);
        while let Some(next) = causes.iter().find_map(|cause| settings.to_avoid(cause)) {
            settings = next;
            let copy = attempt(settings);
            causes = copy.causes(profile);
            if causes.is_empty() || first.obstacle.is_some() {
                first = copy;
            }
        }
        first
    }

    fn causes(&self, profile: &Profile) -> Vec<CauseKind> {
        self.obstacle.clone().map_or_else(|| refusals(&self.tree, profile), |obstacle| vec![obstacle])
    }

    /// Each at its place in the original, if the original has the same trouble.
    fn obstacles(&self, schema: &Schema, profile: &Profile) -> Vec<Cause> {
        let kinds = self.causes(profile);
        let written = if kinds.is_empty() { Vec::new() } else { check::causes(schema, profile) };
        let cause = |kind: CauseKind| {
            let same = written.iter().find(|cause| cause.kind == kind);
            let place = same.map_or_else(|| schema.place(Schema::ROOT, &[]), |cause| cause.place.clone());
            Cause { place, kind, support: Support::Refused }
        };
        kinds.into_iter().map(cause).collect()
    }
}

fn source_of(tree: &Tree) -> SchemaSource {
    SchemaSource { schema: tree.inline(""), ..SchemaSource::default() }
}

/// Its places are in a text named after the provider, so that none is taken for a place in the user's.
fn compile(copy: &Tree, profile: &Profile) -> Result<Schema, Vec<SchemaError>> {
    let source = source_of(copy);
    let name = serde_json::to_string(&profile.provider).unwrap_or_default();
    Schema::compile_tool(&SchemaText::of(&source).named(name.trim_matches('"')), 0, &source, None)
}

fn refusals(copy: &Tree, profile: &Profile) -> Vec<CauseKind> {
    let Ok(acceptance) = check(&source_of(copy), profile) else { return vec![CauseKind::TooLarge] };
    let mut kinds: Vec<_> = acceptance
        .causes
        .into_iter()
        .filter(|cause| cause.support == Support::Refused)
        .map(|cause| cause.kind)
        .collect();
    kinds.dedup();
    kinds
}

fn place_of(schema: &Schema, id: SchemaId, kind: &DifferenceKind) -> SchemaPlace {
    match kind {
        DifferenceKind::Dropped { keyword } => schema.place(id, &[keyword]),
        DifferenceKind::Flattened { keyword } => schema.place(id, &[keyword]),
        DifferenceKind::Overlap => schema.place(id, &["oneOf"]),
        DifferenceKind::OneBranch => schema.place(id, &["anyOf"]),
        DifferenceKind::Format { .. } => schema.place(id, &["format"]),
        _ => schema.place(id, &[]),
    }
}
