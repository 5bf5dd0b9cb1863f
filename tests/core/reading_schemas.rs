//! Schemas as people have them: other notations, fences, tool lists, requests and OpenAPI documents.

use ajar_engine::{
    json::Notation,
    mode::{Keys, Types},
    report::{Problem, Verdict},
};
use ajar_input::{
    reading::{Read, Reading, Wrapper, YamlVersion},
    workspace::SchemaSource,
};
use ajar_jobs::{audit::audit, close::close_schema};
use ajar_session::{Session, Summary, scenario::Scenario};
use serde_json::{Value, json};

use crate::{
    payloads,
    support::{column, edited, rows_of, scenario, source, typed},
};

/// Of these, a schema for an integer `n` passes the first and the last.
const PROBES: &str = r#"{"n": 1} {"n": "1"} {"n": null} {"n": 1, "z": 1}"#;
const OPEN: [bool; 4] = [true, false, false, true];
const NULLABLE: [bool; 4] = [true, false, true, true];
const CLOSED: [bool; 4] = [true, false, false, false];

const OPENAPI: &str = "\
openapi: 3.0.3
info:
  description: |
    Call it so:
    ```sh
    curl /counts
    ```
components:
  schemas:
    Count:
      type: object
      properties:
        n:
          $ref: '#/components/schemas/Amount'
    Amount:
      type: integer
      nullable: true
      minimum: 0
      exclusiveMinimum: true
";

fn auto(schema: impl ToString, payloads: &str) -> Scenario {
    Scenario { read: Read::Auto, ..scenario(schema, payloads, &[column(Keys::AsWritten, Types::Strict)]) }
}

fn summary(schema: impl ToString) -> Summary {
    Session::run(auto(schema, "")).summary()
}

#[track_caller]
fn passes(scenario: Scenario) -> Vec<bool> {
    let schema = scenario.schema.clone();
    let session = Session::run(scenario);
    assert_eq!(session.summary().schema_errors, [], "{schema}");
    rows_of(&session).iter().map(|row| row.cells[0].verdict == Verdict::Pass).collect()
}

fn count() -> Value {
    json!({ "type": "object", "properties": { "n": { "type": "integer" } } })
}

fn with_windows_form(text: &str) -> [String; 2] {
    [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))]
}

