//! What the core tells the page and the command: plain data, with kinds in the place of words.

use crate::{
    json::{NodeId, Range, SyntaxCause},
    runtime::Surprise,
    schema::Draft,
};

/// Declares types that cross to JavaScript as JSON.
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
    #[derive(Copy)]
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

    pub struct Row {
        pub index: usize,
        pub range: Range,
        /// The tool that it calls, if it came in a call.
        pub tool: Option<String>,
        /// The start of the payload as it was typed, on one line.
        pub excerpt: String,
        pub disagrees: bool,
        /// Keys that lost to a later key of the same name.
        pub repeated: Vec<Place>,
        pub cells: Vec<Cell>,
    }

    pub struct Cell {
        pub verdict: Verdict,
        pub outcome: Outcome,
        /// The verdict that it is pinned to.
        pub pin: Option<Verdict>,
        /// What the handler receives, as JSON text.
        pub value: Option<String>,
        pub errors: Vec<Issue>,
        /// Undeclared keys that reach the handler.
        pub slipped: Vec<Issue>,
        pub dropped: Vec<Issue>,
        pub converted: Vec<Conversion>,
        pub left_open: Vec<OpenObject>,
        /// Where a runtime does what the schema would not lead one to expect.
        pub surprises: Vec<SurpriseAt>,
        /// What the handler does with the value.
        pub call: Option<Call>,
        /// The full lengths of the lists above, which the page asks to have cut short.
        pub counts: ListCounts,
    }

    #[derive(Copy, Default)]
    pub struct ListCounts { pub errors: usize, pub slipped: usize, pub dropped: usize, pub converted: usize, pub left_open: usize }

    /// What `handler(**arguments)` does in Python.
    #[serde(tag = "kind")]
    pub enum Call {
        Runs,
        /// It runs, and `**name` takes these keys without a word.
        Swallows { keys: Vec<String>, name: String },
        /// It runs, and these keys, which the schema never declared, set parameters of the same name.
        Overrides { keys: Vec<String> },
        UnexpectedKeyword { key: String },
        MissingArgument { keys: Vec<String> },
        /// A method was sent a key named like its first parameter.
        MultipleValues { key: String },
        NotAMapping,
    }

    pub struct SurpriseAt { pub path: String, pub range: Range, pub kind: Surprise }

    /// A value or key in the payloads.
    pub struct Place { pub path: String, pub range: Range }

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

    pub struct Conversion {
        pub path: String,
        pub range: Range,
        pub schema: SchemaPlace,
        pub from: String,
        /// Nothing for a `null` that is read as absent.
        pub to: Option<String>,
        pub kind: ConversionKind,
    }

    #[derive(Copy)]
    pub enum ConversionKind { Converted, Guessed, Absent, Defaulted }

    /// An object that closing leaves open.
    pub struct OpenObject {
        pub path: String,
        pub range: Range,
        pub reason: OpenReason,
        pub schema: Option<SchemaPlace>,
        /// The address by which it can be forced closed.
        pub object: Option<String>,
    }

    #[derive(Copy)]
    pub enum OpenReason { ExtensionZone, FreeForm, Forced }

    /// A cell in full, for the one that is selected.
    pub struct Inspection {
        pub row: Row,
        pub diff: Vec<DiffLine>,
        /// The Python signature of the row's tool.
        pub handler: String,
    }

    /// One line of a payload, as sent and as received.
    pub struct DiffLine { pub depth: usize, pub sent: Option<String>, pub received: Option<String>, pub mark: Option<DiffMark> }

    #[derive(Copy)]
    pub enum DiffMark { Error, Slipped, Dropped, Converted, Repeated }

    /// Changes to the schema's text, or to a referenced schema's.
    pub struct TextEdit { pub resource: Option<String>, pub splices: Vec<Splice> }

    /// In order and apart. `from` and `to` count UTF-16 units of the text before any change.
    pub struct Splice { pub from: usize, pub to: usize, pub insert: String }

    pub struct SchemaError { pub place: SchemaPlace, pub problem: Problem, pub hint: Option<Hint> }

    #[derive(Copy, Default)]
    pub struct Totals { pub passed: usize, pub slipped: usize, pub changed: usize, pub rejected: usize, pub unreadable: usize, pub unknown: usize, pub refused: usize, pub truncated: usize }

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
        Refused { reason: String },
        Truncated { reason: String },
        ResponseFailed { reason: String },
        NoCall,
        StreamFragment,
        /// The schema's text is a program, and this line makes it print its schema.
        SourceCode { library: &'static str, line: String },
        /// A request or an OpenAPI document with no schema in it.
        NoSchema,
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
    }
}

impl Outcome {
    /// A byte for each: 1 where the payload passes.
    pub fn passes(outcomes: &[Self]) -> Vec<u8> {
        outcomes.iter().map(|outcome| u8::from(outcome.verdict() == Verdict::Pass)).collect()
    }

    /// Adds to `rows` each row, counted from `first`, in which two known outcomes differ.
    pub fn find_disagreements(outcomes: &[Self], width: usize, first: u32, rows: &mut Vec<u32>) {
        for (row, index) in outcomes.chunks(width).zip(first..) {
            let seen = row.iter().fold(0_u32, |seen, &outcome| seen | 1 << outcome as u32);
            if (seen & !(1 << Self::Unknown as u32)).count_ones() > 1 {
                rows.push(index);
            }
        }
    }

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

impl Totals {
    /// Takes in one column of outcomes, which are row by row and `width` to a row.
    pub fn count(&mut self, outcomes: &[Outcome], column: usize, width: usize) {
        let mut counts = [0; 8];
        let mut at = column;
        while let Some(&outcome) = outcomes.get(at) {
            counts[outcome as usize] += 1;
            at += width;
        }
        let count = |outcome: Outcome| counts[outcome as usize];
        self.passed += count(Outcome::Clean) + count(Outcome::Slipped) + count(Outcome::Changed);
        self.slipped += count(Outcome::Slipped);
        self.changed += count(Outcome::Changed);
        self.rejected += count(Outcome::Rejected);
        self.unreadable += count(Outcome::Unreadable);
        self.unknown += count(Outcome::Unknown);
        self.refused += count(Outcome::Refused);
        self.truncated += count(Outcome::Truncated);
    }
}

impl Cell {
    /// A cell with nothing to say but these errors.
    pub fn bare(outcome: Outcome, errors: Vec<Issue>) -> Self {
        Self {
            verdict: outcome.verdict(),
            outcome,
            pin: None,
            value: None,
            counts: ListCounts { errors: errors.len(), ..ListCounts::default() },
            errors,
            slipped: Vec::new(),
            dropped: Vec::new(),
            converted: Vec::new(),
            left_open: Vec::new(),
            surprises: Vec::new(),
            call: None,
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
