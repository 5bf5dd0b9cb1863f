//! Providers' strict modes: what each refuses, and the copy that it gets.

use Provider::{Anthropic, Gemini, GeminiOpenapi, Generic, Openai};
use ajar_engine::{
    mode::{Conversions, Keys, Mode, Types},
    report::Verdict,
};
use ajar_jobs::{
    column::Column,
    export::provider::{Converted, Form, Profile, Provider, Support, check, convert},
};
use ajar_session::scenario::Scenario;
use serde_json::{Value, json};

use crate::support::{column, rows, source, typed};

/// An object whose one key, `v`, is required.
fn holding(value: Value) -> Value {
    json!({ "type": "object", "properties": { "v": value }, "required": ["v"], "additionalProperties": false })
}

fn converted(provider: Provider, schema: impl ToString) -> Converted {
    convert(&source(schema), &provider.into(), Form::Schema, true).unwrap()
}

fn copy(converted: &Converted) -> Value {
    serde_json::from_str(&converted.text).unwrap()
}

fn copy_of(provider: Provider, value: Value) -> Value {
    copy(&converted(provider, holding(value)))["properties"]["v"].take()
}

/// Each as `[kind, witness]`.
fn differences(converted: &Converted) -> Value {
    let witness = |text: &String| serde_json::from_str::<Value>(text).unwrap();
    converted.differences.iter().map(|one| json!([one.kind, one.witness.as_ref().map(witness)])).collect()
}

/// Each as "support kind pointer".
fn causes(provider: Provider, schema: impl ToString) -> Vec<String> {
    let word = |value: Value| value.as_str().unwrap().to_owned();
    let found = check(&source(schema), &provider.into()).unwrap().causes;
    found
        .iter()
        .map(|cause| {
            format!(
                "{} {} {}",
                word(json!(cause.support)),
                word(json!(cause.kind)["kind"].take()),
                cause.place.pointer
            )
        })
        .collect()
}

#[test]
fn each_provider_names_its_own_causes() {
    let schema = r#"{"type": "object", "properties": {
        "age": {"type": ["integer", "null"], "minimum": 0},
        "site": {"type": "string", "format": "uri", "minLength": 1}}, "required": ["age"]}"#;
    assert_eq!(
        causes(Openai, schema),
        [
            "refused openObject ",
            "refused optionalKeys /required",
            "refused format /properties/site/format",
            "unconfirmed keyword /properties/site/minLength"
        ]
    );
    assert_eq!(
        causes(Anthropic, schema),
        [
            "refused openObject ",
            "refused keyword /properties/age/minimum",
            "refused keyword /properties/site/minLength"
        ]
    );
    assert_eq!(
        causes(Gemini, schema),
        ["ignored format /properties/site/format", "ignored keyword /properties/site/minLength"]
    );
    assert_eq!(
        causes(GeminiOpenapi, schema),
        ["refused typeList /properties/age/type", "unconfirmed format /properties/site/format"]
    );
    let found = check(&source(schema), &Anthropic.into()).unwrap();
    assert_eq!(
        (found.support, typed(schema, found.causes[1].place.range).as_str()),
        (Support::Refused, r#""minimum": 0"#)
    );
}

#[test]
fn conditions_on_accepted_keywords_are_checked() {
    let cases = [
        (
            Openai,
            json!({ "$ref": "#", "description": "x" }),
            "refused referenceSibling /properties/v/description",
        ),
        (Openai, json!({ "type": "string", "pattern": "a(?!b)" }), "refused pattern /properties/v/pattern"),
        (Openai, json!({}), "refused untyped /properties/v"),
        (Openai, json!({ "type": "array" }), "refused arrayWithoutItems /properties/v"),
        (Anthropic, json!({ "$ref": "#" }), "refused recursion /properties/v/$ref"),
        (Anthropic, json!({ "type": "string", "pattern": "\\bx" }), "refused pattern /properties/v/pattern"),
        (
            Anthropic,
            json!({ "type": ["string", "null"], "enum": ["a"] }),
            "refused enumBesideTypeList /properties/v/type",
        ),
        (
            Anthropic,
            json!({ "type": "array", "items": { "const": 1 }, "minItems": 2 }),
            "refused minItems /properties/v/minItems",
        ),
        (Anthropic, json!({ "enum": [[1]] }), "refused literal /properties/v/enum/0"),
        (Gemini, json!({ "$ref": "#" }), "refused recursion /properties/v/$ref"),
    ];
    for (provider, value, cause) in cases {
        assert_eq!(causes(provider, holding(value)), [cause]);
    }
    // Escaped, or in a class, these are plain characters.
    assert_eq!(causes(Anthropic, holding(json!({ "type": "string", "pattern": r"\\b\(?=[\b]" }))), [""; 0]);
    assert_eq!(
        causes(Gemini, json!({ "type": "object", "properties": { "next": { "$ref": "#" } } })),
        [""; 0]
    );
}

