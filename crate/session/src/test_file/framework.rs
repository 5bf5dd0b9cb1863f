//! How Vitest and pytest each write a test.

use ajar_engine::report::Verdict;
use ajar_jobs::export::code::{
    File, Language, Runner,
    names::{pascal, snake, string},
};

pub struct Framework {
    pub file_name: &'static str,
    /// The target for a mode or a provider's copy. It takes a schema, and so can enforce all of it.
    pub validator: Language,
    /// Why the column of a library for the other language is skipped.
    pub other_language: &'static str,
    /// Adds a function from JSON text to a verdict, given words for its name and a target's way to the verdict.
    pub add_judge: fn(&mut File, words: &str, verdict: &str) -> String,
    /// The tests of one column.
    pub group: fn(&mut File, title: &str, &[Case]) -> String,
    pub failing_test: fn(&mut File, reason: &str) -> String,
}

pub struct Case {
    pub name: String,
    pub payload: String,
    pub expected: Verdict,
    /// The function that judges the payload, or why the case is skipped.
    pub judge: Result<String, &'static str>,
}

impl Framework {
    pub fn of(runner: Runner) -> &'static Self {
        match runner {
            Runner::Vitest => &VITEST,
            Runner::Pytest => &PYTEST,
        }
    }
}

static VITEST: Framework = Framework {
    file_name: "schema.test.ts",
    validator: Language::Ajv,
    other_language: "the library is for Python",
    add_judge: |file, words, passes| {
        let name = file.name(&format!("judge{}", pascal(&snake(words))));
        file.add(&format!(
            "function {name}(payload: string): string {{\n  const value: unknown = JSON.parse(payload);\n  \
             return {passes} ? \"pass\" : \"reject\";\n}}"
        ));
        name
    },
    group: |file, title, cases| {
        let test = file.need("test");
        let text = |case @ Case { name, .. }: &Case| match &case.judge {
            Ok(judge) => {
                let (word, payload) = (case.word(), case.literal());
                let verb = if case.expected == Verdict::Pass { "passes" } else { "rejects" };
                let name = string(&format!("{title} {verb} {name}"));
                format!("{test}({name}, () => {{\n  expect({judge}({payload})).toBe(\"{word}\");\n}});")
            }
            Err(reason) => {
                format!("{test}.skip({});", string(&format!("{title}, {name} (skipped: {reason})")))
            }
        };
        cases.iter().map(text).collect::<Vec<_>>().join("\n\n")
    },
    failing_test: |file, reason| {
        format!(
            "{}(\"some cell is tested\", () => {{\n  throw new Error(\"{reason}\");\n}});",
            file.need("test")
        )
    },
};

static PYTEST: Framework = Framework {
    file_name: "test_schema.py",
    validator: Language::PythonJsonschema,
    other_language: "the library is for JavaScript",
    add_judge: |file, words, arguments| {
        let (name, verdict) = (file.name(&snake(&format!("judge {words}"))), file.need("verdict"));
        file.add(&format!("def {name}(payload: str) -> str:\n    return {verdict}({arguments}, payload)"));
        name
    },
    group: |file, title, cases| {
        let parameter = |case: &Case| {
            let id = format!("id={}", string(&case.name));
            match &case.judge {
                Ok(judge) => {
                    file.list("pytest.param(", &[judge.clone(), case.literal(), string(case.word()), id], ")")
                }
                Err(reason) => {
                    format!(
                        "pytest.param(None, None, None, {id}, marks=pytest.mark.skip(reason={}))",
                        string(reason)
                    )
                }
            }
        };
        let parameters =
            file.indent(&file.indent(&cases.iter().map(parameter).collect::<Vec<_>>().join(",\n")));
        let name = file.name(&format!("test_{}", snake(title)));
        let [pytest, callable] = ["pytest", "Callable"].map(|name| file.need(name));
        format!(
            "@{pytest}.mark.parametrize(\n    (\"judge\", \"payload\", \"expected\"),\n    [\n{parameters},\n    ],\n)\n\
             def {name}(judge: {callable}[[str], str], payload: str, expected: str) -> None:\n    \
             assert judge(payload) == expected"
        )
    },
    failing_test: |file, reason| {
        format!("def test_some_cell_is_tested() -> None:\n    {}.fail(\"{reason}\")", file.need("pytest"))
    },
};

impl Case {
    fn word(&self) -> &'static str {
        if self.expected == Verdict::Pass { "pass" } else { "reject" }
    }

    /// The payload as a string literal. Single quotes spare JSON its escapes, where it needs no others.
    fn literal(&self) -> String {
        let (json, quoted) = (&self.payload, string(&self.payload));
        let only_escapes_quotes = quoted.len() == json.len() + "\"\"".len() + json.matches('"').count();
        if only_escapes_quotes && !json.contains(['\'', '\\']) { format!("'{json}'") } else { quoted }
    }
}
