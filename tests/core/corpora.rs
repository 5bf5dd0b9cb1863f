//! The official suite, labelled real schemas and the closing cases.

use std::{collections::BTreeMap, fs, path::Path};

use ajar_engine::{
    draft::Draft,
    mode::{Keys, Mode, Types},
    report::Verdict,
};
use ajar_jobs::column::Column;
use ajar_session::{Session, scenario::Scenario};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{
    laws, rewriting,
    support::{announce, column, rows_of, scenario, shared},
};

#[derive(Deserialize)]
struct Group {
    #[serde(alias = "name")]
    description: String,
    schema: Box<RawValue>,
    tests: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    data: Box<RawValue>,
    valid: bool,
}

impl Group {
    fn scenario(&self, columns: &[Column]) -> Scenario {
        let payloads: Vec<_> = self.tests.iter().map(|case| case.data.get()).collect();
        scenario(self.schema.get(), &payloads.join("\n"), columns)
    }

    /// The cases whose label the scenario's first column does not give.
    fn misses(&self, scenario: Scenario) -> Vec<String> {
        let session = Session::run(scenario);
        let (rows, schema_errors) = (rows_of(&session), session.summary().schema_errors);
        assert_eq!(rows.len(), self.tests.len(), "{}", self.description);
        let wrong = self.tests.iter().zip(rows).filter(|(case, row)| {
            let cell = &row.cells[0];
            cell.verdict != if case.valid { Verdict::Pass } else { Verdict::Reject }
                || cell.errors.is_empty() != case.valid
        });
        wrong
            .map(|(case, _)| {
                format!("{}: {:.80} {:?}", self.description, case.data.get(), schema_errors.first())
            })
            .collect()
    }
}

fn files(folder: &Path) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut found: Vec<_> =
        entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect();
    found.sort();
    found
}

/// The optional cases that Ajar declines, and how many each file has in all drafts. See docs/validation.md.
const DECLINED: [(&str, usize); 1] = [("content.json", 4)];

#[test]
#[cfg_attr(not(shared_data), ignore = "AJAR_SHARED is not set")]
fn official_suite() {
    let suite = shared("corpora/suite");
    let remotes = suite.join("remotes");
    let uri =
        |path: &Path| format!("http://localhost:1234/{}", path.strip_prefix(&remotes).unwrap().display());
    let resources: BTreeMap<_, _> =
        files(&remotes).iter().map(|path| (uri(path), fs::read_to_string(path).unwrap())).collect();
    let (mut required, mut optional, mut failures, mut declined) = (0, 0, Vec::new(), BTreeMap::new());
    for (draft, folder) in
        Draft::ALL.into_iter().zip(["draft4", "draft6", "draft7", "draft2019-09", "draft2020-12"])
    {
        for path in files(&suite.join("tests").join(folder)) {
            let within = |name: &str| path.parent().unwrap().iter().rev().take(2).any(|part| part == name);
            let mode = Mode { assert_format: within("format"), ..Mode::new(Keys::AsWritten, Types::Strict) };
            for group in serde_json::from_str::<Vec<Group>>(&fs::read_to_string(&path).unwrap()).unwrap() {
                *(if within("optional") { &mut optional } else { &mut required }) += group.tests.len();
                let scenario =
                    Scenario { draft, resources: resources.clone(), ..group.scenario(&[Column::Mode(mode)]) };
                if !within("optional") {
                    laws::check(scenario.clone());
                }
                let misses = group.misses(scenario);
                match DECLINED.iter().find(|(name, _)| within("optional") && path.ends_with(name)) {
                    Some((name, _)) => *declined.entry(*name).or_insert(0) += misses.len(),
                    None => {
                        failures.extend(misses.into_iter().map(|miss| format!("{}: {miss}", path.display())))
                    }
                }
            }
        }
    }
    assert!(failures.is_empty(), "{} cases fail:\n{}", failures.len(), failures.join("\n"));
    assert_eq!(declined, BTreeMap::from(DECLINED));
    assert_eq!((required, optional), (4942, 3385));
    let passed = optional - declined.values().sum::<usize>();
    announce(&format!("official suite: {required} of {required} required, {passed} of {optional} optional"));
}

