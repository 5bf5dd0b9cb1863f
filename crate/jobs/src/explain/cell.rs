//! All that there is to say of one payload in one column.

use ajar_engine::{
    json::Range,
    report::{Hint, Issue, Outcome, SchemaPlace, Verdict, plain_data},
};

use crate::{handler::Call, predict::Surprise};

plain_data! {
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
        /// The call was malformed in this way, and what it meant was judged.
        pub recovered: Option<Hint>,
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

    pub struct SurpriseAt { pub path: String, pub range: Range, pub kind: Surprise }

    /// A value or key in the payloads.
    pub struct Place { pub path: String, pub range: Range }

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
}

impl Cell {
    /// Gives the first error, or else the first key that slips through, the hint that says how the call is malformed.
    pub fn name_the_mistake(&mut self, how: Option<Hint>) {
        if let Some(first) = self.errors.iter_mut().chain(&mut self.slipped).next().filter(|_| how.is_some())
        {
            first.hint = how;
        }
    }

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
            recovered: None,
            left_open: Vec::new(),
            surprises: Vec::new(),
            call: None,
        }
    }
}
