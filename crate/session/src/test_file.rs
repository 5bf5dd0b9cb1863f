//! Pins as a Vitest or pytest file: a validator for each pinned column, and a case for each pinned cell.

use ajar_engine::{
    json::{Decimal, Kind, Tape, abridge},
    report::{SchemaError, SchemaPlace, Verdict},
    schema::{Draft, Schema},
};
use ajar_input::workspace::Workspace;
use ajar_jobs::{
    column::Column,
    export::code::{
        Code, CodeLoss, CodeLossKind, Language, Runner, Subject,
        file::{File, pascal, snake, string},
        survey::is_rounded,
    },
    predict::Runtime,
};

use crate::{Session, scenario::Scenario};

struct Suite<'a> {
    scenario: &'a Scenario,
    workspace: Workspace,
    root: SchemaPlace,
    file: File,
    losses: Vec<CodeLoss>,
    /// Each column's tests, which follow all of the validators.
    groups: Vec<String>,
    tested: usize,
    skipped: usize,
}

/// A generated function from JSON text to a verdict, and whether its schema refuses `1.0` for an integer.
type Judge = Result<(String, bool), &'static str>;

pub fn generate(scenario: &Scenario, runner: Runner) -> Result<Code, Vec<SchemaError>> {
    let source = scenario.source();
    let (workspace, is_python) = (Workspace::open(&source), runner == Runner::Pytest);
    let place = workspace.compile(workspace.picked(), None)?.place(Schema::ROOT, &[]);
    let mut columns: Vec<Column> = Vec::new();
    let unpinned = scenario.columns.iter().filter(|_| scenario.pins.is_empty());
    for column in scenario.pins.iter().map(|pin| &pin.column).chain(unpinned) {
        columns.extend((!columns.iter().any(|known| known.judges_like(column))).then(|| column.clone()));
    }
    let session = Session::run(Scenario { columns: columns.clone(), pins: Vec::new(), ..scenario.clone() });
    let payloads = session.payloads_by_row();
    let (losses, groups, tested, skipped) = Default::default();
    let mut suite = Suite {
        scenario,
        workspace,
        root: place.clone(),
        file: File::new(is_python, ""),
        losses,
        groups,
        tested,
        skipped,
    };
    for (index, column) in columns.iter().enumerate() {
        let present: Vec<_> = session
            .outcomes()
            .iter()
            .skip(index)
            .step_by(columns.len())
            .map(|outcome| outcome.verdict())
            .collect();
        suite.column(column, &present, &payloads);
    }
    let Suite { mut file, mut losses, groups, tested, skipped, .. } = suite;
    groups.iter().for_each(|group| file.add(group));
    if tested == 0 {
        const REASON: &str = "No cell can be tested in this language, so this file checks nothing.";
        let needed = file.need(if is_python { "pytest" } else { "test" });
        file.add(&match is_python {
            true => format!("def test_some_cell_is_tested() -> None:\n    {needed}.fail(\"{REASON}\")"),
            false => {
                format!("{needed}(\"some cell is tested\", () => {{\n  throw new Error(\"{REASON}\");\n}});")
            }
        });
        losses.push(CodeLoss { place, kind: CodeLossKind::NothingTested, inherent: false });
    } else if skipped > 0 {
        losses.push(CodeLoss { place, kind: CodeLossKind::Skipped { count: skipped }, inherent: true });
    }
    let file_name = if is_python { "test_schema.py" } else { "schema.test.ts" }.to_owned();
    Ok(Code { text: file.finish(), file_name, losses })
}

