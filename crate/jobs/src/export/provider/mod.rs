//! A schema for a model provider's strict mode: whether it would be accepted as it is, and a copy that would be.
//!
//! The copy is built as a `model`, which `print` spells in the provider's dialect and `witness` makes payloads from.
//! `check` has the last word on it: whatever it finds in the printed copy is an obstacle.

mod check;
mod convert;
mod copy;
mod definition;
mod generic;
mod keywords;
mod model;
mod object;
mod print;
mod rules;
mod settings;
mod union;
mod values;
mod walk;
mod witness;

use ajar_analysis::graph::Graph;
use ajar_engine::{
    mode::{Conversions, Keys, Mode, Types},
    report::{SchemaError, SchemaPlace, plain_data},
    schema::{Schema, SchemaId},
};
use ajar_input::workspace::{SchemaSource, Workspace};
use serde::{Deserialize, Serialize};

use crate::column::Column;
use copy::Copy;

pub use check::{Acceptance, Cause, CauseKind, Measure, check};
pub use copy::compile_copy;
pub use definition::Form;
pub use rules::Support;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
        /// The unconfirmed rules that the copy cannot keep clear of.
        pub doubts: Vec<Cause>,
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
        /// A `nullable: true` that means nothing in this schema, and so is not carried over.
        IdleNullable,
        /// Of a list, only each tool's name, description and schema are copied.
        OnlyDefinitions,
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

/// The picked tool's schema in a provider's dialect. A form that holds definitions has every tool, unless `only_picked`.
pub fn convert(
    source: &SchemaSource,
    profile: &Profile,
    form: Form,
    only_picked: bool,
) -> Result<Converted, Vec<SchemaError>> {
    let (workspace, provider) = (Workspace::open(source), profile.provider);
    let indexes = workspace.text.sent_with(workspace.picked(), only_picked || !form.is_tool());
    let (mut differences, mut causes, mut definitions) = (Vec::new(), Vec::new(), Vec::new());
    for &index in &indexes {
        let (schema, tool) = (workspace.compile(index, None)?, &workspace.text.tools[index]);
        let graph = Graph::new(&schema);
        let copy =
            Copy::new(&graph, profile, form == Form::Output || (form == Form::Schema && tool.is_output));
        let mut finder = witness::Finder::new(&graph, &copy.model, copy.compile());
        for (id, kind) in copy.model.differences.keys() {
            let (place, is_loss) = (place_of(&schema, *id, kind), kind.is_loss());
            let witness = is_loss.then(|| finder.witness(*id, kind)).flatten();
            differences.push(Difference { place, kind: kind.clone(), is_loss, witness });
        }
        causes.extend(copy.placed_causes(&schema));
        let (names, is_named) = (
            &provider.rules().tool_names,
            form.is_tool() || (form, provider) == (Form::Output, Provider::Openai),
        );
        let bad_name = tool
            .name
            .as_deref()
            .filter(|name| is_named && provider != Provider::Generic && !names.fits(name));
        causes.extend(bad_name.map(|name| Cause {
            place: schema.place(Schema::ROOT, &[]),
            kind: CauseKind::of_name(name, names, true),
            support: names.otherwise,
        }));
        definitions.push(definition::wrap(copy.tree, &schema, tool, provider, form));
    }
    let whole = definition::list(definitions, provider);
    if indexes.len() > 1 {
        // Some limits are the request's, which no one tool shows.
        let place = source.compile()?.place(Schema::ROOT, &[]);
        let shared =
            copy::causes_in(&whole, profile).into_iter().filter(|cause| cause.0.is_of_the_request(provider));
        causes.retain(|cause| !cause.kind.is_of_the_request(provider));
        causes.extend(shared.map(|(kind, support)| Cause { place: place.clone(), kind, support }));
        let place = SchemaPlace { tool: None, ..place };
        differences.push(Difference {
            place,
            kind: DifferenceKind::OnlyDefinitions,
            is_loss: false,
            witness: None,
        });
    }
    let (obstacles, doubts) = causes.into_iter().partition(|cause| cause.support == Support::Refused);
    Ok(Converted { text: whole.pretty() + "\n", differences, obstacles, doubts })
}

/// The column for code to enforce. For a provider's, that is `closed`, undoing only what its copy had to encode.
pub fn validator_for(source: &SchemaSource, column: Column) -> Column {
    let Column::Provider(profile) = &column else { return column };
    let mut convert = Conversions::default();
    for schema in source.compile().iter() {
        for (_, kind) in Copy::new(&Graph::new(schema), profile, false).model.differences.keys() {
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
pub fn compiled_copy(schema: &Schema, profile: &Profile, is_output: bool) -> Option<Schema> {
    compile_copy(copy_text(schema, profile, is_output)?, profile.provider)
}

/// A provider's copy of a schema as JSON text, or nothing if it can have none.
pub fn copy_text(schema: &Schema, profile: &Profile, is_output: bool) -> Option<String> {
    Copy::new(&Graph::new(schema), profile, is_output).text()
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
