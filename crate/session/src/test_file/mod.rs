//! Pins as a Vitest or pytest file: a validator for each pinned column, and a case for each pinned cell.

mod framework;

use ajar_engine::{
    draft::Draft,
    json::{Decimal, Kind, Tape, abridge},
    mode::{Conversions, Types},
    report::{SchemaError, SchemaPlace, Verdict},
    schema::Schema,
};
use ajar_input::workspace::Workspace;
use ajar_jobs::{
    column::Column,
    export::code::{Code, CodeLoss, CodeLossKind, File, Language, Runner, Subject, syntax::Syntax},
    predict::Runtime,
};

use crate::{Session, scenario::Scenario};
use framework::{Case, Framework};

/// The most characters of a column's name, and of a row's label, that a test's name holds.
const LONGEST_TITLE: usize = 40;
const LONGEST_LABEL: usize = 200;

struct TestFile<'a> {
    scenario: &'a Scenario,
    framework: &'static Framework,
    workspace: Workspace,
    root: SchemaPlace,
    file: File,
    losses: Vec<CodeLoss>,
}

/// A generated function from JSON text to a verdict.
#[derive(Clone)]
struct Judge {
    name: String,
    /// Its schema refuses `1.0` for an integer.
    is_draft_4: bool,
}

pub fn generate(scenario: &Scenario, runner: Runner) -> Result<Code, Vec<SchemaError>> {
    let (workspace, framework) = (Workspace::open(&scenario.source()), Framework::of(runner));
    let root = workspace.compile(workspace.picked(), None)?.place(Schema::ROOT, &[]);
    let mut columns: Vec<Column> = Vec::new();
    let unpinned = scenario.columns.iter().filter(|_| scenario.pins.is_empty());
    for column in scenario.pins.iter().map(|pin| &pin.column).chain(unpinned) {
        columns.extend((!columns.iter().any(|known| known.judges_like(column))).then(|| column.clone()));
    }
    let session = Session::run(Scenario { columns: columns.clone(), pins: Vec::new(), ..scenario.clone() });
    let (payloads, file) = (session.payloads_by_row(), File::new(framework.validator.target().syntax, false));
    let mut tests = TestFile { scenario, framework, workspace, root, file, losses: Vec::new() };
    // The tests follow all of the validators.
    let (mut groups, mut tested, mut skipped) = (Vec::new(), 0, 0);
    for (index, column) in columns.iter().enumerate() {
        let outcomes = session.outcomes().iter().skip(index).step_by(columns.len());
        let cases =
            tests.cases(column, &outcomes.map(|outcome| outcome.verdict()).collect::<Vec<_>>(), &payloads);
        tested += cases.iter().filter(|case| case.judge.is_ok()).count();
        skipped += cases.iter().filter(|case| case.judge.is_err()).count();
        groups
            .extend((!cases.is_empty()).then(|| (framework.group)(&mut tests.file, &title(column), &cases)));
    }
    let TestFile { mut file, mut losses, root: place, .. } = tests;
    if tested == 0 {
        let reason = "No cell can be tested in this language, so this file checks nothing.";
        groups.push((framework.failing_test)(&mut file, reason));
        losses.push(CodeLoss { place, kind: CodeLossKind::NothingTested, inherent: false });
    } else if skipped > 0 {
        losses.push(CodeLoss { place, kind: CodeLossKind::Skipped { count: skipped }, inherent: true });
    }
    groups.iter().for_each(|group| file.add(group));
    Ok(Code { text: file.finish(), file_name: framework.file_name.to_owned(), losses })
}

