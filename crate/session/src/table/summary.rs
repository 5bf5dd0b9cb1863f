//! What there is to say of the table as a whole.

use ajar_engine::{
    draft::Draft,
    report::{Issue, Problem, SchemaError, plain_data},
};
use ajar_input::{
    payloads::{Account, offer},
    reading::HowRead,
};
use ajar_jobs::{
    column::Column,
    handler::{self, Signature},
    predict::{Runtime, RuntimeNotes},
};

use super::{PinTotals, RowJudge, Session, Totals};

/// The most syntax errors, and the most YAML words, in a summary. Every row still reports its own errors.
const SUMMARISED: usize = 100;

plain_data! {
    pub struct Summary {
        pub schema_errors: Vec<SchemaError>,
        /// The draft in force, once the schema compiles.
        pub draft: Option<Draft>,
        pub idle_overrides: Vec<String>,
        /// Why the payloads were not read at all.
        pub refusal: Option<Problem>,
        pub rows: usize,
        /// What became of the records, for a log or a text of which something was skipped.
        pub account: Option<Account>,
        pub disagreements: usize,
        pub totals: Vec<Totals>,
        /// The first syntax errors among the payloads.
        pub syntax_errors: Vec<Issue>,
        pub schema_read: HowRead,
        pub payloads_read: HowRead,
        /// The names of the schemas in the schema's text, and the one that is picked.
        pub tools: Vec<String>,
        pub tool: Option<String>,
        /// By column.
        pub runtimes: Vec<Option<RuntimeNotes>>,
        pub pins: PinTotals,
        pub handler_is_valid: bool,
    }
}

impl Session {
    pub fn summary(&self) -> Summary {
        let (mut row_judge, tools) = (RowJudge::new(self), &self.tools);
        let unreadable =
            || self.judged.unreadable.iter().take(SUMMARISED).map(|&row| self.judged.rows[row as usize]);
        let errors = unreadable().filter_map(|location| row_judge.load(location).err());
        let syntax_errors = errors
            .map(|error| Issue { hint: error.hint, ..Issue::bare(self.range(error.span), error.problem) })
            .collect();
        let mut payloads_read = self.layout.how();
        payloads_read.offer = unreadable().next().and_then(|first| {
            *self.offer.get_or_init(|| offer(&self.layout, &self.payloads, tools, first.record))
        });

        payloads_read.yaml_words =
            self.judged.yaml_words.iter().take(SUMMARISED).map(|&word| self.range(word)).collect();
        let schema = self.schema();
        Summary {
            schema_errors: tools.compiled(tools.picked, None).as_ref().err().cloned().unwrap_or_default(),
            draft: schema.map(|schema| schema.draft),
            idle_overrides: schema.map(|schema| schema.idle_overrides.clone()).unwrap_or_default(),
            refusal: self.refusal.clone(),
            rows: self.row_count(),
            account: Some(self.judged.ledger.account())
                .filter(|account| self.layout.is_log || !account.skipped.is_empty()),
            disagreements: self.judged.disagreements.len(),
            totals: self.judged.totals.clone(),
            syntax_errors,
            schema_read: tools.workspace.text.how.clone(),
            payloads_read,
            tools: tools.workspace.text.tools.iter().filter_map(|tool| tool.name.clone()).collect(),
            tool: tools.name(tools.picked).map(str::to_owned),
            runtimes: self.columns.iter().map(|column| self.runtime_notes(column)).collect(),
            pins: self.pin_totals(),
            handler_is_valid: self.handler.as_deref().is_none_or(|text| {
                handler::definitions(text).into_iter().all(|text| Signature::parse(text).is_some())
            }),
        }
    }

    fn runtime_notes(&self, column: &Column) -> Option<RuntimeNotes> {
        let Column::Runtime { runtime } = column else { return None };
        let (runtime, standard) = (Runtime::named(runtime)?, self.schema()?);
        Some(match self.as_read_by(runtime, self.tools.picked) {
            Ok(schema) => ajar_jobs::predict::notes(runtime, schema, standard),
            Err(problem) => RuntimeNotes { obstacle: Some(problem), ..RuntimeNotes::default() },
        })
    }
}