#[test]
#[cfg_attr(not(shared_data), ignore = "AJAR_SHARED is not set")]
fn real_schemas() {
    let folder = shared("corpora/real-schemas");
    let (mut labels, mut failures) = (0, Vec::new());
    for path in files(&folder) {
        for line in fs::read_to_string(path).unwrap().lines() {
            let group: Group = serde_json::from_str(line).unwrap();
            let scenario = group.scenario(&[column(Keys::AsWritten, Types::Strict)]);
            let misses = group.misses(scenario.clone());
            if misses.is_empty() {
                laws::check(scenario);
            }
            labels += group.tests.len();
            failures.extend(misses);
        }
    }
    assert!(failures.is_empty(), "{} labels fail:\n{}", failures.len(), failures.join("\n"));
    assert_eq!(labels, 4017);
    announce(&format!("real schemas: {labels} of {labels} labels"));
}

/// Witnesses and closing, on the corpus's own instances and on variations of them.
#[test]
#[cfg_attr(not(shared_data), ignore = "AJAR_SHARED is not set")]
fn real_schemas_are_proved_and_closed() {
    let folder = shared("corpora/real-schemas");
    let (mut schemas, mut leaking, mut unproved, mut inexact, mut payloads) =
        (0, 0, Vec::new(), Vec::new(), 0);
    for line in files(&folder)
        .iter()
        .flat_map(|path| fs::read_to_string(path).unwrap().lines().map(str::to_owned).collect::<Vec<_>>())
    {
        let group: Group = serde_json::from_str(&line).unwrap();
        let instances: Vec<_> =
            group.tests.iter().map(|case| serde_json::from_str(case.data.get()).unwrap()).collect();
        let result = rewriting::check(group.schema.get(), &rewriting::variations(&instances));
        (schemas, leaking, payloads) =
            (schemas + 1, leaking + usize::from(result.leaks), payloads + result.payloads);
        unproved.extend((result.leaks && !result.proved).then(|| group.description.clone()));
        inexact.extend((!result.exact).then_some(group.description));
    }
    let (proved, exact) = (leaking - unproved.len(), schemas - inexact.len());
    announce(&format!(
        "real schemas: {proved} of {leaking} that leak have a witness; {exact} of {schemas} close exactly, on {payloads} payloads"
    ));
    assert_eq!(schemas, 1286);
    assert!(proved * 100 >= leaking * 97, "no witness: {unproved:?}");
    assert!(exact * 100 >= schemas * 98, "not exact: {inexact:?}");
}

#[test]
#[cfg_attr(not(shared_data), ignore = "AJAR_SHARED is not set")]
fn closing_cases() {
    #[derive(Deserialize)]
    struct Closing {
        id: String,
        schema: Box<RawValue>,
        payloads: Vec<Payload>,
        #[serde(default)]
        schema_error: bool,
    }
    #[derive(Deserialize)]
    struct Payload {
        text: String,
        as_written: bool,
        closed: bool,
    }
    let path = shared("cases/closing.jsonl");
    let columns = [column(Keys::AsWritten, Types::Strict), column(Keys::Closed, Types::Strict)];
    let cases = fs::read_to_string(path).unwrap();
    assert_eq!(cases.lines().count(), 22);
    for line in cases.lines() {
        let case: Closing = serde_json::from_str(line).unwrap();
        let texts: Vec<_> = case.payloads.iter().map(|payload| payload.text.as_str()).collect();
        let session = Session::run(scenario(case.schema.get(), &texts.join("\n"), &columns));
        assert_eq!(session.schema().is_none(), case.schema_error, "{}", case.id);
        let passes: Vec<_> =
            session.outcomes().iter().map(|outcome| outcome.verdict() == Verdict::Pass).collect();
        let labels: Vec<_> =
            case.payloads.iter().flat_map(|payload| [payload.as_written, payload.closed]).collect();
        assert_eq!(passes, labels, "{}", case.id);
        if !case.schema_error {
            let instances: Vec<_> = texts.iter().map(|text| serde_json::from_str(text).unwrap()).collect();
            let result = rewriting::check(case.schema.get(), &rewriting::variations(&instances));
            assert!(result.exact && result.proved == result.leaks, "{}", case.id);
        }
    }
}