impl TestFile<'_> {
    /// A case for each of a column's pinned cells, or with no pins, for each cell's `present` verdict.
    fn cases(
        &mut self,
        column: &Column,
        present: &[Verdict],
        payloads: &[Option<(usize, String)>],
    ) -> Vec<Case> {
        let scenario = self.scenario;
        let case = |row: usize, payload: &str, expected, judge| {
            let label = scenario.labels.get(&(row as u32)).filter(|label| !label.is_empty());
            let label = label.map_or(String::new(), |label| format!(": {}", abridge(label, LONGEST_LABEL)));
            Case { name: format!("row {}{label}", row + 1), payload: payload.to_owned(), expected, judge }
        };
        let mut expected: Vec<_> =
            present.iter().map(|&verdict| scenario.pins.is_empty().then_some(verdict)).collect();
        let pins = || scenario.pins.iter().filter(|pin| pin.column.judges_like(column));
        if let Some(whole) = pins().rfind(|pin| pin.row.is_none()) {
            expected.fill(Some(whole.verdict));
        }
        let mut cases = Vec::new();
        for (row, pin) in pins().filter_map(|pin| Some((pin.row? as usize, pin))) {
            match expected.get_mut(row) {
                Some(slot) => *slot = Some(pin.verdict),
                None => cases.push(case(row, "", pin.verdict, Err("there is no such row"))),
            }
        }
        let mut judges = vec![None; self.workspace.text.tools.len()];
        for (row, verdict) in
            expected.into_iter().enumerate().filter_map(|(row, verdict)| Some((row, verdict?)))
        {
            let judge = match (&payloads[row], present[row]) {
                (_, Verdict::Unreadable) => Err("the payload is not JSON"),
                (_, Verdict::Refused) => Err("the model refused to answer"),
                (_, Verdict::Truncated) => Err("the answer was cut short"),
                (_, Verdict::Unknown) => Err("Ajar cannot predict this cell"),
                (None, _) => Err("the call is for a tool that the schema does not have"),
                _ if !matches!(verdict, Verdict::Pass | Verdict::Reject) => {
                    Err("a validator only passes or rejects")
                }
                (Some((tool, json)), _) => {
                    let judge = judges[*tool].get_or_insert_with(|| self.add_judge(*tool, column)).clone();
                    judge.and_then(|judge| {
                        unreadable_number(json, self.file.syntax, column, &judge).map_or(Ok(judge.name), Err)
                    })
                }
            };
            cases.push(case(row, payloads[row].as_ref().map_or("", |(_, json)| json), verdict, judge));
        }
        cases
    }

    /// Adds one tool's validator for a column, or says why there can be none.
    fn add_judge(&mut self, tool: usize, column: &Column) -> Result<Judge, &'static str> {
        let target = match column {
            Column::Runtime { runtime } => Runtime::named(runtime)
                .and_then(|runtime| {
                    Language::ALL.into_iter().map(Language::target).find(|target| target.runs(runtime))
                })
                .ok_or("the library is not known")?,
            _ => self.framework.validator.target(),
        };
        let verdict = target.verdict.filter(|_| std::ptr::eq(target.syntax, self.file.syntax));
        let verdict = verdict.ok_or(self.framework.other_language)?;
        let subject =
            Subject::new(&self.workspace, tool, target, column).map_err(|_| "the schema does not compile")?;
        let (entry, mut losses) = subject.write(&mut self.file);
        if matches!(column, Column::Provider(_)) {
            // The places are in the provider's copy, which the user has not got before them.
            losses.iter_mut().for_each(|loss| loss.place.clone_from(&self.root));
        }
        // The tests name their own numbers that cannot be read.
        losses.retain(|loss| !loss.inherent && loss.kind != CodeLossKind::WholeDecimal);
        self.losses.append(&mut losses);
        let (words, verdict) =
            (format!("{} {}", title(column), subject.tool), verdict(&mut self.file, &entry));
        let name = (self.framework.add_judge)(&mut self.file, &words, &verdict);
        Ok(Judge { name, is_draft_4: subject.schema.draft == Draft::Draft4 })
    }
}

/// Why the language's JSON parser would change a number in a way that could matter.
fn unreadable_number(json: &str, syntax: &Syntax, column: &Column, judge: &Judge) -> Option<&'static str> {
    let refuses_whole_decimals = match column {
        Column::Mode(mode) => mode.strict_integers || judge.is_draft_4,
        Column::Provider(_) => false,
        // A library's column already reads numbers as its language does.
        Column::Runtime { .. } => return None,
    };
    let mut tape = Tape::new(json);
    tape.read_document().ok()?;
    let is_whole_decimal =
        |node| tape.kind(node) == Kind::Decimal && Decimal::parse(tape.text(node)).is_integer();
    if syntax.rounds(&tape, Tape::ROOT) {
        return Some("the JSON parser rounds a number in it");
    }
    (!syntax.has_integers && refuses_whole_decimals && (0..tape.node_count() as u32).any(is_whole_decimal))
        .then_some("JavaScript cannot tell 1.0 from 1")
}

fn title(column: &Column) -> String {
    match column {
        Column::Runtime { runtime } => abridge(runtime, LONGEST_TITLE),
        Column::Provider(profile) => ["openai", "anthropic", "gemini", "gemini-openapi", "generic"]
            [profile.provider as usize]
            .to_owned(),
        Column::Mode(mode) => {
            let keys = ["as-written", "open", "closed-root", "closed", "strip"][mode.keys as usize];
            let mut title =
                format!("{keys} {}", ["strict", "controlled", "loose", "unchecked"][mode.types as usize]);
            let convert = mode.convert;
            let is_partial = mode.types == Types::Controlled && convert != Conversions::ALL;
            for (is_on, switch) in [
                (is_partial && convert.numbers, " numbers"),
                (is_partial && convert.booleans, " booleans"),
                (is_partial && convert.json, " json"),
                (is_partial && convert.nulls, " nulls"),
                (mode.assert_format, " assertFormat"),
                (mode.strict_integers, " strictIntegers"),
            ] {
                title += if is_on { switch } else { "" };
            }
            title
        }
    }
}