#[test]
fn limits_are_marked_where_they_are_passed_and_anthropics_are_summed_over_tools() {
    let wide = |count: usize| {
        let keys: serde_json::Map<_, _> =
            (0..count).map(|key| (format!("k{key:02}"), json!({ "type": "string" }))).collect();
        json!({ "type": "object", "properties": keys, "additionalProperties": false })
    };
    assert_eq!(causes(Anthropic, wide(24)), [""; 0]);
    assert_eq!(causes(Anthropic, wide(26)), ["refused limit /properties/k24"]);
    let tools = json!([{ "name": "a", "input_schema": wide(13) }, { "name": "b", "input_schema": wide(13) }]);
    assert_eq!(causes(Anthropic, &tools), ["refused limit /properties/k11"]);
    let list = convert(&source(&tools), &Anthropic.into(), Form::Tool, false).unwrap();
    assert_eq!(
        json!(list.obstacles[0].kind),
        json!({ "kind": "limit", "measure": "optionalKeys", "limit": 24, "actual": 26 })
    );
    // Two keys spend the budget for unions instead.
    let fitted = converted(Anthropic, wide(26));
    assert_eq!((&fitted.obstacles[..], &copy(&fitted)["required"]), (&[][..], &json!(["k00", "k01"])));

    let deep = |levels| (0..levels).fold(json!({ "type": "string" }), |inner, _| holding(inner));
    assert_eq!((causes(Openai, deep(10)).len(), causes(Openai, deep(11)).len()), (0, 1));
    assert_eq!(converted(Openai, deep(11)).obstacles.len(), 1);
    assert_eq!(
        causes(Openai, holding(json!({ "enum": (0..1001).collect::<Vec<_>>() }))),
        ["refused limit /properties/v/enum"]
    );
}

#[test]
fn keys_named_like_keywords_survive_in_their_order() {
    let schema = r#"{"required": ["properties"], "properties": {"pattern": {"type": "string"}, "format": {"type": "string"},
        "default": {"type": "boolean"}, "properties": {"type": "object", "properties": {"oneOf": {"type": "integer"}}}}}"#;
    for provider in Provider::NAMED {
        let text = converted(provider, schema).text;
        let at =
            ["\"pattern\":", "\"format\":", "\"default\":", "\"oneOf\":"].map(|key| text.find(key).unwrap());
        assert!(at.is_sorted(), "{text}");
    }
    let generic =
        Profile { provider: Generic, drop: ["pattern", "format", "default"].map(Into::into).into() };
    let kept = convert(&source(schema), &generic, Form::Schema, true).unwrap();
    assert_eq!(copy(&kept), serde_json::from_str::<Value>(schema).unwrap());
}