impl Suite<'_> {
    fn column(&mut self, column: &Column, present: &[Verdict], payloads: &[Option<(usize, String)>]) {
        let (is_python, title) = (self.file.is_python, title(column));
        let mut expected: Vec<_> =
            present.iter().map(|&verdict| self.scenario.pins.is_empty().then_some(verdict)).collect();
        let pins = || self.scenario.pins.iter().filter(|pin| pin.column.judges_like(column));
        if let Some(whole) = pins().rfind(|pin| pin.row.is_none()) {
            expected.fill(Some(whole.verdict));
        }
        let mut cases = Vec::new();
        for (row, pin) in pins().filter_map(|pin| Some((pin.row? as usize, pin))) {
            match expected.get_mut(row) {
                Some(slot) => *slot = Some(pin.verdict),
                None => cases.push(self.case(&title, row, "", pin.verdict, Err("there is no such row"))),
            }
        }
        let mut judges: Vec<Option<Judge>> = vec![None; self.workspace.text.tools.len()];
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
                    let judge =
                        judges[*tool].get_or_insert_with(|| self.judge(*tool, column, &title)).clone();
                    judge.and_then(|(name, is_strict)| match column {
                        Column::Mode(mode) => {
                            unreadable_number(json, is_python, is_strict || mode.strict_integers)
                                .map_or(Ok(name), Err)
                        }
                        Column::Provider(_) => {
                            unreadable_number(json, is_python, false).map_or(Ok(name), Err)
                        }
                        Column::Runtime { .. } => Ok(name),
                    })
                }
            };
            cases.push(self.case(
                &title,
                row,
                payloads[row].as_ref().map_or("", |payload| &payload.1),
                verdict,
                judge,
            ));
        }
        if cases.is_empty() {
            return;
        }
        self.file.need(if is_python { "pytest" } else { "test" });
        let group = match is_python {
            true => format!(
                "@pytest.mark.parametrize(\n    (\"judge\", \"payload\", \"expected\"),\n    [\n{},\n    ],\n)\n\
                 def {}(judge: {}[[str], str], payload: str, expected: str) -> None:\n    assert judge(payload) == expected",
                self.file.indent(&self.file.indent(&cases.join(",\n"))),
                self.file.name(&format!("test_{}", snake(&title))),
                self.file.need("Callable"),
            ),
            false => cases.join("\n\n"),
        };
        self.groups.push(group);
    }

    fn case(
        &mut self,
        title: &str,
        row: usize,
        json: &str,
        verdict: Verdict,
        judge: Result<String, &str>,
    ) -> String {
        let label = self.scenario.labels.get(&(row as u32)).filter(|label| !label.is_empty());
        let name = format!(
            "row {}{}",
            row + 1,
            label.map_or(String::new(), |label| format!(": {}", abridge(label, 200)))
        );
        let (word, verb) = if verdict == Verdict::Pass { ("pass", "passes") } else { ("reject", "rejects") };
        // Single quotes spare JSON its escapes.
        let payload = match string(json) {
            quoted
                if !json.contains(['\'', '\\'])
                    && quoted.len() == json.len() + 2 + json.matches('"').count() =>
            {
                format!("'{json}'")
            }
            quoted => quoted,
        };
        *if judge.is_ok() { &mut self.tested } else { &mut self.skipped } += 1;
        match (judge, self.file.is_python) {
            (Ok(judge), true) => self.file.list(
                "pytest.param(",
                &[judge, payload, string(word), format!("id={}", string(&name))],
                ")",
            ),
            (Err(reason), true) => {
                format!(
                    "pytest.param(None, None, None, id={}, marks=pytest.mark.skip(reason={}))",
                    string(&name),
                    string(reason)
                )
            }
            (Ok(judge), false) => {
                format!(
                    "test({}, () => {{\n  expect({judge}({payload})).toBe(\"{word}\");\n}});",
                    string(&format!("{title} {verb} {name}"))
                )
            }
            (Err(reason), false) => {
                format!("test.skip({});", string(&format!("{title}, {name} (skipped: {reason})")))
            }
        }
    }

    /// A mode runs on the library that takes a schema, since that can enforce all of it.
    fn judge(&mut self, tool: usize, column: &Column, title: &str) -> Judge {
        let is_python = self.file.is_python;
        let language = match column {
            Column::Runtime { runtime } => {
                Language::of(Runtime::named(runtime).ok_or("the library is not known")?)
            }
            _ if is_python => Language::PythonJsonschema,
            _ => Language::Ajv,
        };
        if language.is_python() != is_python {
            return Err(if is_python {
                "the library is for JavaScript"
            } else {
                "the library is for Python"
            });
        }
        let subject = Subject::new(&self.workspace, tool, language, column)
            .map_err(|_| "the schema does not compile")?;
        let (entry, mut losses) = subject.write(&mut self.file);
        if matches!(column, Column::Provider(_)) {
            // The places are in the provider's copy, which the user has not got before them.
            losses.iter_mut().for_each(|loss| loss.place.clone_from(&self.root));
        }
        // The tests name their own numbers that cannot be read.
        losses.retain(|loss| !loss.inherent && loss.kind != CodeLossKind::WholeDecimal);
        self.losses.append(&mut losses);
        let wanted = snake(&format!("judge {title} {}", subject.tool));
        let name = match is_python {
            true => self.file.name(&wanted),
            false => self.file.name(&format!("judge{}", pascal(&wanted["judge".len()..]))),
        };
        let verdict = self.file.need(if is_python { "verdict" } else { "test" });
        let python = |call: String, error: &str| {
            format!("def {name}(payload: str) -> str:\n    return {verdict}({call}, {error}, payload)")
        };
        let function = match language {
            Language::Pydantic => {
                python(format!("{entry}.model_validate_json"), self.file.need("ValidationError"))
            }
            Language::PythonJsonschema => python(
                format!("lambda text: {entry}({}.loads(text))", self.file.need("json")),
                "jsonschema.ValidationError",
            ),
            _ => {
                let passes = if language == Language::Zod {
                    format!("{entry}.safeParse(value).success")
                } else {
                    entry
                };
                format!(
                    "function {name}(payload: string): string {{\n  const value: unknown = JSON.parse(payload);\n  return {passes} ? \"pass\" : \"reject\";\n}}"
                )
            }
        };
        self.file.add(&function);
        Ok((name, subject.schema.draft == Draft::Draft4))
    }
}

/// Why the language's JSON parser would change a number in a way that could matter.
fn unreadable_number(json: &str, is_python: bool, refuses_whole_decimals: bool) -> Option<&'static str> {
    let mut tape = Tape::new(json);
    tape.read_document().ok()?;
    let is_whole_decimal =
        |node| tape.kind(node) == Kind::Decimal && Decimal::parse(tape.text(node)).is_integer();
    if is_rounded(&tape, Tape::ROOT, is_python) {
        return Some("the JSON parser rounds a number in it");
    }
    (!is_python && refuses_whole_decimals && (0..tape.node_count() as u32).any(is_whole_decimal))
        .then_some("JavaScript cannot tell 1.0 from 1")
}

fn title(column: &Column) -> String {
    match column {
        Column::Runtime { runtime } => abridge(runtime, 40),
        Column::Provider(profile) => ["openai", "anthropic", "gemini", "gemini-openapi", "generic"]
            [profile.provider as usize]
            .to_owned(),
        Column::Mode(mode) => {
            let keys = ["as-written", "open", "closed-root", "closed", "strip"][mode.keys as usize];
            let mut title =
                format!("{keys} {}", ["strict", "controlled", "loose", "unchecked"][mode.types as usize]);
            let convert = mode.convert;
            let is_partial = mode.types == ajar_engine::mode::Types::Controlled
                && convert != ajar_engine::mode::Conversions::ALL;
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