/// The schema of [`count`], written in each notation.
const WRITINGS: [(Notation, &str); 12] = [
    (Notation::Json, r#"{"type": "object", "properties": {"n": {"type": "integer"}}}"#),
    (
        Notation::Jsonc,
        "// Tæller\n{\n  /* 😀 */ \"properties\": {\"n\": {\"type\": \"integer\"}}, // last\n}",
    ),
    (Notation::Jsonc, "{\"title\": \"a // b\", \"properties\": {\"n\": {\"type\": \"integer\"}} // last\n}"),
    (Notation::Python, "{'deprecated': False,\n 'properties': {'n': {'default': None, 'type': 'integer'}}}"),
    (
        Notation::Python,
        "{\n    'properties': {'n': {'type': 'integer'}},\n    'title': (\n        'a '\n        'b'\n    ),  # last\n}",
    ),
    (Notation::Yaml, "# Tæller\ntype: object\nproperties:\n  n:\n    type: integer # last\n"),
    (Notation::Yaml, "---\nproperties: {n: {type: integer}}\nrequired:\n- n"),
    (Notation::Yaml, "properties:\n  n: {type: integer}\ndefault:\n\n# The end\n"),
    (
        Notation::Yaml,
        "properties:\n  n: {type: integer}\ndescription: |\n  As z.object() or\n  ```\n  class A(BaseModel):\n  ```\n\n",
    ),
    (Notation::Yaml, "properties:\n  n: {type: integer}\ndescription: >-\n\n"),
    (Notation::Yaml, "allOf:\n  - properties:\n      n: {type: integer}\n    title: \"a\n      b\"\n"),
    (Notation::Yaml, "\"properties\":\n  n: {type: integer}\ntitle: 'é' # last\n"),
];

#[test]
fn each_notation_is_recognised_bare_or_fenced() {
    for (notation, bare) in WRITINGS {
        for (text, fenced) in
            [(bare.to_owned(), false), (format!("The schema is:\n\n```text\n{bare}\n```\nDone."), true)]
        {
            for text in with_windows_form(&text) {
                assert_eq!(passes(auto(&text, PROBES)), OPEN, "{text}");
                let how = summary(&text).schema_read;
                assert_eq!((how.notation, how.fenced, how.wrapper), (notation, fenced, None), "{text}");
            }
        }
    }
}

#[test]
fn what_cannot_be_read_is_named_where_it_is() {
    for (text, cause, at) in [
        ("{“type”: “object”}", "lookAlike", "“"),
        ("{\"type\"：\"object\"}", "lookAlike", "："),
        ("{'type': 'object'，'title': 'é'}", "lookAlike", "，"),
        ("{'title': 'é', 'type': dict}", "notAPythonLiteral", "d"),
        ("{ // é\n\"a\": 1 \"b\": 2}", "missingComma", "\""),
        ("Here is my schema: {\"type\": \"object\"}", "unexpected", "Here"),
        ("schema = {\"minimum\": 1}", "unexpected", "schema"),
        ("type: [object", "yaml", ""),
        ("{,}", "unexpected", ","),
        ("type:\u{a0}object\nproperties: {}", "invisible", "\u{a0}"),
        ("properties:\n\u{a0} n: {}", "invisible", "\u{a0}"),
        ("title: é\ntype：object\nproperties: {}", "lookAlike", "："),
    ] {
        let error = summary(text).schema_errors.remove(0);
        assert_eq!(
            (&json!(error.problem)["cause"], typed(text, error.place.range).as_str()),
            (&json!(cause), at),
            "{text}"
        );
    }
    for (text, at) in [
        ("title: 😀\ntype: objekt # é", "type: objekt"),
        ("é\n```\n{'title': '😀', 'type': 3}\n```", "'type': 3"),
    ] {
        assert_eq!(typed(text, summary(text).schema_errors[0].place.range), at);
    }
}

#[test]
fn the_reading_can_be_overridden() {
    let (flow, with) =
        ("{properties: {n: {type: integer}}}", |reading, scenario| Scenario { reading, ..scenario });
    assert_eq!(summary(flow).schema_read.offer, Some(Notation::Yaml));
    assert_eq!(
        passes(with(Reading { schema: Some(Notation::Yaml), ..Reading::default() }, auto(flow, PROBES))),
        OPEN
    );
    let (words, old) = ("enum: [no]", Reading { yaml: YamlVersion::V1_1, ..Reading::default() });
    assert_eq!(passes(auto(words, "\"no\" false")), [true, false]);
    assert_eq!(passes(with(old, auto(words, "\"no\" false"))), [false, true]);
    assert_eq!(typed(words, summary(words).schema_read.yaml_words[0]), "no");
    let tool = json!({ "name": "f", "input_schema": count() });
    assert_eq!(passes(Scenario { read: Read::Plain, ..auto(tool, PROBES) }), [true; 4]);
}

#[test]
fn tools_are_found_alone_in_lists_and_in_requests() {
    let (schema, messages) = (count(), json!([{ "role": "user", "content": "Count." }]));
    let function = json!({ "name": "f", "description": "Counts.", "parameters": schema });
    let request = |tools| json!({ "model": "m", "messages": messages, "tools": tools });
    let bedrock = json!({ "name": "f", "inputSchema": { "json": schema } });
    let responses = json!({ "type": "function", "name": "f", "parameters": schema, "strict": true });
    let mcp =
        json!({ "name": "f", "title": "F", "inputSchema": schema, "outputSchema": { "type": "string" } });
    for (wrapper, tool) in [
        (Wrapper::OpenAi, json!({ "type": "function", "function": function })),
        (Wrapper::OpenAi, function.clone()),
        (Wrapper::OpenAi, responses.clone()),
        (Wrapper::OpenAi, json!({ "type": "namespace", "name": "all", "tools": [responses] })),
        (Wrapper::Anthropic, json!({ "type": "custom", "name": "f", "input_schema": schema })),
        (Wrapper::Gemini, json!({ "functionDeclarations": [function] })),
        (
            Wrapper::Gemini,
            json!({ "function_declarations": [{ "name": "f", "parameters": null, "parameters_json_schema": schema }] }),
        ),
        (Wrapper::Bedrock, json!({ "toolSpec": bedrock })),
        (Wrapper::Bedrock, bedrock.clone()),
        (Wrapper::Mcp, mcp.clone()),
    ] {
        for text in [request(json!([{ "type": "web_search" }, tool])), json!([tool]), tool] {
            check_wrapped(&text, wrapper, "f");
        }
    }
    let format = json!({ "type": "json_schema", "schema": schema });
    for (wrapper, name, text) in [
        (Wrapper::OpenAi, "f", json!({ "messages": messages, "functions": [function] })),
        (
            Wrapper::OpenAi,
            "r",
            json!({ "response_format": { "type": "json_schema", "json_schema": { "name": "r", "schema": schema } } }),
        ),
        (
            Wrapper::OpenAi,
            "r",
            json!({ "text": { "format": { "type": "json_schema", "name": "r", "schema": schema } } }),
        ),
        (Wrapper::Anthropic, "output", json!({ "output_config": { "format": format } })),
        (Wrapper::Anthropic, "output", json!({ "output_format": format })),
        (
            Wrapper::Gemini,
            "output",
            json!({ "contents": [], "generationConfig": { "responseJsonSchema": schema } }),
        ),
        (Wrapper::Bedrock, "f", json!({ "toolConfig": { "tools": [{ "toolSpec": bedrock }] } })),
        (
            Wrapper::Bedrock,
            "r",
            json!({ "outputConfig": { "textFormat": { "structure": { "jsonSchema": { "name": "r", "schema": schema.to_string() } } } } }),
        ),
        (Wrapper::Mcp, "f", json!({ "jsonrpc": "2.0", "id": 1, "result": { "tools": [mcp] } })),
    ] {
        check_wrapped(&text, wrapper, name);
    }
}

#[track_caller]
fn check_wrapped(text: &Value, wrapper: Wrapper, name: &str) {
    let found = summary(text);
    assert_eq!((found.schema_read.wrapper, found.tools), (Some(wrapper), vec![name.to_owned()]), "{text}");
    assert_eq!(passes(auto(text, PROBES)), OPEN, "{text}");
}

#[test]
fn a_schema_with_a_tool_s_words_stays_a_schema() {
    let schema =
        json!({ "name": "f", "parameters": {}, "properties": { "n": { "type": "integer" }, "tools": {} } });
    assert_eq!(summary(&schema).schema_read.wrapper, None);
    assert_eq!(passes(auto(schema, PROBES)), OPEN);
}

#[test]
fn a_tool_with_no_name_is_still_unwrapped() {
    for text in [json!({ "parameters": count() }), json!({ "tools": [{ "inputSchema": count() }] })] {
        assert_eq!(passes(auto(text, PROBES)), OPEN);
    }
}

#[test]
fn each_tool_stands_alone() {
    let tools = json!([
        { "type": "function", "function": { "name": "ping" } },
        { "name": "broken", "parameters": { "type": "objekt" } },
        { "name": "count", "parameters": { "properties": { "n": { "$ref": "#/$defs/n" } }, "$defs": { "n": { "type": "integer" } } } },
    ]);
    assert_eq!(summary(&tools).tools, ["ping", "broken", "count"]);
    assert_eq!(passes(Scenario { tool: Some("count".to_owned()), ..auto(&tools, PROBES) }), OPEN);
    let calls = ["ping", "broken", "count"]
        .map(|name| json!({ "name": name, "arguments": { "n": "1" } }).to_string());
    let rows = rows_of(&Session::run(auto(&tools, &calls.join("\n"))));
    let verdicts: Vec<_> = rows.iter().map(|row| row.cells[0].verdict).collect();
    assert_eq!(verdicts, [Verdict::Pass, Verdict::Unknown, Verdict::Reject]);
}

#[test]
fn nullable_counts_in_gemini_s_parameters_and_openapi_3_0_only() {
    let shouted = json!({ "type": "OBJECT", "min_properties": "1", "required": null, "properties": { "n": { "type": "INTEGER", "nullable": true } } });
    let plain = json!({ "type": "object", "properties": { "n": { "type": "integer", "nullable": true } } });
    let vertex = json!({ "type": "OBJECT", "properties": { "n": { "ref": "#/defs/n" } }, "defs": { "n": { "type": "INTEGER" } } });
    let gemini =
        |key: &str, schema: &Value| json!({ "functionDeclarations": [{ "name": "f", key: schema }] });
    let openapi = |version| json!({ "openapi": version, "components": { "schemas": { "a/b": plain } } });
    for (text, expected) in [
        (gemini("parameters", &shouted), NULLABLE),
        (gemini("parameters", &plain), NULLABLE),
        (gemini("parameters", &vertex), OPEN),
        (gemini("parametersJsonSchema", &plain), OPEN),
        (json!({ "generationConfig": { "responseSchema": shouted } }), NULLABLE),
        (shouted.clone(), NULLABLE),
        (json!({ "name": "f", "parameters": plain }), OPEN),
        (openapi("3.0.3"), NULLABLE),
        (openapi("3.1.0"), OPEN),
    ] {
        assert_eq!(passes(auto(&text, PROBES)), expected, "{text}");
    }
}

#[test]
fn openapi_components_refer_to_each_other() {
    assert_eq!(summary(OPENAPI).tools, ["Count", "Amount"]);
    assert_eq!(passes(auto(OPENAPI, PROBES)), NULLABLE);
    assert_eq!(
        passes(Scenario { tool: Some("Amount".to_owned()), ..auto(OPENAPI, "1 0 null") }),
        [true, false, true]
    );
}

#[test]
fn source_code_is_answered_with_the_line_that_prints_its_schema() {
    let zod = "import { z } from \"zod\";\nconst Unit = z.enum([\"c\"]);\nexport const Weather = z.object({\n  unit: Unit,\n});";
    let pydantic = "class Weather(BaseModel):\n    city: str\n";
    for (text, expected, call) in [
        (zod, "Zod", "z.toJSONSchema(Weather,"),
        (&format!("// The tool\n{zod}"), "Zod", "z.toJSONSchema(Weather,"),
        ("z.object({ city: z.string() })", "Zod", "z.toJSONSchema(schema,"),
        (pydantic, "Pydantic", "Weather.model_json_schema()"),
        (
            &format!("```python\nimport enum\n{pydantic}\nclass Unit(str, enum.Enum):\n    c = 'c'\n```"),
            "Pydantic",
            "Weather.model_json_schema()",
        ),
    ] {
        let problem = summary(text).schema_errors.remove(0).problem;
        assert!(
            matches!(&problem, Problem::SourceCode { library, line } if *library == expected && line.contains(call)),
            "{text}\n{problem:?}"
        );
    }
}

#[test]
fn closing_keeps_the_notation_and_every_character() {
    let tool = "- name: f\n  input_schema:\n    properties:\n      n: {type: integer}\n- name: g\n  input_schema: {}";
    let gemini =
        r#"{"name": "f", "parameters": {"type": "OBJECT", "properties": {"n": {"type": "INTEGER"}}}}"#;
    let fenced = format!("Here:\n```yaml\n{}```", WRITINGS[5].1);
    let openapi = OPENAPI.replace("nullable: true", "nullable: false");
    for text in WRITINGS
        .map(|writing| writing.1)
        .into_iter()
        .chain([tool, gemini, &fenced, &openapi])
        .flat_map(with_windows_form)
    {
        let closed = close_schema(&source(&text), None).unwrap();
        assert_eq!(closed.left_open, [], "{text}");
        assert_eq!(passes(auto(&closed.text, PROBES)), CLOSED, "{}", closed.text);
        assert_eq!(summary(&closed.text).schema_read, summary(&text).schema_read, "{}", closed.text);
        let mut rest = closed.text.chars();
        assert!(text.chars().all(|kept| rest.any(|next| next == kept)), "{}", closed.text);
    }
}

#[test]
fn closing_edits_only_the_picked_tool() {
    let tools =
        |second| json!([{ "name": "f", "input_schema": count() }, { "name": "g", "input_schema": second }]);
    let closed =
        close_schema(&SchemaSource { tool: Some("g".to_owned()), ..source(tools(count())) }, None).unwrap();
    let mut expected = count();
    expected["additionalProperties"] = json!(false);
    assert_eq!(serde_json::from_str::<Value>(&closed.text).unwrap(), tools(expected));
}

#[test]
fn a_union_is_closed_in_yaml_and_python() {
    let yaml = "properties:\n  k: {}\nanyOf:\n- properties:\n    a: {}\n  required: [a]\n- properties:\n    b: {}\n  required:\n  - b\nallOf:\n- title: t\n";
    let python = "{'properties': {'k': {}}, 'anyOf': [{'properties': {'a': {}}, 'required': ['a']}, {'properties': {'b': {}}, 'required': ['b']}]}";
    for text in [yaml, python] {
        for draft in [ajar_engine::draft::Draft::Draft7, ajar_engine::draft::Draft::Draft2020] {
            let closed = close_schema(&SchemaSource { draft, ..source(text) }, None).unwrap().text;
            let probes = r#"{"a": 1, "k": 1} {"a": 1, "b": 1} {"b": 1, "z": 1}"#;
            assert_eq!(passes(Scenario { draft, ..auto(&closed, probes) }), [true, true, false], "{closed}");
        }
    }
}

#[test]
fn what_is_not_written_out_once_is_left_open() {
    let held = json!({ "outputConfig": { "textFormat": { "structure": { "jsonSchema": { "schema": count().to_string() } } } } });
    for text in ["properties:\n  a: &a {properties: {n: {}}}\n  b: *a", &held.to_string()] {
        let closed = close_schema(&source(text), None).unwrap();
        assert_eq!((closed.text.as_str(), closed.left_open.is_empty()), (text, false));
    }
}

#[test]
fn fixes_are_written_in_the_schema_s_notation() {
    for (rule, text, probes) in [
        ("nullable", "type: string # é\nnullable: true\ntitle: t", "null 1"),
        ("nullable", "nullable: true\ntype:\n- string\n- boolean\n", "null 1"),
        ("nullable", "type: string\nenum:\n  - a\nnullable: true", "null 1"),
        ("nullable", "{'type': 'string', 'enum': ['a'], 'nullable': True}", "null 1"),
        ("nullable", "{\"type\": \"string\", // é\n\"nullable\": true, /* last */}", "null 1"),
        ("misspelt-keyword", "type: object\nrequird:\n- n", r#"{"n": 1} {}"#),
        ("misspelt-keyword", "- name: f\n  inputSchema: {type: object, requird: [n]}", r#"{"n": 1} {}"#),
        ("boolean-required", "properties:\n  n:\n    required: true\n", r#"{"n": 1} {}"#),
        ("boolean-required", "properties:\n  n:\n    type: integer\n    required: true\n", r#"{"n": 1} {}"#),
        ("missing-properties-wrapper", "type: object\nn:\n  type: integer\n", r#"{"n": 1} {"n": "1"}"#),
        ("keyword-inside-properties", "properties:\n  n: {}\n  required:\n  - n\n", r#"{"n": 1} {}"#),
    ] {
        let findings = audit(&source(text)).findings;
        let fix = findings
            .iter()
            .find(|finding| json!(finding.flaw)["rule"] == rule)
            .and_then(|finding| finding.fix.as_ref());
        let fixed = edited(text, fix.unwrap_or_else(|| panic!("no fix for {text}")));
        assert_eq!(passes(auto(&fixed, probes)), [true, false], "{fixed}");
    }
}

#[test]
fn text_cut_anywhere_is_answered() {
    for text in WRITINGS.map(|writing| writing.1).into_iter().chain([OPENAPI]) {
        for (at, _) in text.char_indices() {
            for part in [&text[..at], &text[at..]] {
                if summary(part).schema_errors.is_empty()
                    && let Ok(closed) = close_schema(&source(part), None)
                {
                    assert_eq!(summary(&closed.text).schema_errors, [], "{part}\n{}", closed.text);
                }
            }
        }
    }
}

#[test]
fn a_wrapper_with_no_schema_in_it_is_an_error_and_not_a_schema_that_takes_anything() {
    for wrapper in [
        json!({ "model": "m", "messages": [] }),
        json!({ "jsonrpc": "2.0", "result": { "tools": [] } }),
        json!({ "tools": [{ "type": "web_search" }] }),
        json!({ "openapi": "3.1.0", "paths": {} }),
    ] {
        let problems: Vec<_> =
            summary(&wrapper).schema_errors.into_iter().map(|error| error.problem).collect();
        assert_eq!(problems, [Problem::NoSchema], "{wrapper}");
    }
    assert_eq!(passes(auto(json!({ "model": "m", "type": "string" }), "1")), [false]);
}

#[test]
fn a_signature_is_for_the_tool_that_it_names_or_else_the_picked_one() {
    let tools =
        ["first", "second-one"].map(|name| json!({ "name": name, "inputSchema": { "properties": {} } }));
    let calls = ["first", "second-one"]
        .map(|name| json!({ "type": "tool_use", "id": "t", "name": name, "input": { "x": 1 } }).to_string());
    for (handler, expected) in [
        ("async def second_one(x):", [false, true]),
        ("def other(x):", [true, false]),
        ("def first(x):\n  pass\ndef second_one(x):", [true, true]),
    ] {
        let scenario =
            Scenario { handler: Some(handler.to_owned()), ..auto(json!(tools), &calls.join("\n")) };
        let overrides = |row: ajar_session::Row| {
            matches!(row.cells[0].call, Some(ajar_jobs::handler::Call::Overrides { .. }))
        };
        let session = Session::run(scenario);
        let rows = session.rows(0..2, ajar_session::Detail { limit: 1, values: true });
        assert_eq!(rows.map(overrides).collect::<Vec<_>>(), expected, "{handler}");
    }
}

#[test]
fn a_key_is_declared_in_openapi_3_0_s_own_words() {
    let document = json!({ "openapi": "3.0.3", "components": { "schemas": { "A": { "properties": {} } } } });
    let mut session = Session::run(auto(&document, r#"{"zip": 1} {"zip": null}"#));
    session.advance_inventory(0, usize::MAX);
    let edit = session.inventory().unwrap().groups.remove(0).declare.unwrap();
    let after: Value = serde_json::from_str(&edited(&document.to_string(), &edit)).unwrap();
    assert_eq!(
        after["components"]["schemas"]["A"]["properties"]["zip"],
        json!({ "type": "integer", "nullable": true })
    );
}

#[test]
fn keywords_complete_inside_a_tool_and_a_component() {
    for before in [
        r#"{"tools": [{"inputSchema": {"#,
        r#"[{"function": {"parameters": {"not": {"#,
        r#"{"components": {"schemas": {"A": {"#,
    ] {
        let found = ajar_jobs::complete::in_schema(before, Default::default());
        assert!(found.iter().any(|completion| completion.keyword == Some("required")), "{before}");
    }
}

fn refusal(text: &str, tool: Option<&str>) -> Value {
    let scenario = Scenario::new(text.to_owned(), String::new(), Vec::new());
    let session = Session::run(Scenario { tool: tool.map(Into::into), ..scenario });
    json!(session.summary().schema_errors.first().map(|error| &error.problem))
}

#[test]
fn a_text_that_checks_nothing_is_named_for_what_it_looks_like() {
    let map = r#"{"Note": {"properties": {"a": {}}}, "Tag": {"type": "string"}}"#;
    let definitions = r##"{"$defs": {"Note": {"$ref": "#/$defs/Tag"}, "Tag": {"type": "string"}}}"##;
    for (text, kind) in [
        (r#"{"city": "Oslo", "format": "pdf"}"#, "sampleAsSchema"),
        ("title: Bug\ndescription: It broke", "sampleAsSchema"),
        (
            r#"{"name": "app", "version": "1.0.0", "type": "module", "dependencies": {"zod": "4"}}"#,
            "manifestAsSchema",
        ),
        (map, "mapAsSchema"),
        (definitions, "mapAsSchema"),
        (r#"{"required": ["a" "b"]}"#, "syntax"),
        ("{\"required\": [\"it's\"\n \"b\"]}", "syntax"),
    ] {
        assert_eq!(refusal(text, None)["kind"], kind, "{text}");
    }
    for text in [
        "{}",
        "true",
        r#"{"format": "email"}"#,
        r#"{"$schema": "https://json-schema.org/draft/2020-12/schema", "a": 1}"#,
    ] {
        assert!(refusal(text, None).is_null(), "{text}");
    }
    for text in [map, definitions] {
        assert!(refusal(text, Some("Note")).is_null(), "{text}");
        assert_eq!(refusal(text, Some("Other"))["names"], json!(["Note", "Tag"]));
    }
}

#[test]
fn a_sample_passes_the_schema_that_is_inferred_from_it() {
    let sample = r#"{"a": [{"x": 1, "y": null}, {"x": 1.5}, "s"], "b": null, "c": {}}"#;
    let inferred = refusal(sample, None)["inferred"].as_str().unwrap().to_owned();
    payloads::check(&inferred, sample, &[&sample.replace(' ', "")]);
    payloads::check(&inferred, r#"{"a": [{}], "b": 1, "c": {}}"#, &["reject missing"]);
}