#[test]
fn fixed_data_is_untouched() {
    let data = json!({ "type": "object", "properties": { "minimum": 1 }, "format": "uri" });
    assert_eq!(copy_of(Openai, json!({ "const": data }))["const"], data);
    assert_eq!(copy_of(Openai, json!({ "enum": [data, { "a": [] }] }))["enum"], json!([data, { "a": [] }]));
    assert_eq!(
        copy_of(Anthropic, json!({ "type": "string", "default": "{\"minimum\": 1}" }))["default"],
        "{\"minimum\": 1}"
    );
    assert!(
        converted(Openai, r#"{"properties": {"n": {"const": 9007199254740993}}}"#)
            .text
            .contains("9007199254740993")
    );
}

#[test]
fn a_map_is_reported_and_never_emptied() {
    for map in [
        json!({ "type": "object" }),
        json!({ "type": "object", "additionalProperties": { "type": "integer" } }),
    ] {
        for provider in [Openai, Anthropic, GeminiOpenapi] {
            let result = converted(provider, holding(map.clone()));
            assert_eq!(differences(&result)[0], json!([{ "kind": "jsonText" }, { "v": "{}" }]));
            assert_eq!(json!(converted(provider, &map).obstacles[0].kind), json!({ "kind": "rootMap" }));
        }
        assert_ne!(copy_of(Gemini, map)["additionalProperties"], false);
    }
}

#[test]
fn every_key_made_nullable_is_called_out_and_read_back() {
    let schema = json!({ "properties": {
        "kind": { "enum": ["a"] }, "note": { "type": ["string", "null"] },
        "place": { "$ref": "#/$defs/place", "description": "Where" }, "size": { "type": "integer" } },
        "$defs": { "place": { "type": "object", "properties": { "zip": { "type": "string" } } } } });
    let result = converted(Openai, &schema);
    assert_eq!(
        copy(&result),
        json!({ "type": "object", "properties": {
            "kind": { "anyOf": [{ "type": "string", "enum": ["a"] }, { "type": "null" }] },
            "note": { "type": ["string", "null"] },
            "place": { "description": "Where", "anyOf": [{ "$ref": "#/$defs/place" }, { "type": "null" }] },
            "size": { "type": ["integer", "null"] } },
            "required": ["kind", "note", "place", "size"], "additionalProperties": false,
            "$defs": { "place": { "type": "object", "properties": { "zip": { "type": ["string", "null"] } },
                "required": ["zip"], "additionalProperties": false } } })
    );
    let keys: Vec<_> = result.differences.iter().map(|one| json!(one.kind)["keys"].take()).collect();
    assert_eq!(keys, [json!(["kind", "place", "size"]), json!(["zip"])]);

    let validator = Column::Provider(Openai.into()).for_validator(&source(&schema));
    let convert = Conversions { nulls: true, ..Conversions::default() };
    assert_eq!(validator, Column::Mode(Mode { convert, ..Mode::new(Keys::Closed, Types::Controlled) }));
    let columns = vec![column(Keys::AsWritten, Types::Strict), Column::Provider(Openai.into()), validator];
    for difference in result.differences {
        let row =
            rows(Scenario::new(schema.to_string(), difference.witness.unwrap(), columns.clone())).remove(0);
        assert_eq!(
            row.cells.iter().map(|cell| cell.verdict).collect::<Vec<_>>(),
            [Verdict::Reject, Verdict::Pass, Verdict::Pass]
        );
    }
}

#[test]
fn a_dropped_constraint_is_restated_and_has_a_witness_of_its_own() {
    let result = converted(
        Anthropic,
        holding(json!({ "type": "integer", "description": "Age", "minimum": 18, "maximum": 99 })),
    );
    assert_eq!(
        copy(&result)["properties"]["v"],
        json!({ "type": "integer", "description": "Age\n\n{minimum: 18, maximum: 99}" })
    );
    let dropped =
        |keyword: &str, value: Value| json!([{ "kind": "dropped", "keyword": keyword }, { "v": value }]);
    assert_eq!(differences(&result), json!([dropped("minimum", json!(17)), dropped("maximum", json!(100))]));
    let list = holding(json!({ "type": "array", "items": { "type": "boolean" }, "uniqueItems": true }));
    assert_eq!(differences(&converted(Openai, list)), json!([dropped("uniqueItems", json!([true, true]))]));
    assert_eq!(
        copy_of(Gemini, json!({ "type": "integer", "exclusiveMinimum": 0 })),
        json!({ "type": "integer", "minimum": 1 })
    );
}

#[test]
fn all_of_and_the_siblings_of_unions_are_merged_before_closing() {
    let part = |key: &str| json!({ "properties": { key: { "type": "string" } }, "required": [key] });
    let merged = copy_of(Anthropic, json!({ "type": "object", "allOf": [part("a"), part("b")] }));
    assert_eq!((&merged["required"], &merged["additionalProperties"]), (&json!(["a", "b"]), &json!(false)));

    let union = json!({ "type": "object", "properties": { "id": { "type": "string" } }, "required": ["id"], "oneOf": [part("a"), part("b")] });
    let branches = copy_of(Openai, union.clone())["anyOf"].take();
    assert_eq!(
        [&branches[0]["required"], &branches[1]["required"]],
        [&json!(["id", "a"]), &json!(["id", "b"])]
    );
    // At the root there can be no union.
    let flat = converted(Anthropic, union);
    assert_eq!(
        (copy(&flat)["properties"].as_object().unwrap().len(), &copy(&flat)["required"]),
        (3, &json!(["id"]))
    );
    assert_eq!(differences(&flat)[0][0], json!({ "kind": "flattened", "keyword": "oneOf" }));

    let tagged = |tag: &str| json!({ "type": "object", "properties": { "kind": { "const": tag } }, "required": ["kind"] });
    assert_eq!(converted(Openai, holding(json!({ "oneOf": [tagged("a"), tagged("b")] }))).differences, []);
}

#[test]
fn recursion_is_kept_where_it_may_be_and_unrolled_elsewhere() {
    let tree = json!({ "type": "object", "properties": { "kids": { "type": "array", "items": { "$ref": "#" } } }, "required": ["kids"] });
    assert_eq!(copy(&converted(Openai, &tree))["properties"]["kids"]["items"], json!({ "$ref": "#" }));
    for provider in [Anthropic, Gemini, GeminiOpenapi] {
        let result = converted(provider, &tree);
        assert_eq!(
            (result.text.matches("\"kids\": {").count(), result.obstacles.len()),
            (3, 0),
            "{}",
            result.text
        );
        assert_eq!(json!(result.differences[0].kind), json!({ "kind": "unrolled", "levels": 3 }));
    }
}

#[test]
fn references_that_double_stay_shared_or_are_refused() {
    let mut definitions = json!({ "d40": { "type": "string" } });
    for level in 0..40 {
        let next = json!({ "$ref": format!("#/$defs/d{}", level + 1) });
        definitions[format!("d{level}")] =
            json!({ "type": "object", "properties": { "a": next, "b": next }, "required": ["a", "b"] });
    }
    let schema = json!({ "$ref": "#/$defs/d0", "$defs": definitions });
    assert!(converted(Openai, &schema).text.len() < 20_000);
    assert_eq!(json!(converted(GeminiOpenapi, &schema).obstacles[0].kind), json!({ "kind": "tooLarge" }));
    let inlining = Profile { provider: Generic, drop: vec!["$ref".into()] };
    assert_eq!(convert(&source(&schema), &inlining, Form::Schema, true).unwrap().obstacles.len(), 1);
}

#[test]
fn definitions_are_ready_to_send_and_read_back_as_tools() {
    let tools = json!([
        { "name": "find", "description": "Finds", "inputSchema": holding(json!({ "type": "string" })) },
        { "name": "list", "inputSchema": { "type": "object", "properties": {} } }]);
    let form = |provider: Provider, form| {
        let result = convert(&source(&tools), &provider.into(), form, false).unwrap();
        assert_ne!(check(&source(&result.text), &provider.into()).unwrap().support, Support::Refused);
        copy(&result)
    };
    let schema = holding(json!({ "type": "string" }));
    let function = json!({ "name": "find", "description": "Finds", "parameters": schema, "strict": true });
    assert_eq!(form(Openai, Form::Tool)[0], json!({ "type": "function", "function": function }));
    assert_eq!(form(Openai, Form::ResponsesTool)[1]["name"], "list");
    assert_eq!(form(Anthropic, Form::Tool)[0]["input_schema"], schema);
    assert_eq!(
        form(Anthropic, Form::Output),
        json!({ "output_config": { "format": { "type": "json_schema", "schema": schema } } })
    );
    assert_eq!(form(GeminiOpenapi, Form::Tool)[0]["functionDeclarations"][1], json!({ "name": "list" }));
    assert_eq!(form(Gemini, Form::Tool)[0]["functionDeclarations"][0]["parametersJsonSchema"], schema);

    let dotted = json!({ "name": "files.read", "inputSchema": schema });
    assert_eq!(
        (causes(Openai, &dotted), causes(Gemini, &dotted).len()),
        (vec!["refused toolName ".to_owned()], 0)
    );
    assert_eq!(convert(&source(&dotted), &Openai.into(), Form::Tool, false).unwrap().obstacles.len(), 1);
}

#[test]
fn the_generic_profile_drops_only_its_list() {
    let schema = json!({ "$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object",
        "properties": { "v": { "$ref": "#/$defs/v" }, "w": { "not": { "const": 1 } } }, "required": ["v"],
        "$defs": { "v": { "type": "string", "maxLength": 2 } } });
    let profile = Profile {
        provider: Generic,
        drop: ["$schema", "$defs", "maxLength", "const"].map(Into::into).into(),
    };
    let result = convert(&source(&schema), &profile, Form::Schema, true).unwrap();
    assert_eq!(
        copy(&result),
        json!({ "type": "object", "required": ["v"], "properties": {
            "v": { "type": "string", "description": "{maxLength: 2}" }, "w": { "not": { "enum": [1] } } } })
    );
    assert_eq!(
        differences(&result),
        json!([[{ "kind": "dropped", "keyword": "maxLength" }, { "v": "tee" }]])
    );
    assert_eq!(check(&source(&schema), &profile).unwrap().causes.len(), 4);
}

#[test]
fn a_providers_column_points_into_its_copy_and_says_unknown_without_one() {
    let judged = |schema: Value| {
        rows(Scenario::new(
            schema.to_string(),
            r#"{"v": 1, "x": 1}"#.into(),
            vec![Column::Provider(Anthropic.into())],
        ))
        .remove(0)
        .cells
        .remove(0)
    };
    let cell = judged(json!({ "properties": { "v": { "type": "integer", "minimum": 5 } } }));
    let [error] = &cell.errors[..] else { panic!("{cell:?}") };
    assert_eq!(
        (&*error.path, error.schema.as_ref().unwrap().resource.as_deref(), &error.object),
        ("/x", Some("anthropic"), &None)
    );
    assert_eq!(judged(json!({ "type": "object" })).verdict, Verdict::Unknown);
}

#[test]
fn a_description_quotes_what_a_reference_stands_for_and_keeps_other_guidance() {
    let mut schema = holding(json!({ "type": "object", "additionalProperties": { "$ref": "#/$defs/cat" } }));
    schema["$defs"] = json!({ "cat": { "type": "integer" } });
    let description = copy(&converted(Openai, schema))["properties"]["v"]["description"].take();
    assert!(
        description.as_str().unwrap().contains(r#"additionalProperties: {"type": "integer"}"#),
        "{description}"
    );
    let date = json!({ "description": "Due", "examples": ["x"], "anyOf": [{ "type": "string", "description": "ISO" }, { "type": "null" }] });
    assert_eq!(copy_of(Openai, date)["description"], "Due\n\nISO\n\n{examples: [\"x\"]}");
    let idle = converted(Openai, holding(json!({ "type": "string", "nullable": true })));
    assert_eq!(differences(&idle), json!([[{ "kind": "idleNullable" }, null]]));
}

#[test]
fn only_gemini_is_known_to_take_output_that_is_not_an_object() {
    let output = |provider: Provider, schema: &Value| {
        convert(&source(schema), &provider.into(), Form::Output, true).unwrap()
    };
    let list = json!({ "type": "array", "items": { "type": "string" } });
    let counts = Provider::NAMED
        .map(|provider| output(provider, &list))
        .map(|result| (result.obstacles.len(), result.unconfirmed.len()));
    assert_eq!(counts, [(1, 0), (0, 1), (0, 0), (0, 0)]);
    let union = output(GeminiOpenapi, &json!({ "anyOf": [list, { "type": "integer" }] }));
    assert_eq!(
        (union.obstacles.len(), &copy(&union)["generationConfig"]["responseSchema"]["anyOf"][1]),
        (0, &json!({ "type": "INTEGER" }))
    );
}

#[test]
fn a_base_comes_where_it_is_written_and_geminis_own_spelling_is_understood() {
    let order = |schema: &str| copy(&converted(GeminiOpenapi, schema))["propertyOrdering"].take();
    let (base, own) = (
        r#""allOf": [{"properties": {"id": {"type": "string"}}}]"#,
        r#""properties": {"n": {"type": "string"}}"#,
    );
    assert_eq!(
        [order(&format!("{{{base}, {own}}}")), order(&format!("{{{own}, {base}}}"))],
        [json!(["id", "n"]), json!(["n", "id"])]
    );
    let spelt = r#"{"type": "OBJECT", "properties": {"a": {"type": "INTEGER", "enum": ["1", "2"]}, "b": {"type": "STRING"}}, "propertyOrdering": ["b", "a"]}"#;
    assert_eq!(order(spelt), json!(["b", "a"]));
    assert_eq!(causes(GeminiOpenapi, spelt), ["unconfirmed literal /properties/a/enum/0"]);
    assert_eq!(
        copy(&converted(Anthropic, spelt))["properties"]["a"],
        json!({ "type": "integer", "enum": [1, 2] })
    );
}

#[test]
fn keys_that_are_nullable_already_are_the_first_to_become_required() {
    let key = |index: usize| {
        (
            format!("k{index:02}"),
            json!({ "type": if index < 12 { json!("string") } else { json!(["string", "null"]) } }),
        )
    };
    let result = converted(
        Anthropic,
        json!({ "type": "object", "properties": (0..28).map(key).collect::<serde_json::Map<_, _>>() }),
    );
    assert_eq!((result.obstacles.len(), result.differences.len()), (0, 0));
}

#[test]
fn branches_overlap_only_where_they_cannot_be_closed() {
    let part = |key: &str| json!({ "type": "object", "properties": { key: { "type": "boolean" } }, "required": [key] });
    let schema = json!({ "properties": { "v": { "oneOf": [part("a"), part("b")] } }, "required": ["v"] });
    assert_eq!(converted(Openai, &schema).differences, []);
    assert_eq!(
        differences(&converted(GeminiOpenapi, &schema)),
        json!([[{ "kind": "overlap" }, { "v": { "a": true, "b": true } }]])
    );
    let conflict = holding(json!({ "allOf": [{ "type": "string" }, { "type": "integer" }] }));
    assert_eq!(causes(Anthropic, conflict), ["refused conflictingAllOf /properties/v/allOf"]);
}

#[test]
fn fixed_values_are_each_said_once_and_none_is_taken_for_another() {
    let values = copy_of(Openai, json!({ "enum": [true, "true", 1, "1", "true", 1.0] }))["anyOf"].take();
    let lists: Value = values.as_array().unwrap().iter().map(|branch| branch["enum"].clone()).collect();
    assert_eq!(lists, json!([["true", "1"], [1], [true]]));
}

#[test]
fn a_tuple_ends_at_the_first_item_that_unevaluated_items_refuses() {
    let text = json!({ "type": "string" });
    let short = json!({ "type": "array", "prefixItems": [text], "unevaluatedItems": false });
    let copy = copy_of(Gemini, json!({ "allOf": [short, { "prefixItems": [text, text] }] }));
    assert_eq!(copy, json!({ "type": "array", "prefixItems": [text], "maxItems": 1 }));
}

#[test]
fn a_union_is_restated_only_where_it_is_flattened() {
    let keys = json!({ "name": { "type": "string" }, "next": { "$ref": "#" } });
    let schema = json!({ "type": "object", "properties": keys, "anyOf": [{ "required": ["name"] }, { "required": ["next"] }] });
    assert_eq!(converted(Gemini, schema).text.matches("{anyOf: ").count(), 1);
}

#[test]
fn a_witness_is_encoded_and_has_no_fault_but_its_own() {
    let schema = json!({ "required": ["code", "labels"], "properties": {
        "code": { "type": "string", "minLength": 6 },
        "labels": { "type": "object", "required": ["team"] },
        "tags": { "type": "array", "items": { "type": "boolean" }, "uniqueItems": true } } });
    let witnesses: Value = differences(&converted(Openai, schema))
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one[1].clone())
        .collect();
    let payload =
        |code: &str, tags: Value| json!({ "code": code, "labels": r#"{"team":"text"}"#, "tags": tags });
    let (valid, short) = (payload("textte", json!(null)), payload("textt", json!(null)));
    assert_eq!(witnesses, json!([valid, payload("textte", json!([true, true])), valid, short]));
}

#[test]
fn a_long_chain_of_lone_branches_is_merged_into_one_value() {
    let mut schema = holding(json!({ "$ref": "#/$defs/d0" }));
    schema["$defs"] = json!({ "d300": { "type": "integer" } });
    for level in 0..300 {
        let next = json!({ "$ref": format!("#/$defs/d{}", level + 1) });
        schema["$defs"][format!("d{level}")] = json!({ "anyOf": [next], "minimum": level });
    }
    assert_eq!(copy(&converted(Openai, schema))["$defs"]["d0"], json!({ "type": "integer", "minimum": 299 }));
}
