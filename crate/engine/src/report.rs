//! Verdicts and errors as plain data, with kinds in the place of words.

use crate::{
    draft::Draft,
    json::{NodeId, Range, SyntaxCause},
};

/// Declares types that an edge passes on as JSON.
#[macro_export]
macro_rules! plain_data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}
pub use plain_data;

plain_data! {
    #[derive(Copy, serde::Deserialize)]
    pub enum Verdict { Pass, Reject, Unreadable, Unknown, Refused, Truncated }

    /// A verdict, with the passes told apart.
    #[derive(Copy, Hash)]
    pub enum Outcome {
        Clean,
        /// It passes, and the handler receives keys that the schema never declared.
        Slipped,
        /// It passes once keys are dropped or values converted.
        Changed,
        Rejected,
        Unreadable,
        Unknown,
        /// The API said that it would not answer.
        Refused,
        /// The API said that its answer was cut short.
        Truncated,
    }

    pub struct SchemaPlace {
        /// The referenced schema that it lies in, or nothing for the schema itself.
        pub resource: Option<String>,
        /// The tool that it belongs to, where there are several. The pointer starts at the tool's schema.
        pub tool: Option<String>,
        pub pointer: String,
        pub range: Range,
    }

    pub struct Issue {
        /// A JSON Pointer to the value or key itself. For a missing key, to the object that lacks it.
        pub path: String,
        pub range: Range,
        pub schema: Option<SchemaPlace>,
        pub problem: Problem,
        pub hint: Option<Hint>,
        /// For an undeclared key, the address by which its object can be forced open.
        pub object: Option<String>,
        /// The failed unions that this is the first error of, innermost first.
        pub unions: Vec<UnionNote>,
        #[serde(skip)]
        pub node: NodeId,
    }

    pub struct UnionNote {
        pub keyword: &'static str,
        pub schema: SchemaPlace,
        /// The name of the branch that was evidently meant.
        pub meant: Option<String>,
        /// The key and value that said so.
        pub tag: Option<KeyValue>,
        pub others: Vec<OtherBranch>,
        pub other_count: usize,
    }

    pub struct OtherBranch { pub name: String, pub errors: Vec<Issue> }

    pub struct KeyValue { pub key: String, pub value: String }

    pub struct SchemaError { pub place: SchemaPlace, pub problem: Problem, pub hint: Option<Hint> }

    /// A bound, and the number or count that missed it.
    pub struct Bound { pub limit: String, pub actual: String }

    /// What is wrong. Each kind has a message in the catalogue, which may use its fields.
    #[serde(tag = "kind")]
    pub enum Problem {
        Syntax(SyntaxCause),
        Type { expected: Vec<&'static str>, actual: &'static str, value: String },
        UnexpectedNull { expected: Vec<&'static str> },
        /// A whole number written with a fraction or exponent, where that is not an integer.
        WholeDecimal { value: String },
        Choice { allowed: Vec<String>, value: String },
        Minimum(Bound),
        Maximum(Bound),
        ExclusiveMinimum(Bound),
        ExclusiveMaximum(Bound),
        MultipleOf(Bound),
        MinLength(Bound),
        MaxLength(Bound),
        MinItems(Bound),
        MaxItems(Bound),
        MinContains(Bound),
        MaxContains(Bound),
        MinProperties(Bound),
        MaxProperties(Bound),
        Pattern { pattern: String, value: String },
        Format { format: String, value: String },
        RepeatedItem { first: usize },
        Missing { keys: Vec<String> },
        MissingWith { keys: Vec<String>, trigger: String },
        /// A required key whose `null` cannot be read as absent.
        RequiredNull { key: String },
        Undeclared { key: String },
        /// A key that the schema declares, but not where `keyword`, which is `false`, can see it.
        Unseen { key: String, keyword: &'static str },
        Forbidden,
        KeyName { key: String },
        Not,
        Ambiguous { first: String, second: String },
        NoBranch { keyword: &'static str },
        ReferenceLoop,
        TooDeep,
        TooMuchWork,
        SlowPattern,
        IntricatePattern,
        /// It fails, but finding out why was too much work.
        Unexplained,
        UnknownRuntime { runtime: String },
        /// The library would throw on the schema itself.
        LibraryRefuses { keyword: String },
        /// What the library does with this keyword here is not known.
        NoModel { keyword: String },
        /// What the library does with this value is not known.
        OddValue { value: String },
        /// The library rejects it for a reason of its own, which a surprise gives.
        Runtime { value: String },
        UnknownTool { name: String },
        /// A call's name fits each of these tools.
        AmbiguousTool { name: String, tools: Vec<String> },
        Refused { reason: String },
        Truncated { reason: String },
        /// The text ends, or goes on to other things, before a stream has ended.
        UnfinishedStream,
        ResponseFailed { reason: String },
        /// It ends as it should, with neither a call nor an answer.
        EmptyResponse,
        /// The model wrote its call into its answer, so the API delivered none.
        CallAsText,
        /// A piece of a streamed call whose start is not in the text.
        StreamFragment,
        /// The record names a call to this tool, and does not hold its arguments.
        UnrecordedArguments { name: String },
        /// The record mentions this tool, in no shape that is known as a call.
        UnknownShape { name: String },
        /// The record is no known shape, and nothing says which schema it is for.
        Unrouted,
        /// The schema's text is a program, and this line makes it print its schema.
        SourceCode { library: &'static str, line: String },
        /// A request or an OpenAPI document with no schema in it.
        NoSchema,
        /// The schema's text is data. `inferred` is a schema that it passes.
        SampleAsSchema { inferred: String },
        /// The schema's text holds schemas by name, and none is picked.
        MapAsSchema { names: Vec<String> },
        ManifestAsSchema,
        BadSchema,
        /// The provider cannot express the schema.
        NoCopy,
        BadPattern { reason: String },
        BrokenReference { reference: String },
        MissingResource { uri: String },
        UnknownDialect { uri: String },
        UnknownVocabulary { uri: String },
        TooLarge { megabytes: usize },
    }

    /// What was probably meant.
    #[serde(tag = "kind")]
    pub enum Hint {
        DidYouMean { name: String },
        /// A missing key seems to have been sent under this name.
        SentAs { name: String },
        BelongsUnder { path: String },
        BelongsAtTop,
        DeclaredWhen { key: String, values: Vec<String> },
        DeclaredUnless { key: String, values: Vec<String> },
        DeclaredWith { key: String },
        DeclaredInBranch { branch: String },
        DeclaredIn { keyword: &'static str },
        RequiredIsAList,
        ValidInDraft { draft: Draft },
        /// A record that names no tool has the keys of this one.
        ArgumentsOf { name: String },
        // The ways in which a model malforms a call.
        EmptyArguments,
        EncodedTwice,
        MergedCalls,
        WrappedIn { key: String },
        BehindThinkBlock,
        InFence,
        WrittenAsText,
        /// As text, and with its arguments in something other than JSON.
        WrittenAsMarkup,
    }
}

impl Outcome {
    #[inline]
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Clean | Self::Slipped | Self::Changed => Verdict::Pass,
            Self::Rejected => Verdict::Reject,
            Self::Unreadable => Verdict::Unreadable,
            Self::Unknown => Verdict::Unknown,
            Self::Refused => Verdict::Refused,
            Self::Truncated => Verdict::Truncated,
        }
    }
}

impl Issue {
    /// An issue with a whole payload.
    pub fn bare(range: Range, problem: Problem) -> Self {
        Self {
            path: String::new(),
            range,
            schema: None,
            problem,
            hint: None,
            object: None,
            unions: Vec::new(),
            node: 0,
        }
    }
}

impl SchemaPlace {
    /// How a scenario's `overrides` name this subschema: `#/pointer`, after the resource's URI or the tool's name if it has one.
    pub fn address(&self) -> String {
        format!("{}#{}", self.resource.as_deref().or(self.tool.as_deref()).unwrap_or(""), self.pointer)
    }
}

impl Problem {
    pub fn too_large(limit: usize) -> Self {
        Self::TooLarge { megabytes: limit >> 20 }
    }
}
