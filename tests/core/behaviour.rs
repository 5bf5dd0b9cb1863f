//! Behaviour that is set subschema by subschema, as a reader of source code sets it, with no library involved.

use ajar_engine::{
    json::Kind,
    judge::Plan,
    mode::{Keys, Mode, Types},
    report::{Outcome, Verdict},
    schema::{
        Schema, SchemaId, TypeSet,
        behaviour::{
            Behaviour, Condition, Converter, Decision, DefaultValue, PayloadBehaviour, TypeRule,
            UndeclaredKeyRule, UnionRule, Unknown,
        },
    },
};
use ajar_jobs::explain::Cell;
use serde_json::{Value, json};

use crate::support::{cells_under, errors, paths, source};

const YES_IS_TRUE: Converter = |tape, node| match tape.string(node) {
    Some("yes") => Decision::Replace("true".to_owned()).into(),
    _ if tape.kind(node) == Kind::Boolean => Decision::Accept.into(),
    _ => Decision::WrongType.into(),
};

/// Each subschema's `title` names its behaviour.
fn behaviour(schema: &Schema, id: SchemaId) -> Behaviour {
    let standard = Behaviour::default();
    match schema.keyword_text(id, "title") {
        "drops" => Behaviour {
            undeclared_keys: UndeclaredKeyRule::Drop { key_note: None, object_note: None },
            ..standard
        },
        "rejects" => Behaviour { undeclared_keys: UndeclaredKeyRule::Reject, ..standard },
        "converts" => Behaviour { types: TypeRule::Parse(vec![YES_IS_TRUE]), ..standard },
        "fills" => {
            let default = DefaultValue::Json { key: "a".into(), json: "5".into(), origin: id };
            Behaviour { defaults: vec![default], ..standard }
        }
        "refined" => {
            let is_long = Condition::Test(|tape, node| tape.text(node).len() > 3);
            Behaviour { unknown: vec![Unknown::keyword("title", TypeSet::STRING).when(is_long)], ..standard }
        }
        "best" => Behaviour { unions: Some(UnionRule::Best), ..standard },
        _ => standard,
    }
}

fn compiled(schema: &Value) -> Schema {
    source(schema).compile().unwrap().with_behaviour(PayloadBehaviour::default(), behaviour)
}

fn cell(schema: &Schema, payload: Value) -> Cell {
    cells_under(schema, &[Ok(Plan::following_behaviour(schema))], &payload.to_string()).remove(0)
}

fn delivered(schema: &Schema, payload: Value) -> Option<Value> {
    cell(schema, payload).value.map(|text| serde_json::from_str(&text).unwrap())
}

fn object(title: &str, properties: Value) -> Value {
    json!({ "title": title, "type": "object", "properties": properties })
}

/// An object that passes other keys on, inside one that drops them, inside one that rejects them.
fn nested() -> Schema {
    let inner = object("passes", json!({ "a": true, "last": object("rejects", json!({})) }));
    compiled(&object("rejects", json!({ "middle": object("drops", json!({ "inner": inner })) })))
}

#[test]
fn each_object_treats_undeclared_keys_in_its_own_way() {
    let schema = nested();
    let found = cell(&schema, json!({ "middle": { "inner": { "a": 1, "x": 2 }, "y": 3 } }));
    assert_eq!(found.value.as_deref(), Some(r#"{"middle":{"inner":{"a":1,"x":2}}}"#));
    assert_eq!((paths(&found.dropped), paths(&found.slipped)), (vec!["/middle/y"], vec!["/middle/inner/x"]));
    let found = cell(&schema, json!({ "middle": { "inner": { "last": { "x": 1 } }, "y": 2 }, "z": 3 }));
    assert_eq!(paths(&found.errors), ["/middle/inner/last/x", "/z"]);
}

#[test]
fn other_columns_judge_the_same_schema_by_its_keywords_alone() {
    let schema = nested();
    let plans = [
        Plan::following_behaviour(&schema),
        Plan::as_written(&schema, false),
        Plan::new(Mode::new(Keys::Closed, Types::Strict), &schema),
    ];
    let cells = cells_under(&schema, &plans.map(Ok), r#"{"middle":{"y":3}}"#);
    let outcomes: Vec<_> = cells.iter().map(|cell| cell.outcome).collect();
    assert_eq!(outcomes, [Outcome::Changed, Outcome::Slipped, Outcome::Rejected]);
}

#[test]
fn conversions_and_defaults_hold_only_where_they_are_set() {
    let optional = json!({ "a": { "type": "integer" } });
    let schema = compiled(&json!({ "properties": {
        "lax": { "title": "converts", "type": "boolean" },
        "strict": { "type": "boolean" },
        "filled": object("fills", optional.clone()),
        "bare": object("", optional),
    } }));
    assert_eq!(
        delivered(&schema, json!({ "lax": "yes", "filled": {}, "bare": {} })),
        Some(json!({ "lax": true, "filled": { "a": 5 }, "bare": {} }))
    );
    assert_eq!(paths(&cell(&schema, json!({ "lax": "yes", "strict": "yes" })).errors), ["/strict"]);
}

#[test]
fn each_union_picks_in_its_own_way() {
    let branches = [object("drops", json!({ "a": true })), object("drops", json!({ "a": true, "b": true }))];
    let schema = compiled(&json!({ "properties": {
        "first": { "anyOf": branches },
        "best": { "title": "best", "anyOf": branches },
    } }));
    let both = json!({ "a": 1, "b": 2 });
    assert_eq!(
        delivered(&schema, json!({ "first": both, "best": both })),
        Some(json!({ "first": { "a": 1 }, "best": both }))
    );
}

#[test]
fn a_reason_to_answer_unknown_touches_only_the_payloads_that_meet_it() {
    let schema = compiled(&json!({ "properties": { "name": { "title": "refined", "type": "string" } } }));
    let verdicts = [json!({}), json!({ "name": "abc" }), json!({ "name": 1 }), json!({ "name": "abcd" })]
        .map(|payload| cell(&schema, payload).verdict);
    assert_eq!(verdicts, [Verdict::Pass, Verdict::Pass, Verdict::Reject, Verdict::Unknown]);
}

#[test]
fn a_keyword_that_would_not_see_the_edits_is_unknown() {
    let rejects = object("rejects", json!({}));
    for (schema, payload, keyword) in [
        (json!({ "contains": rejects }), json!([{ "x": 1 }]), "contains"),
        (json!({ "allOf": [rejects], "unevaluatedProperties": false }), json!({}), "unevaluatedProperties"),
    ] {
        let found = cell(&compiled(&schema), payload);
        assert_eq!(errors(&found), json!([["", { "kind": "noModel", "keyword": keyword }]]));
    }
}

#[test]
fn threads_can_share_a_compiled_schema() {
    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }
    let schema = shared(nested());
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(cell(&schema, json!({ "z": 1 })).verdict, Verdict::Reject));
        }
    });
}
